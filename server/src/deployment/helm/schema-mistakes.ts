import { unescapeStep } from '../../document/pointer';
import type { Path } from '../../document/value';
import { compileRegex } from '../../util/regex';
import { isObject, isResource, stepInto } from './values-schema';

/** Why a values.schema.json cannot be compiled, whatever the values. */
export interface SchemaMistake {
  readonly path: Path;
  readonly problem: string;
  readonly error: string;
}

const TYPES: readonly unknown[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
/** Lookaround and back references. */
const NOT_IN_GO = /\(\?<?[=!]|\\[1-9]/;
const INVALID = 'is not valid against metaschema';

/** Only the parts that every version of Helm compiles, in every draft, are looked at. */
export function schemaMistakes(text: string): SchemaMistake[] {
  const root: unknown = JSON.parse(text);
  // An id makes a relative reference an address, which Helm may download or find in the file.
  const hasIds = /"\$?id"\s*:\s*"[^#]/.test(text);
  const mistakes: SchemaMistake[] = [];
  const pending = new Map<unknown, Path>([[root, []]]);
  for (const [node, path] of pending) {
    if (!isObject(node) || (node !== root && (isResource(node) || typeof node.id === 'string'))) continue;
    const note = (key: string, problem: string, error = INVALID): void =>
      void mistakes.push({ path: [...path, key], problem, error });
    const enter = (child: unknown, to: Path): void => void (pending.has(child) || pending.set(child, to));
    const { $ref, type, required, pattern } = node;
    if (typeof $ref === 'string') {
      if (/^#\/[^%]*$/.test($ref)) {
        const steps = $ref.split('/').slice(1);
        const target = steps.reduce(stepInto, root);
        if (target === undefined) note('$ref', 'the schema refers to a part that it does not have', 'not found');
        else enter(target, steps.map(unescapeStep));
      } else if (!hasIds && /^[\w.][^:]*$/.test($ref) && !$ref.includes('values.schema.json'))
        note('$ref', "Helm does not look in the chart for a schema's other files", 'failing loading');
      // Older drafts ignore what stands beside it.
      continue;
    }
    if (type !== undefined && ![type].flat().every((one) => TYPES.includes(one)))
      note('type', `a schema's type must be one of the strings ${TYPES.join(', ')}`);
    if (required !== undefined && !Array.isArray(required))
      note('required', 'required must be a list of keys, in the schema of the map that has them');
    if (typeof pattern === 'string' && NOT_IN_GO.test(pattern) && !compileRegex(pattern))
      note('pattern', "Go's patterns have no lookaround or back references");
    for (const key of ['additionalProperties', 'items', 'not']) enter(node[key], [...path, key]);
    for (const key of ['properties', 'patternProperties', 'allOf', 'anyOf', 'oneOf'])
      for (const [name, child] of Object.entries(node[key] ?? {})) enter(child, [...path, key, name]);
  }
  return mistakes;
}
