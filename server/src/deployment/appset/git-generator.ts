import { at, flagAt, isClosed, itemsAt, textAt, walk } from '../../document/access';
import { derivedFrom, type Origin } from '../../document/origin';
import { entry, fromPlain, type Mapping, mapping, type Plain, type Value } from '../../document/value';
import { FOLDER_GLOB, isGlob, matchesGlob, PATH_GLOB } from '../../util/glob';
import { documentsOf } from '../../workspace/documents';
import { filesOf, isYamlPath } from '../../workspace/inventory';
import { folderOf, joinPath, nameOf, relativeTo, resolvePath, withoutRoot } from '../../workspace/paths';
import { type Query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { filesIn } from '../directory';
import { unfetchedSubmodules } from '../submodules';
import { hasNewFileGlobbing } from './file-globbing';
import { normalize } from './substitute';

type Listing = Query<{ root: string; pattern: string }, string[]>;

function listing(compute: (snapshot: Snapshot, root: string, pattern: string) => string[]): Listing {
  return {
    compute: (snapshot, { root, pattern }) => compute(snapshot, root, pattern),
    key: ({ root, pattern }) => `${root}/${pattern}`,
    equal: sameJson,
  };
}

const foldersMatching = listing((snapshot, root, pattern) => {
  const below = (folder: string, step: string): string[] =>
    (isGlob(step) ? (snapshot.list(folder) ?? []).map(({ name }) => name) : [step])
      .filter((name) => /^[^.]/.test(name) && matchesGlob(step, name, PATH_GLOB))
      .flatMap((name) => resolvePath(folder, name) ?? [])
      .filter((path) => snapshot.kindOf(path) === 'folder');
  return pattern.split('/').reduce((folders, step) => folders.flatMap((folder) => below(folder, step)), [root]);
});

/** By default Argo CD asks `git ls-files`, to which `*` crosses folders and a folder means all that is in it. */
const listedByGit = listing((snapshot, root, pattern) => {
  const folder = `${pattern.replace(/\/$/, '')}/`;
  return filesWhere(snapshot, root, pattern, (file) => file.startsWith(folder) || matchesGlob(pattern, file, {}));
});

const listedByNewGlobbing = listing((snapshot, root, pattern) =>
  filesWhere(snapshot, root, pattern, (file) => matchesGlob(pattern, file, FOLDER_GLOB)),
);

function filesWhere(snapshot: Snapshot, root: string, pattern: string, fits: (file: string) => boolean): string[] {
  const prefix = joinPath(root, pattern.replace(/[*?[{\\].*/, ''));
  const files = root === '' ? filesOf(snapshot) : filesIn(snapshot, root, true).filter(isYamlPath);
  return files.filter((file) => file.startsWith(prefix) && fits(withoutRoot(file)));
}

type Field = 'directories' | 'files';

/** A generator that has both ignores its files. */
export function fieldInUse(git: Value): Field {
  return itemsAt(git, 'directories').length > 0 || !isClosed(git, 'directories') ? 'directories' : 'files';
}

/** The paths that a git generator selects, each with the pattern that selects it: as `maybe`, if it only may. */
export function selectedPaths(snapshot: Snapshot, git: Value, root = ''): Map<string, Origin> {
  const field = fieldInUse(git);
  const selectedBy = (paths: Listing): Map<string, Origin> => {
    const selected = new Map<string, Origin>();
    const rank = (item: Value): number => Number(flagAt(item, 'exclude') ?? 0);
    for (const item of itemsAt(git, field).toSorted((a, b) => rank(a) - rank(b))) {
      const pattern = textAt(item, 'path') ?? '';
      for (const path of snapshot.ask(paths, {
        root,
        pattern: field === 'files' ? pattern.replace(/^\.?\//, '') : pattern,
      })) {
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

/** The submodules that are not fetched, and inside which a directory generator's patterns may select something. */
export function submodulesSearchedBy(snapshot: Snapshot, git: Value, root: string): string[] {
  const patterns = itemsAt(git, 'directories').map((item) => (textAt(item, 'path') ?? '').split('/'));
  return unfetchedSubmodules(snapshot, root).filter((folder) => {
    const steps = relativeTo(root, folder).split('/');
    return patterns.some(
      (pattern) =>
        pattern.length > steps.length &&
        steps.every((step, index) => matchesGlob(pattern[index] ?? '', step, PATH_GLOB)),
    );
  });
}

export function gitParameters(snapshot: Snapshot, git: Value, isGoTemplate: boolean, root = ''): ParameterSet[] {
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
  return [...selectedPaths(snapshot, git, root)].flatMap(([file, origin]) => {
    const maybe = origin.maybe === true;
    if (fieldInUse(git) === 'directories') return { parameters: describe(withoutRoot(file), origin), maybe };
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
        [
          ...own.entries.values(),
          ...describe(folderOf(withoutRoot(file)) || '.', origin, nameOf(file)).entries.values(),
        ],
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
