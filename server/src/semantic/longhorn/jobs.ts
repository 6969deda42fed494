import { isInAnyRange, type Version } from '../../catalog/version';
import type { ChartUse, RenderUnit, RepositoryModel, Resource } from '../../deployment/model';
import { at, entriesAt, isClosed, itemsAt, type Match, select, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isPlaceholder } from '../../document/placeholder';
import { scalar, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, NONE } from '../../util/memoize';
import { isCertain } from '../certainty';
import { countPlaces } from '../many-names';
import { CLAIM_TYPES, claimPathsIn } from './claims';
import { STORAGE_CLASS } from './classes';
import { type Cluster, clusterAround, longhornChartsIn } from './installation';
import { type WrittenNames, writtenNames } from './names';
import { type JobChoice, parseJobSelector } from './parameter-value';

export const RECURRING_JOB = 'longhorn.io/RecurringJob';
export const JOB_PREFIX = 'recurring-job.longhorn.io/';
export const GROUP_PREFIX = 'recurring-job-group.longhorn.io/';
export const SOURCE_LABEL = `${JOB_PREFIX}source`;

export function choiceOfLabel(key: string): JobChoice | undefined {
  if (key.startsWith(GROUP_PREFIX)) return { name: key.slice(GROUP_PREFIX.length), isGroup: true };
  return key.startsWith(JOB_PREFIX) && key !== SOURCE_LABEL
    ? { name: key.slice(JOB_PREFIX.length), isGroup: false }
    : undefined;
}

export function labelOfChoice({ name, isGroup }: JobChoice): string {
  return `${isGroup ? GROUP_PREFIX : JOB_PREFIX}${name}`;
}

/** The names and groups of some RecurringJobs, with where each is written. */
export interface Jobs {
  readonly manifests: readonly Value[];
  readonly names: WrittenNames;
  readonly groups: WrittenNames;
  /** A name or group among them is not known. */
  readonly isOpen: boolean;
}

function jobsOf(scope: Pick<Cluster, 'ofType'>, charts: readonly ChartUse[]): Jobs {
  const resources = scope.ofType(RECURRING_JOB);
  const extras = charts.flatMap((chart) => (chart.rendered ? [] : itemsAt(chart.value, 'extraObjects')));
  const jobs = [
    ...resources.map(({ value }) => value),
    ...extras.filter((extra) => textAt(extra, 'kind') === 'RecurringJob'),
  ];
  const names = jobs.flatMap((job) => at(job, 'metadata', 'name') ?? []);
  const groups = jobs.flatMap((job) => itemsAt(job, 'spec', 'groups'));
  const isOpen =
    [...names, ...groups].some((value) => textAt(value) === undefined) ||
    jobs.some((job) => !isClosed(job, 'spec', 'groups')) ||
    extras.some((extra) => extra.kind !== 'map') ||
    resources.some((job) => !isCertain(job, 'values'));
  return { manifests: jobs, names: writtenNames(names), groups: writtenNames(groups), isOpen };
}

const jobsOfCluster = memoize((cluster: Cluster) => jobsOf(cluster, cluster.charts));

export const jobsAround = (unit: RenderUnit): Jobs => jobsOfCluster(clusterAround(unit));
export const jobsAnywhere = memoize((model: RepositoryModel) => jobsOf(model, longhornChartsIn(model)));

export function placesServing({ names, groups }: Jobs, { name, isGroup }: JobChoice): readonly Origin[] {
  return (isGroup ? groups : names).get(name) ?? [];
}

export function fillsInConcurrency(version: Version): boolean {
  return isInAnyRange(version, [{ since: '1.11.3', before: '1.12' }, { since: '1.12.1' }]);
}

const choicesIn = memoize((model: RepositoryModel) =>
  groupBy(
    [STORAGE_CLASS, 'longhorn.io/Volume', ...CLAIM_TYPES].flatMap((type) => model.ofType(type)).flatMap(jobsChosenBy),
    labelOfChoice,
  ),
);

export function placesChoosing(model: RepositoryModel, choice: JobChoice): number {
  return countPlaces(choicesIn(model).get(labelOfChoice(choice)) ?? NONE);
}

/** The jobs and groups that a claim, a Volume or a class names, each with the text that holds the name. */
export function jobsChosenBy(resource: Resource): (JobChoice & Match)[] {
  const { type, value: root } = resource;
  if (type === STORAGE_CLASS)
    return select(root, 'parameters.recurringJobSelector').flatMap((match) =>
      (parseJobSelector(textAt(match.value) ?? '') ?? []).map((choice) => ({ ...choice, ...match })),
    );
  if (!CLAIM_TYPES.includes(type) && type !== 'longhorn.io/Volume') return [];
  return claimPathsIn(resource).flatMap((claim) => {
    const path = [...claim, 'metadata', 'labels'];
    return entriesAt(root, ...path).flatMap(({ key, keyOrigin, value }) => {
      const choice = textAt(value) === 'enabled' && !isPlaceholder(key) ? choiceOfLabel(key) : undefined;
      return choice ? { ...choice, path, value: scalar(key, keyOrigin) } : [];
    });
  });
}
