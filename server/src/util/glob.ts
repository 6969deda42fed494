/** How a glob dialect differs from the others. */
export interface GlobDialect {
  /** `*` and `?` stop at `/`. */
  readonly stopsAtSlash?: boolean;
  /** `**` crosses `/`; as `folders`, a whole `**` step also stands for no folder at all. */
  readonly doubleStar?: 'text' | 'folders';
  /** `{a,b}` gives alternatives; as `lenient`, the end of the pattern closes them too. */
  readonly braces?: 'strict' | 'lenient';
  /** The one character that negates a class, where `!` and `^` do not both. */
  readonly negation?: '!' | '^';
}

/** gobwas/glob with no separator: Argo CD's default. */
export const ARGO_GLOB: GlobDialect = { braces: 'lenient', negation: '!' };
/** gobwas/glob with `/` as the separator. */
export const SEPARATED_GLOB: GlobDialect = { ...ARGO_GLOB, stopsAtSlash: true, doubleStar: 'text' };
/** Go's `path.Match`. */
export const PATH_GLOB: GlobDialect = { stopsAtSlash: true, negation: '^' };
/** doublestar, and our own `exclude`. */
export const FOLDER_GLOB: GlobDialect = { braces: 'strict', stopsAtSlash: true, doubleStar: 'folders' };

type Step = (text: string, starts: ReadonlySet<number>) => Set<number>;

const MAX_PATTERN_LENGTH = 100_000;
const MAX_BRACE_DEPTH = 50;

export function isGlob(pattern: string): boolean {
  return /[*?[{\\]/.test(pattern);
}

/** Whether the whole text fits the pattern; a malformed pattern fits nothing. It tracks a set of positions, so it never backtracks. */
export function matchesGlob(pattern: string, text: string, dialect: GlobDialect = ARGO_GLOB): boolean {
  if (!isGlob(pattern)) return pattern === text;
  if (pattern === '*') return !dialect.stopsAtSlash || !text.includes('/');
  if (pattern.length > MAX_PATTERN_LENGTH || !text.endsWith(literalEndOf(pattern))) return false;
  const reader = { pattern, at: 0, depth: 0 };
  return readSequence(reader, dialect)?.(text, new Set([0])).has(text.length) ?? false;
}

/** What every text that fits must end in. Most texts fail on this alone. */
function literalEndOf(pattern: string): string {
  if (/[[{\\]/.test(pattern)) return '';
  return pattern.slice(Math.max(pattern.lastIndexOf('*'), pattern.lastIndexOf('?'), pattern.lastIndexOf('/')) + 1);
}

interface Reader {
  readonly pattern: string;
  at: number;
  /** How many braces are open. */
  depth: number;
}

function readSequence(reader: Reader, dialect: GlobDialect): Step | undefined {
  const steps: Step[] = [];
  while (reader.at < reader.pattern.length && !(reader.depth > 0 && ',}'.includes(reader.pattern.charAt(reader.at)))) {
    const step = readStep(reader, dialect);
    if (!step) return undefined;
    steps.push(step);
  }
  return (text, starts) => steps.reduce((ends, step) => (ends.size === 0 ? ends : step(text, ends)), new Set(starts));
}

function readStep(reader: Reader, dialect: GlobDialect): Step | undefined {
  const { pattern } = reader;
  const character = pattern.charAt(reader.at++);
  const isWithinStep = (found: string): boolean => !dialect.stopsAtSlash || found !== '/';
  if (character === '?') return one(isWithinStep);
  if (character === '[') return readClass(reader, dialect);
  if (character === '{' && dialect.braces) return readAlternatives(reader, dialect);
  if (character !== '*') {
    const literal = character === '\\' ? pattern.charAt(reader.at++) : character;
    return one((found) => found === literal);
  }
  if (!dialect.doubleStar || pattern[reader.at] !== '*') return many(isWithinStep);
  const anything = many(() => true);
  if (pattern[++reader.at] !== '/' || dialect.doubleStar !== 'folders') return anything;
  reader.at++;
  return (text, starts) => new Set([...starts, ...one((found) => found === '/')(text, anything(text, starts))]);
}

function readAlternatives(reader: Reader, dialect: GlobDialect): Step | undefined {
  if (++reader.depth > MAX_BRACE_DEPTH) return undefined;
  const alternatives: Step[] = [];
  do {
    const alternative = readSequence(reader, dialect);
    if (!alternative || (reader.at >= reader.pattern.length && dialect.braces === 'strict')) return undefined;
    alternatives.push(alternative);
  } while (reader.pattern[reader.at++] === ',');
  reader.depth--;
  return (text, starts) => new Set(alternatives.flatMap((alternative) => [...alternative(text, starts)]));
}

function readClass(reader: Reader, { negation }: GlobDialect): Step | undefined {
  const end = reader.pattern.indexOf(']', reader.at);
  if (end < 0) return undefined;
  const body = reader.pattern.slice(reader.at, end);
  reader.at = end + 1;
  const isNegated = negation ? body.startsWith(negation) : /^[!^]/.test(body);
  const ranges = [...body.slice(isNegated ? 1 : 0).matchAll(/\\?([^])(?:-\\?([^]))?/g)];
  return one((found) => isNegated !== ranges.some(([, low = '', high = low]) => low <= found && found <= high));
}

function one(accepts: (character: string) => boolean): Step {
  return (text, starts) =>
    new Set([...starts].flatMap((at) => (at < text.length && accepts(text.charAt(at)) ? at + 1 : [])));
}

function many(accepts: (character: string) => boolean): Step {
  return (text, starts) => {
    const ends = new Set(starts);
    for (const at of ends) if (at < text.length && accepts(text.charAt(at))) ends.add(at + 1);
    return ends;
  };
}
