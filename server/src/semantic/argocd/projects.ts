import { type App, type AppTree, isApp, type RepositoryModel, type Resource } from '../../deployment/model';
import { knownAddressesOf, repositoryKey } from '../../deployment/sources/repository';
import {
  at,
  entriesAt,
  headOf,
  isAbsent,
  itemsAt,
  keyOriginAt,
  type Match,
  select,
  textAt,
  textOr,
  textsAt,
  walk,
} from '../../document/access';
import { locationKey, type Related } from '../../document/origin';
import type { Mapping, Value } from '../../document/value';
import { isGlob } from '../../util/glob';
import { groupBy } from '../../util/group-by';
import { memoize, memoizeByKey } from '../../util/memoize';
import { folderOf } from '../../workspace/paths';
import { isCertain, isDeployed } from '../certainty';
import { byName } from '../lookup';
import { narrowingBy } from '../narrowing';
import { APP_PROJECT } from '../references/fields';
import { misspeltName } from '../references/similar-names';
import { listed } from '../wording';
import { type Refusal, refusesRepository } from './project-limits';

export const DEFAULT_PROJECT = 'default';

const beingHypothetical = narrowingBy(({ unit }: Resource) => !isDeployed(unit));
const beingDoubtful = narrowingBy((project: Resource) => !isCertain(project, 'complete'));

export function projectNameOf({ resource }: App): string | undefined {
  const name = textOr(DEFAULT_PROJECT, resource.value, 'spec', 'project');
  return name === '' ? DEFAULT_PROJECT : name;
}

/** The AppProjects of a name that a tree deploys or, if it has none, that the repository holds. */
export function projectsNamed(name: string | undefined, tree: AppTree): readonly Resource[] {
  if (name === undefined) return [];
  const anywhere = byName(tree, APP_PROJECT).get(name) ?? byName(tree.model, APP_PROJECT).get(name) ?? [];
  const rendered = beingHypothetical(anywhere, false);
  return rendered.length > 0 ? rendered : anywhere;
}

export interface Verdict<R extends Refusal> {
  readonly project: Resource;
  readonly refusal: R;
  /** A project that the app's own root does not deploy may not be the one in its cluster. */
  readonly severity: 'error' | 'warning' | 'info';
}

/** What a project can be given from outside its own manifest. */
type Grant = 'repository' | 'cluster';

/** The refusal, if every AppProject that could be the app's makes one, and nothing else could permit the thing. */
export function verdictOn<R extends Refusal>(
  app: App,
  judge: (project: Resource) => R | undefined,
  grant?: Grant,
): Verdict<R> | undefined {
  const { tree } = app;
  const projects = projectsNamed(projectNameOf(app), tree);
  const [project] = projects;
  if (!project || beingDoubtful(projects, true).length > 0 || (app.resource.template && !isDeployed(app)))
    return undefined;
  const isOwn = project.unit.tree === tree;
  // Argo CD makes a default project by itself.
  if (!isOwn && project.name === DEFAULT_PROJECT) return undefined;
  const refusal = judge(project);
  if (!refusal || !projects.slice(1).every(judge)) return undefined;
  const mayBeWidened =
    !isAbsent(tree.argoSettings.cm, 'globalProjects') || (grant && scopedGrants(tree.model).has(grant));
  if (mayBeWidened && projects.some((one) => !judge(one)?.deniedBy)) return undefined;
  // Only an app keeps a project as Git has it; one that is applied by hand is often changed by hand.
  const isOldCopy = !(isOwn && project.owner) && isOutOfUse(project);
  return { project, refusal, severity: isOldCopy ? 'info' : isOwn ? 'error' : 'warning' };
}

const appsByProject = memoize(({ units }: RepositoryModel) => groupBy(units.filter(isApp), projectNameOf));

/** A project in use is fixed at its first refusal. One that refuses several repositories is an old copy. */
const isOutOfUse = memoize((project: Resource): boolean => {
  const apps = appsByProject(project.unit.tree.model).get(project.name) ?? [];
  const urls = new Set(apps.flatMap(({ sources }) => sources.flatMap(({ value }) => textAt(value, 'repoURL') ?? [])));
  return new Set([...urls].filter((url) => refusesRepository(project, url)).map(repositoryKey)).size > 1;
});

