import ignore, { type Ignore } from 'ignore';
import { HELM_FILE_BYTES } from '../catalog/helm';
import { withoutCommentLines } from '../document/lines';
import { decode, SCRATCH } from './files';
import { folderOf, isInside, joinPath, relativeTo, resolvePath, rootOf } from './paths';
import { type Query, query, sameJson, type Snapshot } from './snapshot';

/** What the bytes of a file suggest, learnt without parsing it. */
export interface Traits {
  /** It mentions one of our API groups, annotations or charts. */
  readonly isOurs: boolean;
  readonly hasApplications: boolean;
  readonly hasFlux: boolean;
  /** It has the top-level keys of a Kubernetes object, or a CRD's schema. */
  readonly isManifest: boolean;
  readonly isTalosConfig: boolean;
  /** It may decide a Pod Security level: by a label, by admission settings, or by generating a Talos configuration. */
  readonly touchesPodSecurity: boolean;
  /** It names the chart or repository of Argo CD, Longhorn or External Secrets. */
  readonly namesOurCharts: boolean;
  /** It holds the address of Longhorn's or External Secrets' charts. */
  readonly namesOurRepositories: boolean;
  /** The keys of Argo CD's diff settings that it mentions outside comments. */
  readonly diffSettings: readonly string[];
  readonly mentionsFileGlobbing: boolean;
  readonly isTooLargeForHelm: boolean;
}

export const SKIPPED_FOLDERS = new Set(['.git', 'node_modules', '.terraform', '.venv']);
const YAML = /\.(?:ya?ml|json)$|\.ya?ml\.(?:tpl|tmpl|gotmpl)$|(?:^|\/)Kustomization$/;
const PROVISIONING = /\.(?:tf|tofu|tftpl|hcl|jsonnet|libsonnet|nix|cue|j2)$/;

export function isYamlPath(path: string): boolean {
  return YAML.test(path) || /(?:^|\/)templates\/(?:.*\/)?[^/_][^/]*\.tpl$/.test(path);
}

/** Whether a change to a file can change what is found, besides files that a chart or generator reads by name. */
function isRelevantPath(path: string): boolean {
  return isYamlPath(path) || PROVISIONING.test(path);
}

/** The `.gitignore` files that hold for a folder, nearest first. */
const ignoreFiles: Query<string, readonly { folder: string; rules: Ignore }[]> = query((snapshot, folder) => {
  const outer = folder === '' ? [] : snapshot.ask(ignoreFiles, folderOf(folder));
  const file = joinPath(folder, '.gitignore');
  const patterns = snapshot.kindOf(file) && snapshot.text(file);
  return patterns
    ? [{ folder, rules: ignore({ allowRelativePaths: true, ignorecase: false }).add(patterns) }, ...outer]
    : outer;
});

/** A pinned root is a commit or a download, which holds nothing else. */
function isTracked(snapshot: Snapshot, path: string): boolean {
  const { environment } = snapshot;
  const root = rootOf(path);
  return (
    (root === '' ? snapshot.isCommitted || environment.isTracked?.(path) : environment.roots?.isPinned(root)) ?? false
  );
}

/** Whether `.gitignore` matches a path, and Git is not known to track it. */
export function isIgnoredByGit(snapshot: Snapshot, path: string, kind = snapshot.kindOf(path)): boolean {
  const verdicts = snapshot
    .ask(ignoreFiles, folderOf(path))
    .map(({ folder, rules }) => rules.test(relativeTo(folder, path) + (kind === 'folder' ? '/' : '')));
  return (
    verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored === true && !isTracked(snapshot, path)
  );
}

/** Whether Argo CD is certain to lack a path that is here. Without Git's word, an ignored file may be a committed one. */
export function isOnlyOnThisDisk(snapshot: Snapshot, path: string): boolean {
  return path !== '' && rootOf(path) === '' && isIgnoredByGit(snapshot, path) && isTracked(snapshot, '');
}

const relevantEntries = query((snapshot, folder) => {
  return (snapshot.list(folder) ?? []).flatMap(({ name, kind, isLink }) => {
    const path = joinPath(folder, name);
    if (isLink || (kind === 'folder' ? SKIPPED_FOLDERS.has(name) : !isRelevantPath(path))) return [];
    return isIgnoredByGit(snapshot, path, kind) ? [] : { path, kind };
  });
}, sameJson);

