import { messagesOf } from '../../../../deployment/gaps';
import { APPLICATION_SET } from '../../../../deployment/kinds';
import type { App, Resource, Source } from '../../../../deployment/model';
import { readsStandIn } from '../../../../deployment/sources/location';
import { diffStrategyOf } from '../../../../deployment/sync/diff-strategy';
import { COMPARE_OPTIONS } from '../../../../deployment/sync/options';
import { fits, isBlank, spellingAt, textAt } from '../../../../document/access';
import { toolBlocksOf } from '../../../../semantic/argocd/source-blocks';
import { counted } from '../../../../semantic/wording';
import { codeList, remarks } from '../phrases';
import { code, type CursorContext, type Provider } from '../provider';
import { sourceAt } from './source-cursor';

const STRATEGIES = {
  'server-side': 'server-side, by a dry run on the API server',
  'structured-merge': "structured merge, which is simulated without the API server's defaults",
  'client-side': 'client-side, against the last applied manifest',
};
const TOOLS = {
  helm: 'Helm',
  kustomize: 'Kustomize',
  directory: 'plain files',
  plugin: 'a plugin',
  applicationset: 'a set',
};

/** What an Application or ApplicationSet comes to: its tool, release name, diff strategy and output. */
export const renderingProvider: Provider = {
  hover(cursor) {
    const { resource, path } = cursor;
    const isItself = fits(path, 'metadata.name');
    if (resource?.type === APPLICATION_SET)
      return isItself || fits(path, 'spec.generators') ? remarks(...generatedBy(resource)) : undefined;
    const app = resource?.app;
    if (!app) return undefined;
    const inSource = sourceAt(cursor);
    const field = inSource?.field.join('.') ?? '';
    const { source } = inSource ?? {};
    const told = [
      ...(isItself ? [contentsOf(app), ...app.sources.map((one) => releaseOf(one, app))] : []),
      source && field === 'path' && toolOf(source),
      source && ['path', 'chart', 'helm', 'helm.releaseName'].includes(field) && releaseOf(source, app),
      source && field === 'targetRevision' && revisionOf(source),
      (isItself || bearsOnDiff(cursor)) && strategyOf(app),
    ];
    // One template stands for many apps, and the first speaks for them.
    const isShared = (resource.generatedBy?.generated.length ?? 0) > 1 && app.name !== undefined && told.some(Boolean);
    return remarks(isShared && `For the app ${code(app.name)}:`, ...told);
  },
};

function bearsOnDiff({ path, value }: CursorContext): boolean {
  if (
    path.at(-1) === COMPARE_OPTIONS ||
    fits(path, 'spec.ignoreDifferences') ||
    fits(path, 'spec.syncPolicy.syncOptions')
  )
    return true;
  return fits(path, 'spec.syncPolicy.syncOptions.*') && (textAt(value)?.startsWith('ServerSide') ?? false);
}

function strategyOf(app: App): string {
  const { name, reason } = diffStrategyOf(app);
  if (!name) return `Its diff strategy is not known: ${reason}.`;
  const isAssumed = name !== 'server-side' && !app.tree.argoSettings.found;
  const caveat = isAssumed
    ? " Argo CD's own configuration is not in this repository, and could turn server-side diff on."
    : '';
  return `Its diff strategy is ${STRATEGIES[name]}, because ${reason}.${caveat}`;
}

function releaseOf({ tool, merged: value }: Source, { name }: App): string | undefined {
  if (tool !== 'helm') return undefined;
  const isOwn = !isBlank(value, 'helm', 'releaseName');
  const release = isOwn ? textAt(value, 'helm', 'releaseName') : name;
  const reason = isOwn ? 'from `helm.releaseName`' : "the Application's name, since `helm.releaseName` is not set";
  return release && `The Helm release name is ${code(release)}, ${reason}.`;
}

function toolOf(source: Source): string | undefined {
  const { tool, folder } = source;
  if (!tool || folder === undefined) return undefined;
  const found =
    { helm: 'a `Chart.yaml`', kustomize: 'a kustomization' }[tool as string] ?? 'no kustomization or `Chart.yaml`';
  const reason = toolBlocksOf(source).length > 0 ? `the source has a ${code(tool)} block` : `the folder has ${found}`;
  return `It is rendered ${tool === 'directory' ? 'as' : 'by'} ${TOOLS[tool]}, because ${reason}.`;
}

function revisionOf(source: Source): string | undefined {
  const { value } = source;
  const revision = spellingAt(value, 'targetRevision');
  return readsStandIn(source) && revision
    ? `Argo CD deploys ${code(revision)}. Synclint reads the files that are checked out, which may differ.`
    : undefined;
}

function contentsOf({ resources, incomplete }: App): string {
  if (incomplete.length === 0) return `It deploys ${counted(resources.length, 'resource')}.`;
  const known =
    resources.length > 0 ? `It deploys at least ${counted(resources.length, 'resource')}. The rest` : 'What it deploys';
  return `${known} is not known: ${codeList(messagesOf(incomplete))}.`;
}

function generatedBy({ generated, generatedIncomplete }: Resource): (string | false)[] {
  const certain = generated.filter(({ maybe }) => !maybe);
  const names = certain.flatMap(({ name }) => name ?? []);
  const isTold = certain.length > 0 || generatedIncomplete.length === 0;
  return [
    isTold && `It makes ${counted(certain.length, 'Application')}${names.length > 0 ? `: ${codeList(names)}` : ''}.`,
    generatedIncomplete.length > 0 &&
      `What ${isTold ? 'else ' : ''}it makes is not known: ${codeList(messagesOf(generatedIncomplete))}.`,
  ];
}
