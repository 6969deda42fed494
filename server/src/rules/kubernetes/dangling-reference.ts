import { CRD } from '../../deployment/kinds';
import { withoutHash } from '../../deployment/kustomize/name-references';
import { at } from '../../document/access';
import { EXTERNAL_SECRET } from '../../semantic/eso/kinds';
import { RECURRING_JOB } from '../../semantic/longhorn/jobs';
import { isLonghornClass } from '../../semantic/longhorn/volume-specs';
import { type Evidence, evidenceAgainst } from '../../semantic/references/evidence';
import { APP_PROJECT, CLUSTER_ROLE, ROLE } from '../../semantic/references/fields';
import type { NearMiss } from '../../semantic/references/near-misses';
import { isResource, kindOf, type Reference } from '../../semantic/references/references';
import { kindAndName } from '../../semantic/wording';
import { nameOf } from '../../workspace/paths';
import { application, coreObject, workload } from '../examples';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { consequenceOf, esoTopicOf, forEachReference, isInPod, pointing } from '../support/references';

const reading = (name: string): string =>
  workload('Deployment', 'shop', { container: `envFrom:\n  - configMapRef: { name: ${name} }` });

export const danglingReference: Rule = {
  id: 'kubernetes/dangling-reference',
  severity: 'warning',
  docs: {
    summary: 'A field names an object that nothing makes, and there is evidence that this is a mistake.',
    why: `The manifest is accepted, and then a pod waits in \`CreateContainerConfigError\` or \`ContainerCreating\`, a binding grants nothing, or a route
answers 503. What is merely not in the repository may be made elsewhere, so the rule needs one of these, and its message says which:

- the base revision had the object, and this change removes or renames it;
- its manifest lies beside a kustomization that does not list it, or the chart's values switch its template off;
- another object differs only in spelling, word order, kind or namespace, or has a related name and is used by nothing;
- every app that deploys to the namespace is fully rendered, and the kind is not one that is often made by hand, as a Secret is,
  nor one that the pods of another app lack too. Where an app's Secrets are made by hand, its ConfigMaps and claims may be too.

It is quiet on \`optional: true\`, and on a name that a script, Terraform, an operator's resource or a chart's values may create.
[References](../../references.md) lists the fields that are followed.`,
    fix: 'Names the object that seems to be meant.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/settings.yaml': coreObject('ConfigMap', 'shop-settings', { body: 'data: { CURRENCY: EUR }' }),
      'shop/shop.yaml': reading('shop-setings'),
    },
    good: { 'shop/shop.yaml': reading('shop-settings') },
    references: ['https://kubernetes.io/docs/concepts/overview/working-with-objects/names/'],
  },

  ...forEachReference(function* (reference, { base }) {
    const evidence = evidenceAgainst(reference, base);
    if (!evidence || (evidence.kind === 'near-miss' && hasRuleOfItsOwn(reference, evidence))) return;
    const { type = '', name = '', namespace } = reference.target;
    const sought = type === CRD ? `CRD of ${kindOf(name)}` : `${kindOf(type)} ${name}`;
    yield {
      at: reference.origin,
      cause: `${type} ${namespace} ${name}`,
      restsOnAbsence: true,
      ...explain(reference, sought, `so ${consequenceOf(reference)}`, evidence),
    };
  }),
};

/** The rules of External Secrets, Argo CD and Longhorn say more about their own near misses. */
function hasRuleOfItsOwn(reference: Reference, miss: NearMiss): boolean {
  const [{ from, target }, { found, differs }] = [reference, miss];
  if (esoTopicOf(reference, miss)) return true;
  if (found.resource.type === EXTERNAL_SECRET) return differs !== 'kind';
  const isClaim = isResource(from) && (from.type === 'PersistentVolumeClaim' || isInPod(reference));
  return (
    target.type === APP_PROJECT ||
    target.type === RECURRING_JOB ||
    (/Store$/.test(found.type) && differs !== 'hash') ||
    (isClaim && isLonghornClass(found.resource))
  );
}

