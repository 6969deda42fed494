import type { ErrorObject, SchemaObject, ValidateFunction } from 'ajv';
import { goRegex } from '../../catalog/schemas/judge';
import { entryAt, formatPath, keyOriginAt, rawTextAt, walk } from '../../document/access';
import { fileStart } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import { follow, pointerTo } from '../../document/pointer';
import { isFullyKnown, isNull, type Mapping, type Path, toPlain, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { didYouMean } from '../../util/spelling';
import { documentsOf } from '../../workspace/documents';
import { joinPath } from '../../workspace/paths';
import { type FailureDetails, suggesting } from '../failure';
import type { Chart, Dependency } from './chart';
import { fromSchema, SCHEMA_FILE, schemaFilesOf } from './schema-files';
import { schemaMistakes } from './schema-mistakes';
import { FORMATS, STEP_KEYWORD } from './values-schema';

const MAX_STEPS = 200_000;
const MAX_FAILURES = 20;
const COMBINATIONS = new Set(['anyOf', 'oneOf', 'not', 'if', 'propertyNames']);

/** `undefined` if the schema cannot be used, or takes too many steps. */
type Validator = (data: unknown) => ErrorObject[] | undefined;

function compile(read: () => SchemaObject): Validator | 'not JSON' {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would run it at every start-up
  const { Ajv } = require('ajv') as typeof import('ajv');
  const options = { allErrors: true, verbose: true, strict: false, ownProperties: true, inlineRefs: false };
  const ajv = new Ajv({
    ...options,
    formats: FORMATS,
    meta: false,
    validateSchema: false,
    logger: false,
    code: { optimize: false, regExp: goRegex },
  });
  let steps = 0;
  const step = (): true => {
    if (++steps > MAX_STEPS) throw new RangeError('too many steps');
    return true;
  };
  ajv.addKeyword({ keyword: STEP_KEYWORD, errors: false, validate: step });
  let validate: ValidateFunction;
  try {
    validate = ajv.compile(read());
  } catch (error) {
    return error instanceof SyntaxError ? 'not JSON' : () => undefined;
  }
  return (data) => {
    steps = 0;
    try {
      return validate(data) ? [] : (validate.errors ?? []);
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  };
}

interface Violation {
  readonly error: ErrorObject;
  readonly path: Path;
  readonly value: Value;
}

/** What a chart's values.schema.json is certain to refuse in its values. */
export function schemaFailures(chart: Chart, dependencies: readonly Dependency[], values: Mapping): FailureDetails[] {
  const file = joinPath(chart.folder, SCHEMA_FILE);
  const schema = schemaFilesOf(chart, dependencies);
  if (!schema) return [];
  const validate = fromSchema(chart.files.cache, 'values schema', schema, compile);
  const refusal = "values don't meet the specifications of the schema(s)";
  if (validate === 'not JSON')
    return [{ at: fileStart(file), problem: `${SCHEMA_FILE} is not valid JSON`, error: refusal }];
  const mistakes = chart.files.cache.get('values schema mistakes', schema.text, schemaMistakes);
  if (mistakes.length > 0) {
    const written = documentsOf(chart.files, file)?.[0]?.value;
    return mistakes.slice(0, MAX_FAILURES).map(({ path, problem, error }) => ({
      at: written ? keyOriginAt(written, ...follow(written, pointerTo(path)).path) : fileStart(file),
      problem,
      error: `${refusal}: … ${error}`,
    }));
  }
  const violations = (validate(toPlain(values)) ?? []).map((error) => ({
    error,
    ...follow(values, error.instancePath),
  }));
  const combinations = violations.filter(({ error }) => COMBINATIONS.has(error.keyword));
  // Of the alternatives that all failed, the one that got furthest is most likely the one that was meant.
  const outermost = (one: Violation): Violation =>
    combinations.findLast(({ path }) => path.every((step, index) => step === one.path[index])) ?? one;
  return [...groupBy(violations.slice(0, 2000), outermost)]
    .filter(([outer]) => isCertain(outer))
    .slice(0, MAX_FAILURES)
    .map(([, group]) => group.reduce((best, one) => (rankOf(one) > rankOf(best) ? one : best)))
    .map((violation) => describe(violation, values))
    .map((failure) => ({ ...failure, error: `${refusal}: ${failure.error}` }));
}

/** Whether a null is still there when the schema is applied differs among the versions of Helm. */
const isDoubtful = (value: Value): boolean =>
  value.kind === 'unknown' || isNull(value) || isPlaceholder(rawTextAt(value) ?? '');

function isCertain({ error: { keyword, params }, value }: Violation): boolean {
  if (keyword === 'additionalProperties')
    return !isDoubtful(entryAt(value, String(params.additionalProperty))?.value ?? value);
  if (keyword === 'type') return !isDoubtful(value);
  if (keyword === 'required') return value.kind === 'map' && !value.open;
  return isFullyKnown(value) && !walk(value).some((part) => isDoubtful(part.value));
}

const rankOf = ({ error: { keyword }, path }: Violation): number =>
  COMBINATIONS.has(keyword)
    ? -1
    : path.length * 3 + (keyword === 'additionalProperties' ? 2 : keyword === 'type' ? 0 : 1);

/** It never quotes the value, which may be a secret. */
function describe({ error, path, value }: Violation, root: Mapping): FailureDetails {
  const { keyword, params, parentSchema } = error;
  const name = formatPath(path) || 'the values';
  const here = value.kind === 'scalar' && value.origin.file !== '' ? value.origin : keyOriginAt(root, ...path);
  const failure = (demand: string, words: string): FailureDetails => ({
    at: here,
    problem: `the chart's schema wants ${name} to ${demand}`,
    error: `at '${error.instancePath}': ${words}`,
  });
  if (keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    return {
      at: keyOriginAt(root, ...path, key),
      problem: `the chart's schema has no ${formatPath([...path, key])}`,
      error: `at '${error.instancePath}': additional properties '${key}' not allowed`,
      ...suggesting(didYouMean(key, Object.keys((parentSchema?.properties ?? {}) as object))),
    };
  }
  if (keyword === 'required')
    return failure(`have ${params.missingProperty}`, `missing property '${params.missingProperty}'`);
  if (keyword === 'type') {
    const got = value.kind === 'scalar' ? typeof value.value : value.kind === 'list' ? 'array' : 'object';
    const wanted = [params.type as string].flat().join(' or ');
    return failure(`be of type ${wanted}`, `got ${got}, want ${wanted}`);
  }
  if (keyword === 'enum') {
    const choices = (params.allowedValues as unknown[]).map(String);
    const meant = didYouMean(rawTextAt(value) ?? '', choices);
    const words = `value must be one of ${choices
      .slice(0, 20)
      .map((choice) => `'${choice}'`)
      .join(', ')}`;
    return {
      ...failure('be one of its choices', words),
      ...suggesting(meant && /^[A-Za-z][\w-]*$/.test(meant) ? meant : undefined),
    };
  }
  if (keyword === 'format') return failure(`have the format ${params.format}`, `… is not valid ${params.format}`);
  if (keyword === 'pattern') return failure('match a pattern', `does not match pattern '${params.pattern}'`);
  return failure(error.message?.replace(/^must /, '').replace('NOT', 'not') ?? 'be different', `'${keyword}' failed`);
}
