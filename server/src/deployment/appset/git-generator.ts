import { at, flagAt, headOf, isClosed, itemsAt, textAt, textOr, walk } from '../../document/access';
import { derivedFrom, fileStart, type Location, type Origin } from '../../document/origin';
import { entry, fromPlain, isNull, type Mapping, mapping, type Plain, type Value } from '../../document/value';
import { FOLDER_GLOB, isGlob, matchesGlob, PATH_GLOB } from '../../util/glob';
import { asGoReads, documentsOf } from '../../workspace/documents';
import { isIgnoredByGit, isOnlyOnThisDisk, isYamlPath, SKIPPED_FOLDERS } from '../../workspace/inventory';
import { folderOf, joinPath, nameOf, relativeTo, resolvePath, rootOf, withoutRoot } from '../../workspace/paths';
import { type Query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { filesIn } from '../directory';
import { isCheckedOutRevision } from '../sources/repository';
import { unfetchedSubmodules } from '../submodules';
import { statedVersions } from '../versions/stated';
import { type SetFailure, unreadable } from './failures';
import { hasNewFileGlobbing } from './file-globbing';
import { normalize } from './go-template';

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
  const matching = pattern.split('/').reduce((folders, step) => folders.flatMap((one) => below(one, step)), [root]);
  return matching.filter((folder) => isInGit(snapshot, folder));
});

/** Git has no folder without a file, and after `git rm` one with ignored files stays on the disk. */
function isInGit(snapshot: Snapshot, folder: string): boolean {
  return (
    (snapshot.list(folder) ?? []).some(({ name, kind, isLink }) => {
      const path = joinPath(folder, name);
      return !isOnlyOnThisDisk(snapshot, path) && (kind === 'file' || isLink || isInGit(snapshot, path));
    }) || unfetchedSubmodules(snapshot, rootOf(folder)).includes(folder)
  );
}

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
  const skips = (path: string, isFolder: boolean): boolean => {
    const isWanted = isFolder
      ? `${path}/`.startsWith(prefix) || prefix.startsWith(`${path}/`)
      : path.startsWith(prefix) && fits(withoutRoot(path));
    return !isWanted || SKIPPED_FOLDERS.has(nameOf(path)) || (root === '' && isIgnoredByGit(snapshot, path));
  };
  return filesIn(snapshot, root, true, skips);
}

type Field = 'directories' | 'files';

/** A generator that has both ignores its files. */
export function fieldInUse(git: Value): Field {
  return itemsAt(git, 'directories').length > 0 || !isClosed(git, 'directories') ? 'directories' : 'files';
}

const tidy = (item: Value): string => (textAt(item, 'path') ?? '').replace(/^\.?\//, '');

/** The paths that a git generator selects, each with the pattern that selects it: as `maybe`, if it only may. */
export function selectedPaths(snapshot: Snapshot, git: Value, root = ''): Map<string, Origin> {
  const field = fieldInUse(git);
  const selectedBy = (paths: Listing): Map<string, Origin> => {
    const selected = new Map<string, Origin>();
    const rank = (item: Value): number => Number(flagAt(item, 'exclude') ?? 0);
    for (const item of itemsAt(git, field).toSorted((a, b) => rank(a) - rank(b))) {
      for (const path of snapshot.ask(paths, {
        root,
        pattern: field === 'files' ? tidy(item) : (textAt(item, 'path') ?? ''),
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

export function readsOtherRevision(snapshot: Snapshot, generator: Value): boolean {
  return walk(generator).some(
    ({ path, value }) => path.at(-1) === 'git' && !isCheckedOutRevision(snapshot, textOr('', value, 'revision')),
  );
}

/** The maps that a file of parameters holds, or what is wrong with it. `pattern` selects it. */
function contentsOf(snapshot: Snapshot, file: string, pattern: Origin): readonly Value[] | Unusable {
  const unusable = (what: string, place: Location, isCertain: boolean): Unusable => {
    const selector = { at: pattern, message: 'This pattern selects it' };
    // A README was never meant to be read, so there the pattern is at fault.
    const places = isYamlPath(file)
      ? { at: place, related: [selector] }
      : { at: pattern, related: [{ at: place, message: 'It is read as parameters' }] };
    const problem = `a git generator selects ${withoutRoot(file)}, which ${what}`;
    return { failure: { cause: 'file', problem, ...places }, isCertain };
  };
  const documents = documentsOf(snapshot, file);
  if (!documents) return unusable('cannot be read', fileStart(file), false);
  const [document] = documents;
  if (!document) return statedVersions(snapshot).isWithin('argocd', { before: '2.10' }) ? [] : [mapping([], pattern)];
  const { problem } = document;
  if (problem && !problem.isIgnored) return unusable(unreadable(problem), problem.at, problem.cause === 'syntax');
  const whole = asGoReads(snapshot, document) ?? mapping([], pattern);
  const contents = whole.kind === 'list' ? whole.items : [whole];
  const other = contents.find((one) => one.kind === 'list' || (one.kind === 'scalar' && !isNull(one)));
  return other ? unusable('is neither a map nor a list of maps', headOf(other) ?? other.origin, true) : contents;
}

interface Unusable {
  readonly failure: SetFailure;
  readonly isCertain: boolean;
}

export function gitParameters(
  snapshot: Snapshot,
  git: Value,
  isGoTemplate: boolean,
  root: string,
  onUnusable: (file: Unusable) => void,
): ParameterSet[] {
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
    let contents = contentsOf(snapshot, file, origin);
    if ('failure' in contents) {
      // The new globbing may be on in a place that we do not see.
      const isSelected =
        !maybe && itemsAt(git, 'files').some((item) => matchesGlob(tidy(item), withoutRoot(file), FOLDER_GLOB));
      onUnusable({ ...contents, isCertain: contents.isCertain && isSelected });
      if (contents.isCertain && isSelected) return [];
      contents = [mapping([], origin, true)];
    }
    return contents.map((content) => {
      const own =
        content.kind === 'map'
          ? isGoTemplate
            ? content
            : flattened(content)
          : mapping([], origin, content.kind === 'unknown');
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
