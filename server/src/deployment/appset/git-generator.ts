import { flagAt, itemsAt, textAt, walk } from '../../document/access';
import { isGlob, matchesGlob, PATH_GLOB } from '../../document/glob';
import { derivedFrom, type Origin } from '../../document/origin';
import { entry, fromPlain, type Mapping, mapping, type Plain, type Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { filesOf } from '../../workspace/inventory';
import { folderOf, joinPath, nameOf } from '../../workspace/paths';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { normalize } from './substitute';

const foldersMatching = query((snapshot, pattern) => {
  const below = (folder: string, step: string): string[] =>
    (isGlob(step) ? (snapshot.list(folder) ?? []).map(({ name }) => name) : [step])
      .filter((name) => /^[^.]/.test(name) && matchesGlob(step, name, PATH_GLOB))
      .map((name) => joinPath(folder, name))
      .filter((path) => snapshot.kindOf(path) === 'folder');
  return pattern.split('/').reduce((folders, step) => folders.flatMap((folder) => below(folder, step)), ['']);
}, sameJson);

// Argo CD asks `git ls-files`, to which `*` crosses folders.
const filesMatching = query((snapshot, pattern) => {
  const prefix = pattern.replace(/[*?[\\].*/, '');
  return filesOf(snapshot).filter((file) => file.startsWith(prefix) && matchesGlob(pattern, file, {}));
}, sameJson);

/** The paths that a git generator selects here, each with the pattern that selects it. */
export function selectedPaths(snapshot: Snapshot, git: Value, field: 'directories' | 'files'): Map<string, Origin> {
  const selected = new Map<string, Origin>();
  const patterns = itemsAt(git, field).toSorted(
    (a, b) => Number(flagAt(a, 'exclude') ?? 0) - Number(flagAt(b, 'exclude') ?? 0),
  );
  for (const item of patterns) {
    const pattern = textAt(item, 'path') ?? '';
    for (const path of snapshot.ask(
      field === 'files' ? filesMatching : foldersMatching,
      field === 'files' ? pattern.replace(/^\.?\//, '') : pattern,
    )) {
      if (flagAt(item, 'exclude')) selected.delete(path);
      else
        selected.set(
          path,
          derivedFrom(item.kind === 'map' ? (item.entries.get('path')?.value ?? item).origin : item.origin),
        );
    }
  }
  return new Map([...selected].sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function gitParameters(snapshot: Snapshot, git: Value, isGoTemplate: boolean): Mapping[] {
  const prefix = textAt(git, 'pathParamPrefix');
  const describe = (folder: string, origin: Origin, filename?: string): Mapping => {
    const segments = folder.split('/');
    const names = {
      basename: nameOf(folder),
      basenameNormalized: normalize(nameOf(folder)),
      ...(filename !== undefined && { filename, filenameNormalized: normalize(filename) }),
    };
    const nested = { path: { path: folder, segments, ...names } };
    const flat: [string, Plain][] = [
      ['path', folder],
      ...Object.entries(names).map(([key, name]): [string, Plain] => [`path.${key}`, name]),
      ...segments.map((segment, index): [string, Plain] => [`path[${index}]`, segment]),
    ];
    const plain = isGoTemplate
      ? prefix
        ? { [prefix]: nested }
        : nested
      : Object.fromEntries(flat.map(([key, value]) => [prefix ? `${prefix}.${key}` : key, value]));
    return fromPlain(plain, origin) as Mapping;
  };
  const ofFolders = [...selectedPaths(snapshot, git, 'directories')].map(([folder, origin]) =>
    describe(folder, origin),
  );
  const ofFiles = [...selectedPaths(snapshot, git, 'files')].flatMap(([file, origin]) => {
    const [document] = documentsOf(snapshot, file) ?? [];
    const contents = document?.value?.kind === 'list' ? document.value.items : [document?.value];
    return contents.map((content) => {
      const own =
        content?.kind === 'map'
          ? isGoTemplate
            ? content
            : flattened(content)
          : mapping([], origin, document !== undefined);
      return mapping(
        [...own.entries.values(), ...describe(folderOf(file) || '.', origin, nameOf(file)).entries.values()],
        own.origin,
        own.open,
      );
    });
  });
  return [...ofFolders, ...ofFiles];
}

/** Nested values under dotted names, as the older dialect has them. */
export function flattened(map: Mapping): Mapping {
  const leaves = walk(map).filter(({ value }) => value.kind === 'scalar' || value.kind === 'unknown');
  return mapping(
    leaves.map(({ path, value }) => entry(path.join('.'), value)),
    map.origin,
    map.open,
  );
}
