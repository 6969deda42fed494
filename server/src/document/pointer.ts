import { entryAt } from './access';
import type { Path, Value } from './value';

// JSON pointers, as in RFC 6901.

export const unescapeStep = (step: string): string => step.replaceAll('~1', '/').replaceAll('~0', '~');

export const parsePointer = (pointer: string): string[] => pointer.split('/').slice(1).map(unescapeStep);

export function pointerTo(steps: Path): string {
  return steps.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** The deepest value on the way of a pointer, such as ajv gives for an error, and the path that it spells. */
export function follow(root: Value, pointer: string): { path: Path; value: Value } {
  const path: (string | number)[] = [];
  let value = root;
  for (const key of parsePointer(pointer)) {
    path.push(value.kind === 'list' ? Number(key) : key);
    value = (value.kind === 'list' ? value.items[Number(key)] : entryAt(value, key)?.value) ?? value;
  }
  return { path, value };
}
