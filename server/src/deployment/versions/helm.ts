import { argoVersionOfChart } from '../../catalog/argocd-versions';
import { knownVersionsOf, type ResolvedVersion, resolveVersion } from '../../catalog/floating';
import { helmOfArgo, type HelmVersion } from '../../catalog/helm';
import { parseVersion } from '../../catalog/version';
import { at, rawTextAt, spellingAt, walk } from '../../document/access';
import { readEmbedded } from '../../document/read';
import type { Value } from '../../document/value';
import { configOf, isListed } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import { filesOf, traitsOf } from '../../workspace/inventory';
import { folderOf, resolvePath } from '../../workspace/paths';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { argoVersionInUrl, OTHER_VENDORS } from './evidence';
import { statedVersions } from './stated';

// The versions that apps install are known only once all is rendered, so Helm's is learnt from the files as written.

/** A place that installs Argo CD; `undefined` where its version cannot be read. */
type Mention = ResolvedVersion | undefined;

const ofTag = (tag: Value | string | undefined): Mention => {
  const text = typeof tag === 'string' ? tag : spellingAt(tag);
  return text === undefined ? undefined : resolveVersion(text, knownVersionsOf('argocd'));
};

function ofChart(map: Value): Mention {
  const version = spellingAt(at(map, 'targetRevision') ?? at(map, 'version'));
  // A lock file may hold a dependency's range back.
  const mayBeLocked = at(map, 'repository') !== undefined && !parseVersion(version ?? '');
  return version === undefined || mayBeLocked ? undefined : argoVersionOfChart(version);
}

function mentionsAt(value: Value): Mention[] {
  const text = rawTextAt(value);
  if (text !== undefined) return argoVersionInUrl(text);
  const [name, url] = [
    rawTextAt(value, 'name'),
    ['repoURL', 'repository', 'repo'].map((key) => rawTextAt(value, key)).find(Boolean),
  ];
  if (OTHER_VENDORS.test(url ?? '')) return [];
  if (rawTextAt(value, 'chart') === 'argo-cd' || (name === 'argo-cd' && url) || /^oci:.*\/argo-cd$/.test(url ?? ''))
    return [ofChart(value)];
  if (name === 'argo-cd' && rawTextAt(value, 'home')?.includes('argoproj/argo-helm'))
    return [ofTag(at(value, 'appVersion'))];
  if (url)
    return argoVersionInUrl(`${url}/${rawTextAt(value, 'path')}/?ref=${spellingAt(value, 'targetRevision') ?? ''}`);
  if (name?.endsWith('argoproj/argocd')) return [ofTag(at(value, 'newTag'))];
  const tag = /argoproj\/argocd:(.+)/.exec(rawTextAt(value, 'image') ?? '')?.[1];
  return tag && name?.endsWith('repo-server') ? [ofTag(tag)] : [];
}

const nodesOf = (snapshot: Snapshot, file: string): ReturnType<typeof walk> =>
  (documentsOf(snapshot, file) ?? []).flatMap(({ value }) => (value ? walk(value) : []));

const NAMES_ARGO_CD = /argoproj\/argo-?cd\b|(?:name|chart)["']? *: *["']?argo-cd(?![\w-])|oci:\S*\/argo-cd/;

const mentionsIn = query((snapshot, file): Mention[] => {
  const text = snapshot.text(file);
  if (!text || !NAMES_ARGO_CD.test(text)) return [];
  const nodes = nodesOf(snapshot, file);
  const mentions = nodes.flatMap(({ value }) => mentionsAt(value));
  const namesChart = /^[^#\n]*chart["']?: *["']?argo-cd\b/m.test(text);
  if (mentions.length === 0) return namesChart ? [undefined] : [];

  // The chart's values may choose another image.
  const named = nodes.flatMap(({ path, value }) => (/value/i.test(path.join()) ? (rawTextAt(value) ?? []) : []));
  const valuesFiles = [...named.filter((name) => /^\S+\.ya?ml$/.test(name)), 'values.yaml'].flatMap(
    (name) => resolvePath(name.startsWith('$') ? '' : folderOf(file), name.replace(/^\$[^/]*\//, '')) ?? [],
  );
  const embedded = nodes.flatMap(({ path, value }) => (path.at(-1) === 'values' ? readEmbedded(value) : []));
  const tags = [
    ...nodes,
    ...embedded.flatMap(({ value }) => (value ? walk(value) : [])),
    ...valuesFiles.flatMap((other) => nodesOf(snapshot, other)),
  ].filter(({ path, value }) => /\b(?:global|repoServer),image,tag$/.test(path.join()) && spellingAt(value) !== '');
  return [...mentions, ...tags.map(({ value }) => ofTag(value))];
}, sameJson);

const helm = query((snapshot): HelmVersion | undefined => {
  const stated = statedVersions(snapshot).sourcesOf('argocd');
  if (stated.length > 0) return helmOfArgo(stated);
  const { exclude } = configOf(snapshot);
  const mentions = filesOf(snapshot).flatMap((file) => {
    const { isOurs, namesOurCharts } = traitsOf(snapshot, file);
    return (isOurs || namesOurCharts) && !isListed(file, exclude) ? snapshot.ask(mentionsIn, file) : [];
  });
  return mentions.every((mention) => mention !== undefined) ? helmOfArgo(mentions) : undefined;
}, sameJson);

/** The Helm that Argo CD renders with, if its version is stated or every installation in the repository agrees. */
export function helmInUse(snapshot: Snapshot): HelmVersion | undefined {
  return snapshot.ask(helm, '');
}
