import { memoizeText } from '../util/memoize';
import { contentOf } from './lazy-entries';
import type { Origin } from './origin';
import { isPlaceholder } from './placeholder';
import { type Entry, isNull, type Mapping, type Path, type Truth, unknown, UNKNOWN_MARK, type Value } from './value';

function child(parent: Value, step: string | number): Value | undefined {
  switch (parent.kind) {
    case 'unknown':
      return parent;
    case 'scalar':
      return typeof parent.value === 'string' && isPlaceholder(parent.value) ? unknown(parent.origin) : undefined;
    case 'map':
      return (
        parent.entries.get(typeof step === 'string' ? step : String(step))?.value ??
        (parent.open ? unknown(parent.origin) : undefined)
      );
    case 'list':
      return typeof step === 'number'
        ? (parent.items[step] ?? (parent.open ? unknown(parent.origin) : undefined))
        : undefined;
  }
}

/** The value at a path: `undefined` only where it is provably absent or null, and unknown where it might be there. */
export function at(root: Value | undefined, ...path: Path): Value | undefined {
  return valueAt(root, path);
}

function valueAt(root: Value | undefined, path: Path): Value | undefined {
  let value = root;
  for (let index = 0; value && index < path.length; index++) {
    const step = path[index] ?? '';
    value = (value.kind === 'map' && typeof step === 'string' && value.entries.get(step)?.value) || child(value, step);
  }
  return value?.kind === 'scalar' && value.value === null ? undefined : value;
}

export function isAbsent(root: Value | undefined, ...path: Path): boolean {
  return valueAt(root, path) === undefined;
}

/** Whether a value is there for certain. */
export function isPresent(root: Value | undefined, ...path: Path): boolean {
  const value = valueAt(root, path);
  return value !== undefined && value.kind !== 'unknown' && !value.origin.maybe;
}

/** The string at a path as it is written, placeholders and templates included. */
export function rawTextAt(root: Value | undefined, ...path: Path): string | undefined {
  const value = valueAt(root, path);
  return value?.kind === 'scalar' && typeof value.value === 'string' ? value.value : undefined;
}

/** The string that will be deployed; `undefined` if it is absent, not a string, unknown or a placeholder. */
export function textAt(root: Value | undefined, ...path: Path): string | undefined {
  const value = valueAt(root, path);
  return value?.kind === 'scalar' && typeof value.value === 'string' && !isPlaceholder(value.value)
    ? value.value
    : undefined;
}

/** Like `textAt`, with a fallback that applies only where the field is provably absent. */
export function textOr(fallback: string, root: Value | undefined, ...path: Path): string | undefined {
  return isAbsent(root, ...path) ? fallback : textAt(root, ...path);
}

/** Any known scalar as text, as a template would print it or a person spelt it. */
export function spellingAt(root: Value | undefined, ...path: Path): string | undefined {
  const value = valueAt(root, path);
  if (value?.kind !== 'scalar') return undefined;
  return typeof value.value === 'string' ? textAt(value) : (value.spelling ?? String(value.value));
}

export function numberAt(root: Value | undefined, ...path: Path): number | undefined {
  const value = valueAt(root, path);
  return value?.kind === 'scalar' && typeof value.value === 'number' ? value.value : undefined;
}

/** A boolean field, which is false when absent. */
export function flagAt(root: Value | undefined, ...path: Path): Truth {
  const value = valueAt(root, path);
  if (!value) return false;
  return value.kind === 'scalar' && typeof value.value === 'boolean' && !value.origin.maybe ? value.value : undefined;
}

export function mapAt(root: Value | undefined, ...path: Path): Mapping | undefined {
  const value = valueAt(root, path);
  return value?.kind === 'map' ? value : undefined;
}

/** The items that are known. Ask `isClosed` before concluding that there are no others. */
export function itemsAt(root: Value | undefined, ...path: Path): readonly Value[] {
  const value = valueAt(root, path);
  return value?.kind === 'list' ? value.items : [];
}

export function textsAt(root: Value | undefined, ...path: Path): string[] {
  return itemsAt(root, ...path).flatMap((item) => textAt(item) ?? []);
}

export function entriesAt(root: Value | undefined, ...path: Path): Entry[] {
  return [...(mapAt(root, ...path)?.entries.values() ?? [])];
}

/** The entry that the path ends in, even if its value is null. */
export function entryAt(root: Value | undefined, ...path: Path): Entry | undefined {
  return mapAt(root, ...path.slice(0, -1))?.entries.get(String(path.at(-1)));
}

/** Whether the members of the collection at a path are all known. An absent one has none. */
export function isClosed(root: Value | undefined, ...path: Path): boolean {
  const value = valueAt(root, path);
  if (!value) return true;
  return value.kind === 'scalar' ? at(value, 0) === undefined : value.kind !== 'unknown' && !value.open;
}

/** The key of the deepest part of a path that exists: where to report something about that field. */
export function keyOriginAt(root: Value, ...path: Path): Origin {
  for (let length = path.length; length > 0; length--) {
    const part = path.slice(0, length);
    const last = part.at(-1);
    const origin =
      typeof last === 'number' ? headOf(itemsAt(root, ...part.slice(0, -1))[last]) : entryAt(root, ...part)?.keyOrigin;
    if (origin) return origin;
  }
  return headOf(root) ?? root.origin;
}

