import { setTimeout } from 'node:timers/promises';
import type { Analysis } from '../analysis/analysis';
import { BASELINE_FILE, baselineOf, unaccepted } from '../analysis/baseline/stored';
import { certainFindingsIn, firstLookAt } from '../analysis/diagnostics/first-look';
import { configFindings } from '../analysis/diagnostics/housekeeping';
import { preparingHovers } from '../analysis/ide/hover';
import { isKustomizationFile, referencesOf } from '../deployment/kustomize/kustomization';
import { isApp, type Resource } from '../deployment/model';
import { modelOf } from '../deployment/repository-model';
import { memoizeByContent } from '../document/content-id';
import { goJson } from '../document/json';
import { resolveRevision, RevisionError, RevisionReader } from '../host/git-revision';
import { groupBy } from '../util/group-by';
import { CONFIG_FILE } from '../workspace/config';
import { filesOf, findFiles, showsOurProducts } from '../workspace/inventory';
import { folderOf } from '../workspace/paths';
import { canConfirm } from './capabilities';
import { type Client, describeFailure } from './client';
import type { Publisher } from './diagnostics';
import { tell } from './messages';
import { Progress } from './progress';
import { placesIn, type Project } from './project';
import type { Work } from './scheduler';
import { DEFAULT_SETTINGS } from './settings';

const FEW_APPS = 8;
const SLOW_MS = 150;
/** Longer than the time between two keys. */
const PAUSE_MS = 250;
/** An editor sends its open documents just after it has started the server. */
const OPENING_MS = 50;
const textOf = memoizeByContent(({ value }: Resource) => ({ text: goJson(value) }));

/** Brings the editor's diagnostics of one project up to date, most urgent first. Each `yield` lets messages in. */
export class Checker {
  private readonly logged = new Set<string>();
  /** The files of each app of the last analysis, by its Application as JSON. */
  private knownApps: ReadonlyMap<string, ReadonlySet<string>> = new Map();
  private progress: Progress | undefined;
  /** The last run has not come as far as the open files. */
  private isBehind = false;

  constructor(
    private readonly client: Client,
    private readonly project: Project,
    private readonly publisher: Publisher,
    private readonly isClaimed: (file: string) => boolean,
  ) {
    this.progress = new Progress(client, 'reading the repository');
  }

  *run(): Work {
    // Where typing outpaces the analysis, each start would only make garbage.
    if (this.isBehind && this.project.finished?.wasSlow) yield setTimeout(PAUSE_MS);
    this.isBehind = true;
    const startedAt = performance.now();
    try {
      if (!this.project.isIndexed) yield* this.index();
      yield* this.project.recovery.update();
      yield* this.check(this.project.analysis, startedAt);
    } finally {
      this.endProgress();
    }
    const { snapshot } = this.project.base;
    if (this.project.base.isStale && this.project.isRelevant) yield* this.loadBase();
    if (this.project.base.snapshot !== snapshot) yield* this.check(this.project.analysis, startedAt);
    this.project.workspace.sweep();
    this.complain();
  }

  stop(): void {
    this.endProgress();
    this.publisher.clear(this.project);
  }

  private *index(): Work {
    const { project } = this;
    const { analysis } = project;
    // Parsing one large file cannot be interrupted, so what is urgent comes before any of it.
    if (project.isIndexing && project.documents.size === 0) yield setTimeout(OPENING_MS);
    for (const file of project.isIndexing ? project.documents.keys() : []) {
      this.publisher.publish(project, file, certainFindingsIn(firstLookAt(analysis, file), file));
      yield this.publisher.written;
    }
    for (const file of findFiles(analysis.snapshot)) {
      project.isRelevant = showsOurProducts(analysis.snapshot, file) || project.isRelevant;
      if (isKustomizationFile(file)) referencesOf(analysis.snapshot, folderOf(file));
      yield this.showProgress();
    }
    while (analysis.model.step()) yield this.showProgress();
    project.isIndexed = true;
  }

