import facts from '../../../schemas/chart-apis.json';

/** The CRDs that a well-known chart installs. */
interface ChartApis {
  /** A word in the addresses of its upstream manifests. */
  readonly project: string;
  readonly groups: readonly string[];
  /** Dotted paths of the values that turn them on or off. */
  readonly switches: readonly string[];
  readonly isOnByDefault: boolean;
  /** They are in `crds/`, which can be skipped, and not among the templates. */
  readonly isInCrdsFolder?: boolean;
}

export const CHART_APIS: ReadonlyMap<string, ChartApis> = new Map(Object.entries(facts));
