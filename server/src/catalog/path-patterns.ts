import type { Path } from '../document/value';

/** Whether a path has just these steps, where `*` is any one. */
export function fitsPattern(pattern: readonly string[], path: Path): boolean {
  return pattern.length === path.length && pattern.every((step, index) => step === '*' || step === path[index]);
}