  private *check(analysis: Analysis, startedAt: number): Work {
    const { project, publisher } = this;
    while (analysis.model.step()) yield;
    for (const file of yield* this.filesOfChangedApps(analysis)) yield* this.report(analysis, file);
    for (const file of project.documents.keys()) {
      yield* this.report(analysis, file);
      yield publisher.written;
    }
    project.checked = analysis;
    this.isBehind = false;
    project.isRelevant = filesOf(analysis.snapshot).some((file) => showsOurProducts(analysis.snapshot, file));
    const isWhole = this.client.settings.diagnostics === 'workspace';
    const steps = analysis.checking(isWhole ? analysis.units() : []);
    while (!steps.next().done) yield this.showProgress();
    const shown = isWhole ? analysis.findings().filter(({ at }) => this.isClaimed(at.file)) : [];
    const allowsUnsafe = canConfirm(this.client.can);
    const fixable = groupBy(
      unaccepted(analysis, shown).filter(({ fixes }) =>
        fixes.some(({ safe, needsJudgement }) => !needsJudgement && (safe || allowsUnsafe)),
      ),
      ({ rule }) => rule,
    );
    project.fixableCounts = new Map([...fixable].map(([rule, { length }]) => [rule, length]));
    const broken = project.recovery.breakage?.findings.map(({ at }) => at.file) ?? [];
    const byFile = groupBy(shown, ({ at }) => at.file);
    for (const file of new Set([...byFile.keys(), ...broken, ...publisher.filesOf(project)])) {
      if (project.documents.has(file)) continue;
      yield publisher.publish(project, file, byFile.get(file) ?? []);
    }
    const wasSlow =
      project.finished?.analysis === analysis ? project.finished.wasSlow : performance.now() - startedAt > SLOW_MS;
    for (const file of wasSlow ? project.documents.keys() : []) yield* preparingHovers(analysis, file);
    project.finished = { analysis, wasSlow };
    for (const [rule, error] of analysis.crashes)
      this.logOnce('error', `The rule ${rule} failed: ${describeFailure(error)}`);
  }

  private *report(analysis: Analysis, file: string): Generator<void> {
    yield* analysis.checking(analysis.unitsConcerning(file));
    yield this.publisher.publish(this.project, file, analysis.findingsIn(file));
  }

  /** An edit to a chart's values concerns all the apps that it makes, but mostly changes one, whose files need not wait. */
  private *filesOfChangedApps(analysis: Analysis): Generator<void, Set<string>> {
    const { project, knownApps } = this;
    const apps = analysis.units().filter(isApp);
    this.knownApps = new Map(apps.map((app) => [textOf(app.resource).text, app.files]));
    const changed = apps.filter(({ resource }) => !knownApps.has(textOf(resource).text));
    if (knownApps.size === 0 || changed.length > FEW_APPS || this.client.settings.diagnostics !== 'workspace')
      return new Set();
    const before = [...knownApps].flatMap(([text, files]) => (this.knownApps.has(text) ? [] : files));
    yield* analysis.checking(changed);
    const concerned = [...before, ...changed.map(({ files }) => files)];
    const files = [
      ...this.publisher.filesOf(project).filter((file) => concerned.some((files) => files.has(file))),
      ...changed.flatMap((app) => analysis.check(app).flatMap(({ at }) => (app.files.has(at.file) ? at.file : []))),
    ];
    return new Set(files.filter((file) => !project.documents.has(file) && this.isClaimed(file)));
  }

  private *loadBase(): Work {
    const { project } = this;
    const { baseRevision, trusted } = this.client.settings;
    if (project.folder === undefined || !project.roots || !trusted || baseRevision === '') {
      project.base = { isStale: false };
      return;
    }
    try {
      const commit = resolveRevision(project.folder, baseRevision);
      let { snapshot } = project.base;
      if (!snapshot || commit !== project.base.commit) {
        snapshot = project.workspace.snapshotOf(project.roots.beside(new RevisionReader(project.folder, commit)));
        while (modelOf(snapshot).step()) yield;
      }
      project.base = { commit, snapshot, isStale: false };
    } catch (error) {
      if (!(error instanceof RevisionError)) throw error;
      project.base = { isStale: false };
      this.logOnce('info', `Changes are not judged against ${baseRevision}: ${error.message}.`);
      // A folder without commits is no mistake, unless the user has named a revision.
      if (baseRevision !== DEFAULT_SETTINGS.baseRevision)
        this.tellOnce(
          `synclint.baseRevision: ${error.message}. Changes are not judged until the setting is corrected.`,
        );
    }
  }

  /** A file that changes every verdict may be broken out of sight. */
  private complain(): void {
    const {
      documents,
      analysis: { snapshot },
    } = this.project;
    const [mistake] = documents.has(CONFIG_FILE) ? [] : configFindings(snapshot);
    if (mistake) this.tellOnce(`${CONFIG_FILE}:${placesIn(snapshot).lineOf(mistake.at)}: ${mistake.message}`);
    const baseline = documents.has(BASELINE_FILE) ? undefined : baselineOf(snapshot);
    if (typeof baseline === 'string')
      this.tellOnce(`No finding counts as accepted, since ${BASELINE_FILE} ${baseline}.`);
  }

  private tellOnce(message: string): void {
    if (!this.logged.has(message)) tell(this.client, message);
    this.logged.add(message);
  }

  private showProgress(): void {
    if (this.project.isRelevant) this.progress?.stillWorking();
  }

  private endProgress(): void {
    this.progress?.done();
    this.progress = undefined;
  }

  private logOnce(level: 'error' | 'info', message: string): void {
    if (!this.logged.has(message)) this.client.connection.console[level](message);
    this.logged.add(message);
  }
}
