import { basename, dirname, resolve } from 'node:path';
import {
  DidChangeWatchedFilesNotification,
  type Disposable,
  FileChangeType,
  type FileEvent,
} from 'vscode-languageserver';
import { gitFolderOf } from '../host/git-folder';
import { type Client, withoutWaiting } from './client';
import type { Project } from './project';
import type { Projects } from './projects';
import { ROOT_MARKERS } from './roots';
import { diskPathOf, pathUnder, uriOfDiskPath } from './uris';

const GIT_STATE = /^(?:HEAD|config|packed-refs|logs\/HEAD|refs\/.*(?<!\.lock)|reftable\/.*)$/;

/** The folder of Git's data for a root, which may itself be a folder inside a checkout. */
function gitUriOf({ folder }: Project): string | undefined {
  for (let here = folder; here !== undefined; here = resolve(here, '..') === here ? undefined : resolve(here, '..')) {
    const found = gitFolderOf(here);
    if (found) return uriOfDiskPath(found);
  }
  return undefined;
}

/** Has the editor tell us of changes on disk, and hands them to the projects. */
export class Watcher {
  private readonly watched = new Map<Project, { git: string | undefined; registration?: Promise<Disposable> }>();

  constructor(private readonly client: Client) {}

  watch(project: Project): void {
    if (!project.isRoot) return;
    const git = gitUriOf(project);
    const { dynamicRegistration, relativePatternSupport } =
      this.client.capabilities.workspace?.didChangeWatchedFiles ?? {};
    const others = [...project.repositories, ...(project.roots ? [project.roots.cache.index] : [])].map(uriOfDiskPath);
    const folders = [
      project.uri,
      ...(git !== undefined && pathUnder(project.uri, git) === undefined ? [git] : []),
      ...others,
    ];
    const watchers = relativePatternSupport
      ? folders.map((baseUri) => ({ globPattern: { baseUri, pattern: '**/*' } }))
      : [{ globPattern: '**/*' }];
    const registration = dynamicRegistration
      ? this.client.connection.client.register(DidChangeWatchedFilesNotification.type, { watchers })
      : undefined;
    if (registration) withoutWaiting(this.client, registration);
    this.watched.set(project, { git, registration });
  }

  unwatch(project: Project): void {
    const { registration } = this.watched.get(project) ?? {};
    if (registration)
      withoutWaiting(
        this.client,
        registration.then((one) => one.dispose()),
      );
    this.watched.delete(project);
  }

  /** Returns the projects that have to be checked again. */
  dispatch(events: readonly FileEvent[], projects: Projects): Set<Project> {
    const changed = new Set<Project>();
    for (const [project, { git }] of this.watched) {
      let isGitChanged = false;
      let areRootsStale = false;
      for (const { uri, type } of events) {
        const inGit = git === undefined ? undefined : pathUnder(git, uri);
        const path = inGit === undefined ? pathUnder(project.uri, uri) : undefined;
        isGitChanged ||= GIT_STATE.test(inGit ?? '');
        if (path !== undefined && project.changedOnDisk(path, type === FileChangeType.Changed)) changed.add(project);
        const onDisk = diskPathOf(uri);
        if (onDisk === undefined) continue;
        if (project.changedElsewhere(onDisk)) changed.add(project);
        areRootsStale ||=
          dirname(onDisk) === project.roots?.cache.index || GIT_STATE.test(uri.split('/.git/')[1] ?? '');
      }
      if (areRootsStale && project.refreshRoots()) changed.add(project);
      if (isGitChanged) {
        project.changedInGit();
        changed.add(project);
      }
    }
    const markers = events.filter(
      ({ uri, type }) => type !== FileChangeType.Changed && ROOT_MARKERS.includes(basename(uri)),
    );
    if (markers.length === 0) return changed;
    projects.rearrange(markers.some(({ uri }) => basename(uri) === '.git'));
    return new Set();
  }
}
