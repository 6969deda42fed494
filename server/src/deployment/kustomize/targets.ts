import { FORMATS } from '../../catalog/schemas';
import { allOf, anyOf, at, isAbsent, rawTextAt, textAt } from '../../document/access';
import { withoutKey } from '../../document/update';
import type { Truth, Value } from '../../document/value';
import type { ContentCache } from '../../util/content-cache';
import { compileRegex } from '../../util/regex';
import { groupOf } from '../kinds';
import { matchesSelectorText } from '../selectors';
import type { Accumulator } from './accumulator';
import { effectiveNamespace, type Item, mayBeSkipped, namesOf, namespacesOf } from './item';

const IDENTITY = ['group', 'version', 'kind', 'name', 'namespace'];
const SELECTORS = ['labelSelector', 'annotationSelector'];

/** Notes what kustomize refuses in a patch's target, or else that it selects nothing. */
export function checkTarget(build: Accumulator, target: Value): void {
  if (target.kind !== 'map') return;
  const { cache } = build.snapshot;
  const items = build.items.map(asPatchesSee);
  const selected = (selector: Value): Item[] => items.filter((item) => matchesTarget(selector, item, cache) !== false);
  for (const { key, value } of target.entries.values()) {
    const text = textAt(value) ?? '';
    if (/^[\w.-]*$/.test(text) || text.length > 1000) continue;
    if (!SELECTORS.includes(key) && !compileRegex(`^(?:${text})$`, cache)) {
      const advice = text.includes('*') ? 'Any text is written .* there.' : undefined;
      build.fail({
        at: value.origin,
        problem: `a target's ${key} must be a regular expression`,
        error: 'error parsing regexp',
        advice,
      });
    }
    // A selector is parsed only when a resource gets that far.
    if (
      SELECTORS.includes(key) &&
      !isSelector(text) &&
      selected(SELECTORS.reduce(withoutKey, target)).some(({ maybe }) => !maybe)
    )
      build.fail(
        {
          at: value.origin,
          problem: `${key} is not a selector such as app=web or tier in (a,b)`,
          error: 'unable to parse requirement',
        },
        key === 'labelSelector' || isAbsent(target, 'labelSelector'),
      );
  }
  if (items.some((item) => matchesTarget(target, item, cache) !== false)) return;
  for (const role of ['name', 'kind'] as const) {
    const name = at(target, role);
    const textsOf = (item: Item): (string | undefined)[] =>
      role === 'name' ? namesOf(item) : [textAt(item.value, 'kind')];
    if (name)
      build.noteUnmatched(
        role,
        name,
        selected(withoutKey(target, role))
          .flatMap(textsOf)
          .filter((one) => one !== undefined),
      );
  }
}

function isSelector(text: string): boolean {
  const isValid = (format: string, word: string): boolean => FORMATS[format]?.test(word.trim()) !== false;
  return (
    text.trim() === '' ||
    text.split(/,(?![^()]*\))/).every((term) => {
      const [, key, one, several] =
        /^!?\s*([\w./-]+)(?:\s*(?:!=|==?|[<>])(.*)|\s+(?:not)?in\s*\((.*)\))?$/s.exec(term.trim()) ?? [];
      return (
        !!key &&
        isValid('label-key', key) &&
        (one ?? several ?? '').split(',').every((word) => isValid('label-value', word))
      );
    })
  );
}

/** Whether a selector picks an item. */
export function selects(build: Accumulator, selector: Value, item: Item): Truth {
  const isMatch = matchesTarget(selector, item, build.snapshot.cache);
  if (isMatch && selector.kind === 'map' && textAt(selector, 'version'))
    build.notes.versionPins.push({ holder: selector, key: 'version', pinned: item.value });
  return isMatch;
}

export function isPatched(build: Accumulator, target: Value, item: Item): Truth {
  return selects(build, target, asPatchesSee(item));
}

/** A target finds an item by what it first was or is now. */
function asPatchesSee(item: Item): Item {
  return { ...item, formerIds: item.formerIds?.slice(-1) };
}

/** Whether a replacement's selector picks an item for certain. Before 5.8 it holds no patterns, and versions differ on the default namespace. */
export function selectsInEveryVersion(build: Accumulator, selector: Value, item: Item): boolean {
  const isCurrent = (key: string): boolean =>
    isAbsent(selector, key) || textAt(selector, key) === textAt(item.value, 'metadata', key);
  return (
    IDENTITY.every((key) => /^[\w.:-]*$/.test(textAt(selector, key) ?? '')) &&
    (isAbsent(selector, 'namespace') || (isCurrent('namespace') && isCurrent('name') && !item.install)) &&
    !mayBeSkipped(item) &&
    matchesTarget(selector, item, build.snapshot.cache) === true
  );
}

/** Either half of an entry of `reject` is enough. */
export function isRejected(build: Accumulator, rejects: readonly Value[], item: Item): Truth {
  return anyOf(
    rejects.flatMap((reject) =>
      reject.kind === 'map'
        ? [IDENTITY, SELECTORS]
            .map((keys) => keys.reduce(withoutKey, reject))
            .map((half) => half.entries.size > 0 && selects(build, half, item))
        : undefined,
    ),
  );
}

function matchesTarget(target: Value, item: Item, cache: ContentCache): Truth {
  const apiVersion = textAt(item.value, 'apiVersion') ?? '';
  const fits = (key: string, texts: readonly (string | undefined)[]): Truth => {
    const pattern = isAbsent(target, key) ? '' : textAt(target, key);
    if (!pattern) return pattern === '' || undefined;
    const isLiteral = /^[\w-]+$/.test(pattern);
    return anyOf(
      texts.map((text) =>
        text === undefined
          ? undefined
          : text === pattern || (!isLiteral && (compileRegex(pattern, cache)?.matches(text) ?? false)),
      ),
    );
  };
  const selects = (key: string, field: string): Truth =>
    matchesSelectorText(rawTextAt(target, key) ?? '', at(item.value, 'metadata', field));
  if (fits('kind', [textAt(item.value, 'kind')]) === false) return false;
  return allOf([
    fits('kind', [textAt(item.value, 'kind')]),
    fits('group', [groupOf(apiVersion)]),
    fits('version', [apiVersion.slice(apiVersion.indexOf('/') + 1)]),
    fits('name', isAbsent(item.value, 'metadata', 'name') ? [''] : namesOf(item)),
    fits(
      'namespace',
      namespacesOf(item).map((namespace) => effectiveNamespace(item.value, namespace)),
    ),
    selects('labelSelector', 'labels'),
    selects('annotationSelector', 'annotations'),
  ]);
}