/** What `filesOf` gives, found one at a time, for a server that must answer in between. */
export function* findFiles(snapshot: Snapshot, folder = ''): Generator<string> {
  for (const { path, kind } of snapshot.ask(relevantEntries, folder)) {
    if (kind === 'folder') yield* findFiles(snapshot, path);
    else yield path;
  }
}

const files = query((snapshot) => [...findFiles(snapshot)], sameJson);

/** Every file that could matter, leaving out symbolic links and what Git ignores and does not track. */
export function filesOf(snapshot: Snapshot): readonly string[] {
  return snapshot.ask(files, '');
}

interface Link {
  readonly path: string;
  /** Absent if it is absolute or leads out of the repository. */
  readonly to?: string;
}

const linksIn: Query<string, Link[]> = query(
  (snapshot, folder) =>
    (snapshot.list(folder) ?? []).flatMap(({ name, kind, target }) => {
      const path = joinPath(folder, name);
      if (target !== undefined) return { path, to: target.startsWith('/') ? undefined : resolvePath(folder, target) };
      if (kind !== 'folder' || name === '.git') return [];
      const isInGit = SKIPPED_FOLDERS.has(name) ? isTracked(snapshot, path) : !isIgnoredByGit(snapshot, path, kind);
      return isInGit ? snapshot.ask(linksIn, path) : [];
    }),
  sameJson,
);

/** The symbolic links in Git that are absolute or lead out of the repository. None if the root is only a folder of one. */
export function linksOutOfRepository(snapshot: Snapshot): readonly string[] {
  const links = snapshot.isCommitted || snapshot.kindOf('.git') ? snapshot.ask(linksIn, '') : [];
  return links.flatMap(({ path, to }) => (to === undefined && isTracked(snapshot, path) ? path : []));
}

/** The links below a folder that Argo CD would get, and that lead to a place in the repository where nothing is. */
export function danglingLinksIn(snapshot: Snapshot, folder: string): Required<Link>[] {
  const isInGit = (path: string): boolean =>
    isTracked(snapshot, path) || (!isTracked(snapshot, '') && !isIgnoredByGit(snapshot, path));
  return snapshot
    .ask(linksIn, folder)
    .flatMap(({ path, to }) =>
      to !== undefined && snapshot.kindOf(path) !== 'folder' && !snapshot.file(path) && isInGit(path)
        ? { path, to }
        : [],
    );
}

/** How many links are followed, one within another. */
export const MAX_LINKS = 3;

/** A file's own path, and those that symbolic links give it. */
export function pathsOfFile(snapshot: Snapshot, file: string): string[] {
  // A link to a folder above it gives endless paths.
  const links = snapshot.ask(linksIn, '').flatMap(({ path, to }) => (to && !isInside(path, to) ? { path, to } : []));
  const moved = (name: string, from: string, to: string): string[] =>
    isInside(name, from) ? [to + name.slice(from.length)] : [];
  let real = file;
  for (let step = 0; step < MAX_LINKS; step++) real = links.flatMap(({ path, to }) => moved(real, path, to))[0] ?? real;
  const paths = [file, real];
  for (let step = 0, last = [real]; step < MAX_LINKS; step++) {
    last = last.flatMap((name) => links.flatMap(({ path, to }) => moved(name, to, path)));
    paths.push(...last);
  }
  return [...new Set(paths)];
}

