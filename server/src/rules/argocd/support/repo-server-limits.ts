// What Argo CD's repo server refuses before it runs Helm or kustomize.
import type { App, Source } from '../../../deployment/model';
import { followsCheckout } from '../../../deployment/sources/location';
import { at, entriesAt, isBlank, itemsAt, type Match, rawTextAt, select, textAt } from '../../../document/access';
import { hasUnreadSettings } from '../../../semantic/argocd/settings';
import { isAmongSeveral } from '../../../semantic/argocd/source-blocks';
import { listed } from '../../../semantic/wording';
import { linksOutOfRepository } from '../../../workspace/inventory';
import { nameOf, resolvePath } from '../../../workspace/paths';
import { isMentioned } from '../../../workspace/scripts';
import type { Problem } from '../../rule';
import { quoted } from './respelling';

export function refusedByRepoServer(source: Source, app: App): Problem | undefined {
  // A source that is only a ref renders nothing.
  if (isBlank(source.value, 'path') && isBlank(source.value, 'chart')) return undefined;
  return (
    unsupportedHelm(source) ??
    unreadableKubeVersion(source) ??
    unexpandedVariable(source, app) ??
    valuesOutOfReach(source) ??
    lackingSetting(source, app)
  );
}

function unsupportedHelm({ merged }: Source): Problem | undefined {
  const version = at(merged, 'helm', 'version');
  const text = textAt(version);
  if (!version || !text || text === 'v3' || text.includes('{{')) return undefined;
  return {
    at: version.origin,
    message: `helm.version chooses a major version of Helm, and Argo CD has no ${quoted(text)}, so rendering fails. Leave it out; a chart's version goes in targetRevision.`,
    inVersions: text === 'v4' ? { argocd: { before: '3.5' } } : undefined,
    restsOn: { component: 'argocd', facts: 'behaviour' },
  };
}

/** Versions of Argo CD and Helm differ on what may follow the first number. */
function unreadableKubeVersion({ merged }: Source): Problem | undefined {
  const version = at(merged, 'helm', 'kubeVersion');
  const text = textAt(version);
  if (!version || !text || /^\s*v?\d|\{\{/.test(text)) return undefined;
  return {
    at: version.origin,
    message: `helm.kubeVersion takes one version such as 1.31.0, and ${quoted(text)} is none, so rendering fails. Leave it out to use the cluster's.`,
  };
}

const NOT_EXPANDED = ['helm.releaseName', 'kustomize.namePrefix', 'kustomize.nameSuffix'];

const BUILD_VARIABLE = /\$\{?ARGOCD_APP_/;

/** A plugin that deploys the Application may fill the variable in first. */
const mayComeFromPlugin = ({ resource, tree }: App): boolean =>
  !resource.owner && tree.model.units.some(({ incomplete }) => incomplete.some(({ kind }) => kind === 'plugin'));

function unexpandedVariable(source: Source, app: App): Problem | undefined {
  const indexIn = ({ value }: Match): number =>
    value.origin.maybe ? -1 : (rawTextAt(value)?.search(BUILD_VARIABLE) ?? -1);
  const name = NOT_EXPANDED.flatMap((field) => select(source.merged, field)).find((one) => indexIn(one) >= 0);
  const files = isAmongSeveral(source) ? select(source.merged, 'helm.valueFiles.*') : [];
  const use = name ?? files.find((one) => indexIn(one) === 0);
  if (!use || mayComeFromPlugin(app)) return undefined;
  return {
    at: use.value.origin,
    message: name
      ? `Argo CD does not fill in its variables in ${name.path.at(-1)}, and a name cannot hold a $, so the app cannot sync. Write the name out.`
      : 'Among several sources, Argo CD takes a leading $ for a ref, so rendering fails. Start the path with ./ instead.',
  };
}

/** Argo CD refuses these even under `ignoreMissingValueFiles`. */
function valuesOutOfReach({ value, merged }: Source): Problem | undefined {
  const chart = textAt(value, 'chart');
  const start = chart ? nameOf(chart) : isBlank(value, 'chart') ? textAt(value, 'path') : undefined;
  const outside = itemsAt(merged, 'helm', 'valueFiles').find((item) => {
    const name = textAt(item) ?? '';
    if (!start || !name.startsWith('../') || /[${]/.test(start + name)) return false;
    const path = resolvePath(start, name);
    return path === undefined || (!!chart && !path.startsWith(`${start}/`));
  });
  if (!outside) return undefined;
  const advice = chart ? 'the chart, so rendering fails. For a file in Git, add a source with a ref' : undefined;
  return {
    at: outside.origin,
    message: `This path leads out of ${advice ?? 'the repository, so rendering fails with "resolved to outside repository root"'}.`,
  };
}

/** What a source may ask for only if argocd-cm provides it. */
const NEEDS_SETTING = [
  {
    field: 'kustomize.version',
    form: /./,
    setting: String.raw`kustomize\W{1,3}(?:path|version)\W{0,2}\.|kustomizeVersions`,
    message:
      'Argo CD has only the versions of kustomize that argocd-cm registers under kustomize.path, and it registers none',
  },
  {
    field: 'helm.valueFiles.*',
    form: /^(?!https?:)[a-z][\w+-]*:\/\//,
    setting: 'valuesFileSchemes',
    message: 'Argo CD allows this scheme only if helm.valuesFileSchemes in argocd-cm lists it, and that is not set',
  },
];

function lackingSetting({ merged }: Source, app: App): Problem | undefined {
  for (const { field, form, setting, message } of NEEDS_SETTING) {
    const use = select(merged, field).find(({ value }) => form.test(textAt(value) ?? ''));
    if (!use) continue;
    const { cm, found } = app.tree.argoSettings;
    const mayBeSet = !found || cm.open || entriesAt(cm).some(({ key }) => new RegExp(setting).test(key));
    if (!mayBeSet && !hasUnreadSettings(app.tree.model) && !isMentioned(app.tree.model.snapshot, setting))
      return { at: use.value.origin, severity: 'warning', message: `${message}, so rendering fails.` };
  }
  return undefined;
}

const MAX_DIRECTORY_BYTES = 10_000_000;

export function tooLarge(source: Source, app: App): Problem | undefined {
  const origin = at(source.value, 'path')?.origin;
  if (!origin || source.tool !== 'directory') return undefined;
  const { snapshot } = app.tree.model;
  const files = new Set(app.resources.filter((one) => one.source === source).map(({ file }) => file));
  const size = [...files].reduce((sum, file) => sum + (snapshot.text(file)?.length ?? 0), 0);
  if (size <= MAX_DIRECTORY_BYTES || isMentioned(snapshot, 'max.combined.directory|MAX_COMBINED')) return undefined;
  return {
    at: origin,
    severity: 'warning',
    message:
      'Argo CD reads at most 10 MB from a plain directory, and this holds more, so rendering fails. Split the app, or add a kustomization.',
  };
}

export function linkOutOfRepository(source: Source, app: App): Problem | undefined {
  const origin = at(source.value, 'repoURL')?.origin;
  if (!origin || !followsCheckout(source)) return undefined;
  const { snapshot } = app.tree.model;
  const links = linksOutOfRepository(snapshot);
  if (links.length === 0 || isMentioned(snapshot, 'oob.symlinks|OUT_OF_BOUNDS_SYMLINKS')) return undefined;
  const message = `Argo CD reads nothing from a repository with a symbolic link that is absolute or leads out of it. Remove ${listed(links, 3)} from Git.`;
  return { at: origin, severity: 'warning', message, commonCause: { message } };
}
