import type { ResolvedFix } from '../../analysis/fixes/draft';
import { proveTogether, resolveFixes } from '../../analysis/fixes/resolve';
import { editsAroundSecrets } from '../../semantic/sensitivity/edits';
import { groupBy } from '../../util/group-by';
import type { Coverage } from '../coverage';
import type { Placed } from './causes';

export interface Reported extends Placed {
  /** What `--fix`, perhaps with `--unsafe-fixes`, would do about it, unless this run has tried that. */
  readonly offeredFix: () => ResolvedFix | undefined;
}

/** For a format that resolves the fixes of all the findings. */
export function tryAllFixes(reported: readonly Reported[]): void {
  for (const [{ analysis }, own] of groupBy(reported, ({ session }) => session))
    proveTogether(
      analysis,
      own.map(({ finding }) => finding),
    );
}

/** A finding's fixes, but for those that cannot be stated without a secret. `--fix` still applies them. */
export function printableFixes({ session: { analysis }, finding }: Reported): ResolvedFix[] {
  return resolveFixes(analysis, finding).flatMap((fix) => {
    const edits = editsAroundSecrets(fix.edits, analysis.snapshot, analysis.secrets);
    return edits ? { ...fix, edits } : [];
  });
}

export type Format = (reported: readonly Reported[], coverage: Coverage) => string;
