import validRange from 'semver/ranges/valid';
import { CHART_SHAPE } from '../../catalog/tool-files/chart-file';
import { mismatchesIn, withFieldNames } from '../../catalog/tool-files/shape';
import { at, headOf, isAbsent, itemsAt, keyOriginAt, rawTextAt, spellingAt, textAt } from '../../document/access';
import { fileStart } from '../../document/origin';
import { isNull, mapping, type Value } from '../../document/value';
import { isVersion, meetsConstraint } from '../../template/functions/versions';
import { didYouMean } from '../../util/spelling';
import { asGoReads, documentsOf } from '../../workspace/documents';
import { isIgnoredByGit } from '../../workspace/inventory';
import { joinPath, resolvePath } from '../../workspace/paths';
import { type FailureDetails, suggesting, wrongType } from '../failure';
import type { ReleaseFacts } from './built-ins';
import { type Chart, CHART_FILE, type Dependency } from './chart';
import type { Installation } from './installation';

const isBlank = (root: Value, key: string): boolean => isAbsent(root, key) || rawTextAt(root, key) === '';

/** What a build replaces before it packs a chart, such as `$version` or `CHART_VERSION`. */
const VERSION_TOKEN = /[$@%]|^[A-Z][A-Z_-]*$/;

/** What Helm refuses as it loads a Chart.yaml. It turns numbers into text, and ignores fields that it does not know. */
export function* metadataFailures(
  { files, folder }: Chart,
  { helm, releaseName }: ReleaseFacts,
): Generator<FailureDetails> {
  const file = joinPath(folder, CHART_FILE);
  const [document] = documentsOf(files, file) ?? [];
  const written = document ? asGoReads(files, document) : mapping([], fileStart(file));
  if (!written) return;
  const metadata = withFieldNames(CHART_SHAPE, written);
  for (const mismatch of mismatchesIn(CHART_SHAPE, metadata)) {
    const becomesText = mismatch.shape.type === 'string' && mismatch.value.kind === 'scalar';
    if (!mismatch.unknown && !becomesText) yield wrongType(mismatch, 'Metadata');
  }
  if (metadata.kind !== 'map') return;
  for (const key of ['name', 'version'].filter((one) => isBlank(metadata, one))) {
    const typo = [...metadata.entries.values()].find((one) => didYouMean(one.key, [key]));
    yield {
      at: typo?.keyOrigin ?? keyOriginAt(metadata, key),
      problem: `the chart has no ${key}`,
      error: `chart.metadata.${key} is required`,
      // Helm 2, which knew no apiVersion v2, asked only for a name.
      since: key === 'version' && textAt(metadata, 'apiVersion') !== 'v2' ? '2.4' : undefined,
      ...suggesting(typo && key),
    };
  }
  const field = (key: string): string => spellingAt(metadata, key) ?? '';
  const invalid = (key: string, wanted: string, error: string, choices: string[] = []): FailureDetails => ({
    at: at(metadata, key)?.origin ?? fileStart(file),
    problem: `${key} must be ${wanted}`,
    error,
    ...suggesting(didYouMean(field(key), choices)),
  });
  if (field('name').includes('/'))
    yield invalid('name', 'free of slashes', `chart.metadata.name "${field('name')}" is invalid`);
  const isSetByBuild = releaseName === undefined && VERSION_TOKEN.test(field('version'));
  if (field('version') && !isVersion(field('version')) && !isSetByBuild)
    yield invalid('version', 'a version such as 1.0.0', `chart.metadata.version "${field('version')}" is invalid`);
  const types = ['application', 'library'];
  if (field('type') && !types.includes(field('type')))
    yield invalid('type', types.join(' or '), 'chart.metadata.type must be application or library', types);
  if (helm?.major !== 3 && !/^(?:v[123])?$/.test(field('apiVersion')))
    yield {
      ...invalid('apiVersion', 'v2 or v1', 'unsupported chart version', ['v2']),
      onlyBy: helm ? undefined : 'Helm 4, which Argo CD has from 3.5',
    };
  yield* listFailures(metadata);
}

function* listFailures(metadata: Value): Generator<FailureDetails> {
  for (const key of ['dependencies', 'maintainers']) {
    if (itemsAt(metadata, key).some(isNull)) {
      const error = `${key} must not contain empty or null nodes`;
      yield { at: keyOriginAt(metadata, key), problem: `${key} has an empty item`, error };
    }
  }
  const seen = new Map<string, Value>();
  for (const dependency of itemsAt(metadata, 'dependencies')) {
    const named = isBlank(dependency, 'alias') ? at(dependency, 'name') : at(dependency, 'alias');
    const key = spellingAt(named);
    if (!named || key === undefined) continue;
    if (named === at(dependency, 'alias') && !/^[\w-]+$/.test(key)) {
      const error = `dependency "${spellingAt(dependency, 'name') ?? ''}" has disallowed characters in the alias`;
      yield { at: named.origin, problem: 'an alias may hold only letters, digits, - and _', error };
    }
    const first = seen.get(key);
    seen.set(key, named);
    if (!first) continue;
    yield {
      at: named.origin,
      problem: `two dependencies are called ${key}`,
      error: `more than one dependency with name or alias "${key}"`,
      advice: 'Give one another alias.',
      related: [{ at: first.origin, message: 'The other one' }],
    };
  }
}