const OURS =
  /apiVersion["']? *: *["']?(?:argoproj\.io|longhorn\.io|(?:generators\.)?external-secrets\.io)|argocd\.argoproj\.io\/|\.longhorn\.io\b(?!\/(?:docs|v))|argocd-(?:cm|cmd-params-cm|rbac-cm)\b/;
const APPLICATION = /kind["']? *: *["']?Application(?:Set)?\b/;
const OUR_CHARTS =
  /(?:name|chart)["']? *: *["']?(?:argo-cd|longhorn|external-secrets)["']?(?:[\s,}]|$)|\/(?:argo-cd|longhorn|external-secrets)(?:\.git)?[/?\s]/;
export const CHART_REPOSITORIES = {
  eso: /charts\.external-secrets\.io|ghcr\.io\/external-secrets\/charts/,
  longhorn: /charts\.longhorn\.io/,
};
/** Every trait but `isManifest` needs one of these. Most bytes are CRD schemas, which this one search rules out. */
const MARKERS =
  /longhorn|external-secrets|argo(?:cd\W|proj|-cd)|customizations|compareoptions|server\\*\.side|SERVER_SIDE_DIFF|server-side-diff|resourceIgnoreDifferences|[.-]globbing|_GLOBBING|fluxcd\.io|kubernetesVersion:|siderolabs|talos(?::|Version:|_machine)|dmissionControl|admission-plugins|pod-security\./;
const WINDOW = 65_536;
const DIFF_SETTING =
  /controller\.diff\.server\.side|resource\.compareoptions|resource\.customizations(?:\.ignoreDifferences\.[\w.-]+|(?!\.))/g;

const traits = query((snapshot, path): Traits => {
  const bytes = snapshot.bytes(path, SCRATCH);
  const isCrd = bytes instanceof Uint8Array && isOthersCrd(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  // A manifest with NUL bytes must be found, so that it is reported.
  const text = bytes instanceof Uint8Array && !isCrd ? decode(bytes).text.replaceAll('\0', '') : '';
  const marked = MARKERS.test(text) ? text : '';
  const isOurs = OURS.test(marked);
  return {
    isOurs,
    hasApplications: isOurs && APPLICATION.test(text) && /apiVersion["']? *: *["']?argoproj\.io/.test(text),
    hasFlux: /apiVersion: *["']?\w+\.toolkit\.fluxcd\.io/.test(marked),
    isManifest: isCrd || hasManifestKeys(text),
    isTalosConfig:
      /kubernetesVersion:|siderolabs\/kubelet|^talos:/m.test(marked) &&
      /^(?:talosVersion:|machine:|kind: Cluster\s)/m.test(text),
    touchesPodSecurity: /talos(?::|Version:|_machine)|dmissionControl(?!ler)|admission-plugins|pod-security\./.test(
      marked,
    ),
    namesOurCharts: text.length < 100_000 && OUR_CHARTS.test(marked),
    namesOurRepositories: Object.values(CHART_REPOSITORIES).some((address) => address.test(marked)),
    diffSettings: diffSettingsIn(marked),
    mentionsFileGlobbing: /[.-]globbing|_GLOBBING/.test(marked),
    isTooLargeForHelm: bytes instanceof Uint8Array && bytes.length > HELM_FILE_BYTES,
  };
}, sameJson);

export function traitsOf(snapshot: Snapshot, path: string): Traits {
  return snapshot.ask(traits, path);
}

/** Whether a file is a sign that the workspace uses Argo CD, Longhorn or External Secrets. */
export function showsOurProducts(snapshot: Snapshot, path: string): boolean {
  const { isOurs, namesOurCharts } = traitsOf(snapshot, path);
  return isOurs || namesOurCharts;
}

/** It is searched in windows, as V8 takes fresh memory for each longer string. They overlap by more than a marker. */
function isOthersCrd(buffer: Buffer): boolean {
  if (buffer.length < WINDOW || !buffer.includes('openAPIV3Schema')) return false;
  for (let start = 0; start < buffer.length; start += WINDOW)
    if (MARKERS.test(buffer.toString('latin1', start, start + WINDOW + 100))) return false;
  return true;
}

/** `kind` and `apiVersion`, however that is misspelt. Further in, they belong to some other format, such as a values file. */
function hasManifestKeys(text: string): boolean {
  const [, indent = '', opening] = /^( *)(?!---)([^\s#%])/m.exec(text) ?? [];
  const before = opening === '{' ? String.raw`(?:^|[{,])[ \t]*` : `^(?:${indent})?`;
  const has = (key: string): boolean => new RegExp(`${before}["']?${key}["']? *:`, 'im').test(text);
  return has(String.raw`api\w*`) && has('kind');
}

function diffSettingsIn(text: string): string[] {
  if (
    !/customizations|compareoptions|server\\*\.side|SERVER_SIDE_DIFF|server-side-diff|resourceIgnoreDifferences/.test(
      text,
    )
  )
    return [];
  const code = withoutCommentLines(text)
    .replaceAll('\\', '')
    .replace(/SERVER_SIDE_DIFF["']?\s+value"?:|--server-side-diff-enabled/g, ' controller.diff.server.side ')
    .replace(/\bresourceIgnoreDifferences:/g, ' resource.customizations ');
  // A manifest of Argo CD itself refers to the key without setting it.
  return [...new Set(code.replace(/key: controller\.diff\.server\.side/g, '').match(DIFF_SETTING))];
}
