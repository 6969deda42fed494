import { groupBy } from '../../util/group-by';
import type { App, Resource } from '../../deployment/model';
import { timingOf } from '../../deployment/sync/order';
import { entryAt } from '../../document/access';
import type { Location } from '../../document/origin';
import { listed } from '../../semantic/wording';
import type { Analysis } from '../analysis';
import { describeStep } from './sync-plan';

const MAX_OWNERS = 3;

/** A line above a resource. It leads to the app that deploys it or, above an Application, to what that renders. */
export interface Lens {
  readonly at: Location;
  readonly title: string;
  readonly app: App;
  readonly leadsTo: 'application' | 'manifests';
}

export function lensesIn(analysis: Analysis, file: string): Lens[] {
  const resources = analysis
    .unitsConcerning(file)
    .flatMap((unit) => unit.resources.filter(({ origin }) => origin.file === file));
  return [...groupBy(resources, ({ origin }) => origin.start).values()].flatMap((copies) => [
    ...ownerLenses(copies),
    ...manifestsLens(copies),
  ]);
}

/** `copies` are what one document becomes, in all the apps and profiles that deploy it. */
function ownerLenses(copies: readonly Resource[]): Lens[] {
  const titled = copies.flatMap((resource): Lens[] => {
    const { owner: app } = resource;
    const title = [`Deployed by ${app?.name ?? 'an app'}`, describeTiming(resource)].filter(Boolean).join(' · ');
    return app ? [{ at: topOf(resource), title, app, leadsTo: 'application' }] : [];
  });
  const lenses = [...groupBy(titled, ({ title }) => title).values()].flatMap(([first]) => first ?? []);
  const [last, ...rest] = lenses.slice(MAX_OWNERS - 1);
  if (!last || rest.length === 0) return lenses;
  const names = [last, ...rest].map(({ app }) => app.name ?? 'an app');
  return [...lenses.slice(0, MAX_OWNERS - 1), { ...last, title: `Also by ${listed(names, 2)}` }];
}

function topOf({ value, origin }: Resource): Location {
  const apiVersion = entryAt(value, 'apiVersion')?.keyOrigin;
  return apiVersion?.file === origin.file && apiVersion.start < origin.start ? apiVersion : origin;
}

function describeTiming(resource: Resource): string | undefined {
  const timing = timingOf(resource);
  if (!timing || timing.phases.length === 0) return timing && 'never applied';
  return describeStep({ phase: timing.phases.join(' and ') + (timing.hook ? ' hook' : ''), wave: timing.wave });
}

function manifestsLens(copies: readonly Resource[]): Lens[] {
  const [first] = copies;
  const app = first?.app;
  if (!first || !app || app.resources.length === 0 || copies.some(({ name }) => name !== app.name)) return [];
  const count = app.resources.length;
  return [
    {
      at: topOf(first),
      title: `Preview ${count} ${count === 1 ? 'resource' : 'resources'}`,
      app,
      leadsTo: 'manifests',
    },
  ];
}
