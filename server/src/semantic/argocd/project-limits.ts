import type { Resource } from '../../deployment/model';
import { allOf, anyOf, at, isAbsent, isClosed, itemsAt, not, textAt, textOr } from '../../document/access';
import type { Truth, Value } from '../../document/value';
import { ARGO_GLOB, type GlobDialect, isGlob, matchesGlob, PATH_GLOB, SEPARATED_GLOB } from '../../util/glob';
import { compileRegex } from '../../util/regex';
import { narrowingBy } from '../narrowing';

// What an AppProject permits, decided as Argo CD decides it.

/** Not permitted: because no entry allows it, or because this entry denies it. */
export interface Refusal {
  readonly deniedBy?: Value;
}

/** An address as a project compares it. HTTPS and SSH forms stay different. */
export function normalizeRepository(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^([^@/:]+@[^/:]+):/, '$1/')
    .replace(/^ssh:\/\//, '')
    .replace(/\.git$/, '');
}

/** Argo CD makes the default project with three lists that permit all, and applying a manifest keeps those it leaves out. */
function mayKeepBuiltIn(project: Resource, list: 'sourceRepos' | 'destinations' | 'clusterResourceWhitelist'): boolean {
  return project.name === 'default' && isAbsent(project.value, 'spec', list);
}

/** A `!` pattern fits everything that the rest of it does not. */
function fits(pattern: string | undefined, text: string | undefined, dialect: GlobDialect = ARGO_GLOB): Truth {
  if (pattern === '*') return true;
  if (pattern === undefined || text === undefined) return pattern === '' && text === undefined ? false : undefined;
  return pattern.startsWith('!') ? !matchesGlob(pattern.slice(1), text, dialect) : matchesGlob(pattern, text, dialect);
}

/** Whether some item of a list passes a test; an item that may not be there may pass. */
function someItem(list: Value | undefined, test: (item: Value) => Truth, items = itemsAt(list)): Truth {
  const answers = items.map((item) => allOf([test(item), item.origin.maybe ? undefined : true]));
  return anyOf([...answers, isClosed(list) && (!list || list.kind === 'list') ? false : undefined]);
}

const ANY = '*';

/** The one text that a pattern fits, or `ANY`. */
function literalOf(pattern: string | undefined): string {
  return pattern === undefined || isGlob(pattern) || pattern.startsWith('!') ? ANY : pattern;
}

/** A project may have an entry for each app, so those that spell out something else are not asked. */
function entriesBy(keyOf: (item: Value) => string): (list: Value | undefined, keys: readonly string[]) => Value[] {
  const withKey = narrowingBy(keyOf);
  return (list, keys) => keys.flatMap((key) => withKey(itemsAt(list), key));
}

/** `items` are those of the list that may have a say. */
function refusal(
  list: Value | undefined,
  items: readonly Value[],
  allows: (item: Value) => Truth,
  denies: (item: Value) => Truth,
): Refusal | undefined {
  const deniedBy = items.find((item) => !item.origin.maybe && denies(item));
  if (deniedBy) return { deniedBy };
  return someItem(list, allows, items) === false ? {} : undefined;
}

const repositoryEntries = entriesBy((item) => {
  const pattern = textAt(item);
  return pattern ? literalOf(normalizeRepository(pattern)) : ANY;
});

export function refusesRepository(project: Resource, url: string): Refusal | undefined {
  if (mayKeepBuiltIn(project, 'sourceRepos')) return undefined;
  const allows = (item: Value): Truth => {
    const [, negation = '', pattern] = /^(!?)(.*)$/s.exec(textAt(item) ?? '') ?? [];
    return pattern
      ? fits(negation + normalizeRepository(pattern), normalizeRepository(url), SEPARATED_GLOB)
      : undefined;
  };
  const denies = (item: Value): Truth => textAt(item)?.startsWith('!') && not(allows(item));
  const list = at(project.value, 'spec', 'sourceRepos');
  return refusal(list, repositoryEntries(list, [ANY, normalizeRepository(url)]), allows, denies);
}

