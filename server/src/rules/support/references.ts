import { CRD } from '../../deployment/kinds';
import { podSpecPathOf } from '../../deployment/pods';
import { at, select, textAt } from '../../document/access';
import { isFullyKnown, type Path } from '../../document/value';
import { EXTERNAL_SECRET, EXTERNAL_SECRET_TYPES, PUSH_SECRET_TYPES, STORE_TYPES } from '../../semantic/eso/kinds';
import { evidenceAgainst } from '../../semantic/references/evidence';
import { BINDINGS, CERTIFICATE, CLAIM, INGRESS, isGeneratorType, ROUTES } from '../../semantic/references/fields';
import type { NearMiss } from '../../semantic/references/near-misses';
import { isResource, type Reference, referencesOf } from '../../semantic/references/references';
import { type Fix, judgementFix, set } from '../fix';
import type { Problem, Rule, RuleContext } from '../rule';

/** The part of a rule that shows it every reference, in manifests and in the values of charts that are not rendered. */
export function forEachReference(
  check: (reference: Reference, context: RuleContext) => Iterable<Problem>,
): Pick<Rule, 'checkResource' | 'checkChart'> {
  function* checkAll(from: Reference['from'], context: RuleContext): Generator<Problem> {
    for (const reference of referencesOf(from)) yield* check(reference, context);
  }
  return { checkResource: checkAll, checkChart: checkAll };
}

export const isInPod = ({ from }: Reference): boolean => isResource(from) && podSpecPathOf(from.type) !== undefined;

/** The rule of External Secrets that tells of a near miss, since it can say more than the general one. */
export function esoTopicOf(
  { from, target, path }: Reference,
  { differs, found }: NearMiss,
): 'generator' | 'template' | 'login' | undefined {
  if (!isResource(from)) return undefined;
  if (isGeneratorType(target.type)) return EXTERNAL_SECRET_TYPES.includes(from.type) ? 'generator' : undefined;
  if (differs === 'kind' || differs === 'maker' || found.resource.type === EXTERNAL_SECRET) return undefined;
  if (path.includes('templateFrom') && target.type === 'ConfigMap') return 'template';
  return STORE_TYPES.includes(from.type) && target.type !== 'ConfigMap' && differs !== 'hash' ? 'login' : undefined;
}

/** The near miss of a reference, if it is one for that rule. */
export function esoNearMiss(
  reference: Reference,
  topic: ReturnType<typeof esoTopicOf>,
  { base }: RuleContext,
): NearMiss | undefined {
  const evidence = evidenceAgainst(reference, base);
  return evidence?.kind === 'near-miss' && esoTopicOf(reference, evidence) === topic ? evidence : undefined;
}

/** The kubelet skips a volume that no container uses. A claim is needed all the same, to schedule the pod. */
function isInIdleVolume({ from, path, target }: Reference): boolean {
  const depth = path.indexOf('volumes');
  const name = depth < 0 || target.type === CLAIM ? undefined : textAt(from.value, ...path.slice(0, depth + 2), 'name');
  if (name === undefined) return false;
  const pod = at(from.value, ...path.slice(0, depth));
  const mounts = select(pod, '*.*.volumeMounts.*.name');
  return pod !== undefined && isFullyKnown(pod) && mounts.every(({ value }) => (textAt(value) ?? name) !== name);
}

/** What happens without the target, as a clause. */
export function consequenceOf(reference: Reference): string {
  const { from, target, path } = reference;
  const type = isResource(from) ? from.type : '';
  if (target.type === 'Namespace') return 'nothing can be created in it';
  if (target.type === CRD) return 'the API server refuses this';
  if (isInPod(reference) && !isInIdleVolume(reference)) return 'the pod cannot start';
  if (BINDINGS.includes(type)) return path[0] === 'subjects' ? 'this grants it nothing' : 'this grants nothing';
  if (target.type === 'Service' && (type === INGRESS || ROUTES.includes(type))) return 'requests for this backend fail';
  if (ROUTES.includes(type)) return 'the route is not attached';
  if (type === CLAIM) return 'the claim stays Pending';
  if (type === CERTIFICATE || target.type?.endsWith('Issuer')) return 'no certificate is issued';
  if (STORE_TYPES.includes(type)) return 'the store cannot log in';
  return [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES].includes(type)
    ? 'this never syncs'
    : 'this refers to nothing';
}

/** Another object may hold other data, so a person has to choose. */
export function pointing(reference: Reference, path: Path, to: string | number, title = `Change to ${to}`): Fix[] {
  return reference.isInText ? [] : [judgementFix(title, set(reference.from, path, to))];
}
