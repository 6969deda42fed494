import type { ChartUse, RenderUnit } from '../../deployment/model';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';

export const installationOf = ({ name, namespace }: ChartUse): string => `${name} ${namespace}`;

const releaseOf = (chart: ChartUse): string => `${installationOf(chart)} ${chart.releaseName}`;

/** By chart and namespace, the releases that one unit has and another lacks. */
export const releasesOnlyIn = memoize((unit: RenderUnit) =>
  memoize((other: RenderUnit) => {
    const theirs = new Set(other.charts.filter(({ parent }) => !parent).map(releaseOf));
    return groupBy(
      unit.charts.filter((chart) => !chart.parent && !theirs.has(releaseOf(chart))),
      installationOf,
    );
  }),
);
