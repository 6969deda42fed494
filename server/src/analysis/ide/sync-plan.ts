import type { App, Resource } from '../../deployment/model';
import { syncStepsOf, timingOf } from '../../deployment/sync/order';
import type { Location } from '../../document/origin';
import { kindAndName } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';
import { type Doubt, doubtsOf } from '../apps/doubts';
import { listApps } from '../apps/list';
import { placesToDownload } from '../apps/remotes';
import { unaccepted } from '../baseline/stored';
import type { Occurrence } from '../diagnostics/check-unit';
import { labelOf, ownValuesOf, placeOf } from './app-places';

const MAX_DETAILS = 5;

export interface PlanItem {
  /** Unique among its siblings, and the same after an edit that leaves the item. */
  readonly key: string;
  readonly kind: 'profile' | 'app' | 'step' | 'resource' | 'doubt' | 'remedy' | 'download';
  readonly label: string;
  readonly description: string;
  readonly detail?: string;
  readonly at?: Location;
  readonly values?: Location;
  /** For a download: the places that name what is missing. */
  readonly downloads?: readonly Location[];
  readonly problems: readonly Occurrence[];
  readonly children?: () => PlanItem[];
  readonly subject?: App | Resource;
}

export interface KeyedApp {
  readonly key: string;
  readonly app: App;
  readonly profiles: readonly string[];
}

/** Every app by name, each with a key that outlasts edits. */
export const appsOf = memoize(({ model }: Analysis): KeyedApp[] => {
  const apps = listApps(model).sort((a, b) => (a.app.name ?? '~').localeCompare(b.app.name ?? '~'));
  return withKeys(apps, ({ app }) => `${app.name ?? ''} ${app.resource.file}`);
});

const problemsIn = memoize((analysis: Analysis) => {
  const counted = new Set(unaccepted(analysis, analysis.findings()));
  const all = analysis
    .units()
    .flatMap((unit) => analysis.reportedIn(unit).filter(({ finding }) => counted.has(finding)));
  return { byApp: groupBy(all, ({ app }) => app), byResource: groupBy(all, ({ resource }) => resource) };
});

/** Applications, then their phases and waves, then resources in Argo CD's order. Several profiles each get a branch. */
export function syncPlanOf(analysis: Analysis): PlanItem[] {
  const apps = appsOf(analysis);
  const profiles = [...new Set(apps.flatMap((one) => one.profiles))].sort();
  if (profiles.length < 2) return appItems(analysis, apps);
  const branches = profiles.map((profile): PlanItem => {
    const items = appItems(
      analysis,
      apps.filter((one) => one.profiles.includes(profile)),
    );
    return {
      key: profile,
      kind: 'profile',
      label: `With ${profile}`,
      description: `${items.length} ${items.length === 1 ? 'app' : 'apps'}`,
      problems: items.flatMap(({ problems }) => problems),
      children: () => items,
    };
  });
  return [
    ...branches,
    ...appItems(
      analysis,
      apps.filter((one) => one.profiles.length === 0),
    ),
  ];
}

function appItems(analysis: Analysis, apps: readonly KeyedApp[]): PlanItem[] {
  const namesakes = groupBy(apps, ({ app }) => labelOf(analysis, app));
  return apps.map(({ key, app }) => {
    const label = labelOf(analysis, app);
    const gaps = doubtsOf(app).filter(({ gap }) => gap);
    const verdict = (gaps.find(({ gap }) => gap?.fails) ?? gaps[0])?.verdict.toLowerCase();
    return {
      key,
      kind: 'app',
      subject: app,
      label,
      description: [verdict, namesakes.get(label)?.length !== 1 && app.origin.file].filter(Boolean).join(' · '),
      detail: gaps.slice(0, MAX_DETAILS).map(inFull).join('\n') || undefined,
      at: app.origin,
      values: ownValuesOf(app),
      problems: problemsIn(analysis).byApp.get(app) ?? [],
      children: app.resources.length + doubtsOf(app).length > 0 ? () => stepsOf(analysis, app) : undefined,
    };
  });
}

const inFull = ({ verdict, message, remedy }: Doubt): string => `${verdict}: ${message}.${remedy ? ` ${remedy}.` : ''}`;

/** The remedy has a row of its own, since the view is narrow. */
function doubtItem(app: App, doubt: Doubt): PlanItem {
  const { verdict, message, remedy, needsDownload, gap } = doubt;
  const row = { kind: 'doubt', detail: inFull(doubt), at: gap?.at, problems: [] } as const;
  const children =
    remedy === undefined
      ? undefined
      : (): PlanItem[] => [
          {
            ...row,
            key: 'remedy',
            kind: 'remedy',
            label: remedy,
            description: '',
            ...(needsDownload && { kind: 'download', downloads: placesToDownload(app) }),
          },
        ];
  return { ...row, key: message, label: gap ? verdict : 'Assumed', description: message, children };
}

export function describeStep({ phase, wave }: { phase: string; wave: number | undefined }): string {
  return wave === undefined ? phase : `${phase}, wave ${wave}`;
}

function stepsOf(analysis: Analysis, app: App): PlanItem[] {
  const steps = syncStepsOf(app).map((step) => ({ label: describeStep(step), resources: step.resources }));
  const ordered = new Set(steps.flatMap(({ resources }) => resources));
  const others = groupBy(
    app.resources.filter((resource) => !ordered.has(resource)),
    (resource) => (timingOf(resource)?.phases.length === 0 ? 'Never applied' : 'Order not known'),
  );
  const groups = [...steps, ...[...others].map(([label, resources]) => ({ label, resources }))];
  return [
    ...doubtsOf(app)
      .filter(({ gap }) => gap)
      .map((doubt) => doubtItem(app, doubt)),
    ...groups.map(({ label, resources }): PlanItem => {
      const items = withKeys(
        resources.map((resource) => itemOf(analysis, resource)),
        (item) => `${item.label} ${item.description}`,
      );
      return {
        key: label,
        kind: 'step',
        label,
        description: '',
        problems: items.flatMap(({ problems }) => problems),
        children: () => items,
      };
    }),
    ...doubtsOf(app)
      .filter(({ gap }) => !gap)
      .map((doubt) => doubtItem(app, doubt)),
  ];
}

function itemOf(analysis: Analysis, resource: Resource): Omit<PlanItem, 'key'> {
  const notes = [
    resource.namespace !== resource.owner?.namespace && resource.namespace,
    timingOf(resource)?.hook && 'hook',
    resource.maybe && 'perhaps',
  ];
  return {
    kind: 'resource',
    subject: resource,
    label: kindAndName(resource),
    description: notes.filter(Boolean).join(', '),
    at: placeOf(resource),
    values: resource.chart && resource.owner && ownValuesOf(resource.owner),
    problems: problemsIn(analysis).byResource.get(resource) ?? [],
  };
}

function withKeys<T extends object>(items: readonly T[], nameOf: (item: T) => string): (T & { key: string })[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const name = nameOf(item);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return { ...item, key: `${name} ${counts.get(name)}` };
  });
}
