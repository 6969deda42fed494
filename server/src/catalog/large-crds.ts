import measured from '../../../schemas/large-crds.json';
import { allOf, at, entryAt, flagAt, textAt } from '../document/access';
import { isNull, type Mapping, type Truth } from '../document/value';
import { isPast, knownUpTo, resolveVersion } from './floating';
import { isInRange, type VersionRange } from './version';

/** How some versions of a chart install the CRDs that do not fit in the annotation of a client-side apply. */
interface Stretch extends VersionRange {
  /** `crds` is the folder that `skipCrds` leaves out. */
  readonly folder: string;
  /** Each CRD with the values that must all be on for it to be installed. */
  readonly crds: Readonly<Record<string, readonly string[] | undefined>>;
  readonly defaults: Readonly<Record<string, boolean | undefined>>;
  /** The value that holds extra annotations for the CRDs. */
  readonly annotations?: string;
  /** The sync options that the chart itself puts on them. */
  readonly syncOptions?: string;
}

interface MeasuredChart {
  readonly newest: string;
  readonly large: readonly Stretch[];
}

export interface LargeCrds extends Omit<Stretch, 'crds'> {
  readonly chart: string;
  readonly crds: string[];
  readonly switches: Stretch['crds'];
  /** The version is newer than those measured, and is taken to be like the last. */
  readonly isAssumed: boolean;
}

const CHARTS = new Map(Object.entries<MeasuredChart>(measured));
const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** The CRDs of a chart version or constraint that client-side apply cannot take; `undefined` if there is none, or we do not know. */
export function largeCrdsOf(chart: string, version: string): LargeCrds | undefined {
  const { newest, large = [] } = CHARTS.get(chart) ?? {};
  if (newest === undefined) return undefined;
  const measured = knownUpTo(
    newest,
    large.flatMap(({ since, before }) => [since, before]),
  );
  const resolved = resolveVersion(version, measured);
  const stretch = resolved && large.find((range) => isInRange(resolved.version, range));
  if (!stretch) return undefined;
  return {
    ...stretch,
    chart,
    crds: Object.keys(stretch.crds),
    switches: stretch.crds,
    isAssumed: isPast(resolved, measured),
  };
}

/** Whether the values take away a default: Helm deletes a key that is set to null, with all that is under it. */
function isErased(values: Mapping, path: readonly string[]): boolean {
  return path.some((_, index) => isNull(entryAt(values, ...path.slice(0, index + 1))?.value));
}

/** Templates and dependency conditions read other values differently, so only a boolean or a default counts. */
function isOn(values: Mapping, key: string, byDefault: Truth): Truth {
  const path = key.split('.');
  const value = at(values, ...path);
  if (!value) return isErased(values, path) ? undefined : byDefault;
  return flagAt(value);
}

/** The sync options that end up on the CRDs; `undefined` if they cannot be known. */
function syncOptionsOf({ annotations, syncOptions = '' }: LargeCrds, values: Mapping): string | undefined {
  if (annotations === undefined) return syncOptions;
  const path = [...annotations.split('.'), SYNC_OPTIONS];
  const value = at(values, ...path);
  if (!value) return isErased(values, path) ? '' : syncOptions;
  return value.origin.maybe ? undefined : textAt(value);
}

function leavesClientSide(syncOptions: string): boolean {
  return !syncOptions.split(',').some((option) => ['ServerSideApply=true', 'Replace=true'].includes(option.trim()));
}

/**
 * The CRDs that a chart is certain to install, that are too large for client-side apply, and that no annotation of
 * their own takes out of it. The Application's own sync options are the caller's to weigh.
 */
export function oversizedCrds(chart: string, version: string, values: Mapping, skipsCrds: boolean): string[] {
  const large = largeCrdsOf(chart, version);
  if (!large || (skipsCrds && large.folder === 'crds')) return [];
  const syncOptions = syncOptionsOf(large, values);
  if (syncOptions === undefined || !leavesClientSide(syncOptions)) return [];
  return large.crds.filter((crd) =>
    allOf((large.switches[crd] ?? []).map((key) => isOn(values, key, large.defaults[key]))),
  );
}
