import type { Resource } from '../../deployment/model';
import { TEMPLATED_TYPES } from '../../semantic/eso/templates';
import { listedKeys, meantKey } from '../../semantic/many-names';
import { placesReachedBy } from '../../semantic/places';
import type { NearMiss } from '../../semantic/references/near-misses';
import { type Reference, referencesOf } from '../../semantic/references/references';
import { missingPartsOf } from '../../semantic/references/resolve';
import { coreObject } from '../examples';
import { changeTo } from '../fix';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
import { esoNearMiss } from '../support/references';
import { secretFrom } from './support/examples';

const reading = (key: string): string =>
  `${coreObject('ConfigMap', 'db-template', { body: 'data:\n  db.ini: "password={{ .password }}"' })}---\n${secretFrom(
    'db',
    {
      template: `templateFrom:\n  - configMap:\n      name: db-template\n      items:\n        - key: ${key}`,
    },
  )}`;

export const templateSourceNotFound: Rule = {
  id: 'eso/template-source-not-found',
  severity: 'error',
  types: TEMPLATED_TYPES,
  docs: {
    summary:
      '`templateFrom` names a key that its ConfigMap lacks, or a ConfigMap that is deployed under another name or elsewhere.',
    why: `The operator reads the ConfigMap in the namespace of the ExternalSecret, and writes no Secret without it. kustomize adds a hash or a
prefix to the name of a ConfigMap, and does not change this reference unless it is configured to. A ConfigMap that is merely not in the
repository is not reported.`,
    fix: 'Names the key or ConfigMap with a similar name.',
    bad: { 'shop/db.yaml': reading('db.init') },
    good: { 'shop/db.yaml': reading('db.ini') },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkResource(resource, context) {
    for (const written of referencesOf(resource)) {
      if (written.target.type !== 'ConfigMap' || !written.path.includes('templateFrom')) continue;
      for (const { namespace } of placesReachedBy(resource)) {
        const reference = namespace ? written.inNamespace(namespace) : written;
        const miss = esoNearMiss(reference, 'template', context);
        yield* miss ? [missingConfigMap(reference, miss)] : missingKeys(reference);
      }
    }
  },
};

function* missingKeys(reference: Reference<Resource>): Generator<Problem> {
  for (const { name: key, path, value, target, known } of missingPartsOf(reference)) {
    const meant = meantKey(key, known);
    yield {
      at: value.origin,
      restsOnAbsence: true,
      ...blamingTheOddOne(
        { asked: key, declared: meant, declarer: target.resource, holder: target.name },
        {
          claim: `The ConfigMap ${target.name} has no key ${key} in its data, so every sync fails with "missing key".`,
          advice: `It has ${listedKeys(known)}.`,
          related: [{ at: target.resource.origin, message: 'The ConfigMap' }],
          fixes: changeTo(reference.from, path, meant),
        },
      ),
    };
  }
}

function missingConfigMap({ from, path, origin, target }: Reference<Resource>, { differs, found }: NearMiss): Problem {
  const meant = differs === 'spelling' ? found.name : undefined;
  const advice =
    differs === 'namespace'
      ? `It is deployed to ${found.namespace}, and is read only beside this ${from.kind}.`
      : differs === 'hash'
        ? `kustomize names it ${found.name}, and leaves this reference as it is. Add a nameReference configuration for it, or keep the name from changing.`
        : `Did you mean ${meant}?`;
  return {
    at: origin,
    severity: 'warning',
    restsOnAbsence: true,
    ...blamingTheOddOne(
      { asked: target.name ?? '', declared: meant, declarer: found.resource },
      {
        claim: `The repository has no ConfigMap ${target.name} in this namespace, and without one every sync fails.`,
        advice,
        related: [{ at: found.resource.origin, message: 'The ConfigMap that is deployed' }],
        fixes: changeTo(from, path, meant),
      },
    ),
  };
}
