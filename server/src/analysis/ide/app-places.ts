import type { App, Resource } from '../../deployment/model';
import { at, entryAt, headOf, textsAt } from '../../document/access';
import { fileStart, type Location } from '../../document/origin';
import { hideCredentials } from '../../semantic/sensitivity/credentials';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Analysis } from '../analysis';

/** Where a resource is written. The value of `kind` will not do, since a chart may take that from shared values. */
export function placeOf({ value, origin }: Resource): Location {
  const key = entryAt(value, 'kind')?.keyOrigin;
  return key && key.file !== origin.file ? key : origin;
}

/** The strongest values that an app gives to a chart: its entry in a parent's values, its inline values or its last values file. */
export function ownValuesOf(app: App): Location | undefined {
  if (app.charts.length === 0) return undefined;
  const blocks = app.sources.map(({ value }) => at(value, 'helm'));
  const inline = blocks.map((helm) => entryAt(helm, 'valuesObject') ?? entryAt(helm, 'values')).findLast(Boolean);
  if (inline) return app.origin.file === app.resource.file ? inline.keyOrigin : app.origin;
  const ends = blocks
    .flatMap((helm) => textsAt(helm, 'valueFiles'))
    .map((name) => name.replace(/^(?:\$[^/]*|\.*)(?:\/\.+)*\//, ''));
  const files = [...app.files];
  const file = ends.flatMap((end) => files.find((one) => `/${one}`.endsWith(`/${end}`)) ?? []).at(-1);
  return file === undefined ? headOf(blocks.findLast(Boolean)) : fileStart(file);
}

const namesakesIn = memoize(({ model }: Analysis) =>
  groupBy(
    model.trees.flatMap(({ apps }) => apps),
    ({ name }) => name,
  ),
);

/** An app's name, with its cluster where another of that name has a different one. */
export function labelOf(analysis: Analysis, app: App): string {
  const { name, cluster } = app;
  if (name === undefined) return '(name not known)';
  const isAmbiguous = namesakesIn(analysis)
    .get(name)
    ?.some((other) => other.cluster !== cluster);
  return isAmbiguous && cluster ? `${name} on ${hideCredentials(cluster).replace(/^https:\/\//, '')}` : name;
}