/** What Helm refuses in the chart that it is asked to render, and not in a dependency. */
export function* installFailures({ metadata }: Chart, facts: ReleaseFacts): Generator<FailureDetails> {
  const [type, range] = [at(metadata, 'type'), at(metadata, 'kubeVersion')];
  if (type && textAt(type) === 'library' && facts.releaseName !== undefined)
    yield {
      at: type.origin,
      problem: 'a library cannot be deployed by itself',
      error: 'library charts are not installable',
    };
  const [minor] = /\d+\.\d+/.exec(facts.kubeVersion ?? '') ?? [];
  const constraint = textAt(range);
  // The patch version of the cluster may be any.
  const fails = (patch: number): boolean => meetsConstraint(constraint ?? '', `${minor}.${patch}`) === false;
  if (range && constraint && minor && Array.from({ length: 40 }, (_, patch) => patch).every(fails))
    yield {
      at: range.origin,
      problem: `the chart does not support Kubernetes ${minor}`,
      error: `chart requires kubeVersion: ${constraint} which is incompatible with Kubernetes v${minor}`,
    };
}

/** The values of a dependency must be a map. */
export function sectionFailures(dependencies: readonly Installation[]): FailureDetails[] {
  return dependencies.flatMap(({ key, section }) => {
    if (!section || section.kind === 'map' || !isAbsent(section, 'any')) return [];
    const problem = `${key} holds the values of a dependency, and must be a map`;
    const advice = isNull(section) ? 'If it has none, write {} or leave the key out.' : undefined;
    return { at: headOf(section) ?? section.origin, problem, error: `type mismatch on ${key}`, advice };
  });
}

/** Argo CD runs `helm dependency build` if any dependency is not in charts/, and that then looks at them all. */
export function* dependencyFailures(root: Chart, dependencies: readonly Dependency[]): Generator<FailureDetails> {
  const declared = dependencies.filter(({ declaration }) => declaration?.kind === 'map');
  const below = joinPath(root.folder, 'charts');
  const isPacked = ({ name, chart }: Dependency): boolean =>
    chart?.name === name && chart.folder.startsWith(`${below}/`);
  // One that we cannot open may be the missing one.
  const unopened = (root.files.list(below)?.length ?? 0) > dependencies.filter(isPacked).length;
  if (declared.every(isPacked) || unopened) return;
  const lockFile = joinPath(root.folder, 'Chart.lock');
  const lock = isIgnoredByGit(root.files, lockFile) ? undefined : documentsOf(root.files, lockFile)?.[0]?.value;
  for (const dependency of declared) {
    const failure = sourceFailure(root, dependency, isPacked(dependency)) ?? (lock && lockFailure(dependency, lock));
    if (failure) yield failure;
  }
}

function sourceFailure(
  root: Chart,
  { name, declaration, chart }: Dependency,
  isPacked: boolean,
): FailureDetails | undefined {
  if (!declaration || !isAbsent(declaration, 'name') === (name === '')) return undefined;
  const placeOf = (key: string): FailureDetails['at'] =>
    at(declaration, key)?.origin ?? headOf(declaration) ?? declaration.origin;
  const missing = `found in Chart.yaml, but missing in charts/ directory: ${name}`;
  if (name === '') return { at: placeOf('name'), problem: 'this dependency has no name', error: missing.trim() };
  const version = isAbsent(declaration, 'version') ? '' : spellingAt(declaration, 'version');
  if (version === '' || (version && !/[\d*xX]/.test(version) && !validRange(version)))
    return {
      at: placeOf('version'),
      problem: `the dependency ${name} needs a version or a range, such as 1.0.0 or "*"`,
      error: `dependency "${name}" has an invalid version/constraint format`,
    };
  if (isBlank(declaration, 'repository') && !isPacked && !root.files.kindOf('.gitmodules'))
    return {
      at: placeOf('name'),
      problem: `the dependency ${name} has no repository, and is not in charts/`,
      error: missing,
    };
  const [, link] = /^file:\/\/([^/].*)/.exec(textAt(declaration, 'repository') ?? '') ?? [];
  const folder = link === undefined || isPacked ? undefined : resolvePath(root.folder, link);
  if (folder === undefined) return undefined;
  if (!root.files.kindOf(folder) && !root.files.kindOf('.gitmodules'))
    return { at: placeOf('repository'), problem: `${folder} does not exist`, error: `directory ${link} not found` };
  if (chart?.folder !== folder) return undefined;
  if (chart.name && chart.name !== name)
    return {
      at: placeOf('name'),
      problem: `the chart in ${folder} has another name`,
      error: missing,
      ...suggesting(chart.name),
    };
  if (!version || !chart.version || meetsConstraint(version, chart.version) !== false) return undefined;
  return {
    at: placeOf('version'),
    problem: `the chart in ${folder} has the version ${chart.version}`,
    error: `can't get a valid version for 1 subchart(s): "${name}"`,
  };
}

function lockFailure({ name, declaration }: Dependency, lock: Value): FailureDetails | undefined {
  const version = at(declaration, 'version');
  const asked = spellingAt(version);
  if (!version || asked === undefined || name === '' || at(lock, 'dependencies')?.kind !== 'list') return undefined;
  const locked = itemsAt(lock, 'dependencies').filter((one) => textAt(one, 'name') === name);
  const versions = locked.map((one) => spellingAt(one, 'version') ?? asked);
  if (versions.some((one) => one === asked || meetsConstraint(asked, one) !== false)) return undefined;
  return {
    at: version.origin,
    problem: `Chart.lock ${locked.length > 0 ? `has ${name} ${versions.join(' and ')}` : `lacks ${name}`}`,
    error: 'the lock file (Chart.lock) is out of sync with the dependencies file (Chart.yaml)',
    advice: 'Run helm dependency update, and commit Chart.lock.',
    related: locked.map((one) => ({ at: keyOriginAt(one, 'version'), message: 'It is locked here' })),
  };
}
