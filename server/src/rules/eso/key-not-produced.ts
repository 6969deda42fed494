import { fetchedKeysOf } from '../../semantic/eso/keys';
import { EXTERNAL_SECRET_TYPES } from '../../semantic/eso/kinds';
import { listedKeys, meantKey } from '../../semantic/many-names';
import { missingPartsOf } from '../../semantic/references/resolve';
import { kindAndName } from '../../semantic/wording';
import { application, workload } from '../examples';
import { set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { blamingTheOddOne, unlessPlainTypo } from '../support/misspellings';
import { forEachReference, isInPod } from '../support/references';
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

  ...forEachReference(function* (reference) {
    for (const { path, value, name: key, target, known } of reference.target.type === 'Secret'
      ? missingPartsOf(reference)
      : []) {
      const writer = target.resource;
      if (!EXTERNAL_SECRET_TYPES.includes(writer.type)) return;
      const meant = meantKey(key, known);
      const isDropped = fetchedKeysOf(writer).known.has(key);
      if (reference.isOptional !== false && meant === undefined && !isDropped) continue;
      const blocksPod = isInPod(reference) && reference.isOptional === false && path.at(-1) !== 'subPath';
      const advice = meant === undefined ? `It has ${listedKeys(known, 6)}.` : `Did you mean ${meant}?`;
      yield {
        at: value.origin,
        severity: blocksPod ? 'error' : 'warning',
        restsOnAbsence: true,
        ...blamingTheOddOne(
          { asked: key, declared: isDropped ? undefined : meant, declarer: writer, holder: target.name },
          {
            claim: `${kindAndName(writer)} writes no key ${key} to the Secret ${target.name}${blocksPod ? ', so the pod cannot start' : ''}.`,
            advice: isDropped ? 'It fetches that key, but its template leaves it out.' : advice,
            related: [{ at: writer.origin, message: 'The Secret is written by this' }],
            fixes: isDropped
              ? [{ ...keepFetchedKeys(writer), ...(meant !== undefined && { needsJudgement: true }) }]
              : meant === undefined || reference.isInText
                ? []
                : unlessPlainTypo(key, meant, [unsafeFix(`Change to ${meant}`, set(reference.from, path, meant))]),
          },
        ),
      };
    }
  }),
};
