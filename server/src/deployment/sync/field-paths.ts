import { childrenOf, type Match } from '../../document/access';
import { parsePointer } from '../../document/pointer';
import type { Path, Truth, Value } from '../../document/value';

/** Stands for every item of a list or entry of a map. */
export const EACH = Symbol('each');

/** The fields that an ignore expression selects. */
export interface FieldPath {
  readonly steps: readonly (string | number | typeof EACH)[];
  /** A `select` decides among them. */
  readonly isFiltered: boolean;
  /** The indexes of the steps that are `[]` with no `?`, and so fail where there is nothing to go through. */
  readonly strictSteps?: readonly number[];
}

/** A JSON pointer has no wildcards, and what stands before its first slash is dropped. */
export function pathsOfPointer(pointer: string): FieldPath[] {
  const steps = parsePointer(pointer);
  return steps.length > 0 ? [{ steps, isFiltered: false }] : [];
}

/** The jq that selects these fields, and does not fail where a list is absent. */
export function jqTo(steps: FieldPath['steps']): string {
  const text = steps
    .map((step) => {
      if (typeof step !== 'string') return step === EACH ? '[]?' : `[${step}]`;
      return /^[A-Za-z_]\w*$/.test(step) ? `.${step}` : `.${JSON.stringify(step)}`;
    })
    .join('');
  return text.startsWith('.') ? text : `.${text}`;
}

/** Whether a field is, or lies under, one that the path selects. */
export function selects({ steps, isFiltered }: FieldPath, field: Path): Truth {
  const fits =
    steps.length <= field.length &&
    steps.every((step, index) => step === EACH || String(step) === String(field[index]));
  return fits && isFiltered ? undefined : fits;
}

/** What a manifest declares at these steps. */
export function declaredAt(root: Value, steps: FieldPath['steps']): Match[] {
  return steps.reduce<Match[]>(
    (matches, step) =>
      matches.flatMap(({ path, value }) =>
        childrenOf(value).flatMap(([key, child]) =>
          step === EACH || String(step) === String(key) ? { path: [...path, key], value: child } : [],
        ),
      ),
    [{ path: [], value: root }],
  );
}

/** Whether a step goes into a list. */
export function isItemStep(step: FieldPath['steps'][number]): boolean {
  return step === EACH || /^\d+$/.test(String(step));
}
