import {
  at,
  flagAt,
  itemsAt,
  keyOriginAt,
  numberAt,
  rawTextAt,
  spellingAt,
  textAt,
  textOr,
  textsAt,
} from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { setIn } from '../../document/update';
import {
  isFullyKnown,
  list,
  type Mapping,
  type Path,
  type Primitive,
  scalar,
  unknown,
  type Value,
} from '../../document/value';
import { didYouMean } from '../../util/spelling';
import { type FailureDetails, suggesting } from '../failure';
import type { Accumulator } from './accumulator';
import { changed, type Item, nameOfItem, namesOf } from './item';
import { selects } from './targets';

/** A field that a replacement writes becomes unknown, unless what it then holds is certain. */
export function applyReplacements(build: Accumulator, replacements: Value | undefined): void {
  const loaded = itemsAt(replacements).flatMap((entry) =>
    at(entry, 'path') ? build.readNamed(at(entry, 'path')).flatMap(({ value }) => value ?? []) : entry,
  );
  for (const replacement of loaded.flatMap((one) => (one.kind === 'list' ? one.items : one))) {
    const failure = build.isClosed ? sourceFailure(build, at(replacement, 'source')) : undefined;
    if (failure) build.fail(failure);
    const input = list(sourceValuesOf(build, at(replacement, 'source')));
    const copied = certainSourceOf(build, replacement);
    for (const target of itemsAt(replacement, 'targets')) replaceIn(build, target, input, copied);
  }
}

/** Vars are not filled in, but each needs its object. */
export function checkVars(build: Accumulator, vars: Value | undefined): void {
  for (const one of itemsAt(vars)) {
    const [kind, name] = [textAt(one, 'objref', 'kind'), textAt(one, 'objref', 'name')];
    const names = build.items.flatMap((item) => (textAt(item.value, 'kind') === kind ? namesOf(item) : []));
    if (!kind || !name || names.includes(name) || !build.isClosed) continue;
    build.fail({
      at: at(one, 'objref', 'name')?.origin ?? one.origin,
      problem: `there is no ${kind} ${name} for this var`,
      error: 'cannot be mapped to a field in the set of known resources',
      ...suggesting(
        didYouMean(
          name,
          names.flatMap((other) => other ?? []),
        ),
      ),
    });
  }
}

/** Nothing is taken out of a Secret, nor cut out of any text but an image, where a piece of a secret could not be told from other text. */
function certainSourceOf(build: Accumulator, replacement: Value): Value | undefined {
  const source = at(replacement, 'source');
  if (!source || build.isOverridden || !build.isClosed) return undefined;
  const [item, other] = build.items.filter((one) => selects(build, source, one) !== false);
  if (!item || other || !selects(build, source, item) || textAt(item.value, 'kind') === 'Secret') return undefined;
  const field = textOr('metadata.name', source, 'fieldPath') ?? '';
  const [path, another] = pathsOfField(item.value, field);
  const value = path?.length === stepsOfField(field).length && !another && field ? at(item.value, ...path) : undefined;
  if (!value || !isFullyKnown(value)) return undefined;
  const delimiter = textOr('', source, 'options', 'delimiter');
  if (delimiter === '') return value;
  const part =
    delimiter && path?.at(-1) === 'image'
      ? textAt(value)?.split(delimiter)[numberAt(source, 'options', 'index') ?? 0]
      : undefined;
  return part === undefined ? undefined : scalar(part, derivedFrom(value.origin));
}

/** kustomize writes the source's text into the field, which keeps its type. A new field has the type that the text looks like. */
function replaced(old: Value | undefined, source: Value, options: Value | undefined): Value | undefined {
  const [text, delimiter] = [spellingAt(source), textOr('', options, 'delimiter')];
  if (old?.kind === 'unknown' || old?.origin.maybe || delimiter === undefined) return undefined;
  if (delimiter !== '') {
    const [parts, index] = [textAt(old)?.split(delimiter), numberAt(options, 'index') ?? 0];
    if (!parts || text === undefined) return undefined;
    return scalar(
      parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text).join(delimiter),
      derivedFrom(source.origin),
    );
  }
  if (source.kind !== 'scalar') return old?.kind === source.kind ? source : undefined;
  if (text === undefined) return undefined;
  const as = (value: Primitive): Value => (value === source.value ? source : scalar(value, derivedFrom(source.origin)));
  if (rawTextAt(old) !== undefined) return as(text);
  if (/^[1-9]\d{0,8}$/.test(text)) return !old || numberAt(old) !== undefined ? as(Number(text)) : undefined;
  return !old && /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*$/i.test(text) ? source : undefined;
}

function sourceValuesOf(build: Accumulator, source: Value | undefined): Value[] {
  const field = textAt(source, 'fieldPath') ?? 'metadata.name';
  return build.items
    .filter((item) => source && selects(build, source, item) !== false)
    .flatMap(({ value }) => pathsOfField(value, field).flatMap((path) => at(value, ...path) ?? []));
}

