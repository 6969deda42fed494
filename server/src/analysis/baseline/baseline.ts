import { groupBy } from '../../util/group-by';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { fingerprintOf, printableFingerprintOf, withinOf } from './fingerprint';

export interface Entry {
  /** From the root. */
  readonly file: string;
  readonly rule: string;
  readonly fingerprint: string;
  /** Without it, the entry accepts a finding in any item. */
  readonly within?: string;
  readonly count: number;
}

const keyOf = ({ file, rule, fingerprint }: Omit<Entry, 'count'>): string => `${file}\0${rule}\0${fingerprint}`;

const totalOf = (entries: readonly Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0);

function entryOf({ at, rule }: Finding, fingerprint: string, within?: string): Entry {
  return { file: at.file, rule, fingerprint, within, count: 1 };
}

/** Findings that a repository has accepted for now. */
export class Baseline {
  constructor(readonly entries: readonly Entry[] = []) {}

  /** How many findings it accepts. */
  get size(): number {
    return totalOf(this.entries);
  }

  /** The findings that are not in the baseline, and the entries that matched none. */
  sift(analysis: Analysis, findings: readonly Finding[]): { fresh: readonly Finding[]; stale: readonly Entry[] } {
    if (this.entries.length === 0) return { fresh: findings, stale: [] };
    const left = this.entries.map((entry) => ({ ...entry }));
    const byKey = groupBy(left, keyOf);
    const fresh = findings.filter((finding) => {
      const unused = (fingerprint: string): { count: number } | undefined => {
        const alike = byKey.get(keyOf(entryOf(finding, fingerprint)))?.filter(({ count }) => count > 0) ?? [];
        const within = alike.some((one) => one.within) ? withinOf(analysis, finding) : undefined;
        return alike.find((one) => one.within === within) ?? alike.find((one) => !one.within || !within);
      };
      // What counts as a secret depends on other files, so an entry of any form matches.
      const entry =
        unused(fingerprintOf(analysis.snapshot, finding)) ??
        unused(fingerprintOf(analysis.snapshot, finding, [])) ??
        unused(printableFingerprintOf(analysis, finding));
      if (entry) entry.count--;
      return !entry;
    });
    return { fresh, stale: left.filter(({ count }) => count > 0) };
  }

  /** Takes these findings in place of the entries that a run has looked at again. */
  renewed(analysis: Analysis, findings: readonly Finding[], wasChecked: (entry: Entry) => boolean): Baseline {
    const kept = this.entries.filter((entry) => !wasChecked(entry));
    // A finding may stand outside what was checked, and be accepted already.
    const { fresh } = new Baseline(kept).sift(analysis, findings);
    const added = fresh.map((one) => entryOf(one, printableFingerprintOf(analysis, one), withinOf(analysis, one)));
    return new Baseline(summed([...kept, ...added]));
  }
}

function summed(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, (entry) => `${keyOf(entry)}\0${entry.within ?? ''}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, group]) => (group[0] ? { ...group[0], count: totalOf(group) } : []));
}
