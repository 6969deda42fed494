import type { ErrorObject, SchemaObject } from 'ajv';
import schema from '../../../schemas/synclint.schema.json';
import { entryAt, formatPath } from '../document/access';
import type { Location } from '../document/origin';
import { follow } from '../document/pointer';
import { toPlain, type Value } from '../document/value';
import { lazy } from '../util/memoize';
import { didYouMean } from '../util/spelling';

export interface ConfigProblem {
  readonly at: Location;
  readonly message: string;
}

export const CONFIG_SCHEMA = schema;

const TYPE_NAMES: Partial<Record<string, string>> = { object: 'a map', array: 'a list', string: 'a string' };

const validator = lazy(() => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would run it at every start-up
  const { Ajv } = require('ajv') as typeof import('ajv');
  const options = { allErrors: true, verbose: true, ownProperties: true, allowUnionTypes: true };
  return new Ajv({ ...options, meta: false, validateSchema: false, code: { optimize: false } }).compile(schema);
});

/** Where a configuration breaks its JSON Schema. */
export function schemaProblemsOf(root: Value): ConfigProblem[] {
  const validate = validator();
  return validate(toPlain(root)) ? [] : (validate.errors ?? []).map((error) => describe(root, error));
}

function describe(root: Value, { instancePath, keyword, params, parentSchema, message }: ErrorObject): ConfigProblem {
  const { path, value } = follow(root, instancePath);
  const name = formatPath(path);
  const { properties, type, enum: choices } = (parentSchema ?? {}) as SchemaObject;
  if (keyword === 'additionalProperties') {
    const [key, known] = [String(params.additionalProperty), Object.keys(properties as object)];
    const meant = didYouMean(key, known);
    const advice = meant ? `did you mean "${meant}"?` : `expected one of ${known.join(', ')}`;
    return { at: entryAt(value, key)?.keyOrigin ?? value.origin, message: `Unknown key "${key}"; ${advice}` };
  }
  const demands: Partial<Record<string, () => string>> = {
    type: () =>
      `must be ${[type as string[]]
        .flat()
        .flatMap((one) => TYPE_NAMES[one] ?? [])
        .join(' or ')}`,
    enum: () => `must be one of ${(choices as string[]).join(', ')}`,
    required: () => `needs a ${String(params.missingProperty)}`,
  };
  return { at: value.origin, message: `${name || 'The configuration'} ${demands[keyword]?.() ?? message}` };
}
