import { Analysis } from '../analysis';
import { fingerprintOf } from './fingerprint';
import type { Finding } from '../diagnostics/finding';
import { IGNORE_COMMENT } from '../diagnostics/suppressions';
import { isApp } from '../../deployment/model';
import { counterpartsOf } from '../../semantic/changes/counterparts';
import { groupBy } from '../../util/group-by';
import { rootOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';

/**
 * Those that the repository did not have in an earlier state, with the same severity. Moving one does not make it new,
 * but an error is new when it reaches another app.
 */
export function newFindings(analysis: Analysis, findings: readonly Finding[], earlier: Snapshot): Finding[] {
  if (findings.length === 0) return [];
  const rules = new Set(findings.map(({ rule }) => rule));
  // Whether a comment silences something depends on the rule that it names.
  const needsAll = findings.some(({ at }) => analysis.snapshot.text(at.file)?.includes(IGNORE_COMMENT));
  const before = new Analysis(earlier, {
    catalog: analysis.options.catalog,
    only: needsAll ? analysis.options.only : [...rules],
  });
  const keyOf = (snapshot: Snapshot, finding: Finding): string =>
    `${finding.severity} ${fingerprintOf(snapshot, finding)}`;
  const olds = groupBy(before.unredactedFindingsOf(before.units()), (finding) => keyOf(earlier, finding));
  const earlierOf = new Map<Finding, Finding>();
  const takesMatch = (finding: Finding, fits: (old: Finding) => boolean): boolean => {
    const alike = olds.get(keyOf(analysis.snapshot, finding)) ?? [];
    const index = alike.findIndex(fits);
    const [old] = index < 0 ? [] : alike.splice(index, 1);
    if (old) earlierOf.set(finding, old);
    return old !== undefined;
  };
  const kept = new Set(analysis.findings().filter((one) => takesMatch(one, ({ at }) => at.file === one.at.file)));
  return findings.flatMap((finding) => {
    if (!kept.has(finding) && !takesMatch(finding, () => true)) return finding;
    const names = earlierOf.get(finding)?.apps?.map(({ name }) => name) ?? [];
    const had = new Set(names);
    for (const [old, { name }] of counterpartsOf(before.model, analysis.model).renamedTo)
      if (name && isApp(old) && names.some((one) => one === old.name)) had.add(name);
    const reached = finding.severity === 'error' ? (finding.apps ?? []).filter(({ name }) => !had.has(name)) : [];
    const places = reached.map(({ at }) => ({ at, message: 'It now stops this app too' }));
    return places.length > 0
      ? {
          ...finding,
          related: [
            ...places.filter(({ at }) => analysis.isOwn(at.file) && rootOf(at.file) === ''),
            ...finding.related,
          ],
        }
      : [];
  });
}
