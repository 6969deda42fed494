export const DRAIN_POLICY = 'node-drain-policy';
export const EVERYDAY_POLICY = 'block-if-contains-last-replica';
export const MAINTENANCE_POLICY = 'block-for-eviction-if-contains-last-replica';

/** The policies that are meant for planned maintenance only, and what each moves off a cordoned node. */
export const MOVED_BY_POLICY: ReadonlyMap<string, string> = new Map([
  ['block-for-eviction', 'all its replicas'],
  [MAINTENANCE_POLICY, 'each last healthy replica'],
]);
