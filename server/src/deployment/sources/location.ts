import { isAbsent, spellingAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import type { Snapshot } from '../../workspace/snapshot';
import { isCheckedOutRevision } from './repository';

/** Where the files of a repository are at some revision. `root` is the path that stands for its top folder. */
export type SourceLocation =
  /** `isCurrent`: the revision is a branch that the checkout stands for, so a path missing here is missing there. */
  | { readonly kind: 'checkout'; readonly root: ''; readonly isCurrent: boolean }
  | { readonly kind: 'absent'; readonly root?: undefined; readonly url: string | undefined };

export function locateRepository(snapshot: Snapshot, source: Value, isThisRepository: boolean): SourceLocation {
  if (!isThisRepository) return { kind: 'absent', url: textAt(source, 'repoURL') };
  const revision = isAbsent(source, 'targetRevision') ? '' : spellingAt(source, 'targetRevision');
  return { kind: 'checkout', root: '', isCurrent: isCheckedOutRevision(snapshot, revision) };
}

/** The working tree is what is rendered. */
export function readsCheckout({ location }: { location: SourceLocation }): boolean {
  return location.kind === 'checkout';
}

/** The working tree is what is deployed. */
export function followsCheckout({ location }: { location: SourceLocation }): boolean {
  return location.kind === 'checkout' && location.isCurrent;
}

/** The working tree stands in for a tag, commit or branch that may differ from it. */
export function readsStandIn({ location }: { location: SourceLocation }): boolean {
  return location.kind === 'checkout' && !location.isCurrent;
}
