import { rawTextAt } from '../../document/access';
import { eitherMap } from '../../document/either';
import { locationKey } from '../../document/origin';
import { groupBy } from '../../util/group-by';
import { lazy } from '../../util/memoize';
import type { Gap } from '../gaps';
import { type ChartInstall, Rendered, type RenderedManifest } from '../rendered';
import { withoutNulls } from './values';

const identityOf = ({ file, value }: RenderedManifest): string =>
  [file, rawTextAt(value, 'kind'), rawTextAt(value, 'metadata', 'name')].join('\n');

const pathOf = ({ parent }: ChartInstall): string => (parent ? `${pathOf(parent.chart)}/${parent.key}` : '');

/** What holds of a chart whether Helm 3 or Helm 4 renders it. */
export function underEitherHelm(three: Rendered, four: Rendered): Rendered {
  const result = new Rendered();
  const installs = new Map<string, ChartInstall>();
  for (const chart of [...three.charts, ...four.charts]) {
    const path = pathOf(chart);
    if (installs.has(path)) continue;
    const other = four.charts.find((one) => pathOf(one) === path) ?? chart;
    const parent = chart.parent && {
      ...chart.parent,
      chart: installs.get(pathOf(chart.parent.chart)) ?? chart.parent.chart,
    };
    // To a rule, a null among a rendered chart's values is as good as none.
    const values = lazy(() => eitherMap(withoutNulls(chart.values()), withoutNulls(other.values())));
    installs.set(path, { ...chart, parent, values: chart.rendered ? values : chart.values });
  }
  result.charts.push(...installs.values());

  const unpaired = new Map([...groupBy(four.manifests, identityOf)].map(([key, group]) => [key, [...group]]));
  const paired = three.manifests.map((one): RenderedManifest => {
    const other = unpaired.get(identityOf(one))?.shift();
    if (!other) return { ...one, maybe: true };
    const [maybe, hasSlots] = [one.maybe || other.maybe, one.hasSlots || other.hasSlots];
    return { ...one, value: eitherMap(one.value, other.value), maybe, hasSlots };
  });
  result.manifests = [...paired, ...[...unpaired.values()].flat().map((one) => ({ ...one, maybe: true }))].map(
    (one) => ({ ...one, install: one.install && installs.get(pathOf(one.install)) }),
  );

  const problems = new Set(four.problems.map(({ at }) => locationKey(at)));
  const repeats = new Set(four.repeatedKeys.map(({ last }) => locationKey(last)));
  result.problems.push(...three.problems.filter(({ at }) => problems.has(locationKey(at))));
  result.repeatedKeys.push(...three.repeatedKeys.filter(({ last }) => repeats.has(locationKey(last))));
  const isIn = ({ incomplete }: Rendered, one: Gap): boolean =>
    incomplete.some(({ message }) => message === one.message);
  const onlyWith = (helm: number, one: Gap): Gap => ({
    ...one,
    message: `with Helm ${helm}, ${one.message}`,
    fails: false,
  });
  result.incomplete.push(
    ...three.incomplete.map((one) => (isIn(four, one) ? one : onlyWith(3, one))),
    ...four.incomplete.filter((one) => !isIn(three, one)).map((one) => onlyWith(4, one)),
  );
  result.risks.push(...three.risks, ...four.risks);
  result.uses.push(...three.uses);
  for (const file of [...three.files, ...four.files]) result.files.add(file);
  return result;
}
