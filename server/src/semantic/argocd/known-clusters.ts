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

const registered = (field: string): ((model: RepositoryModel) => ReadonlyMap<string | undefined, true>) =>
  memoize((model: RepositoryModel) => {
    const texts = [...model.ofType('Secret'), ...model.ofType(EXTERNAL_SECRET)].map((one) => {
      const secret = clusterSecretOf(one);
      const data = textAt(secret, 'data', field);
      if (one.type !== 'Secret') return data;
      return textAt(secret, 'stringData', field) ?? (data && Buffer.from(data, 'base64').toString().trim());
    });
    return new Map((field === 'name' ? [IN_CLUSTER, ...texts] : texts).map((text) => [text, true] as const));
  });

/** Argo CD's own cluster, and those that the repository registers. There may be others. */
export const knownClusterNames = registered('name');
export const knownClusterServers = registered('server');
