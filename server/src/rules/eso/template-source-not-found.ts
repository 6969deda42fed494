import type { Resource } from '../../deployment/model';
import { at, entriesAt, isAbsent } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import { isRendered } from '../../semantic/certainty';
import { type TemplateSource, templateSourcesOf } from '../../semantic/eso/template-sources';
import { TEMPLATED_TYPES } from '../../semantic/eso/templates';
import { byName } from '../../semantic/lookup';
import { listedKeys, MAX_CANDIDATES, meantKey } from '../../semantic/many-names';
import { isSamePlace, placeOf, shareNamespace } from '../../semantic/places';
import { declarationsOf, isCopiedAround, mayBeDeclared } from '../../semantic/references/declarations';
import { misspeltName } from '../../semantic/references/similar-names';
import { coreObject } from '../examples';
import { changeTo } from '../fix';
import type { Problem, Rule } from '../rule';
import { blamingTheOddOne } from '../support/misspellings';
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

  *checkResource(resource) {
    const sources = templateSourcesOf(resource);
    if (sources.length === 0 || !isRendered(resource)) return;
    for (const source of sources)
      yield* mayBeDeclared(source, 'ConfigMap', source.name) ? missingKeys(source) : missingConfigMap(source);
  },
};

function* missingKeys(source: TemplateSource): Generator<Problem> {
  const { resource, name, namespace, keys } = source;
  const [only, another] = declarationsOf(resource.unit.tree, 'ConfigMap', name, namespace);
  if (!only || another || !isRendered(only.resource) || !isSamePlace(source, only)) return;
  const { value: configMap, origin } = only.resource;
  const known = new Set(entriesAt(configMap, 'data').map(({ key }) => key));
  // One with no keys is a shell that something else fills.
  if (known.size === 0 || [...known].some(isPlaceholder)) return;
  for (const { key, path, value } of keys) {
    if (!isAbsent(configMap, 'data', key)) continue;
    const meant = meantKey(key, known);
    yield {
      at: value.origin,
      restsOnAbsence: true,
      ...blamingTheOddOne(
        { asked: key, declared: meant, declarer: only.resource, holder: name },
        {
          claim: `The ConfigMap ${name} has no key ${key} in its data, so every sync fails with "missing key".`,
          advice: `It has ${listedKeys(known)}.`,
          related: [{ at: origin, message: 'The ConfigMap' }],
          fixes: changeTo(resource, path, meant),
        },
      ),
    };
  }
}

const HASH = /-[2-9bcdfghkmt]{10}$/;

function* missingConfigMap(source: TemplateSource): Generator<Problem> {
  const { resource, name, path } = source;
  const siblings = byName(resource.unit, 'ConfigMap');
  if (siblings.size > MAX_CANDIDATES) return;
  const meant = misspeltName(name, siblings);
  // Only a ConfigMap that has the keys is evidence of what was meant.
  const found = [...siblings.values()]
    .flat()
    .find(
      (one) =>
        isRendered(one) &&
        source.keys.length > 0 &&
        source.keys.every(({ key }) => at(one.value, 'data', key)) &&
        (one.name === name || one.name === meant || isRenamed(one, name)),
    );
  if (!found || isCopiedAround(placeOf(found))) return;
  const isElsewhere = found.name === name;
  if (shareNamespace(source, placeOf(found)) !== !isElsewhere) return;
  const isTypo = !isElsewhere && !isRenamed(found, name);
  const advice = isElsewhere
    ? `It is deployed to ${found.namespace}, and is read only beside this ${resource.kind}.`
    : isTypo
      ? `Did you mean ${meant}?`
      : `kustomize names it ${found.name}, and leaves this reference as it is. Add a nameReference configuration for it, or keep the name from changing.`;
  yield {
    at: (at(resource.value, ...path, 'name') ?? resource).origin,
    severity: 'warning',
    restsOnAbsence: true,
    ...blamingTheOddOne(
      { asked: name, declared: isTypo ? meant : undefined, declarer: found },
      {
        claim: `The repository has no ConfigMap ${name} in this namespace, and without one every sync fails.`,
        advice,
        related: [{ at: found.origin, message: 'The ConfigMap that is deployed' }],
        fixes: isTypo && meant ? changeTo(resource, [...path, 'name'], meant) : [],
      },
    ),
  };
}

function isRenamed({ tool, name: own = '' }: Resource, name: string): boolean {
  const stem = own.replace(HASH, '');
  return tool === 'kustomize' && own !== name && (stem.startsWith(name) || stem.endsWith(name));
}
