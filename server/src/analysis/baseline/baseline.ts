import { groupBy } from '../../util/group-by';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';
import { fingerprintOf, printableFingerprintOf } from './fingerprint';

export interface Entry {
  /** From the root. */
  readonly file: string;
  readonly rule: string;
  readonly fingerprint: string;
  readonly count: number;
}

const keyOf = ({ file, rule, fingerprint }: Omit<Entry, 'count'>): string => `${file}\0${rule}\0${fingerprint}`;

const totalOf = (entries: readonly Entry[]): number => entries.reduce((sum, { count }) => sum + count, 0);

function entryOf({ at, rule }: Finding, fingerprint: string): Entry {
  return { file: at.file, rule, fingerprint, count: 1 };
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
    const left = new Map(summed(this.entries).map((entry) => [keyOf(entry), entry.count]));
    const fresh = findings.filter((finding) => {
      const unused = (fingerprint: string): string | undefined => {
        const key = keyOf(entryOf(finding, fingerprint));
        return (left.get(key) ?? 0) > 0 ? key : undefined;
      };
      // What counts as a secret depends on other files, so an entry of any form matches.
      const key =
        unused(fingerprintOf(analysis.snapshot, finding)) ??
        unused(fingerprintOf(analysis.snapshot, finding, [])) ??
        unused(printableFingerprintOf(analysis, finding));
      if (key !== undefined) left.set(key, (left.get(key) ?? 0) - 1);
      return key === undefined;
    });
    return { fresh, stale: this.entries.filter((entry) => (left.get(keyOf(entry)) ?? 0) > 0) };
  }

  /** Takes these findings in place of the entries that a run has looked at again. */
  renewed(analysis: Analysis, findings: readonly Finding[], wasChecked: (entry: Entry) => boolean): Baseline {
    const kept = this.entries.filter((entry) => !wasChecked(entry));
    // A finding may stand outside what was checked, and be accepted already.
    const { fresh } = new Baseline(kept).sift(analysis, findings);
    return new Baseline(
      summed([...kept, ...fresh.map((finding) => entryOf(finding, printableFingerprintOf(analysis, finding)))]),
    );
  }
}

function summed(entries: readonly Entry[]): Entry[] {
  return [...groupBy(entries, keyOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, group]) => (group[0] ? { ...group[0], count: totalOf(group) } : []));
}
