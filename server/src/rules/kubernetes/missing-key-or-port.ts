import type { Resource } from '../../deployment/model';
import { selectInPod } from '../../deployment/pods';
import { isIgnored } from '../../deployment/sync/ignore-rules';
import { at, isClosed, isPresent, itemsAt, numberAt, select, spellingAt, textAt, textOr } from '../../document/access';
import { isCertain, isRendered } from '../../semantic/certainty';
import { EXTERNAL_SECRET_TYPES } from '../../semantic/eso/kinds';
import { listedKeys, meantKey } from '../../semantic/many-names';
import type { Declaration } from '../../semantic/references/declarations';
import { GATEWAY, INGRESS } from '../../semantic/references/fields';
import { everyMention, type Mention } from '../../semantic/references/mentions';
import { isResource, kindOf, type Reference, referencesOf } from '../../semantic/references/references';
import { missingPartsOf } from '../../semantic/references/resolve';
import { misspeltName } from '../../semantic/references/similar-names';
import { didYouMean } from '../../util/spelling';
import { application, coreObject, workload } from '../examples';
import { judgementFix, set } from '../fix';
import type { Problem, Rule } from '../rule';
import { consequenceOf, forEachReference, pointing } from '../support/references';

const reading = (key: string): string =>
  workload('Deployment', 'shop', {
    container: `env:\n  - name: CURRENCY\n    valueFrom:\n      configMapKeyRef: { name: settings, key: ${key} }`,
  });

const inReferences = forEachReference(inReference);

export const missingKeyOrPort: Rule = {
  id: 'kubernetes/missing-key-or-port',
  severity: 'warning',
  docs: {
    summary:
      'A field asks a ConfigMap or Secret for a key, a Service or container for a port, or a Gateway for a listener that it does not have.',
    why: `A pod then fails with "couldn't find key" or "references non-existent config key", a \`subPath\` mounts an empty folder in place of
the file, a route or Ingress serves nothing, and a probe never succeeds. The rule speaks only where one manifest alone declares the object. It is quiet on an object
with no keys, or one that an operator or a Job may fill, and on an optional reference or one in kube-system unless the key is a typo.
An Ingress may name the Service's \`targetPort\`, as ingress-nginx allows, unless its class is another controller's. For the Secret of an
ExternalSecret, see eso/key-not-produced.`,
    fix: 'Asks for the key, port or listener with a similar name, or for the only port.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/settings.yaml': coreObject('ConfigMap', 'settings', { body: 'data: { currency: EUR }' }),
      'shop/shop.yaml': reading('CURRENCY'),
    },
    good: { 'shop/shop.yaml': reading('currency') },
    references: ['https://kubernetes.io/docs/concepts/configuration/configmap/'],
  },

  checkChart: inReferences.checkChart,
  *checkResource(resource, context) {
    yield* inProbes(resource);
    yield* inReferences.checkResource?.(resource, context) ?? [];
  },
};

function* inReference(reference: Reference): Generator<Problem> {
  const { from, isOptional } = reference;
  for (const { path, value, name, target, known } of missingPartsOf(reference)) {
    // The rules of External Secrets tell of its own kinds.
    const isInStore = isResource(from) && from.kind.endsWith('SecretStore') && target.resource.type === 'Secret';
    const isTemplate = reference.path.includes('templateFrom') && target.type === 'ConfigMap';
    if (isInStore || isTemplate || EXTERNAL_SECRET_TYPES.includes(target.resource.type)) return;
    const part =
      target.type === GATEWAY
        ? path.at(-1) === 'port'
          ? 'listener on port'
          : 'listener'
        : target.type === 'Service'
          ? 'port'
          : 'key';
    const isNumber = numberAt(value) !== undefined;
    const meant = isNumber ? undefined : meantKey(name, known);
    if (
      (isOptional !== false && (meant === undefined || !isTypoOf(name, meant) || asksFor(reference, meant))) ||
      (part === 'key' && (mayBeFilled(target) || (meant === undefined && target.namespace?.startsWith('kube-')))) ||
      (part === 'port' && isTargetPortForNginx(reference, target, name))
    )
      continue;
    const consequence =
      path.at(-1) === 'subPath'
        ? 'an empty folder is mounted in place of the file'
        : isOptional === false
          ? consequenceOf(reference)
          : 'this is left unset';
    const [only] = isNumber && known.size === 1 ? known.keys() : [];
    const has = known.size > 0 ? `It has ${listedKeys(known, 6)}.` : 'Its ports have no names.';
    yield {
      at: value.origin,
      message: `The ${kindOf(target.type)} ${target.name} has no ${part} ${name}, so ${consequence}. ${meant === undefined ? has : `Did you mean ${meant}?`}`,
      related: [{ at: target.origin, message: `The ${kindOf(target.type)}` }],
      restsOnAbsence: true,
      fixes:
        meant === undefined
          ? only === undefined
            ? []
            : pointing(reference, path, Number(only))
          : pointing(reference, path, meant),
    };
  }
}

