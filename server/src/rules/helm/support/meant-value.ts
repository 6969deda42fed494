import { entriesAt, formatPath } from '../../../document/access';
import type { Path, Value } from '../../../document/value';
import type { UnreadValue } from '../../../semantic/helm/unread-values';
import type { ValuesPlace } from '../../../semantic/helm/values-place';
import { didYouMean } from '../../../util/spelling';

export interface MeantValue {
  readonly path: Path;
  /** A sentence. */
  readonly advice: string;
}

/** Where the author of a key that is never read most likely meant it to be. */
export function meantValue(unread: UnreadValue): MeantValue | undefined {
  return dotted(unread) ?? misspelt(unread) ?? forDependency(unread) ?? swapped(unread) ?? misplaced(unread);
}

const asking = (path: Path): MeantValue => ({ path, advice: `Did you mean ${formatPath(path)}?` });

function dotted({ entry: { key }, parent, writtenIn }: UnreadValue): MeantValue | undefined {
  const steps = key.split('.');
  const [first = ''] = steps;
  const isKnown = parent.keys(writtenIn).has(first) || (parent.isTop && first === 'global');
  if (steps.length < 2 || steps.includes('') || key.includes('[') || !isKnown) return undefined;
  return {
    path: [...parent.path, ...steps],
    advice: 'Dots separate keys only in --set and parameters; in values, nest the keys.',
  };
}

function misspelt({ entry, parent, writtenIn }: UnreadValue): MeantValue | undefined {
  const keys = [...parent.keys(writtenIn), ...(parent.isTop ? ['global'] : [])];
  const meant = didYouMean(entry.key, keys);
  // `securityContext` is as much short for `containerSecurityContext` as for `podSecurityContext`.
  const longer = keys.filter(
    (key) => key.length > entry.key.length && key.toLowerCase().endsWith(entry.key.toLowerCase()),
  );
  if (meant === undefined || (longer.length > 1 && longer.includes(meant))) return undefined;
  return asking([...parent.path, meant]);
}

function forDependency({ entry, parent, writtenIn }: UnreadValue): MeantValue | undefined {
  const dependencies = parent.isTop ? [...parent.chart.dependencies] : [];
  const alias = dependencies.find(([, chart]) => chart?.name === entry.key)?.[0];
  if (alias)
    return { path: [...parent.path, alias], advice: `The dependency has the alias ${alias}, so its values go there.` };
  const [place, other] = dependencies
    .map(([key]) => parent.child(key))
    .filter((one) => takes(one, entry.key, entry.value, writtenIn));
  if (!place || other) return undefined;
  const advice = `A dependency sees only the values below its name: move it to ${formatPath([...place.path, entry.key])}.`;
  return { path: [...place.path, entry.key], advice };
}

/** `worker.resources` for `resources.worker`. */
function swapped({ entry, parent, top, writtenIn }: UnreadValue): MeantValue | undefined {
  if (parent.isTop) return undefined;
  const section = String(parent.path.at(-1));
  const place = top.at([...parent.path.slice(0, -1), entry.key]);
  return takes(place, section, entry.value, writtenIn) ? asking([...place.path, section]) : undefined;
}

/** One level up, or one down below the only key that takes it. */
function misplaced({ entry, parent, top, writtenIn }: UnreadValue): MeantValue | undefined {
  const outer = parent.path.length > 0 ? [top.at(parent.path.slice(0, -1))] : [];
  const inner = [...parent.keys(writtenIn)].map((key) => parent.child(key));
  const [place, other] = [...outer, ...inner].filter((one) => takes(one, entry.key, entry.value, writtenIn));
  return place && !other ? asking([...place.path, entry.key]) : undefined;
}

/** Whether a place has a key, and a value of this shape would make sense there. */
function takes(place: ValuesPlace, key: string, value: Value, writtenIn: UnreadValue['writtenIn']): boolean {
  // Nearly every section has `enabled`, and elsewhere it switches something else.
  if (key === 'enabled' || !place.keys(writtenIn).has(key)) return false;
  const child = place.child(key);
  const keys = entriesAt(value).map((one) => one.key);
  return keys.length === 0 || child.isWhole || keys.some((one) => child.keys(writtenIn).has(one));
}
