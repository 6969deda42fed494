import type { Ajv, CodeOptions, SchemaObject, ValidateFunction } from 'ajv';
import type { Plain } from '../../document/value';
import { lazy, memoize } from '../../util/memoize';
import { compileRegex } from '../../util/regex';
import type { Facts, FieldType } from './field-schema';
import { FORMATS } from './formats';

const CONSTRAINTS = [
  'enum',
  'pattern',
  'format',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;

export type Constraint = (typeof CONSTRAINTS)[number];

export type FailedKeyword =
  { readonly keyword: 'type' | Constraint } | { readonly keyword: 'required'; readonly field: string };

const JSON_TYPES: Partial<Record<FieldType, string[]>> = {
  'int-or-string': ['integer', 'string'],
  quantity: ['number', 'string'],
};

// Ajv keeps one compiled pattern for each `toString`.
export const goRegex: NonNullable<CodeOptions['regExp']> = Object.assign(
  (pattern: string) => {
    const regex = lazy(() => compileRegex(pattern));
    return { test: (text: string) => regex()?.matcher(text).find() ?? true, toString: () => pattern };
  },
  { code: 'goRegex' },
);

const ajv = lazy((): Ajv => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would run it at every start-up
  const { Ajv } = require('ajv') as typeof import('ajv');
  return new Ajv({
    allErrors: true,
    messages: false,
    meta: false,
    validateSchema: false,
    strict: false,
    ownProperties: true,
    formats: Object.fromEntries(
      Object.entries(FORMATS).map(([name, { test, isNumeric }]) => [
        name,
        isNumeric ? { type: 'number', validate: (data: number) => test(String(data)) } : test,
      ]),
    ),
    code: { optimize: false, regExp: goRegex },
  });
});

function toJsonSchema(facts: Facts): SchemaObject {
  const schema: SchemaObject = {};
  if (facts.type) schema.type = JSON_TYPES[facts.type] ?? facts.type;
  if (facts.required) schema.required = facts.required;
  for (const name of CONSTRAINTS) if (facts[name] !== undefined) schema[name] = facts[name];
  if (!Object.hasOwn(FORMATS, facts.format ?? '')) delete schema.format;
  return schema;
}

/** Typing in a CRD makes new ones without end. */
const MAX_COMPILED = 2000;
const compiled = new Map<string, ValidateFunction>();

/** One small function for each distinct set of facts, shared by all fields, kinds and versions that have it. */
const validatorOf = memoize((facts: Facts): ValidateFunction => {
  const schema = toJsonSchema(facts);
  const content = JSON.stringify(schema);
  const validator = compiled.get(content) ?? ajv().compile(schema);
  if (compiled.size >= MAX_COMPILED) {
    compiled.clear();
    ajv().removeSchema();
  }
  compiled.set(content, validator);
  return validator;
});

/** What one value breaks. The members of a collection are counted, not looked into. */
export function judge(facts: Facts, data: Plain): FailedKeyword[] {
  const validator = validatorOf(facts);
  if (validator(data)) return [];
  return (validator.errors ?? []).map(({ keyword, params }) =>
    keyword === 'required' ? { keyword, field: String(params.missingProperty) } : { keyword: keyword as Constraint },
  );
}
