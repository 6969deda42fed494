import { CRD } from '../../deployment/kinds';
import type { App, AppTree, RepositoryModel } from '../../deployment/model';
import { timingOf } from '../../deployment/sync/order';
import { isAbsent, textAt, textOr } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';

/** Spares looking up every resource on every keystroke. */
export const namesOfHooks = memoize(
  ({ units }: RepositoryModel) =>
    new Set(units.flatMap(({ resources }) => resources.filter((one) => timingOf(one)?.hook).map(({ name }) => name))),
);

/** The resources of an app that write a Secret, by its namespace and name. */
export const secretWriters = memoize((app: App) =>
  groupBy(app.resources, ({ type, value, name, namespace, maybe }) => {
    if (maybe) return undefined;
    if (type === 'cert-manager.io/Certificate') return `${namespace} ${textAt(value, 'spec', 'secretName')}`;
    const writes =
      type === 'external-secrets.io/ExternalSecret' &&
      isAbsent(value, 'spec', 'target', 'template') &&
      textOr('Owner', value, 'spec', 'target', 'creationPolicy') === 'Merge';
    return writes ? `${namespace} ${textOr(name ?? '', value, 'spec', 'target', 'name')}` : undefined;
  }),
);

export const resourceNamesIn = memoize(({ resources }: App) => [
  ...new Set(resources.flatMap(({ name }) => name ?? [])),
]);

export const crdScopesIn = memoize(
  (tree: AppTree) =>
    new Map(
      tree
        .ofType(CRD)
        .map(({ value }) => [
          `${textAt(value, 'spec', 'group')}/${textAt(value, 'spec', 'names', 'kind')}`,
          textAt(value, 'spec', 'scope'),
        ]),
    ),
);

export const filesWithBraces = memoize(({ resources, tree }: App) => {
  const files = [...new Set(resources.map(({ file }) => file))];
  return new Set(files.filter((file) => tree.model.snapshot.text(file)?.includes('{{')));
});
