import { reportOn } from '../../analysis/diff/report';
import { isApp, type RenderUnit } from '../../deployment/model';
import { modelOf } from '../../deployment/repository-model';
import { type AppChange, appChangesOf } from '../../semantic/changes/app-changes';
import { didYouMean } from '../../util/spelling';
import { analyseWithProgress } from '../progress';
import { Run } from '../run';
import { scopeOf } from '../scope';
import { openSession, Session, type SessionFlags } from '../session';
import { UsageError } from '../usage-error';
import { formatJson } from './json';
import { formatMarkdown } from './markdown';
import type { DiffFormat } from './outline';
import { formatText } from './text';

export const DIFF_FORMATS = { text: formatText, markdown: formatMarkdown, json: formatJson } satisfies Record<
  string,
  DiffFormat
>;

export interface DiffFlags extends SessionFlags {
  readonly base: string;
  readonly app?: readonly string[];
  readonly format: keyof typeof DIFF_FORMATS;
}

/** Returns the exit code. */
export function diff(path: string | undefined, flags: DiffFlags): number {
  const session = openSession(scopeOf(path ?? '.'), flags);
  const { analysis, scope } = session;
  const { base = analysis.snapshot } = analysis.options;
  analyseWithProgress(analysis, 'Comparing');
  const all = appChangesOf(modelOf(base))(analysis.model);
  const chosen = all.filter(isChosenBy(session, flags.app, all));
  const apps = reportOn(
    all,
    chosen.filter(({ unit, isTouched }) => isTouched || isApp(unit)),
    base,
    analysis.snapshot,
  );

  // A finding of the chosen apps may stand outside the path, as in a values file that they share.
  const files = chosen.length === all.length ? [''] : [...new Set(chosen.flatMap(filesOf))];
  const run = new Run(new Session({ ...scope, paths: files, aliases: [] }, analysis), { ...flags, onlyNew: true });
  const findings = run.reported().map(({ finding }) => finding);
  process.stdout.write(DIFF_FORMATS[flags.format]({ session, base: flags.base, apps, findings }));
  run.noteCrashes();
  return run.hasFailed ? 2 : Number(apps.some(({ isTouched }) => isTouched));
}

const unitsOf = ({ before, after }: AppChange): RenderUnit[] => [before ?? [], after ?? []].flat();

function filesOf(change: AppChange): string[] {
  return unitsOf(change)
    .flatMap((unit) => [...unit.files, ...(isApp(unit) ? [unit.resource.file, unit.origin.file] : [])])
    .filter(Boolean);
}

function isChosenBy(
  session: Session,
  names: readonly string[] | undefined,
  all: readonly AppChange[],
): (change: AppChange) => boolean {
  const namesOf = (change: AppChange): string[] =>
    unitsOf(change).flatMap((unit) => (isApp(unit) ? (unit.name ?? []) : []));
  const known = all.flatMap(namesOf);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const meant = didYouMean(unknown, known);
    throw new UsageError(
      `--app: there is no app "${unknown}"; ${meant ? `did you mean ${meant}?` : '`synclint apps` lists them'}`,
    );
  }
  return (change) =>
    (!names || namesOf(change).some((name) => names.includes(name))) &&
    (session.scope.paths.includes('') || filesOf(change).some((file) => session.covers(file)));
}
