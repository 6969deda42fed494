import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { isApp, type RenderUnit } from '../../../server/src/deployment/model';
import { modelOf } from '../../../server/src/deployment/repository-model';
import { followsCheckout } from '../../../server/src/deployment/sources/location';
import { isFullyKnown, toPlain } from '../../../server/src/document/value';
import { RevisionReader } from '../../../server/src/host/git-revision';
import { gitFactsOf } from '../../../server/src/host/git-folder';
import { type AppChange, appChangesOf } from '../../../server/src/semantic/changes/app-changes';
import { memoryReader } from '../../../server/src/workspace/files';
import { resolvePath } from '../../../server/src/workspace/paths';
import { NO_ENVIRONMENT, Workspace } from '../../../server/src/workspace/workspace';
import { buildsOffline } from './offline';
import type { RealTools } from './tools';

export interface AppVerdict {
  readonly app: string;
  /** `declined`: the real tool builds it, and Synclint says that it did not compare all of it. */
  readonly verdict: 'equal' | 'declined' | 'different';
  readonly changed: number;
  readonly missed: readonly string[];
  readonly invented: readonly string[];
}

const git = (folder: string, ...command: string[]) =>
  execFileSync('git', ['-C', folder, ...command], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });

/** Replays the newest commits of a repository, and compares the resources that each changes with what the real tools give. */
export function* compareHistory(
  repository: string,
  tools: RealTools,
): Generator<{ commit: string; apps: AppVerdict[] }> {
  const [oldTree, newTree] = ['old', 'new'].map((name) => {
    const folder = tools.write(name, {});
    git(repository, 'clone', '--quiet', '--shared', '--no-checkout', '.', folder);
    return folder;
  });
  const workspace = new Workspace(memoryReader({}), { ...NO_ENVIRONMENT, ...gitFactsOf(repository) });
  let last: { commit: string; model } | undefined;
  const modelAt = (commit: string) =>
    commit === last?.commit ? last.model : modelOf(workspace.snapshotOf(new RevisionReader(repository, commit)));
  const log = git(repository, 'log', '--first-parent', '--max-count=400', '--format=%H %P').trim().split('\n');
  for (const [commit, parent] of log.map((line) => line.split(' '))) {
    const files = parent
      ? git(repository, 'diff', '--name-only', '--no-renames', '-z', parent, commit).split('\0')
      : [];
    if (!files.some((file) => /^[^.].*\.(?:ya?ml|tpl)$/.test(file))) continue;
    const [now, base] = [modelAt(commit), modelAt(parent)];
    last = { commit: parent, model: base };
    git(oldTree, 'checkout', '--quiet', '--force', parent);
    git(newTree, 'checkout', '--quiet', '--force', commit);
    const reached = appChangesOf(base)(now).filter((app) => isApp(app.unit) && (app.isTouched || isNear(app, files)));
    yield { commit, apps: reached.flatMap((app) => judged(app, oldTree, newTree, tools) ?? []) };
  }
}

/** Building every app for every commit would take hours. */
function isNear({ before, after }: AppChange, files: readonly string[]) {
  const units = [before, after].filter((unit) => unit && isApp(unit));
  const [old, now] = units.map((unit) => toPlain(unit.resource.value));
  const reads = (unit, file: string) =>
    unit.files.has(file) || unit.sources.some(({ folder }) => folder && file.startsWith(`${folder}/`));
  return !isDeepStrictEqual(old, now) || units.some((unit) => files.some((file) => reads(unit, file)));
}

function judged(app: AppChange, oldTree: string, newTree: string, tools: RealTools): AppVerdict | undefined {
  const old = build(app.before, oldTree, tools);
  const now = old && build(app.after, newTree, tools);
  if (!old || !now) return undefined;
  const ours = new Set(
    app.resources
      .filter(({ resource }) => !resource.generatedBy)
      .map(({ resource }) => `${resource.kind} ${resource.name}`),
  );
  let real = differing(old, now);
  if (real.some((key) => !ours.has(key))) {
    // What is random differs between two builds of one commit too.
    const random = differing(now, build(app.after, newTree, tools));
    real = real.filter((key) => ours.has(key) || !random.includes(key));
  }
  const [missed, invented] = [real.filter((key) => !ours.has(key)), [...ours].filter((key) => !real.includes(key))];
  const verdict =
    invented.length > 0 ? 'different' : missed.length === 0 ? 'equal' : app.touchesGaps ? 'declined' : 'different';
  return { app: String(isApp(app.unit) && app.unit.name), verdict, changed: real.length, missed, invented };
}