/** Each part is `undefined` where it is not known. A cluster has both a name and a server, whichever the app gives. */
export interface Destination {
  readonly server: string | undefined;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

function entriesByPlace(field: string, otherField: string): ReturnType<typeof entriesBy> {
  return entriesBy((item) => {
    const cluster = textOr('', item, otherField) === '' ? literalOf(textOr('', item, field)) : ANY;
    return `${cluster} ${literalOf(textOr('', item, 'namespace'))}`;
  });
}

const entriesByServer = entriesByPlace('server', 'name');
const entriesByName = entriesByPlace('name', 'server');

function destinationEntries(list: Value | undefined, { server, name, namespace }: Destination): readonly Value[] {
  const cluster = server ?? name;
  if (!cluster || namespace === undefined) return itemsAt(list);
  const keys = [ANY, cluster].flatMap((one) => [`${one} ${ANY}`, `${one} ${namespace}`]);
  return (server ? entriesByServer : entriesByName)(list, keys);
}

export function refusesDestination(project: Resource, destination: Destination): Refusal | undefined {
  if (mayKeepBuiltIn(project, 'destinations')) return undefined;
  const { server, name, namespace } = destination;
  const onCluster = (item: Value): Truth =>
    anyOf([fits(textOr('', item, 'server'), server), fits(textOr('', item, 'name'), name)]);
  const inNamespace = (item: Value): Truth =>
    namespace === undefined && textOr('', item, 'namespace') !== '*'
      ? undefined
      : fits(textOr('', item, 'namespace'), namespace);
  const isNegated = (item: Value, field: string): boolean => textAt(item, field)?.startsWith('!') ?? false;
  // Only the denials that every version makes; before 2.14 they reached further.
  const denies = (item: Value): Truth =>
    anyOf([
      allOf([isNegated(item, 'namespace'), not(inNamespace(item)), fits(textOr('', item, 'server'), server)]),
      allOf([isNegated(item, 'server') || isNegated(item, 'name'), not(onCluster(item)), inNamespace(item)]),
    ]);
  const list = at(project.value, 'spec', 'destinations');
  return refusal(
    list,
    destinationEntries(list, destination),
    (item) => allOf([onCluster(item), inNamespace(item)]),
    denies,
  );
}

/** The list that keeps a kind out, if one does. */
export function refusesKind(
  project: Resource,
  { group, kind, name }: Pick<Resource, 'group' | 'kind' | 'name'>,
  isClusterScoped: boolean,
): (Refusal & { readonly list: string }) | undefined {
  const scope = isClusterScoped ? 'cluster' : 'namespace';
  const [allowed, denied] = [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`];
  const matches = (pattern: string | undefined, text: string | undefined): Truth =>
    pattern === undefined || text === undefined ? undefined : matchesGlob(pattern, text, PATH_GLOB);
  const names = (item: Value): Truth =>
    allOf([
      matches(textOr('', item, 'group'), group),
      matches(textOr('', item, 'kind'), kind),
      // Versions before 3.3 drop the name, so a name that differs decides nothing.
      isAbsent(item, 'name') ||
        matches(textAt(item, 'name'), name) ||
        (project.unit.versions.isWithin('argocd', { since: '3.3' }) && name ? false : undefined),
    ]);
  const deniedBy = itemsAt(project.value, 'spec', denied).find((item) => !item.origin.maybe && names(item));
  if (deniedBy) return { deniedBy, list: denied };
  if (isClusterScoped && mayKeepBuiltIn(project, 'clusterResourceWhitelist')) return undefined;
  const list = at(project.value, 'spec', allowed);
  // An empty list may be dropped on its way to the controller, which then allows every namespaced kind.
  if (!isClusterScoped && itemsAt(list).every(({ origin }) => origin.maybe)) return undefined;
  return someItem(list, names) === false ? { list: allowed } : undefined;
}

/** Whether Applications may live in a namespace other than Argo CD's own. */
export function admitsAppsIn(project: Resource, namespace: string): Truth {
  return someItem(at(project.value, 'spec', 'sourceNamespaces'), (item) => {
    const pattern = textAt(item);
    if (pattern === undefined) return undefined;
    // Argo CD's engine takes look-arounds too, which ours cannot compile.
    return /^\/.*\/$/.test(pattern)
      ? compileRegex(pattern.slice(1, -1))?.matcher(namespace).find()
      : matchesGlob(pattern, namespace);
  });
}
