import { expect, it } from 'vitest';
import references from '../../schemas/eso-references.json';
import { ESO_CONSTRAINTS } from '../../server/src/catalog/eso-constraints';
import { supportedMinors } from '../../server/src/catalog/version';
import { kindsOf, schemaOf } from '../../server/src/catalog/schemas';
import { catalog } from '../support/repository';

function schemasOf(kind: string) {
  const group = kindsOf('external-secrets.io').includes(kind)
    ? 'external-secrets.io'
    : 'generators.external-secrets.io';
  return supportedMinors('eso').flatMap((version) =>
    ['v1', 'v1alpha1'].flatMap((served) => schemaOf(catalog, `${group}/${served}`, kind, version) ?? []),
  );
}

function below(schemas, steps: readonly string[]) {
  const children = (schema, step) => (step === '*' ? [...schema.fields.values(), schema.items] : [schema.child(step)]);
  return steps.reduce((found, step) => found.flatMap((schema) => children(schema, step)).filter(Boolean), schemas);
}

it('has constraints only on fields that some version has', () => {
  const unknown = ESO_CONSTRAINTS.flatMap(({ kind, pattern, fields, when }) =>
    [...fields, ...(when ? [when] : [])]
      .map((field) => [...pattern, ...field.split('.')])
      .filter((steps) => below(schemasOf(kind), steps).length === 0)
      .map((steps) => `${kind}.${steps.join('.')}`),
  );
  expect(unknown).toEqual([]);
});

it('has namespace checks only on references that some version has', () => {
  const patterns = [
    ...[...Object.values(references.checks), references.honouredBefore].flatMap((byVersion) =>
      Object.values(byVersion).flat(),
    ),
    ...references.neededToConnect,
    ...references.neededIfAlone,
  ];
  const isReference = (pattern) =>
    below(schemasOf('SecretStore'), `spec.provider.${pattern}.namespace`.split('.')).length > 0;
  expect(patterns.filter((pattern) => !isReference(pattern))).toEqual([]);
});
