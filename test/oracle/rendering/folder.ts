import { join } from 'node:path';
import type { HelmVersion } from '../../../server/src/catalog/helm';
import { filesIn } from '../../../server/src/deployment/directory';
import { messagesOf } from '../../../server/src/deployment/gaps';
import { renderChart } from '../../../server/src/deployment/helm/render';
import { readValuesFile } from '../../../server/src/deployment/helm/value-files';
import { layer } from '../../../server/src/deployment/helm/values';
import { renderKustomization } from '../../../server/src/deployment/kustomize/build';
import { isKustomizationFile, referencesOf } from '../../../server/src/deployment/kustomize/kustomization';
import { Rendered } from '../../../server/src/deployment/rendered';
import { mapping } from '../../../server/src/document/value';
import { DiskReader } from '../../../server/src/host/disk';
import { folderOf, nameOf } from '../../../server/src/workspace/paths';
import type { Snapshot } from '../../../server/src/workspace/snapshot';
import { Workspace } from '../../../server/src/workspace/workspace';
import { compareDocuments, type Comparison } from './compare';
import { buildsOffline } from './offline';
import { type RealTools, RELEASE } from './tools';

export interface Build {
  readonly tool: 'helm' | 'kustomize';
  /** The folder, and for a chart the values file. */
  readonly name: string;
  /** Absent if the real tool cannot render it offline. */
  readonly comparisons?: readonly Comparison[];
  readonly incomplete?: readonly string[];
}

/** Our rendering of a chart for the version that the real tool is given, on a cluster with no custom APIs. */
export function ourChart(snapshot: Snapshot, chart: string, valueFiles: readonly string[] = [], helm?: HelmVersion) {
  const layers = valueFiles.map((file) => readValuesFile(snapshot, file, new Rendered()) ?? mapping());
  const values = layers.reduce(layer, mapping());
  return renderChart(snapshot, {
    ...RELEASE,
    chart,
    helm,
    values: { read: () => values },
    apiVersions: [],
    skipsCrds: false,
    isLenient: false,
  });
}

function judged(tool: Build['tool'], name: string, real, render: () => Rendered): Build {
  if (!real) return { tool, name };
  const { manifests, incomplete } = render();
  return { tool, name, comparisons: compareDocuments(manifests, real), incomplete: messagesOf(incomplete) };
}

/** Renders, both ways, each kustomization in a folder, and each chart alone and with each values file beside its own. */
export function* compareFolder(root: string, tools: RealTools): Generator<Build> {
  const snapshot = new Workspace(new DiskReader(root)).snapshot();
  const { helm } = tools;
  for (const file of filesIn(snapshot, '', true)) {
    const folder = folderOf(file);
    const absolute = join(root, folder);
    if (isKustomizationFile(file) && !referencesOf(snapshot, folder).isComponent) {
      const real = buildsOffline(absolute) ? tools.kustomizeBuild(absolute) : undefined;
      yield judged('kustomize', folder, real, () => renderKustomization(snapshot, folder));
    }
    if (nameOf(file) !== 'Chart.yaml') continue;
    const siblings = filesIn(snapshot, folder, false).filter((path) => /^values.+\.ya?ml$/.test(nameOf(path)));
    for (const valueFiles of [[], ...siblings.map((path) => [path])]) {
      const real = tools.helmTemplate(
        absolute,
        valueFiles.map((path) => join(root, path)),
      );
      yield judged('helm', valueFiles[0] ?? folder, real, () => ourChart(snapshot, folder, valueFiles, helm));
    }
  }
}