const differing = (old: Map<string, unknown>, now: Map<string, unknown>) =>
  [...new Set([...old.keys(), ...now.keys()])].filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)));

/** An app's objects by kind and name; `undefined` if the real tools cannot build it offline. */
function build(unit: RenderUnit | undefined, tree: string, tools: RealTools): Map<string, unknown> | undefined {
  if (!unit || !isApp(unit)) return new Map();
  const isPlain = unit.sources.every((one) => followsCheckout(one) && isFullyKnown(one.merged));
  if (!isPlain || unit.name === undefined || unit.sources.length === 0) return undefined;
  const parts = unit.sources.map(({ folder, tool, merged }) => {
    const source = toPlain(merged);
    if (!source.path) return [];
    if (folder === undefined || !existsSync(join(tree, folder))) return undefined;
    if (tool === 'helm') return helmSource(unit, tree, folder, source.helm ?? {}, tools);
    if (tool === 'kustomize')
      return !source.kustomize && buildsOffline(join(tree, folder))
        ? tools.kustomizeBuild(join(tree, folder))
        : undefined;
    return tool === 'directory' && !source.directory?.include && !source.directory?.exclude
      ? plainFiles(join(tree, folder), source.directory?.recurse === true)
      : undefined;
  });
  if (parts.includes(undefined)) return undefined;
  const objects = new Map<string, unknown[]>();
  for (const object of parts.flat().flatMap((one) => (one?.kind === 'List' ? one.items : one))) {
    if (!object?.kind || !object.apiVersion) continue;
    const key = `${object.kind} ${object.metadata?.name}`;
    // The API server takes null for absent, and the destination is the default namespace.
    const plain = JSON.parse(JSON.stringify(object, (_, value) => value ?? undefined));
    objects.set(key, [...(objects.get(key) ?? []), [plain, object.metadata?.namespace ?? unit.namespace]]);
  }
  return objects;
}

function helmSource(app, tree: string, folder: string, helm, tools: RealTools) {
  const named = (helm.valueFiles ?? []).map((file: string) =>
    resolvePath(/^[$/]/.test(file) ? '' : folder, file.replace(/^\$[^/]+\/|^\//, '')),
  );
  if (helm.fileParameters || named.some((file) => file === undefined || file.includes(':'))) return undefined;
  const inline = join(
    tools.write('values', {
      'inline.yaml': helm.valuesObject ? JSON.stringify(helm.valuesObject) : (helm.values ?? ''),
    }),
    'inline.yaml',
  );
  const files = named
    .map((file) => join(tree, file))
    .filter((file) => !helm.ignoreMissingValueFiles || existsSync(file));
  const flags = (helm.parameters ?? []).flatMap(({ name, value, forceString }) => [
    forceString ? '--set-string' : '--set',
    `${name}=${value.replaceAll(',', '\\,')}`,
  ]);
  const release = { releaseName: helm.releaseName || app.name, namespace: app.namespace ?? 'default' };
  return tools.helmTemplate(join(tree, folder), [...files, inline], release, [
    ...flags,
    `--include-crds=${!helm.skipCrds}`,
  ]);
}

function plainFiles(folder: string, recursive: boolean) {
  const documents = readdirSync(folder, { recursive })
    .filter((file) => /\.(?:ya?ml|json)$/.test(String(file)))
    .flatMap((file) =>
      parseAllDocuments(readFileSync(join(folder, String(file)), 'utf8'), {
        merge: true,
        uniqueKeys: false,
        logLevel: 'silent',
      }),
    );
  return documents.some(({ errors }) => errors.length > 0) ? undefined : documents.map((document) => document.toJS());
}
