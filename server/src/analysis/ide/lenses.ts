import { type App, isApp, type Resource } from '../../deployment/model';
import { timingOf } from '../../deployment/sync/order';
import { entryAt } from '../../document/access';
import { fileStart, type Location } from '../../document/origin';
import { counted, listed } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import type { Analysis } from '../analysis';
import { type Doubt, doubtsOf } from '../apps/doubts';
import { labelOf, ownValuesOf, placeOf } from './app-places';
import { describeStep } from './sync-plan';

const MAX_OWNERS = 3;

/** A line above a resource, or at the top of a file. It leads to something of one of its apps. */
export interface Lens {
  readonly at: Location;
  readonly title: string;
  readonly apps: readonly App[];
  readonly leadsTo: 'application' | 'values' | 'manifests';
  /** Why the app is not fully rendered, for a lens that says so. */
  readonly doubt?: Doubt;
}

/** A patch stands in for its target, where that is in a chart or base that is not downloaded. */
const isBlindPatch = ({ tool, maybe, value, template }: Resource): boolean =>
  tool === 'kustomize' && maybe && value.open && template === undefined;

export function lensesIn(analysis: Analysis, file: string): Lens[] {
  const units = analysis.unitsConcerning(file);
  const resources = units.flatMap((unit) =>
    unit.resources.filter((resource) => placeOf(resource).file === file && !isBlindPatch(resource)),
  );
  const apps = units.filter(isApp);
  const entries = apps.filter(({ origin, resource }) => origin.file === file && resource.file !== file);
  return [
    ...(resources.some((resource) => resource.file === file) ? [] : readerLens(analysis, file, apps)),
    ...[...groupBy(resources, (resource) => placeOf(resource).start).values()].flatMap((copies) => {
      const [first] = copies;
      const at = first ? topOf(first) : fileStart(file);
      const declared = copies.every(({ name }) => name === first?.name) ? copies.flatMap(({ app }) => app ?? []) : [];
      return [
        ...ownerLenses(analysis, at, copies),
        ...valuesLens(analysis, at, copies),
        ...manifestsLenses(at, declared),
      ];
    }),
    ...[...groupBy(entries, ({ origin }) => origin.start).values()].flatMap((same) =>
      same[0] ? manifestsLenses(same[0].origin, same) : [],
    ),
  ];
}

const namesOf = (analysis: Analysis, apps: readonly App[], most: number): string =>
  listed(
    apps.map((app) => labelOf(analysis, app)),
    most,
  );

/** For a values file, a kustomization or a patch, which holds no resource of its own. */
function readerLens(analysis: Analysis, file: string, concerned: readonly App[]): Lens[] {
  const readers = concerned.filter(({ files }) => files.has(file));
  const apps = readers.length > 0 ? readers : concerned.filter(({ parent }) => parent?.files.has(file));
  const title = `${readers.length > 0 ? 'Read by' : 'Defines'} ${namesOf(analysis, apps, 3)}`;
  return apps.length > 0 ? [{ at: fileStart(file), title, apps, leadsTo: 'application' }] : [];
}

/** `copies` are what one document becomes, in all the apps and profiles that deploy it. */
function ownerLenses(analysis: Analysis, at: Location, copies: readonly Resource[]): Lens[] {
  const owned = copies.filter(({ owner }) => owner);
  const labelIn = ({ owner }: Resource): string | undefined => owner && labelOf(analysis, owner);
  const each = groupBy(owned, (resource) => `${labelIn(resource)} ${describeTiming(resource)}`);
  const timings = groupBy(owned, describeTiming);
  // A lens for each of many apps would push the others out of sight.
  const groups = [each, timings].find(({ size }) => size <= MAX_OWNERS)?.values() ?? [owned];
  return [...groups].map((group): Lens => {
    const apps = group.flatMap(({ owner }) => owner ?? []);
    const [timing, ...others] = new Set(group.map(describeTiming));
    const title = [`Deployed by ${namesOf(analysis, apps, 2)}`, others.length === 0 && timing];
    return { at, title: title.filter(Boolean).join(' · '), apps, leadsTo: 'application' };
  });
}

function valuesLens(analysis: Analysis, at: Location, copies: readonly Resource[]): Lens[] {
  const owners = new Set(copies.flatMap(({ owner, template }) => (template === at.file && owner) || []));
  const apps = [...owners].filter(ownValuesOf);
  const names = new Set(apps.map((app) => labelOf(analysis, app)));
  const title = `Values of ${names.size > 2 ? counted(names.size, 'app') : listed(names)}`;
  return apps.length > 0 ? [{ at, title, apps, leadsTo: 'values' }] : [];
}

function topOf(resource: Resource): Location {
  const [place, apiVersion] = [placeOf(resource), entryAt(resource.value, 'apiVersion')?.keyOrigin];
  return apiVersion?.file === place.file && apiVersion.start < place.start ? apiVersion : place;
}

function describeTiming(resource: Resource): string | undefined {
  const timing = timingOf(resource);
  if (!timing || timing.phases.length === 0) return timing && 'never applied';
  return describeStep({ phase: timing.phases.join(' and ') + (timing.hook ? ' hook' : ''), wave: timing.wave });
}

function manifestsLenses(at: Location, all: readonly App[]): Lens[] {
  const apps = all.filter(({ isPartial }) => !isPartial);
  const [app] = apps;
  if (!app) return [];
  const doubt = doubtsOf(app).find(({ gap }) => gap);
  const lens = { at, apps, leadsTo: 'manifests' } as const;
  return [
    ...(app.resources.length > 0 ? [{ ...lens, title: `Preview ${counted(app.resources.length, 'resource')}` }] : []),
    ...(doubt ? [{ ...lens, title: `${doubt.verdict}: ${doubt.summary}`, doubt }] : []),
  ];
}
