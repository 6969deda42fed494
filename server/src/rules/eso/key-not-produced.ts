import { textAt } from '../../document/access';
import { didYouMean } from '../../document/spelling';
import { application, workload } from '../examples';
import { set } from '../fix';
import type { Rule } from '../rule';
import { kindAndName, listed } from '../wording';
import { readingKey, secretFrom } from './support/examples';
import { fetchedKeysOf, keepFetchedKeys, writtenKeysOf } from './support/keys';
import { replacesAllKeys, writesSecret } from './support/kinds';
import { byName, inNamespace } from './support/lookup';
import {
  isCertainlyDeployed,
  isSameObject,
  isSamePlace,
  placeOf,
  shareCluster,
  shareNamespace,
} from './support/places';
import { type SecretUse, secretUsesOf } from './support/secret-uses';
import { type Target, targetsAt, targetsIn } from './support/targets';

const reading = (key: string): string => workload('Deployment', 'shop', { container: readingKey('db', key) });

export const keyNotProduced: Rule = {
  id: 'eso/key-not-produced',
  severity: 'error',
  docs: {
    summary: 'A workload, store or other resource asks a Secret for a key that its ExternalSecret does not write.',
    why: `The pod never starts. With a template under \`mergePolicy: Replace\`, the Secret has only the template's keys, not the fetched ones.
A \`secretRef\` or \`secretKeyRef\` of another operator gives a warning, and so does an optional reference that is a near miss. Nothing is
said if the keys come from \`dataFrom\`, or if anything else may write to the Secret.`,
    fix: 'Asks for the key with a similar name, or keeps the fetched keys with `mergePolicy: Merge`.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/db.yaml': secretFrom('db'),
      'shop/shop.yaml': reading('PASSWORD'),
    },
    good: { 'shop/shop.yaml': reading('password') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource) {
    const uses = secretUsesOf(resource).filter(({ keys }) => keys.length > 0);
    if (uses.length === 0 || targetsIn(resource.unit.tree).size === 0 || !isCertainlyDeployed(resource)) return;
    for (const use of uses) {
      const writer = soleWriterOf(use)?.resource;
      const written = writer && writtenKeysOf(writer);
      if (!writer || !written || written.isOpen || written.known.size === 0) continue;
      for (const { path, value } of use.keys) {
        const key = textAt(value);
        if (!key || value.origin.maybe || written.known.has(key)) continue;
        const meant = didYouMean(key, written.known.keys());
        const isDropped = fetchedKeysOf(writer).known.has(key);
        if (use.isOptional !== false && meant === undefined && !isDropped) continue;
        const blocksPod = use.isInPod && use.isOptional === false;
        const advice = meant === undefined ? `It has ${listed(written.known.keys(), 6)}.` : `Did you mean ${meant}?`;
        yield {
          at: value.origin,
          severity: blocksPod ? 'error' : 'warning',
          message: `${kindAndName(writer)} writes no key ${key} to the Secret ${use.name}${blocksPod ? ', so the pod cannot start' : ''}. ${isDropped ? 'It fetches that key, but its template leaves it out.' : advice}`,
          related: [{ at: writer.origin, message: 'The Secret is written by this' }],
          restsOnAbsence: true,
          fixes: isDropped
            ? [keepFetchedKeys(writer)]
            : meant === undefined
              ? []
              : [{ title: `Change to ${meant}`, safe: false, intents: [set(resource, path, meant)] }],
        };
      }
    }
  },
};

/** The ExternalSecret that alone decides which keys the Secret has. */
function soleWriterOf(use: SecretUse): Target | undefined {
  const { tree } = use.resource.unit;
  const mayBeThere = (place: Pick<Target, 'resource' | 'namespace'>): boolean =>
    shareNamespace(use, place) !== false && shareCluster(use.resource, place.resource) !== false;
  const [only, ...others] = targetsAt(tree, use, use.name).filter(mayBeThere);
  if (
    !only ||
    others.some(({ resource }) => !isSameObject(resource, only.resource)) ||
    !isSamePlace(use, only) ||
    !isCertainlyDeployed(only.resource)
  )
    return undefined;
  const isAlsoDeclared = inNamespace(byName(tree, 'Secret').get(use.name), use.namespace).map(placeOf).some(mayBeThere);
  return !isAlsoDeclared && writesSecret(only.resource) && replacesAllKeys(only.resource) ? only : undefined;
}
