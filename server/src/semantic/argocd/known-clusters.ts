import { IN_CLUSTER } from '../../deployment/clusters';
import type { KubernetesObject, RepositoryModel } from '../../deployment/model';
import { at, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { EXTERNAL_SECRET, templatePathOf } from '../eso/kinds';

/** The Secret, or the template of one, with which a manifest registers a cluster with Argo CD. */
export function clusterSecretOf(manifest: KubernetesObject): Value | undefined {
  const secret = manifest.type === 'Secret' ? manifest.value : at(manifest.value, ...templatePathOf(manifest));
  return textAt(secret, 'metadata', 'labels', 'argocd.argoproj.io/secret-type') === 'cluster' ? secret : undefined;
}

/** Argo CD's own cluster, and those that the repository registers in plain text. There may be others. */
export const knownClusterNames = memoize((model: RepositoryModel): ReadonlyMap<string | undefined, true> => {
  const names = [...model.ofType('Secret'), ...model.ofType(EXTERNAL_SECRET)].map((one) =>
    textAt(clusterSecretOf(one), one.type === 'Secret' ? 'stringData' : 'data', 'name'),
  );
  return new Map([IN_CLUSTER, ...names].map((name) => [name, true]));
});