function sourceFailure(build: Accumulator, source: Value | undefined): FailureDetails | undefined {
  if (source?.kind !== 'map') return undefined;
  const [item, other] = build.items.filter((one) => selects(build, source, one) !== false);
  const named = ['kind', 'name'].flatMap((key) => textAt(source, key) ?? []).join(' ');
  if (!item)
    return {
      at: keyOriginAt(source, 'name'),
      problem: `there is no ${named || 'resource'} to take the value from`,
      error: 'nothing selected by',
    };
  const field = textAt(source, 'fieldPath');
  if (other || !field || !lacksField(item.value, field)) return undefined;
  return {
    at: keyOriginAt(source, 'fieldPath'),
    problem: `${named || 'the source'} has no ${field}`,
    error: `fieldPath \`${field}\` is missing for replacement source`,
  };
}

/** Whether a field is missing for certain. A path that selects among items or has a key with dots is followed only so far. */
function lacksField(root: Value, field: string): boolean {
  const steps = field
    .replace(/\.?[^.]*[[\\*].*/, '')
    .split('.')
    .filter(Boolean);
  let value = root;
  for (const step of steps) {
    if ((value.kind !== 'map' && value.kind !== 'list') || value.open || (value.kind === 'list' && !/^\d+$/.test(step)))
      return false;
    const next = value.kind === 'list' ? value.items[Number(step)] : value.entries.get(step)?.value;
    // kustomize keeps notes of its own in the annotations, and `labels` can reach fields that we do not follow.
    if (!next) return !/^(?:annotations|labels)$/.test(step);
    value = next;
  }
  return false;
}

function replaceIn(build: Accumulator, target: Value, input: Value, source: Value | undefined): void {
  const selector = at(target, 'select');
  const fields = textsAt(target, 'fieldPaths');
  const isRejected = (item: Item): boolean => itemsAt(target, 'reject').some((reject) => selects(build, reject, item));
  build.change((item) => {
    if (!selector || selects(build, selector, item) === false || isRejected(item)) return item;
    const missing =
      flagAt(target, 'options', 'create') === false &&
      itemsAt(target, 'fieldPaths').find((one) => lacksField(item.value, textAt(one) ?? ''));
    // Older versions match a name as it is written, and not as a pattern.
    if (missing && build.isClosed && /^[\w-]*$/.test(textAt(selector, 'name') ?? '') && selects(build, selector, item))
      build.fail({
        at: missing.origin,
        problem: `${textAt(item.value, 'kind')} ${nameOfItem(item)} has no ${textAt(missing)}`,
        error: `unable to find field "${textAt(missing)}" in replacement target`,
        advice: 'To add it, set options.create.',
      });
    const isCertain =
      selects(build, selector, item) && itemsAt(target, 'reject').every((one) => selects(build, one, item) === false);
    let { value } = item;
    for (const field of fields.length > 0 ? fields : ['metadata.name'])
      for (const path of pathsOfField(item.value, field)) {
        // Whether references follow an object that is renamed in this way depends on what was done to it before.
        const isPlain = path.length === stepsOfField(field).length && !/^metadata,name(?:space)?$/.test(path.join());
        const known =
          source && isCertain && isPlain ? replaced(at(value, ...path), source, at(target, 'options')) : undefined;
        value = setIn(value, path, known ?? { ...unknown(target.origin), input });
      }
    return changed(item, value);
  });
}

function stepsOfField(field: string): string[] {
  return [...field.matchAll(/\[([^\]]*)\]|((?:\\\.|[^.[])+)/g)].map(
    ([, bracketed, bare = '']) => bracketed ?? bare.replaceAll('\\.', '.'),
  );
}

/** A path is cut short where the field leads into a scalar, or to an item that is not there. */
function pathsOfField(root: Mapping, field: string): Path[] {
  let paths: Path[] = [[]];
  const ended = new Set<Path>();
  for (const step of stepsOfField(field)) {
    paths = paths.flatMap((path): Path[] => {
      const parent = at(root, ...path);
      if (ended.has(path) || parent?.kind === 'scalar' || parent?.kind === 'unknown') return [path];
      if (!parent && /^(?:\d+|\*)$|=/.test(step)) {
        ended.add(path);
        return [path];
      }
      if (parent?.kind !== 'list') return [[...path, step]];
      const [key = '', wanted] = step.split('=');
      const indexes = [...parent.items.entries()].filter(
        ([index, item]) =>
          step === '*' || step === String(index) || (wanted !== undefined && spellingAt(item, key) === wanted),
      );
      if (indexes.length === 0) ended.add(path);
      return indexes.length > 0 ? indexes.map(([index]) => [...path, index]) : [path];
    });
  }
  return paths;
}
