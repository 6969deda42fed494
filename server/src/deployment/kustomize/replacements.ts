import { at, itemsAt, spellingAt, textAt, textsAt } from '../../document/access';
import { setIn } from '../../document/update';
import { list, type Mapping, type Path, unknown, type Value } from '../../document/value';
import type { Accumulator } from './accumulator';
import { changed, type Item } from './item';
import { selects } from './patches';

/** Replacements are not carried out: the fields that they would write become unknown. */
export function applyReplacements(build: Accumulator, replacements: Value | undefined): void {
  const loaded = itemsAt(replacements).flatMap((entry) =>
    at(entry, 'path') ? build.readNamed(at(entry, 'path')).flatMap(({ value }) => value ?? []) : entry,
  );
  for (const replacement of loaded.flatMap((one) => (one.kind === 'list' ? one.items : one))) {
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

function replaceIn(build: Accumulator, target: Value, input: Value): void {
  const selector = at(target, 'select');
  const fields = textsAt(target, 'fieldPaths');
  const isRejected = (item: Item): boolean => itemsAt(target, 'reject').some((reject) => selects(build, reject, item));
  build.change((item) => {
    if (!selector || selects(build, selector, item) === false || isRejected(item)) return item;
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
