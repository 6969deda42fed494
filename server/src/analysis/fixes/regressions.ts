import type { RenderUnit } from '../../deployment/model';
import { offsetAfter, type TextEdit } from '../../document/edit/text-edit';
import type { Location } from '../../document/origin';
import type { UnitChange } from '../../semantic/changes/compare';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { Analysis } from '../analysis';
import { type Finding, isAtLeast } from '../diagnostics/finding';

/** Whether a unit renders less surely than it did: with a syntax error, a repeated key, or a patch that no longer fits. */
export function isDamaged({ before, after, resources }: UnitChange): boolean {
  if (!before || !after) return false;
  const mistakes = ({ problems, repeatedKeys }: RenderUnit): number => problems.length + repeatedKeys.length;
  if (mistakes(after) > mistakes(before)) return true;
  if (before.isPartial || before.resources.length === 0) return false;
  const doubts = (unit: RenderUnit): number => unit.resources.filter(({ maybe }) => maybe).length;
  const isRenderedAsBefore = resources.every((change) => change.before);
  return doubts(after) > doubts(before) || (isRenderedAsBefore && after.incomplete.length > before.incomplete.length);
}

/** A run for some rules must not bring on the findings of others. */
export const withAllRules = memoize((analysis: Analysis) =>
  analysis.options.only ? new Analysis(analysis.snapshot, { ...analysis.options, only: undefined }) : analysis,
);

export interface Trial {
  readonly before: Analysis;
  readonly after: Analysis;
  readonly edits: readonly TextEdit[];
  readonly units: readonly UnitChange[];
}

/** The errors and warnings that edits bring on, in the trees that they touch. `fixed` are those that they are meant to end. */
export function findingsBroughtBy({ before, after, edits, units }: Trial, fixed: readonly Finding[]): Finding[] {
  const editsByFile = groupBy(edits, ({ file }) => file);
  const files = [...editsByFile.keys()];
  const touched = units.filter(
    ({ before, resources, charts }) =>
      resources.length + charts.length > 0 || files.some((file) => before?.files.has(file)),
  );
  const foundIn = (analysis: Analysis, side: 'before' | 'after'): readonly Finding[] => {
    const trees = new Set(touched.flatMap((change) => change[side]?.tree ?? []));
    return withAllRules(analysis).unredactedFindingsOf([...trees].flatMap((tree) => tree.units));
  };
  const isSerious = ({ severity }: Finding): boolean => isAtLeast(severity, 'warning');
  const moved = ({ file, start }: Location): string => `${file} ${offsetAfter(editsByFile.get(file) ?? [], start)}`;
  const kindOf = ({ rule, severity }: Finding): string => `${rule} ${severity}`;
  const oldPlaces = (finding: Finding): string[] =>
    [finding, ...finding.related].map(({ at }) => `${kindOf(finding)} ${moved(at)}`);
  const newPlace = (finding: Finding): string => `${kindOf(finding)} ${finding.at.file} ${finding.at.start}`;

  const news = foundIn(after, 'after').filter(isSerious);
  if (news.length === 0) return [];
  const all = foundIn(before, 'before');
  const olds = all.filter(isSerious);
  // One file that moves to a newer API is a sign of the version in use, which weighs on the others that lag behind.
  const rules = new Set(fixed.filter((one) => !isSerious(one)).map(({ rule }) => rule));
  const noted = new Set(
    all.filter((old) => !isSerious(old) && rules.has(old.rule)).map(({ rule, at }) => `${rule} ${moved(at)}`),
  );
  const wasNoted = ({ rule, at }: Finding): boolean => noted.has(`${rule} ${at.file} ${at.start}`);
  const [known, current] = [new Set(olds.flatMap(oldPlaces)), new Set(news.map(newPlace))];
  const ended = new Set(fixed.map((finding) => oldPlaces(finding)[0]));
  // A finding in text that a fix moves or writes anew turns up elsewhere. One that merely ends excuses no other.
  const isEdited = ({ at }: { at: Location }): boolean =>
    editsByFile.get(at.file)?.some(({ start, end }) => start <= at.end && at.start <= end) === true;
  const lost = groupBy(
    olds
      .filter((old) => !ended.has(oldPlaces(old)[0]) && !oldPlaces(old).some((place) => current.has(place)))
      .filter((old) => [old, ...old.related].some(isEdited)),
    kindOf,
  );
  return news
    .filter((finding) => !known.has(newPlace(finding)) && !wasNoted(finding) && !lost.get(kindOf(finding))?.pop())
    .map((finding) => withAllRules(after).redacted(finding));
}
