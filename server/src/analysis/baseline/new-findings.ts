import { Analysis } from '../analysis';
import { fingerprintOf } from './fingerprint';
import { type Item, itemsAround } from './items';
import { hasDocument, outlineAt } from './outline';
import type { Finding } from '../diagnostics/finding';
import { IGNORE_COMMENT } from '../diagnostics/suppressions';
import { isApp } from '../../deployment/model';
import { sameValue } from '../../document/value';
import { counterpartsOf } from '../../semantic/changes/counterparts';
import { groupBy } from '../../util/group-by';
import { lazy, memoize } from '../../util/memoize';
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
  const earlierOf = matchesIn(before, analysis, rules);
  return findings.flatMap((finding) => {
    if (!earlierOf.has(finding)) return finding;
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

/** Pairs each finding with the same one of the earlier state, the surest pairs first. */
function matchesIn(before: Analysis, after: Analysis, rules: ReadonlySet<string>): Map<Finding, Finding> {
  const sorted = ({ snapshot }: Analysis, findings: readonly Finding[]): Map<string, Placed[]> =>
    groupBy(
      findings.flatMap((finding) =>
        rules.has(finding.rule) ? { finding, items: lazy(() => itemsAround(snapshot, finding.at)) } : [],
      ),
      ({ finding }) => `${finding.severity} ${fingerprintOf(snapshot, finding)}`,
    );
  const hasLeft = memoize(({ at }: Finding): boolean => {
    const [was, is] = [before, after].map(({ snapshot }) => snapshot.file(at.file));
    return !(was && 'text' in was && is && 'text' in is && hasDocument(is, outlineAt(was, at.start).document));
  });
  const olds = sorted(before, before.unredactedFindingsOf(before.units()));
  const matches = new Map<Finding, Finding>();
  for (const [key, news] of sorted(after, after.findings())) {
    const left = olds.get(key) ?? [];
    for (const isMoved of [false, true])
      for (const isEdited of [false, true])
        for (const { finding, items } of news.filter((one) => !matches.has(one.finding))) {
          const index = left.findIndex(
            (old) =>
              (isMoved ? hasLeft(old.finding) : old.finding.at.file === finding.at.file) &&
              old.items().every((item, depth) => isSameItem(item, items()[depth] ?? item, isEdited)) &&
              (saySame(old.finding, finding) || saySame(before.redacted(old.finding), finding)),
          );
          for (const old of index < 0 ? [] : left.splice(index, 1)) matches.set(finding, old.finding);
        }
  }
  return matches;
}

interface Placed {
  readonly finding: Finding;
  readonly items: () => readonly Item[];
}

function isSameItem(old: Item, now: Item, isEdited: boolean): boolean {
  if (old.name && now.name) return sameValue(old.name, now.name);
  return sameValue(old.value, now.value) || (isEdited && old.index === now.index);
}

/** One place may have several errors, such as each field that it lacks. A message names its own in the first clause. */
function saySame(old: Finding, now: Finding): boolean {
  const apps = new Set([old, now].flatMap(({ apps = [] }) => apps.map(({ name }) => name)));
  const gistOf = ({ message }: Finding): string =>
    message
      .replace(/(?:, so |\. |\.$).*/s, '')
      .replace(/[\w.-]+/g, (word) => (apps.has(word) || /^v?\d/.test(word) ? '' : word));
  return now.severity !== 'error' || gistOf(old) === gistOf(now);
}
