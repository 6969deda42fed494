import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { MAX_RELATED } from '../many-names';
import { listed } from '../wording';
import type { KnownClass } from './claims';
import { isLonghornClass } from './volume-specs';

/** `undefined` unless there are several defaults, and one of them is Longhorn's. */
export const contestAmong = memoize((defaults: readonly KnownClass[]) => {
  const firsts = [...groupBy(defaults, ({ name }) => name).values()].flatMap((namesakes) => namesakes.slice(0, 1));
  if (firsts.length < 2 || defaults.every(({ resource }) => resource && !isLonghornClass(resource))) return undefined;
  return {
    byResource: new Map(defaults.map((one) => [one.resource, one])),
    firstOfEachName: firsts.slice(0, MAX_RELATED),
    names: listed(
      firsts.map(({ name, chart, resource }) =>
        resource ? name : `${chart ? "the chart's" : "the manifest's"} class longhorn`,
      ),
    ),
  };
});
