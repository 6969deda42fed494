import { groupsOf, kindsOf, servedVersions } from './schemas';
import { supportedMinors } from './version';

function servedKinds(): Map<string, string[]> {
  const isServed = (group: string, kind: string): boolean =>
    supportedMinors('kubernetes').some((version) => servedVersions(group, kind, version).length > 0);
  const groups = groupsOf('kubernetes').map((group): [string, string[]] => [
    group,
    kindsOf(group).filter((kind) => isServed(group, kind)),
  ]);
  return new Map(groups.filter(([, kinds]) => kinds.length > 0));
}

/** The kinds that some supported version of Kubernetes itself serves, by API group. The core group's name is empty. */
export const KUBERNETES_KINDS: ReadonlyMap<string, readonly string[]> = servedKinds();
