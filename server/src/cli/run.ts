import type { Analysis } from '../analysis/analysis';
import { Baseline } from '../analysis/baseline/baseline';
import { newFindings } from '../analysis/baseline/new-findings';
import { type Finding, isAtLeast } from '../analysis/diagnostics/finding';
import type { ResolvedFix } from '../analysis/fixes/draft';
import { type AppliedFix, bestDraft, bestFix, fixAll, type Fixed, type FixOptions } from '../analysis/fixes/fix-all';
import { counted } from '../semantic/wording';
import type { Snapshot } from '../workspace/snapshot';
import { readBaseline, writeBaseline } from './baseline-file';
import { formatDiff } from './fix-diff';
import { fixFiles } from './fixing';
import type { Reported } from './formats/report';
import { gapsIn } from './gaps';
import { analyseWithProgress } from './progress';
import type { Session, SessionFlags } from './session';
import { note } from './terminal';
import { UsageError } from './usage-error';

export interface RunFlags extends SessionFlags {
  readonly quiet?: boolean;
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  /** False for `--no-baseline`. */
  readonly baseline?: string | false;
  readonly writeBaseline?: boolean;
  readonly onlyNew?: boolean;
}

/** What `check` does in one root. */
export class Run {
  /** It could not do all of its job. */
  hasFailed = false;
  private readonly baseline: Baseline;
  /** What findings must be new against, if they must. */
  private readonly earlier: Snapshot | undefined;
  private readonly crashes = new Map<string, unknown>();

  constructor(
    public session: Session,
    private readonly flags: RunFlags,
  ) {
    const { baseline, writeBaseline = false } = flags;
    this.baseline = baseline === false ? new Baseline() : readBaseline(session, baseline, writeBaseline);
    this.earlier = flags.onlyNew ? earlierStateOf(session.analysis) : undefined;
  }

  reported(): Reported[] {
    const { session } = this;
    return this.wanted(session.analysis).map((finding) => ({
      session,
      finding,
      offeredFix: () => this.offeredFix(finding),
    }));
  }

  fix(): void {
    const result = fixFiles(this.session, this.fixOptions());
    for (const [file, why] of result.skipped) note(`${this.session.display(file)} was not fixed: ${why}`);
    this.hasFailed ||= result.skipped.size > 0;
    this.noteFixes(result);
    if (result.texts.size > 0) note(`applied ${describe(result)}`);
    this.session = this.session.with(result.analysis);
  }

  diff(): string {
    const fixed = fixAll(this.session.analysis, this.fixOptions());
    this.noteFixes(fixed);
    note(fixed.texts.size > 0 ? `would apply ${describe(fixed)}` : 'there is nothing to fix');
    return formatDiff(this.session, fixed);
  }

  writeBaseline(): void {
    const { session } = this;
    const findings = this.inScope(session.analysis);
    const renewed = this.baseline.renewed(session.analysis, findings, (entry) => this.checks(entry));
    const name = writeBaseline(session, this.flags.baseline === false ? undefined : this.flags.baseline, renewed);
    note(`${name} now accepts ${counted(renewed.size, 'finding')}`);
  }

  noteBaseline(): void {
    const { analysis } = this.session;
    const findings = this.inScope(analysis);
    const { fresh, stale } = this.baseline.sift(analysis, findings);
    const gone = stale.filter((entry) => this.checks(entry)).length;
    if (fresh.length < findings.length)
      note(`the baseline hides ${counted(findings.length - fresh.length, 'finding')}`);
    if (gone > 0) note(`${counted(gone, 'entry', 'entries')} of the baseline can go; --write-baseline renews it`);
  }

  /** Says what was not checked, so that silence is not taken for a clean result. */
  noteGaps(): void {
    for (const [path, why] of gapsIn(this.session)) note(`${this.session.display(path)} was not checked: ${why}`);
    this.noteCrashes();
  }

  noteCrashes(): void {
    for (const [rule, error] of this.crashes) note(`the rule ${rule} failed: ${String(error)}`);
    this.hasFailed ||= this.crashes.size > 0;
  }

  private checks({ file, rule }: { file: string; rule: string }): boolean {
    return this.session.covers(file) && (this.flags.rule?.includes(rule) ?? true) && !this.crashes.has(rule);
  }

  /** Only these are fixed: the others are reported for a related place, and stand in files that were not asked about. */
  private standsInPaths({ at, formerFiles = [] }: Finding): boolean {
    return [at.file, ...formerFiles].some((file) => this.session.covers(file));
  }

  private inScope(analysis: Analysis): Finding[] {
    const isRelated = ({ related, moreFiles = [], apps = [] }: Finding): boolean =>
      [...[...related, ...(this.earlier ? apps : [])].map(({ at }) => at.file), ...moreFiles].some((file) =>
        this.session.covers(file),
      );
    const findings = analysis.findings().filter((finding) => this.standsInPaths(finding) || isRelated(finding));
    for (const [rule, error] of analysis.crashes) this.crashes.set(rule, error);
    return findings;
  }

  private wanted(analysis: Analysis): Finding[] {
    const { fresh } = this.baseline.sift(analysis, this.inScope(analysis));
    const shown = fresh.filter(({ severity }) => !this.flags.quiet || isAtLeast(severity, 'warning'));
    return this.earlier ? newFindings(analysis, shown, this.earlier) : shown;
  }

  /** Advice is on a deployment that works, so it changes that only for a rule that the user has named. */
  private takesUnsafeFix({ severity }: Finding): boolean {
    return isAtLeast(severity, 'warning') || this.flags.rule !== undefined;
  }

  private offeredFix(finding: Finding): ResolvedFix | undefined {
    if (!this.standsInPaths(finding)) return undefined;
    const { fix, unsafeFixes } = this.flags;
    const { analysis } = this.session;
    // A proof renders the repository again, which only a run that fixes has paid for.
    const best = (allowsUnsafe: boolean): ResolvedFix | undefined =>
      (fix ? bestFix : bestDraft)(analysis, finding, allowsUnsafe);
    const safe = best(false);
    if (safe) return fix ? undefined : safe;
    return this.takesUnsafeFix(finding) && !(fix && unsafeFixes) ? best(true) : undefined;
  }

  /** The title of an unsafe fix says what changes, and often what is left to do by hand. */
  private noteFixes({ applied, withheld }: Fixed): void {
    const named = ({ rule, file, fix }: AppliedFix): string => `${this.session.display(file)}: ${fix.title} [${rule}]`;
    for (const line of new Set(applied.filter(({ fix }) => !fix.safe).map(named))) note(`unsafe fix in ${line}`);
    for (const line of new Set(withheld.map(named))) note(`left out, as it would do more than it says, in ${line}`);
  }

  private fixOptions(): FixOptions {
    return {
      allowsUnsafe: (finding) => !!this.flags.unsafeFixes && this.takesUnsafeFix(finding),
      findingsOf: (analysis) => {
        analyseWithProgress(analysis, 'Fixing');
        return this.wanted(analysis).filter((finding) => this.standsInPaths(finding));
      },
    };
  }
}

function describe({ applied, texts }: Fixed): string {
  return `${counted(applied.length, 'fix', 'fixes')} to ${counted(texts.size, 'file')}`;
}

/** The base revision or, without one, the repository as it is without the version flags. */
function earlierStateOf({ snapshot, options: { base } }: Analysis): Snapshot {
  const { environment, inputs } = snapshot;
  if (!base && environment.versions.length === 0)
    throw new UsageError('--only-new needs --base, or a version flag such as --argocd-version');
  return base ?? snapshot.over(inputs.reader, { ...environment, versions: [] });
}
