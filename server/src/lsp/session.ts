import type { CancellationToken, FileEvent } from 'vscode-languageserver';
import type { Analysis } from '../analysis/analysis';
import { isFolder } from '../host/disk';
import { gitFactsOf } from '../host/git-folder';
import { catalogAt } from '../host/repository';
import { sameJson } from '../workspace/snapshot';
import { Checker } from './checker';
import { type Client, describeFailure, withoutWaiting } from './client';
import { Publisher } from './diagnostics';
import type { Project } from './project';
import { Projects } from './projects';
import { ANALYSED, type Analysed, type Settings } from './protocol';
import { Scheduler } from './scheduler';
import { Watcher } from './watching';

/** Checks each project again whenever something in it changes. */
export class Session {
  readonly projects: Projects;
  readonly scheduler: Scheduler;
  private readonly checkers = new Map<Project, Checker>();
  private readonly publisher: Publisher;
  private readonly watcher: Watcher;

  constructor(readonly client: Client) {
    this.publisher = new Publisher(client);
    this.watcher = new Watcher(client);
    this.scheduler = new Scheduler(
      () => this.announce(),
      (error) => client.connection.console.error(`The analysis failed: ${describeFailure(error)}`),
    );
    this.projects = new Projects(catalogAt(), () => client.settings, {
      changed: (project) => this.recheck(project),
      added: (project) => this.start(project),
      removed: (project) => this.stop(project),
    });
  }

  changedOnDisk(events: readonly FileEvent[]): void {
    for (const project of this.watcher.dispatch(events, this.projects)) this.recheck(project);
  }

  /** Without watchers, a save is the only sign that a commit may have been made. */
  saved(uri: string): void {
    const project = this.projects.find(uri)?.project;
    if (project?.recovery.finishWord()) this.recheck(project);
    if (!project || this.client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    project.changedOnDisk('', false);
    project.changedInGit();
    this.recheck(project);
  }

  configure(settings: Settings): void {
    const earlier = this.client.settings;
    if (sameJson(earlier, settings)) return;
    this.client.settings = settings;
    for (const project of this.projects.all) project.changedInGit();
    const reach = ({ chartFolders, repositories, trusted }: Settings): unknown => [chartFolders, repositories, trusted];
    this.projects.rearrange(!sameJson(reach(earlier), reach(settings)));
  }

  refreshRoots(): void {
    for (const project of this.projects.all) if (project.refreshRoots()) this.recheck(project);
  }

  /** Settles when the open files have been checked, so that asking the newest analysis about them holds nothing up. */
  untilChecked(project: Project, token?: CancellationToken): Promise<void> {
    return this.scheduler.until(() => !this.checkers.has(project) || project.checked === project.analysis, token);
  }

  /** The newest analysis if it is ready or soon will be, and otherwise the last finished one, if that will do. */
  async readable(
    project: Project,
    token: CancellationToken,
    willDo: (last: Analysis) => boolean = () => true,
  ): Promise<Analysis> {
    const { finished, checked, analysis } = project;
    if (checked !== analysis && finished?.wasSlow && willDo(finished.analysis)) return finished.analysis;
    await this.untilChecked(project, token);
    return project.analysis;
  }

  /** Settles when each project has something for the views to show. */
  untilShown(): Promise<void> {
    return this.scheduler.until(() => this.projects.all.every(({ finished }) => finished));
  }

  private start(project: Project): void {
    this.checkers.set(
      project,
      new Checker(this.client, project, this.publisher, (file) => this.projects.claim(project, file)),
    );
    this.watcher.watch(project);
    this.recheck(project);
    for (const folder of project.chartFolders.filter((one) => !isFolder(one)))
      this.client.connection.console.warn(`synclint.chartFolders names ${folder}, which is not a folder.`);
    for (const folder of project.repositories.filter((one) => gitFactsOf(one).remotes.length === 0))
      this.client.connection.console.warn(
        `synclint.repositories names ${folder}, which is not a Git checkout with a remote.`,
      );
  }

  private stop(project: Project): void {
    this.checkers.get(project)?.stop();
    this.checkers.delete(project);
    this.watcher.unwatch(project);
    this.recheck(project);
  }

  private recheck(project: Project): void {
    this.scheduler.replace(project, this.checkers.get(project)?.run() ?? []);
  }

  private announce(): void {
    const { client } = this;
    const analysed: Analysed = {
      isRelevant: this.projects.all.some(({ isRelevant }) => isRelevant),
      broken: this.projects.all.flatMap(({ recovery }) => (recovery.breakage ? recovery.held : [])),
    };
    withoutWaiting(client, client.connection.sendNotification(ANALYSED, analysed));
    if (analysed.isRelevant && client.capabilities.workspace?.codeLens?.refreshSupport)
      withoutWaiting(client, client.connection.sendRequest('workspace/codeLens/refresh'));
  }
}
