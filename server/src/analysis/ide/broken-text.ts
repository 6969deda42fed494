import { chartOfTemplate } from '../../deployment/entry-point';
import type { RenderUnit } from '../../deployment/model';
import { applyEdits } from '../../document/edit/text-edit';
import { lineAt } from '../../document/lines';
import { type Hunk, hunksBetween } from '../../document/shift';
import { RULES_BY_ID } from '../../rules/index';
import { TemplateSyntaxError } from '../../template/ast';
import { documentsOf, templateOf } from '../../workspace/documents';
import type { Snapshot } from '../../workspace/snapshot';
import type { Analysis } from '../analysis';
import type { Finding } from '../diagnostics/finding';

/** Each costs a parse. */
const MAX_HUNKS = 6;

/** How well all that reads a file renders. */
export interface Health {
  readonly isRead: boolean;
  /** Reasons why a build fails or may, and documents that cannot be read. */
  readonly failures: number;
  readonly problems: number;
  readonly resources: number;
}

/** A path that is missing takes nothing else away, and may be meant. */
const failuresOf = ({ incomplete }: RenderUnit): number =>
  incomplete.filter(({ fails, failure, kind }) => (fails || failure) && kind !== 'missing-path').length;

export function healthOf(analysis: Analysis, file: string): Health {
  const units = analysis.unitsConcerning(file);
  const sum = (count: (unit: RenderUnit) => number): number => units.reduce((all, unit) => all + count(unit), 0);
  return {
    isRead: units.length > 0,
    failures: sum(failuresOf),
    problems: sum(
      ({ problems, incomplete }) => problems.length + incomplete.filter(({ kind }) => kind === 'unknown-value').length,
    ),
    resources: sum(({ resources }) => resources.length),
  };
}

/** A build that fails may keep its resources, but no longer bears out the findings that rest on all being known. */
export function isCollapse(before: Health, after: Health): boolean {
  return after.failures > before.failures || (after.problems > before.problems && after.resources < before.resources);
}

/** The text of a file, without those changes to an earlier one that stop it from parsing. */
export function lastParsing(snapshot: Snapshot, file: string, earlier: string): string {
  const text = snapshot.text(file) ?? '';
  const errorsIn = (version: string): number => syntaxErrorsIn(snapshot.withTexts([[file, version]]), file);
  const errors = syntaxErrorsIn(snapshot, file);
  const allowed = errors === 0 ? 0 : errorsIn(earlier);
  if (errors <= allowed) return text;
  const hunks = hunksBetween(earlier, text);
  if (hunks.length === 1 || hunks.length > MAX_HUNKS) return earlier;
  const withHunks = (some: readonly Hunk[]): string =>
    applyEdits(
      some.map((hunk) => ({ file, ...hunk })),
      () => earlier,
    ).get(file) ?? earlier;
  return withHunks(
    hunks.reduce<Hunk[]>((kept, hunk) => (errorsIn(withHunks([...kept, hunk])) > allowed ? kept : [...kept, hunk]), []),
  );
}

function syntaxErrorsIn(snapshot: Snapshot, file: string): number {
  if (chartOfTemplate(snapshot, file) !== undefined)
    return Number(templateOf(snapshot, file) instanceof TemplateSyntaxError);
  return documentsOf(snapshot, file)?.filter(({ problem }) => problem?.cause === 'syntax').length ?? 0;
}

/** The errors that broken files bring on where they stop something from rendering. It pauses after each unit. */
export function* errorsOfFailures(
  steady: Analysis,
  broken: Analysis,
  files: readonly string[],
): Generator<void, Finding[]> {
  function* findingsOf(
    analysis: Analysis,
    isWanted: (unit: RenderUnit) => boolean,
  ): Generator<void, readonly Finding[]> {
    const units = [...new Set(files.flatMap((file) => analysis.unitsConcerning(file)))].filter(isWanted);
    yield* analysis.checking(units);
    return analysis.unredactedFindingsOf(units);
  }
  const keyIn = ({ snapshot }: Analysis, { rule, at, message }: Finding): string =>
    `${rule} ${at.file} ${message} ${lineAt(snapshot.text(at.file) ?? '', at.start)}`;
  const known = new Set((yield* findingsOf(steady, () => true)).map((finding) => keyIn(steady, finding)));
  return (yield* findingsOf(broken, (unit) => failuresOf(unit) + unit.problems.length > 0))
    .filter(({ severity, rule }) => severity === 'error' || RULES_BY_ID.get(rule)?.isParserCheck)
    .filter((finding) => !known.has(keyIn(broken, finding)))
    .map((finding) => broken.redacted(finding));
}
