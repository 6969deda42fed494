import { formatResolved } from '../../catalog/floating';
import type { VersionSource } from '../../catalog/versions';
import type { App, RepositoryModel } from '../../deployment/model';
import { locationKey } from '../../document/origin';
import { sameValue } from '../../document/value';
import { firstOfEach, groupBy } from '../../util/group-by';

/** An app, and the profiles under which it is the same. */
export interface ListedApp {
  readonly app: App;
  readonly profiles: readonly string[];
}

/** Every app of every tree, once for each way in which it is deployed. */
export function listApps({ trees }: RepositoryModel): ListedApp[] {
  const listed: { app: App; profiles: string[] }[] = [];
  for (const group of groupBy(
    trees.flatMap(({ apps }) => apps),
    (app) => `${locationKey(app.resource.origin)} ${app.name}`,
  ).values()) {
    const variants: typeof listed = [];
    for (const app of group) {
      const same = variants.find((variant) => sameValue(variant.app.resource.value, app.resource.value));
      const profiles = app.tree.profile === undefined ? [] : [app.tree.profile];
      if (same) same.profiles.push(...profiles);
      else variants.push({ app, profiles });
    }
    listed.push(...variants);
  }
  return listed;
}

export function versionsInUse(model: RepositoryModel): VersionSource[] {
  const all = [model.versions, ...model.trees.flatMap(({ apps }) => apps.map(({ versions }) => versions))].flatMap(
    ({ sources }) => sources,
  );
  return firstOfEach(all, (source) => `${source.component} ${formatResolved(source)} ${locationKey(source.at)}`);
}
