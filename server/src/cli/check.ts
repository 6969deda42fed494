import { isAtLeast } from '../analysis/diagnostics/finding';
import { GAP_KINDS } from '../deployment/gaps';
import type { Severity } from '../rules/rule';
import { listed } from '../semantic/wording';
import { coverageOf, isComplete } from './coverage';
import { formatGithub } from './formats/github';
import { formatJson } from './formats/json';
import type { Format } from './formats/report';
import { formatSarif } from './formats/sarif';
import { formatText } from './formats/text';
import { gapsIn } from './gaps';
import { analyseWithProgress } from './progress';
import { Run, type RunFlags } from './run';
import { scopesOf } from './scope';
import { openSession } from './session';
import { openStandardInput } from './standard-input';
import { note } from './terminal';
import { UsageError } from './usage-error';

export const FORMATS = {
  text: formatText,
  json: formatJson,
  sarif: formatSarif,
  github: formatGithub,
} satisfies Record<string, Format>;

export interface CheckFlags extends RunFlags {
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity | 'never';
  readonly failOnIncomplete?: boolean;
  readonly diff?: boolean;
  readonly stdinFilename?: string;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const runs = await openRuns(paths, flags);
  for (const { session } of runs) analyseWithProgress(session.analysis);
  const code = flags.writeBaseline ? acceptAll(runs) : flags.diff ? showFixes(runs) : report(runs, flags);
  for (const run of runs) run.noteGaps();
  return runs.some((run) => run.hasFailed) ? 2 : code;
}

async function openRuns(paths: readonly string[], flags: CheckFlags): Promise<Run[]> {
  const { fix, diff, base, baseline, writeBaseline, stdinFilename } = flags;
  if (writeBaseline && baseline === false) throw new UsageError('--write-baseline cannot go with --no-baseline');
  if (paths.includes('-')) {
    if (paths.length > 1) throw new UsageError('standard input (-) cannot be checked together with paths');
    const needsFiles = {
      '--fix': fix,
      '--diff': diff,
      '--base': base,
      '--only-new': flags.onlyNew,
      '--baseline': baseline,
      '--write-baseline': writeBaseline,
    };
    const [unfit] = Object.entries(needsFiles).find(([, given]) => given) ?? [];
    if (unfit) throw new UsageError(`${unfit} works on a repository, not on standard input`);
    return [new Run(await openStandardInput(flags, stdinFilename), { ...flags, baseline: false })];
  }
  if (stdinFilename !== undefined) throw new UsageError('--stdin-filename needs - as the path');
  const scopes = scopesOf(paths, base !== undefined);
  if (baseline && scopes.length > 1)
    throw new UsageError('--baseline is for one repository, and these paths lie in several');
  return scopes.map((scope) => new Run(openSession(scope, flags), flags));
}

function report(runs: readonly Run[], { fix, format, failOn, failOnIncomplete }: CheckFlags): number {
  if (fix) for (const run of runs) run.fix();
  const reported = runs.flatMap((run) => run.reported());
  const coverage = coverageOf(runs.map(({ session }) => session));
  process.stdout.write(FORMATS[format](reported, coverage));
  for (const run of runs) run.noteBaseline();
  if (failOnIncomplete) {
    for (const { name, file, line, reasons } of coverage.incomplete) {
      const causes = listed(reasons.map((kind) => GAP_KINDS[kind].title));
      note(`${file}:${line}: ${name ?? 'an app'} is incomplete because of ${causes}`);
    }
    if (!isComplete(coverage) || runs.some(({ session }) => gapsIn(session).size > 0)) return 1;
  }
  return Number(failOn !== 'never' && reported.some(({ finding }) => isAtLeast(finding.severity, failOn)));
}

function showFixes(runs: readonly Run[]): number {
  const diff = runs.map((run) => run.diff()).join('');
  process.stdout.write(diff);
  return Number(diff !== '');
}

function acceptAll(runs: readonly Run[]): number {
  for (const run of runs) run.writeBaseline();
  return 0;
}
