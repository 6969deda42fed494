import type { SchemaObject } from 'ajv';
import type { ContentCache } from '../../../util/content-cache';
import { memoize } from '../../../util/memoize';
import { compileRegex } from '../../../util/regex';
import { fromSchema, type SchemaFiles } from '../schema-files';

const patternsOf = memoize(({ patternProperties = {} }: SchemaObject) =>
  Object.entries(patternProperties as Record<string, unknown>).map(([pattern, schema]) => ({
    regex: compileRegex(pattern),
    schema,
  })),
);

/** What a values.schema.json says of one place in the values, through all its alternatives. */
export class SchemaKeys {
  private readonly parts = new Set<SchemaObject>();

  constructor(
    schemas: readonly unknown[],
    private readonly definitions: Readonly<Record<string, unknown>>,
  ) {
    const add = (schema: unknown): void => {
      if (typeof schema === 'object' && schema) this.parts.add(schema);
    };
    schemas.forEach(add);
    for (const { $ref, allOf = [], anyOf = [], oneOf = [], then, else: otherwise } of this.parts)
      [definitions[String($ref).split('/').at(-1) ?? ''], allOf, anyOf, oneOf, then, otherwise].flat().forEach(add);
  }

  get keys(): string[] {
    return [...this.parts].flatMap(({ properties = {} }) => Object.keys(properties as object));
  }

  get description(): string | undefined {
    return [...this.parts].map(({ description }): unknown => description).find((text) => typeof text === 'string');
  }

  get choices(): unknown[] {
    return [...this.parts].flatMap((part) => (Array.isArray(part.enum) ? (part.enum as unknown[]) : []));
  }

  child(step: string | number): SchemaKeys {
    const below = [...this.parts].flatMap((part): unknown[] => {
      const { properties = {}, additionalProperties, items } = part;
      if (typeof step === 'number') return [items];
      const named = [
        ...(Object.hasOwn(properties as object, step) ? [(properties as Record<string, unknown>)[step]] : []),
        ...patternsOf(part).flatMap(({ regex, schema }) => (regex?.test(step) ? [schema] : [])),
      ];
      return named.length > 0 ? named : [additionalProperties];
    });
    return new SchemaKeys(below, this.definitions);
  }
}

function parse(read: () => SchemaObject): SchemaKeys | undefined {
  try {
    const schema = read();
    return new SchemaKeys([schema], schema.definitions as Record<string, unknown>);
  } catch {
    // Rendering reports it.
    return undefined;
  }
}

export function schemaKeysOf(schema: SchemaFiles | undefined, cache: ContentCache): SchemaKeys | undefined {
  return schema && fromSchema(cache, 'values schema keys', schema, parse);
}
