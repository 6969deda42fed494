import { parseVersion, type Version } from '../../catalog/version';
import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import { type App, isApp, type RenderUnit, type Source } from '../../deployment/model';
import { isLonghornRepository } from '../../deployment/sources/repository';
import { at, spellingAt, textAt, textOr, walk } from '../../document/access';
import type { Origin } from '../../document/origin';
import { matchesGlob } from '../../util/glob';
import { documentsOf, mappingIn } from '../../workspace/documents';

export const USUAL_NAMESPACE = 'longhorn-system';

/** An installation straight from Longhorn's Git repository, of which we see only the address. */
export interface UpstreamInstall {
  readonly unit: RenderUnit;
  /** Where its version is named. */
  readonly origin: Origin;
  /** `undefined` for a branch. */
  readonly version: Version | undefined;
  /** `undefined` if it is not known. */
  readonly namespace: string | undefined;
  /** The plain manifest, as opposed to the chart's folder. It brings its Namespace and a default class. */
  readonly isManifest: boolean;
}

const MANIFEST_URL = /[/:]longhorn\/longhorn(?:\.git)?\/(?:.*\/)?longhorn(?:-okd)?\.yaml(?:\?|$)/;

const versionIn = (text: string): Version | undefined =>
  parseVersion(/(?:^|[/=])(v\d+\.\d+\.\d+)(?:[/&]|$)/.exec(text)?.[1] ?? '');

export function upstreamInstallsOf(unit: RenderUnit): UpstreamInstall[] {
  return [
    ...unit.remoteBases
      .filter(({ url }) => MANIFEST_URL.test(url))
      .map(({ url, at: origin }) => ({
        unit,
        origin,
        version: versionIn(url),
        namespace: mayBeMoved(unit) ? undefined : USUAL_NAMESPACE,
        isManifest: true,
      })),
    ...(isApp(unit) ? unit.sources.flatMap((source) => fromSource(unit, source) ?? []) : []),
  ];
}

/** We do not see a kustomization's namespace applied to a manifest that is not here. */
function mayBeMoved(unit: RenderUnit): boolean {
  const { snapshot } = unit.tree.model;
  const kustomizations = [
    ...[...unit.files].filter(isKustomizationFile).map((file) => mappingIn(documentsOf(snapshot, file) ?? [], file)),
    ...(isApp(unit) ? unit.sources.map(({ value }) => at(value, 'kustomize')) : []),
  ];
  return kustomizations.some((one) => textOr(USUAL_NAMESPACE, one, 'namespace') !== USUAL_NAMESPACE);
}

function fromSource(app: App, { value, location }: Source): UpstreamInstall | undefined {
  if (location.kind !== 'absent' || !isLonghornRepository(textAt(value, 'repoURL') ?? '')) return undefined;
  const folder = textAt(value, 'path')?.replace(/^\.?\/|\/$/g, '');
  const revision = at(value, 'targetRevision');
  const install = { unit: app, origin: (revision ?? app).origin, version: versionIn(spellingAt(revision) ?? '') };
  if (folder === 'chart') {
    const isMoved = walk(value).some((one) => `${one.path.at(-1)} ${textAt(one.value)}`.includes('namespaceOverride'));
    return { ...install, namespace: isMoved ? undefined : app.namespace, isManifest: false };
  }
  const [include, exclude] = ['include', 'exclude'].map((key) => textOr('', value, 'directory', key));
  if (folder !== 'deploy' || include === undefined || exclude === undefined) return undefined;
  const isDeployed = (file: string): boolean => (!include || matchesGlob(include, file)) && !matchesGlob(exclude, file);
  return ['longhorn.yaml', 'longhorn-okd.yaml'].some(isDeployed)
    ? { ...install, namespace: USUAL_NAMESPACE, isManifest: true }
    : undefined;
}
