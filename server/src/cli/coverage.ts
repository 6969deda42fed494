import { type Doubt, doubtsOf } from '../analysis/apps/doubts';
import { listApps } from '../analysis/apps/list';
import { type Gap, GAP_KINDS, type GapKind } from '../deployment/gaps';
import type { App } from '../deployment/model';
import { type Location, locationKey } from '../document/origin';
import { counted } from '../semantic/wording';
import { groupBy } from '../util/group-by';
import type { Session } from './session';

export interface IncompleteApp {
  readonly name: string | null;
  readonly file: string;
  readonly line: number;
  /** Nearest cause first. */
  readonly reasons: readonly GapKind[];
}

/** How much a run could check, as the JSON report has it. */
export interface Coverage {
  readonly files: number;
  readonly apps: number;
  readonly fullyRendered: number;
  /** Commonest first. An app counts under its nearest cause only. */
  readonly reasons: readonly { kind: GapKind; apps: number; title: string; remedy: string | null }[];
  readonly incomplete: readonly IncompleteApp[];
}

export function coverageOf(sessions: readonly Session[]): Coverage {
  const apps = sessions.flatMap(appsIn);
  const incomplete = apps.filter(({ reasons }) => reasons.length > 0);
  const reasons = [...groupBy(incomplete, ({ reasons }) => reasons[0])].flatMap(([kind, { length }]) =>
    kind ? { kind, apps: length, title: GAP_KINDS[kind].title, remedy: GAP_KINDS[kind].remedy ?? null } : [],
  );
  return {
    files: sessions.reduce((sum, session) => sum + filesCheckedIn(session), 0),
    apps: apps.length,
    fullyRendered: apps.length - incomplete.length,
    reasons: reasons.sort((a, b) => b.apps - a.apps),
    incomplete,
  };
}

function filesCheckedIn(session: Session): number {
  const { analysis } = session;
  const units = analysis.units();
  const files = new Set(
    units.flatMap(({ files, resources }) => [...files, ...resources.flatMap(({ generatorFiles }) => generatorFiles)]),
  );
  for (const { at, cause } of units.flatMap(({ problems }) => problems)) if (cause === 'limit') files.delete(at.file);
  return [...files].filter((file) => session.covers(file) && analysis.isOwn(file)).length;
}

/** Those that are declared in the paths or read a file there. */
function appsIn(session: Session): IncompleteApp[] {
  const { model } = session.analysis;
  const describe = (name: string | undefined, at: Location, gaps: readonly Pick<Gap, 'kind'>[]): IncompleteApp => ({
    name: name ?? null,
    file: session.display(at.file),
    line: session.places.lineOf(at),
    reasons: [...new Set(gaps.map(({ kind }) => kind))],
  });
  const isCovered = ({ origin, resource, files }: App): boolean =>
    [origin.file, resource.file, ...files].some((file) => session.covers(file));
  const apps = listApps(model).flatMap(({ app }) =>
    isCovered(app) ? describe(app.name, app.origin, causesOf(app)) : [],
  );
  // A set that is applied by hand and yields nothing that is known would otherwise be counted nowhere.
  const sets = model.trees
    .flatMap(({ resources }) => resources)
    .filter((set) => !set.owner && set.generatedIncomplete.length > 0 && set.generated.length === 0)
    .filter(({ file }) => session.covers(file))
    .map((set) => [locationKey(set.origin), describe(set.name, set.origin, set.generatedIncomplete)] as const);
  return [...apps, ...new Map(sets).values()];
}

/** If it is not known whether a set makes an app at all, that explains more than a path that the app lacks. */
function causesOf(app: App): Doubt[] {
  const rank = ({ kind }: Doubt): number => Number(app.resource.maybe && kind === 'missing-path');
  return doubtsOf(app).toSorted((a, b) => rank(a) - rank(b));
}

export function isComplete({ files, incomplete }: Coverage): boolean {
  return files > 0 && incomplete.length === 0;
}

/** One or two lines, which hold none of the user's text. */
export function describeCoverage({ files, apps, fullyRendered, reasons }: Coverage): string[] {
  const [commonest] = reasons;
  if (files + apps === 0) return ['Nothing was checked: no manifest, kustomization or chart was found.'];
  // That is the furthest of all causes, so an app that counts under it lacks nothing else.
  const guessed = reasons.find(({ kind }) => kind === 'guessed-values');
  const ifGuessed = guessed ? `, or ${fullyRendered + guessed.apps} with guessed values` : '';
  const rendered =
    apps === 0
      ? 'found no Application that deploys them'
      : `fully rendered ${fullyRendered} of ${counted(apps, 'app')}${ifGuessed}`;
  const checked = `Checked ${counted(files, 'file')}, and ${files === 1 ? rendered.replace('them', 'it') : rendered}.`;
  if (!commonest) return [checked];
  const remedy = commonest.remedy === null ? '' : ` ${commonest.remedy}.`;
  const cause = `${commonest.apps} ${commonest.apps === 1 ? 'is' : 'are'} incomplete because of ${commonest.title}.`;
  return [checked, `${cause}${remedy} \`synclint apps\` says what each app lacks.`];
}