/** A short range that stands for a value: a map's first key rather than all its lines. */
export function headOf(value: Value | undefined): Origin | undefined {
  if (value?.kind === 'map') return value.entries.values().next().value?.keyOrigin ?? value.origin;
  return value?.kind === 'list' ? (headOf(value.items[0]) ?? value.origin) : value?.origin;
}

export interface Match {
  readonly path: Path;
  readonly value: Value;
}

/** The steps of a dotted pattern. */
export const stepsOf = memoizeText((pattern): readonly string[] => pattern.split('.'));

/** Every value at a dotted pattern, where `*` is each item or entry: `spec.data.*.remoteRef`. */
export function select(root: Value | undefined, pattern: string | Path): Match[] {
  const steps = typeof pattern === 'string' ? stepsOf(pattern) : pattern;
  const matches: Match[] = [];
  if (root) collect(root, steps, [], matches);
  return matches;
}

export const startsWith = (path: Path, start: Path): boolean => start.every((step, index) => path[index] === step);

/** Whether a path has just the steps of such a pattern. */
export function fits(path: Path, pattern: string | Path): boolean {
  const steps = typeof pattern === 'string' ? stepsOf(pattern) : pattern;
  return steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]);
}

// Rules ask for far more than they find, so nothing is allocated on the way to a miss.
function collect(value: Value, steps: Path, path: (string | number)[], matches: Match[]): void {
  const step = steps[path.length];
  if (step === undefined) {
    matches.push({ path: path.slice(), value });
  } else if (step === '*') {
    if (value.kind === 'list') value.items.forEach((item, index) => collectBelow(item, index, steps, path, matches));
    if (value.kind === 'map') value.entries.forEach((one) => collectBelow(one.value, one.key, steps, path, matches));
  } else {
    const found =
      typeof step === 'number'
        ? value.kind === 'list' && value.items[step]
        : value.kind === 'map' && value.entries.get(step)?.value;
    if (found && !isNull(found)) collectBelow(found, step, steps, path, matches);
  }
}

function collectBelow(
  value: Value,
  step: Path[number],
  steps: Path,
  path: (string | number)[],
  matches: Match[],
): void {
  path.push(step);
  collect(value, steps, path, matches);
  path.pop();
}

export function childrenOf(value: Value): [string | number, Value][] {
  if (value.kind === 'list') return value.items.map((item, index) => [index, item]);
  const children: [string, Value][] = [];
  if (value.kind === 'map') for (const one of value.entries.values()) children.push([one.key, one.value]);
  return children;
}

/** The value and everything in it, parents first. */
export function walk(value: Value, path: Path = []): Match[] {
  const matches: Match[] = [];
  const visit = (node: Value, own: Path): void => {
    matches.push({ path: own, value: node });
    if (node.kind === 'list') node.items.forEach((item, index) => visit(item, [...own, index]));
    if (node.kind === 'map') node.entries.forEach((one) => visit(one.value, [...own, one.key]));
  };
  visit(value, path);
  return matches;
}

/**
 * Those of `walk` that pass a test, at a fraction of its cost: origins are worked out only on the way to them. So the test
 * must not look at origins, nor keep its arguments, and it may get text with unknown parts as a string.
 */
export function search(root: Value, test: (content: Value, path: Path) => unknown): Match[] {
  const paths: Path[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value, step?: string | number): void => {
    if (step !== undefined) path.push(step);
    if (test(value, path)) paths.push(path.slice());
    if (value.kind === 'list') value.items.forEach(visit);
    else if (value.kind === 'map')
      for (const { key, value: member } of contentOf(value.entries).values())
        if (!key.includes(UNKNOWN_MARK)) visit(member, key);
    if (step !== undefined) path.pop();
  };
  visit(root);
  return paths.map((found) => ({
    path: found,
    value: found.reduce<Value>((parent, step) => child(parent, step) ?? parent, root),
  }));
}

/** `spec.data[0].remoteRef`, for messages. */
export function formatPath(path: Path): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index === 0 ? step : `.${step}`)).join('');
}

export function anyOf(truths: Iterable<Truth>): Truth {
  let result: Truth = false;
  for (const truth of truths) {
    if (truth) return true;
    if (truth === undefined) result = undefined;
  }
  return result;
}

export function allOf(truths: Iterable<Truth>): Truth {
  return not(anyOf([...truths].map(not)));
}

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

/** Whether a field is absent or empty text, which Go does not tell apart. */
export function isBlank(root: Value | undefined, ...path: Path): boolean {
  const value = at(root, ...path);
  return value === undefined || (value.kind === 'scalar' && value.value === '' && !value.origin.maybe);
}

/** Whether a field is there for certain and is not empty text. */
export function isFilled(root: Value | undefined, ...path: Path): boolean {
  const value = at(root, ...path);
  if (!value || value.kind === 'unknown' || value.origin.maybe) return false;
  return value.kind !== 'scalar' || value.value !== '';
}

/** A scalar as a template prints it. */
export function printedText(value: Value | undefined): string | undefined {
  const isTyped = value?.kind === 'scalar' && typeof value.value !== 'string' && value.value !== null;
  return isTyped ? String(value.value) : textAt(value);
}
