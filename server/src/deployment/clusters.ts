import { textAt } from '../document/access';
import type { Value } from '../document/value';

/** Tells clusters apart: a name or else a server, with one spelling for Argo CD's own. */
export type ClusterId = string & { readonly isClusterId: true };

export const IN_CLUSTER = 'in-cluster' as ClusterId;
const IN_CLUSTER_SERVER = 'https://kubernetes.default.svc';

/** A cluster as an Application's destination names it. */
export interface Cluster {
  readonly id: ClusterId | undefined;
  readonly name: string | undefined;
  readonly server: string | undefined;
}

export function clusterIdOf(nameOrServer: string): ClusterId {
  return nameOrServer.startsWith(IN_CLUSTER_SERVER) ? IN_CLUSTER : (nameOrServer.replace(/\/+$/, '') as ClusterId);
}

export function clusterOf(destination: Value | undefined): Cluster {
  const [name, server] = ['name', 'server'].map((field) => textAt(destination, field) || undefined);
  const written = name ?? server;
  return {
    id: written === undefined ? undefined : clusterIdOf(written),
    name,
    server: server?.replace(/\/+$/, '') ?? (name === IN_CLUSTER ? IN_CLUSTER_SERVER : undefined),
  };
}
