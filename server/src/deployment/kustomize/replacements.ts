import { at, flagAt, itemsAt, keyOriginAt, spellingAt, textAt, textsAt } from '../../document/access';
import { setIn } from '../../document/update';
import { list, type Mapping, type Path, unknown, type Value } from '../../document/value';
import type { FailureDetails } from '../failure';
import type { Accumulator } from './accumulator';
import { changed, type Item, nameOfItem } from './item';
import { selects } from './patches';

/** Replacements are not carried out: the fields that they would write become unknown. */
export function applyReplacements(build: Accumulator, replacements: Value | undefined): void {
  const loaded = itemsAt(replacements).flatMap((entry) =>
    at(entry, 'path') ? build.readNamed(at(entry, 'path')).flatMap(({ value }) => value ?? []) : entry,
  );
  for (const replacement of loaded.flatMap((one) => (one.kind === 'list' ? one.items : one))) {
    const failure = build.isClosed ? sourceFailure(build, at(replacement, 'source')) : undefined;
    if (failure) build.fail(failure);
    const input = list(sourceValuesOf(build, at(replacement, 'source')));
    for (const target of itemsAt(replacement, 'targets')) replaceIn(build, target, input);
  }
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

function replaceIn(build: Accumulator, target: Value, input: Value): void {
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
    const paths = (fields.length > 0 ? fields : ['metadata.name']).flatMap((field) => pathsOfField(item.value, field));
    return changed(
      item,
      paths.reduce((value, path) => setIn(value, path, { ...unknown(target.origin), input }), item.value),
    );
  });
}

function pathsOfField(root: Mapping, field: string): Path[] {
  let paths: Path[] = [[]];
  const ended = new Set<Path>();
  for (const [, bracketed, bare = ''] of field.matchAll(/\[([^\]]*)\]|((?:\\\.|[^.[])+)/g)) {
    const step = bracketed ?? bare.replaceAll('\\.', '.');
    paths = paths.flatMap((path): Path[] => {
      const parent = at(root, ...path);
      if (ended.has(path) || parent?.kind === 'scalar' || parent?.kind === 'unknown') return [path];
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
