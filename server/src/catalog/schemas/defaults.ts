import { childrenOf } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Plain, Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import type { Catalog } from '../catalog';
import type { Version } from '../version';
import type { FieldSchema } from './field-schema';
import { schemaOf } from './load';

export interface ListDefault {
  /** With `*` for each item. The server fills it in only where the field's parent exists. */
  readonly path: readonly string[];
  readonly value: Plain;
}

/** Whether server-side apply replaces the value whole. A list is, unless it says otherwise; a map only if it says so. */
function isAtomic({ facts }: FieldSchema): boolean {
  return facts.type === 'array' ? (facts.listType ?? 'atomic') === 'atomic' : facts.mapType === 'atomic';
}

/** With `written`, only where one of those values leads, so that the rest of a large CRD stays unparsed. */
function* defaultsUnder(
  schema: FieldSchema,
  path: readonly string[],
  isInAtomic: boolean,
  written?: readonly Value[],
): Generator<ListDefault> {
  const inAtomic = isInAtomic || isAtomic(schema);
  const members = written
    ?.flatMap((value) => childrenOf(value))
    .filter(([, { kind }]) => kind === 'map' || kind === 'list');
  const below = (step: string, child: FieldSchema | undefined): Iterable<ListDefault> => {
    const values = members?.flatMap(([key, value]) => (step === '*' || key === step ? value : []));
    return child && values?.length !== 0 ? defaultsUnder(child, [...path, step], inAtomic, values) : [];
  };
  const names = members && !inAtomic ? new Set(members.map(([key]) => String(key))) : schema.fields.keys();
  for (const name of names) {
    const field = schema.field(name);
    if (inAtomic && field?.facts.default !== undefined) yield { path: [...path, name], value: field.facts.default };
    yield* below(name, field);
  }
  yield* below('*', schema.items ?? schema.values);
}

const allDefaults = memoize((schema: FieldSchema) => [...defaultsUnder(schema, [], false)]);

/** The defaults that the API server writes inside atomic lists and maps, where a structured merge sees them as drift. */
export function listDefaults(
  catalog: Catalog,
  apiVersion: string,
  kind: string,
  version: Version,
): readonly ListDefault[] {
  const schema = schemaOf(catalog, apiVersion, kind, version);
  return schema ? allDefaults(schema) : [];
}

const defaultsUsedBy = memoize((schema: FieldSchema) =>
  memoizeByContent(({ value }: { value: Value }) => [...defaultsUnder(schema, [], false, [value])]),
);

/** The same for any schema, in the parts that one manifest has. */
export const listDefaultsIn = (value: Value, schema: FieldSchema): ListDefault[] => defaultsUsedBy(schema)({ value });
