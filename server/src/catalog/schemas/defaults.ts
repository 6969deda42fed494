import type { Plain } from '../../document/value';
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

function* defaultsUnder(schema: FieldSchema, path: readonly string[], inAtomic: boolean): Generator<ListDefault> {
  if (inAtomic && schema.facts.default !== undefined) yield { path, value: schema.facts.default };
  const childrenInAtomic = inAtomic || isAtomic(schema);
  for (const [name, field] of schema.fields) yield* defaultsUnder(field, [...path, name], childrenInAtomic);
  const each = schema.items ?? schema.values;
  if (each) yield* defaultsUnder(each, [...path, '*'], childrenInAtomic);
}

/** The defaults that the API server writes inside atomic lists and maps, where a structured merge sees them as drift. */
export function listDefaults(
  catalog: Catalog,
  apiVersion: string,
  kind: string,
  version: Version,
): readonly ListDefault[] {
  const schema = schemaOf(catalog, apiVersion, kind, version);
  return schema ? listDefaultsIn(schema) : [];
}

/** The same for any schema. */
export const listDefaultsIn = memoize((schema: FieldSchema) => [...defaultsUnder(schema, [], false)]);