function explain(reference: Reference, sought: string, so: string, evidence: Evidence): Omit<Problem, 'at'> {
  const { path, target } = reference;
  switch (evidence.kind) {
    case 'removed': {
      const { old, successor } = evidence;
      const maker = old.resource.type === old.type ? '' : `, which ${kindAndName(old.resource)} made`;
      if (!successor?.name)
        return { message: `This change removes the ${sought}${maker}, ${so}. Restore it, or stop referring to it.` };
      return {
        message: `This change renames the ${sought} to ${successor.name}, ${so}. Use one name for both.`,
        related: [{ at: successor.origin, message: 'The new name' }],
        fixes:
          target.type === CRD || successor.origin.layout === 'derived' ? [] : pointing(reference, path, successor.name),
      };
    }
    case 'unlisted':
      return {
        message: `The ${sought} is declared in ${nameOf(evidence.at.file)}, which ${evidence.kustomization} does not list, ${so}. Add the file to its resources.`,
        related: [{ at: evidence.at, message: 'This is not deployed' }],
      };
    case 'switched-off':
      return {
        message: `The values switch off ${nameOf(evidence.at.file)}, which makes the ${sought}, ${so}. Switch it on, or leave this out along with it.`,
        related: [{ at: evidence.at, message: 'This is not rendered' }],
      };
    case 'other-namespace':
      return {
        message: `Nothing in the repository makes the ${sought} and no other app uses it, ${so}. Did you mean ${evidence.meant}?`,
        fixes: pointing(reference, path, evidence.meant),
      };
    case 'fully-rendered':
      return {
        message: `Every app that deploys to ${target.namespace} is fully rendered and none makes the ${sought}, ${so}. Add it, or correct the name.`,
      };
    case 'near-miss':
      return {
        related: [{ at: evidence.found.origin, message: `The ${kindOf(evidence.found.type)} that is declared` }],
        ...explainMiss(reference, `Nothing in the repository makes the ${sought}`, so, evidence),
      };
  }
}

function explainMiss(
  reference: Reference,
  nothing: string,
  so: string,
  { differs, found, isUnused }: NearMiss,
): Omit<Problem, 'at'> {
  const { from, path, target } = reference;
  const { name = '', resource } = found;
  const kind = kindOf(found.type);
  const unused = isUnused ? ', which nothing uses' : '';
  const holder = path.slice(0, -1);
  switch (differs) {
    case 'kind': {
      const note =
        found.type === ROLE || found.type === CLUSTER_ROLE ? ' (a binding that is live must then be recreated)' : '';
      const canSay =
        /Ref$/.test(String(holder.at(-1))) &&
        !['Secret', 'ConfigMap'].includes(kind) &&
        !(isResource(from) && from.kind === 'ClusterRoleBinding');
      return {
        message: `${nothing}, ${so}. There is a ${kind} of that name${unused}.`,
        fixes: canSay ? pointing(reference, [...holder, 'kind'], kind, `Use the ${kind}${note}`) : [],
      };
    }
    case 'namespace':
      return {
        message: `${nothing} in ${target.namespace}, ${so}. It is declared in ${found.namespace}${isUnused ? ', where nothing uses it' : ''}.`,
        fixes:
          at(from.value, ...holder, 'namespace') || kind === 'Gateway'
            ? pointing(reference, [...holder, 'namespace'], found.namespace ?? '', `Look in ${found.namespace}`)
            : [],
      };
    case 'hash':
      return {
        message: `${nothing}, ${so}. kustomize names it ${name}, and leaves this field as it is. Add a nameReference configuration for the field${withoutHash(name) === target.name ? ', or set disableNameSuffixHash' : ''}.`,
      };
    case 'maker':
      return {
        message: `${nothing}, ${so}. ${kindAndName(resource)} makes ${name}${unused}.`,
        fixes: pointing(reference, path, name),
      };
    case 'spelling':
      return blamingTheOddOne(
        { asked: target.name ?? '', declared: name, declarer: resource },
        {
          claim: `${nothing}, ${so}.`,
          advice: `Did you mean ${name}${unused}?`,
          fixes: pointing(reference, path, name),
        },
      );
  }
}
