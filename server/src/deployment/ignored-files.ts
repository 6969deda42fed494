import type { Location } from '../document/origin';
import { isOnlyOnThisDisk } from '../workspace/inventory';
import type { Snapshot } from '../workspace/snapshot';
import { gap } from './gaps';
import type { Rendered } from './rendered';

/** Notes that a path which a build needs is here, and not in what Argo CD clones. */
export function noteIfIgnored(snapshot: Snapshot, path: string, at: Location, notes: Rendered): void {
  // Helm and kustomize download into `charts`, so Argo CD may come to have that too.
  if (!/(?:^|\/)charts\//.test(path) && snapshot.kindOf(path) && isOnlyOnThisDisk(snapshot, path))
    notes.risks.push(gap('ignored-file', `${path} is ignored by Git`, at));
}
