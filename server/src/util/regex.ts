import type { RE2JS } from 're2js';
import type { ContentCache } from './content-cache';

export type Regex = RE2JS;

const MAX_PATTERN_LENGTH = 10_000;

/** Compiles a pattern in Go's dialect for a linear-time engine; `undefined` if Go would refuse it, or it is very long. */
export function compileRegex(pattern: string, cache?: ContentCache): Regex | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  if (cache) return cache.get('regex', pattern, compileRegex);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- an import would run it at every start-up
  const { RE2JS } = require('re2js') as typeof import('re2js');
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}
