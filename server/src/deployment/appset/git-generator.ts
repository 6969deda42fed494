import { at, flagAt, isClosed, itemsAt, textAt, walk } from '../../document/access';
import { FOLDER_GLOB, isGlob, matchesGlob, PATH_GLOB } from '../../util/glob';
import { derivedFrom, type Origin } from '../../document/origin';
import { entry, fromPlain, type Mapping, mapping, type Plain, type Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { filesOf } from '../../workspace/inventory';
import { folderOf, nameOf, resolvePath } from '../../workspace/paths';
import { type Query, query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { hasNewFileGlobbing } from './file-globbing';
import { normalize } from './substitute';

const foldersMatching = query((snapshot, pattern) => {
  const below = (folder: string, step: string): string[] =>
    (isGlob(step) ? (snapshot.list(folder) ?? []).map(({ name }) => name) : [step])
      .filter((name) => /^[^.]/.test(name) && matchesGlob(step, name, PATH_GLOB))
      .flatMap((name) => resolvePath(folder, name) ?? [])
      .filter((path) => snapshot.kindOf(path) === 'folder');
  return pattern.split('/').reduce((folders, step) => folders.flatMap((folder) => below(folder, step)), ['']);
}, sameJson);

/** By default Argo CD asks `git ls-files`, to which `*` crosses folders and a folder means all that is in it. */
const listedByGit = query((snapshot, pattern) => {
  const folder = `${pattern.replace(/\/$/, '')}/`;
  return candidatesFor(snapshot, pattern).filter((file) => file.startsWith(folder) || matchesGlob(pattern, file, {}));
}, sameJson);

const listedByNewGlobbing = query(
  (snapshot, pattern) => candidatesFor(snapshot, pattern).filter((file) => matchesGlob(pattern, file, FOLDER_GLOB)),
  sameJson,
);

function candidatesFor(snapshot: Snapshot, pattern: string): string[] {
  const prefix = pattern.replace(/[*?[{\\].*/, '');
  return filesOf(snapshot).filter((file) => file.startsWith(prefix));
}

type Field = 'directories' | 'files';

/** A generator that has both ignores its files. */
export function fieldInUse(git: Value): Field {
  return itemsAt(git, 'directories').length > 0 || !isClosed(git, 'directories') ? 'directories' : 'files';
}

/** The paths that a git generator selects here, each with the pattern that selects it: as `maybe`, if it only may. */
export function selectedPaths(snapshot: Snapshot, git: Value): Map<string, Origin> {
  const field = fieldInUse(git);
  const selectedBy = (listing: Query<string, string[]>): Map<string, Origin> => {
    const selected = new Map<string, Origin>();
    const rank = (item: Value): number => Number(flagAt(item, 'exclude') ?? 0);
    for (const item of itemsAt(git, field).toSorted((a, b) => rank(a) - rank(b))) {
      const pattern = textAt(item, 'path') ?? '';
      for (const path of snapshot.ask(listing, field === 'files' ? pattern.replace(/^\.?\//, '') : pattern)) {
        if (flagAt(item, 'exclude')) selected.delete(path);
        else selected.set(path, derivedFrom((at(item, 'path') ?? item).origin));
      }
    }
    return selected;
  };
  const isNew = field === 'files' && hasNewFileGlobbing(snapshot);
  const fileListings =
    isNew === undefined ? [listedByGit, listedByNewGlobbing] : [isNew ? listedByNewGlobbing : listedByGit];
  const selections = (field === 'files' ? fileListings : [foldersMatching]).map(selectedBy);
  return new Map(
    selections
      .flatMap((selected) => [...selected])
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, origin]) => [path, selections.every((one) => one.has(path)) ? origin : { ...origin, maybe: true }]),
  );
}

export function gitParameters(snapshot: Snapshot, git: Value, isGoTemplate: boolean): ParameterSet[] {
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
  return [...selectedPaths(snapshot, git)].flatMap(([file, origin]) => {
    const maybe = origin.maybe === true;
    if (fieldInUse(git) === 'directories') return { parameters: describe(file, origin), maybe };
    const [document] = documentsOf(snapshot, file) ?? [];
    const contents = document?.value?.kind === 'list' ? document.value.items : [document?.value];
    return contents.map((content) => {
      const own =
        content?.kind === 'map'
          ? isGoTemplate
            ? content
            : flattened(content)
          : mapping([], origin, document !== undefined);
      const parameters = mapping(
        [...own.entries.values(), ...describe(folderOf(file) || '.', origin, nameOf(file)).entries.values()],
        own.origin,
        own.open,
      );
      return { parameters, maybe };
    });
  });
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

export interface ParameterSet {
  /** Open where a generator that we cannot run adds more. */
  readonly parameters: Mapping;
  /** It stands for any number of Applications, perhaps none. */
  readonly maybe: boolean;
}
