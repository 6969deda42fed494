import { type Gap, gap } from '../../deployment/gaps';
import { type App, isApp, type RepositoryModel, type Source } from '../../deployment/model';
import { isPin, readsCheckout, readsStandIn, revisionAt } from '../../deployment/sources/location';
import { branchNameOf, TRUNKS } from '../../deployment/sources/repository';
import { at, textAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { KnownRefs } from '../../workspace/remotes';
import { misspeltName } from '../references/similar-names';

function branchesOf({ sources }: App): string[] {
  return sources
    .filter(readsCheckout)
    .map(({ value }) => branchNameOf(textAt(value, 'targetRevision') ?? ''))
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

/** They are no gaps of the rendering: the working tree is whole, and is checked as if the app followed it. */
export function standInsOf(app: App): Gap[] {
  // The working tree stands for either trunk, but Argo CD finds only the one that exists.
  const isStandIn = (source: Source): boolean => readsStandIn(source) || meantRevision(source, app) !== undefined;
  return app.sources.filter(isStandIn).map(({ value, location }) => {
    const [revision, { origin }] = [revisionAt(value, 'targetRevision'), at(value, 'targetRevision') ?? value];
    if (revision === undefined) return gap('unknown-value', 'its revision is not known', origin);
    const message = `the working tree stands in for ${revision}, and may differ from it`;
    if (!isPin(revision)) return gap('other-branch', message, origin);
    // What is only guessed to be a mirror is not downloaded.
    return { ...gap('missing-revision', message, origin), ...(!location.remote && { remedy: 'Run git fetch --tags' }) };
  });
}

const namesIn = memoize(({ fetched, local, tags }: KnownRefs) => ({
  all: new Set([...fetched, ...local, ...tags]),
  // Once a remote has been fetched, it is known that Argo CD cannot see the other local branches.
  shared: new Map([...(fetched.length > 0 ? fetched : local), ...tags].map((name) => [name, name])),
}));

/** The branch or tag that a source seems to mean, if a full clone has none of the name that it gives. */
export function meantRevision(source: Source, { tree }: App): string | undefined {
  const { branch, roots } = tree.model.snapshot.environment;
  const [url, revision] = [textAt(source.value, 'repoURL'), revisionAt(source.value, 'targetRevision')];
  if (!url || !revision || ['HEAD', branch].includes(revision) || tree.isPreview || !readsCheckout(source))
    return undefined;
  const refs = roots?.knownRefs(url);
  if (!refs || namesIn(refs).all.has(revision)) return undefined;
  if (TRUNKS.includes(revision)) return TRUNKS.find((trunk) => refs.fetched.includes(trunk));
  const { shared } = namesIn(refs);
  // The next version may not be tagged yet, and is spelt much like the last.
  if (/^v?\d/.test(revision)) return shared.get(revision.startsWith('v') ? revision.slice(1) : `v${revision}`);
  return /^[\w/-]+$/.test(revision) && !revision.startsWith('refs/') ? misspeltName(revision, shared) : undefined;
}