/** The kubelet looks for the name among the ports of the probe's own container. */
function* inProbes(resource: Resource): Generator<Problem> {
  for (const { path, value } of selectInPod(resource, 'containers.*.*.*.port')) {
    const [name, container] = [textAt(value) ?? '', at(resource.value, ...path.slice(0, -3))];
    const ports = itemsAt(container, 'ports');
    const names = ports.map((port) => textOr('', port, 'name'));
    if (!String(path.at(-3)).endsWith('Probe') || !/[a-z]/.test(name) || value.origin.maybe) continue;
    if (names.includes(name) || names.includes(undefined) || !isClosed(container, 'ports')) continue;
    // Without an image, it is laid over a container that exists. With `auto`, over the one that Istio injects.
    const isWhole = isPresent(container, 'image') && textAt(container, 'image') !== 'auto';
    if (!isWhole || !isRendered(resource) || !isCertain(resource, 'fields')) continue;
    const meant = didYouMean(
      name,
      names.flatMap((one) => one || []),
    );
    yield {
      at: value.origin,
      message: `The container has no port named ${name}, so this probe can never succeed.${meant ? ` Did you mean ${meant}?` : ' Name one, or give its number.'}`,
      fixes: meant ? [judgementFix(`Change to ${meant}`, set(resource, path, meant))] : [],
      restsOnAbsence: true,
    };
  }
}

/** Keys come in families, as names do. */
function isTypoOf(key: string, meant: string): boolean {
  const [written, wanted] = [key.toLowerCase(), meant.toLowerCase()];
  return written === wanted || misspeltName(written, new Map([[wanted, meant]])) !== undefined;
}

/** ingress-nginx also finds a Service's port by its `targetPort`. An Ingress with no class may be one of its own. */
function isTargetPortForNginx({ from }: Reference, service: Declaration, port: string): boolean {
  if (!isResource(from) || from.type !== INGRESS) return false;
  const className =
    textAt(from.value, 'spec', 'ingressClassName') ??
    textAt(from.value, 'metadata', 'annotations', 'kubernetes.io/ingress.class');
  return (
    !OTHER_CONTROLLERS.test(className ?? '') &&
    select(service.resource.value, 'spec.ports.*.targetPort').some(({ value }) => spellingAt(value) === port)
  );
}

const OTHER_CONTROLLERS = /traefik|alb|gce|cilium|istio|kong|haproxy|contour|tailscale|azure/;

/** A resource that reads a key as well means another by a similar name. */
function asksFor({ from, target }: Reference, key: string): boolean {
  return referencesOf(from).some(
    (one) => one.target.name === target.name && one.parts.some(({ value }) => spellingAt(value) === key),
  );
}

/** A Role or a script that names it, or an app that ignores its data, suggests that keys are added in the cluster. */
function mayBeFilled(target: Declaration): boolean {
  const { resource, name = '' } = target;
  return (
    (resource.owner && isIgnored(resource.owner, resource, ['data', 'any']) !== false) ||
    !everyMention(name, target, cannotWrite)
  );
}

function cannotWrite({ subject, isFreeText }: Mention): boolean {
  return !isFreeText || !isResource(subject) || !/Role$|Job$/.test(subject.kind);
}
