import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { schemaFromCrd } from '../../server/src/catalog/schemas';
import { fromPlain } from '../../server/src/document/value';
import { install, objectionsOf } from './apiserver/crds';
import { ApiServer } from './apiserver/launch';
import { predictObjections } from './apiserver/predict';

const numRuns = Number(process.env.SYNCLINT_FUZZ_RUNS ?? 150);
const seed = Number(process.env.SYNCLINT_FUZZ_SEED ?? 1);
const VALUES_PER_SCHEMA = 8;
const KEYS = ['a', 'b', 'c'];
const SCALARS = [null, true, 0, 1, 4, -2, 1.5, '', 'x', 'xyz', '1', '0', '5m', '2 days'];

const { constant, constantFrom, oneof, record, subarray } = fc;
const count = fc.nat(3);
const someKeys = subarray(KEYS, { minLength: 1, maxLength: 2 });
const alternatives = fc.array(record({ required: someKeys }), { minLength: 2, maxLength: 3 });

/** A schema with the `fixed` keywords, and now and then one of the others. */
const schemaWith = (fixed, others) =>
  record({
    ...fixed,
    ...Object.fromEntries(
      Object.entries({ nullable: constant(true), ...others }).map(([keyword, value]) => [
        keyword,
        oneof({ arbitrary: constant(undefined), weight: 3 }, value),
      ]),
    ),
  })
    // The server refuses a null that is allowed but is none of the choices, which is not checked.
    .filter((schema) => !('enum' in schema && schema.enum && schema.nullable))
    .map((schema) => JSON.parse(JSON.stringify(schema)));

const OF_OBJECTS = { required: someKeys, minProperties: count, maxProperties: count };
const KEEPS_UNKNOWN = { 'x-kubernetes-preserve-unknown-fields': constant(true) };

const { schema: schemas } = fc.letrec((tie) => ({
  schema: oneof(
    { maxDepth: 2 },
    oneof(
      schemaWith(
        { type: constant('string') },
        {
          enum: constant(['x', '']),
          minLength: count,
          maxLength: count,
          pattern: constant('^x'),
          format: constantFrom('duration', 'other'),
        },
      ),
      schemaWith(
        { type: constantFrom('integer', 'number') },
        { minimum: count, maximum: count, enum: constant([0, 4]) },
      ),
      schemaWith({ type: constant('boolean') }, { default: constant(true) }),
      schemaWith({ 'x-kubernetes-int-or-string': constant(true) }, { pattern: constant('^\\d+m$') }),
      schemaWith(KEEPS_UNKNOWN, OF_OBJECTS),
    ),
    schemaWith(
      { type: constant('array'), items: tie('schema') },
      { minItems: count, maxItems: count, ...KEEPS_UNKNOWN },
    ),
    schemaWith({ type: constant('object'), additionalProperties: tie('schema') }, OF_OBJECTS),
    schemaWith({ type: constant('object'), ...KEEPS_UNKNOWN }, { ...OF_OBJECTS, oneOf: alternatives }),
    schemaWith(
      { type: constant('object'), properties: fc.dictionary(constantFrom(...KEYS), tie('schema'), { minKeys: 1 }) },
      { ...OF_OBJECTS, ...KEEPS_UNKNOWN, oneOf: alternatives, anyOf: alternatives },
    ),
  ),
}));

/** Mostly of the type that the schema asks for. */
function valuesFor(schema, depth = 0) {
  const anything = constantFrom(...SCALARS, [], {}, ['x'], { a: 1 });
  const each = (inner) => (depth < 3 ? valuesFor(inner ?? {}, depth + 1) : anything);
  const members = () => KEYS.map((key) => [key, each(schema.properties?.[key] ?? schema.additionalProperties)]);
  const typed =
    schema.type === 'array'
      ? fc.array(each(schema.items), { maxLength: 3 })
      : schema.type === 'object' || schema.required
        ? record(Object.fromEntries(members()), { requiredKeys: [] })
        : constantFrom(
            ...SCALARS.filter((one) => !schema.type || typeof one === schema.type.replace('integer', 'number')),
          );
  return oneof({ arbitrary: typed, weight: 6 }, anything);
}

let server: ApiServer;

beforeAll(async () => {
  server = await ApiServer.start();
}, 180_000);

afterAll(() => server?.stop());

it('refuses and drops what the server does, under generated CRD schemas', async () => {
  const fields = fc.sample(schemas, { numRuns, seed }).map((schema, index) => [`field${index}`, schema] as const);
  const openAPIV3Schema = {
    type: 'object',
    properties: { spec: { type: 'object', properties: Object.fromEntries(fields) } },
  };
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' } },
  };
  const create = await install(server, crd, { name: 'v1', served: true, schema: { openAPIV3Schema } });
  const ours = schemaFromCrd(fromPlain(openAPIV3Schema), false)!;
  const differences: string[] = [];
  let accepted = 0;
  for (const [index, [name, schema]] of fields.entries())
    for (const value of fc.sample(valuesFor(schema), { numRuns: VALUES_PER_SCHEMA, seed: seed + index })) {
      const spec = JSON.parse(JSON.stringify({ [name]: value }));
      const manifest = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'web' }, spec };
      const answer = await create(manifest);
      const { refused, dropped } = predictObjections(ours, manifest);
      const isAlike = answer.ok
        ? refused.length === 0 && dropped.sort().join() === objectionsOf(answer, []).dropped.sort().join()
        : refused.length > 0;
      if (answer.ok) accepted++;
      if (!isAlike)
        differences.push(
          JSON.stringify({ refused, dropped, schema, value, server: answer.body.message ?? answer.warnings }),
        );
    }
  expect(differences.sort((a, b) => a.length - b.length).join('\n')).toBe('');
  expect(accepted).toBeGreaterThan(numRuns);
}, 180_000);
