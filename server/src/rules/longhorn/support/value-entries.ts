import { chartShapeIn } from '../../../catalog/longhorn-chart';
import type { Version } from '../../../catalog/version';
import type { ChartUse } from '../../../deployment/model';
import { entriesAt, entryAt, walk } from '../../../document/access';
import type { Entry, Value } from '../../../document/value';
import { templateTextOf } from '../../../semantic/longhorn/installation';
import { type Fix, move, rename, unsafeFix } from '../../fix';

/** Whether there is anything in it to lose. */
export function saysSomething(value: Value): boolean {
  return walk(value).some(({ value: part }) => part.kind === 'scalar' && part.value !== null && part.value !== '');
}

/** Whether a template in the repository may read the key, or YAML itself through an anchor. */
export function hasOtherUse({ unit }: ChartUse, { key, keyOrigin }: Entry, path: readonly string[]): boolean {
  const after = unit.tree.model.snapshot.text(keyOrigin.file)?.slice(keyOrigin.end, keyOrigin.end + 20) ?? '';
  return /^:\s+&/.test(after) || [`.${path.join('.')}`, `"${key}"`].some((read) => templateTextOf(unit).includes(read));
}

export function moving(chart: ChartUse, path: readonly string[], to: readonly string[]): Fix[] {
  if (entryAt(chart.value, ...to) && !chart.rendered) return [];
  const isRename = path.slice(0, -1).join('.') === to.slice(0, -1).join('.');
  const intent = isRename ? rename(chart, path, to.at(-1) ?? '') : move(chart, path, to);
  return [unsafeFix(`${isRename ? 'Rename' : 'Move'} it to ${to.join('.')}, where it takes effect`, intent)];
}

/** Whether a top-level entry holds the chart's values one level too deep. */
export function isWrapper({ key, value }: Entry, version: Version): boolean {
  return key === 'longhorn' && entriesAt(value).some((child) => chartShapeIn(version).sections.has(child.key));
}