/** A repository or cluster whose credentials name a project is permitted in that project. */
const scopedGrants = memoize((model: RepositoryModel): ReadonlySet<Grant> => {
  const namesProject = (value: Value): boolean => walk(value).some(({ path }) => path.at(-1) === 'project');
  const secrets = ['Secret', 'external-secrets.io/ExternalSecret', 'bitnami.com/SealedSecret'].flatMap((type) =>
    model.ofType(type),
  );
  const labels = secrets.flatMap(({ value }) => {
    const label = walk(value).find(({ path }) => path.at(-1) === 'argocd.argoproj.io/secret-type');
    return label && (namesProject(value) || !isAbsent(value, 'spec', 'dataFrom')) ? textOr('', label.value) : [];
  });
  const inValues = (key: string): boolean =>
    model.units.some(({ charts }) =>
      charts.some(({ value }) => {
        const credentials = at(value, 'configs', key);
        return credentials && namesProject(credentials);
      }),
    );
  const grants: [Grant, string][] = [
    ['repository', 'repositories'],
    ['cluster', 'clusterCredentials'],
  ];
  return new Set(grants.flatMap(([grant, key]) => (labels.includes(grant) || inValues(key) ? grant : [])));
});

export const rolesOf = memoize(
  (project: Mapping) => new Set(itemsAt(project, 'spec', 'roles').map((role) => textAt(role, 'name'))),
);

export const sourceReposOf = memoize(({ value }: Resource) => {
  const patterns = textsAt(value, 'spec', 'sourceRepos');
  return { globs: patterns.filter(isGlob), repositories: new Set(patterns.map(repositoryKey)) };
});

/** The item of `sourceRepos` that is an address but for a typo in one part, and that no app of the project uses. */
export const misspeltSourceRepo = memoizeByKey((project: Resource, url: string): Match | undefined => {
  const apps = appsByProject(project.unit.tree.model).get(project.name) ?? [];
  const keys = apps.flatMap(({ sources }) => sources.map(({ value }) => repositoryKey(textAt(value, 'repoURL') ?? '')));
  const used = new Set([...keys, ...knownAddressesOf(project.unit.tree.model.snapshot)]);
  const parts = repositoryKey(url).split('/');
  return select(project.value, 'spec.sourceRepos.*').find(({ value }) => {
    const pattern = textAt(value) ?? '';
    const own = repositoryKey(pattern).split('/');
    const [index, another] = parts.flatMap((part, place) => (part === own[place] ? [] : place));
    if (index === undefined || another !== undefined || own.length !== parts.length) return false;
    const isTypo = misspeltName(own[index] ?? '', new Map([[parts[index], url]])) !== undefined;
    return isTypo && !isGlob(pattern) && !pattern.startsWith('!') && !used.has(repositoryKey(pattern));
  });
});

/** Manifests, and the `projects` that the argocd-apps chart makes of its values. */
export const definedProjects = memoize((model: RepositoryModel): ReadonlySet<string | undefined> => {
  const inValues = model.units
    .flatMap(({ charts }) => charts)
    .flatMap(({ value }) => [
      ...entriesAt(value, 'projects').map(({ key }) => key),
      ...itemsAt(value, 'projects').map((item) => textAt(item, 'name')),
    ]);
  return new Set([DEFAULT_PROJECT, ...model.ofType(APP_PROJECT).map(({ name }) => name), ...inValues]);
});

export const knownAmong = memoize((defined: ReadonlySet<string | undefined>) =>
  [...defined].flatMap((name) => name ?? []),
);

const projectsByFolder = memoize(({ units }: RepositoryModel) => {
  const declared = groupBy(units.filter(isApp), ({ resource }) => locationKey(resource.origin));
  const apps = [...declared.values()].flatMap(([app]) => app ?? []);
  const byFolder = groupBy(apps, ({ resource }) => folderOf(resource.origin.file));
  return new Map([...byFolder].map(([folder, some]) => [folder, groupBy(some, projectNameOf)]));
});

const MIN_NEIGHBOURS = 3;

/** The project of all the other Applications of an app's folder, if the repository defines it and several deploy to the app's namespace. */
export function projectOfNeighbours(app: App): string | undefined {
  const { model } = app.tree;
  const own = projectNameOf(app);
  const projects = projectsByFolder(model).get(folderOf(app.resource.origin.file));
  const [usual, apps = []] = (projects?.size === 2 && [...projects].find(([name]) => name !== own)) || [];
  const alongside = apps.filter(({ namespace }) => namespace !== undefined && namespace === app.namespace);
  const isAlone = projects?.get(own)?.length === 1 && alongside.length >= MIN_NEIGHBOURS;
  return isAlone && usual !== DEFAULT_PROJECT && definedProjects(model).has(usual) ? usual : undefined;
}

/** In words; empty unless the tree has some, and all their names are known. */
export const listOfProjects = memoize((tree: AppTree): string => {
  const names = tree.ofType(APP_PROJECT).map(({ name }) => name);
  return names.includes(undefined) ? '' : listed(names.map(String));
});

/** Where a project says no: at the entry that denies, or at the list that lacks one. */
export function refusalPlace({ project, refusal }: Verdict<Refusal>, list: string): Related {
  return refusal.deniedBy
    ? { at: headOf(refusal.deniedBy) ?? project.origin, message: 'This entry denies it' }
    : { at: keyOriginAt(project.value, 'spec', list), message: `The project's ${list}` };
}
