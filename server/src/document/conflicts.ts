import type { Location } from './origin';

/** The marker that opens a file's first unresolved merge conflict. */
export function conflictMarkerIn(file: string, text: string): Location | undefined {
  const start = text.search(/^<{7}(?= |\r?$)/m);
  return start < 0 ? undefined : { file, start, end: start + 7 };
}
