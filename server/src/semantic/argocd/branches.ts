import { type App, isApp, type RepositoryModel } from '../../deployment/model';
import { readsCheckout } from '../../deployment/sources/location';
import { textAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';

const TRUNKS = ['main', 'master'];

function branchesOf({ sources }: App): string[] {
  return sources
    .filter(readsCheckout)
    .map(({ value }) => (textAt(value, 'targetRevision') ?? '').replace(/^refs\/heads\//, ''))
    .filter((revision) => revision !== '' && revision !== 'HEAD');
}

const branchesBySet = memoize(({ units }: RepositoryModel) => {
  const bySet = groupBy(units.filter(isApp), ({ resource }) => resource.generatedBy);
  return new Map([...bySet].map(([set, apps]) => [set, new Set(apps.flatMap(branchesOf))]));
});

const followedBranches = memoize(({ units }: RepositoryModel) => new Set(units.filter(isApp).flatMap(branchesOf)));

/**
 * A topic branch stands for the trunk that it will join. An environment's branch does not: the sign of one is that
 * an app follows the checked-out branch, or that this app's set gives its apps different branches.
 */
export function followsAnotherEnvironment(app: App): boolean {
  const { model } = app.tree;
  const { branch = '' } = model.snapshot.environment;
  if (branchesOf(app).every((one) => one === branch)) return false;
  const { generatedBy } = app.resource;
  if (generatedBy && (branchesBySet(model).get(generatedBy)?.size ?? 0) > 1) return true;
  return !TRUNKS.includes(branch) && followedBranches(model).has(branch);
}
