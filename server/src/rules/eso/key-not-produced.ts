import { textAt } from '../../document/access';
import { isRendered } from '../../semantic/certainty';
import { fetchedKeysOf, writtenKeysOf } from '../../semantic/eso/keys';
import { replacesAllKeys, writesSecret } from '../../semantic/eso/kinds';
import { soleObjectAmong } from '../../semantic/eso/rivals';
import { type SecretUse, secretUsesOf } from '../../semantic/eso/secret-uses';
import { type Target, targetsAt, targetsIn } from '../../semantic/eso/targets';
import { byName } from '../../semantic/lookup';
import { listedKeys, meantKey } from '../../semantic/many-names';
import { maybeInNamespace, maybeOnClusterOf } from '../../semantic/narrowing';
import { isSamePlace } from '../../semantic/places';
import { kindAndName } from '../../semantic/wording';
import { application, workload } from '../examples';
import { changeTo } from '../fix';
import type { Rule } from '../rule';
import { readingKey, secretFrom } from './support/examples';
import { keepFetchedKeys } from './support/templates';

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
    if (uses.length === 0 || targetsIn(resource.unit.tree).size === 0 || !isRendered(resource)) return;
    for (const use of uses) {
      const writer = soleWriterOf(use)?.resource;
      const written = writer && writtenKeysOf(writer);
      if (!writer || !written || written.isOpen || written.known.size === 0) continue;
      for (const { path, value } of use.keys) {
        const key = textAt(value);
        if (!key || value.origin.maybe || written.known.has(key)) continue;
        const meant = meantKey(key, written.known);
        const isDropped = fetchedKeysOf(writer).known.has(key);
        if (use.isOptional !== false && meant === undefined && !isDropped) continue;
        const blocksPod = use.isInPod && use.isOptional === false;
        const advice = meant === undefined ? `It has ${listedKeys(written.known, 6)}.` : `Did you mean ${meant}?`;
        yield {
          at: value.origin,
          severity: blocksPod ? 'error' : 'warning',
          message: `${kindAndName(writer)} writes no key ${key} to the Secret ${use.name}${blocksPod ? ', so the pod cannot start' : ''}. ${isDropped ? 'It fetches that key, but its template leaves it out.' : advice}`,
          related: [{ at: writer.origin, message: 'The Secret is written by this' }],
          restsOnAbsence: true,
          fixes: isDropped ? [keepFetchedKeys(writer)] : changeTo(resource, path, meant),
        };
      }
    }
  },
};

/** The ExternalSecret that alone decides which keys the Secret has. */
function soleWriterOf(use: SecretUse): Target | undefined {
  const { resource, name, namespace } = use;
  const { tree } = resource.unit;
  const only = soleObjectAmong(maybeOnClusterOf(resource, targetsAt(tree, use, name)));
  if (!only || !isSamePlace(use, only) || !isRendered(only.resource)) return undefined;
  const isAlsoDeclared =
    maybeOnClusterOf(resource, maybeInNamespace(byName(tree, 'Secret').get(name), namespace)).length > 0;
  return !isAlsoDeclared && writesSecret(only.resource) && replacesAllKeys(only.resource) ? only : undefined;
}
