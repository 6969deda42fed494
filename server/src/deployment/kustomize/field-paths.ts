import { at, entryAt, spellingAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { setIn } from '../../document/update';
import {
  type List,
  list,
  type Mapping,
  mapping,
  type Path,
  scalar,
  type Truth,
  type Value,
} from '../../document/value';
import type { ContentCache } from '../../util/content-cache';
import { compileRegex } from '../../util/regex';

/** Where a replacement's field path leads in one object. */
export interface Fields {
  /** The object, with whatever was created on the way. */
  value: Mapping;
  /** One that is not exact stands for something at or below it, or for nothing. */
  readonly places: { readonly path: Path; readonly isExact: boolean }[];
  /** A step does not fit what it meets, which stops kustomize whatever else was found. */
  isRefused: boolean;
}

/** How a target is followed. A source is followed without these, and by other rules. */
export interface Writing {
  readonly creates: Truth;
  readonly origin: Origin;
  readonly cache: ContentCache;
}

const FILTER = /^\[([^=]*)=(.*)\]$/s;
const isListStep = (step: string): boolean => /^(?:\d+|\*|\[.*\])$/s.test(step);

/** Brackets count only around whole steps, and come off only a key with dots. */
function stepsOfField(field: string): string[] {
  return (field.match(/\[.*?\](?=\.|$)|(?:\\\.|[^.])+/gs) ?? []).map((step) =>
    (/^\[[^=]*\]$/.test(step) && /(?<!\\)\./.test(step) ? step.slice(1, -1) : step).replaceAll('\\.', '.'),
  );
}

export const isMissing = ({ places, isRefused }: Fields): boolean => isRefused || places.length === 0;

export function followField(root: Mapping, field: string, writing?: Writing): Fields {
  const found: Fields = { value: root, places: [], isRefused: false };
  const steps = stepsOfField(field).map((step) => (writing ? step : step.trim()));
  const creates = writing ? writing.creates : false;
  const doubt = (path: Path): void => void found.places.push({ path, isExact: false });
  const create = (path: Path, value: Value): void =>
    void (found.value = setIn(found.value, path, value, writing?.origin));

  // Each step adds one to the path.
  const follow = (path: Path, isExact: boolean): void => {
    const step = steps[path.length];
    const refuse = (): void => (isExact ? void (found.isRefused = true) : doubt(path));
    const value = at(found.value, ...path);
    // A null is no source.
    if (!value && !writing) return;
    if (step === undefined) return void found.places.push({ path, isExact });
    if (!value || value.kind === 'unknown' || value.origin.maybe) return doubt(path);
    if (value.kind === 'scalar') return mayHoldFields(value) ? doubt(path) : refuse();
    const isForList = isListStep(step) || (!writing && step === '-');
    if (isForList !== (value.kind === 'list') || (step === '*' && !writing)) return refuse();

    const add = (next: Path): void => {
      // kustomize flattens what is made inside an annotation.
      const following = steps[next.length];
      if (!creates || !isExact || (following && path.join() === 'metadata,annotations')) return doubt(next);
      if (following) create(next, (isListStep(following) ? list : mapping)([], writing?.origin));
      follow(next, true);
    };
    if (value.kind === 'map') {
      const [next, old] = [[...path, step], entryAt(value, step)?.value];
      if (old) return follow(next, isExact);
      if (value.open || (!creates && mayBeAdded(next, steps))) return doubt(next);
      return creates === false ? undefined : add(next);
    }

    const [, key, wanted = ''] = FILTER.exec(step) ?? [];
    if (step.startsWith('[') && key === undefined) return refuse();
    const before = found.places.length;
    for (const [index, isMatch] of matchesIn(value, step, writing?.cache).entries()) {
      if (isMatch === false) continue;
      follow([...path, index], isExact && !value.open && isMatch === true);
      if (!writing && isMatch) break;
    }
    if (found.places.length > before || found.isRefused) return;
    const { length } = value.items;
    if (value.open || creates === undefined || (creates && (key === '' || !isExact))) return doubt(path);
    if (!writing || step === '*') return;
    if (key === undefined && Number(step) < length) return;
    if (key === undefined) return creates && Number(step) === length ? add([...path, length]) : refuse();
    if (!creates) return;
    // The new item's key has the type that its text looks like.
    if (!/^[a-z_][\w./-]*$/i.test(wanted) || /^(?:true|false|null)$/i.test(wanted)) return doubt(path);
    create([...path, length, key], scalar(wanted, writing.origin));
    follow([...path, length], true);
  };

  if (steps.length > 100) doubt([]);
  else follow([], true);
  return found;
}

/** Which items a step selects. A target's `[name=web]` is a pattern that is searched for in the YAML, quotes included. */
function matchesIn({ items }: List, step: string, cache: ContentCache | undefined): Truth[] {
  const [, key, wanted = ''] = FILTER.exec(step) ?? [];
  const position = step === '-' ? items.length - 1 : Number(step);
  return items.map((item, index) => {
    if (key === undefined) return step === '*' || index === position;
    const value = key === '' ? item : at(item, key);
    const text = spellingAt(value);
    if (!value) return false;
    if (text === undefined || value.origin.maybe) return undefined;
    if (!cache) return text === wanted;
    if (/["'^$#]/.test(wanted)) return undefined;
    return /^[\w/=-]*$/.test(wanted) ? text.includes(wanted) : compileRegex(wanted, cache)?.matcher(text).find();
  });
}

/** From 5.8, a target may lie inside text that is YAML or JSON. */
function mayHoldFields(value: Value): boolean {
  return !/^\w(?:[^:\n]|:\S)*$/.test(spellingAt(value) ?? '');
}

/** kustomize keeps notes of its own in the annotations, and a configuration can put labels where we do not follow it. */
function mayBeAdded(path: Path, steps: readonly string[]): boolean {
  const isNote = steps.slice(0, 2).join() === 'metadata,annotations' && /config\.k|^$/.test(steps[2] ?? '');
  return isNote || (path.length > 2 && path.slice(-2).join() === 'metadata,labels');
}

/** The usual reasons why a path that looks right is not. */
export function adviceOnField(field: string): string | undefined {
  if (/\w\[/.test(field))
    return 'An index or filter is a step of its own, as in containers.0 or containers.[name=web].';
  const steps = stepsOfField(field);
  return steps.slice(0, -2).some((step) => /^(?:labels|annotations|matchLabels|data)$/.test(step))
    ? 'A key with dots goes in brackets, as in labels.[app.kubernetes.io/name].'
    : undefined;
}
