import { argoDocs } from '../../../catalog/argocd-annotations';
import { filesIn } from '../../../deployment/directory';
import { CHART_FILE } from '../../../deployment/helm/chart';
import { isKustomizationFile, kustomizationFileIn } from '../../../deployment/kustomize/kustomization';
import type { App, Source } from '../../../deployment/model';
import { isManifest } from '../../../deployment/rendered';
import { followsCheckout } from '../../../deployment/sources/location';
import { entryAt, isAbsent, isFilled, keyOriginAt } from '../../../document/access';
import { fileStart } from '../../../document/origin';
import { setsUpPlugin } from '../../../semantic/argocd/build-options';
import { misnamedFilesIn } from '../../../semantic/argocd/misnamed-files';
import { directoryOptionsOf, sourcesInUse, toolBlocksOf } from '../../../semantic/argocd/source-blocks';
import { isDeployed } from '../../../semantic/certainty';
import { documentsOf } from '../../../workspace/documents';
import { joinPath, relativeTo } from '../../../workspace/paths';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, judgementFix, remove } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { sourcedFrom, WEB } from '../support/examples/apps';

export const wrongSourceTool: Rule = {
  id: 'argocd/wrong-source-tool',
  severity: 'error',
  docs: {
    summary:
      'A `directory`, `helm` or `kustomize` block forces a tool that does not suit the folder, or a misnamed file hides the right one.',
    why: `Argo CD detects the tool only when neither the source nor the folder's \`.argocd-source.yaml\` has one of these blocks. \`directory.recurse\` on a kustomization or chart turns Kustomize
or Helm off: nothing is patched or rendered, and the kustomization is applied as if it were a resource, which fails. One that has no
\`kind\` is skipped in silence, which is a warning, unless an ApplicationSet's \`include\` picks that file alone. Nothing is said where \`include\` or \`exclude\` leaves the kustomization or chart out,
nor of a chart that is read whole and has no template action, dependency or packed subchart. A file such as \`Kustomization.yaml\`,
\`kustomize.yaml\` or \`Chart.yml\` is not detected, with the same results. A folder that an ApplicationSet
fills in, for clusters that are not known, gets a warning if it lacks the tool's file.`,
    fix: 'Removes the block, so that Argo CD detects the tool. That changes what is deployed.',
    bad: {
      ...WEB,
      ...sourcedFrom('path: web\ndirectory:\n  recurse: true'),
      'web/kustomization.yaml':
        'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n  - web.yaml\n',
    },
    good: sourcedFrom('path: web'),
    references: [argoDocs('user-guide/tool_detection/'), argoDocs('user-guide/directory/')],
  },

  *checkApp(app, { snapshot }) {
    for (const source of sourcesInUse(app)) {
      const [block, rival] = toolBlocksOf(source);
      const { folder, merged: value } = source;
      if (!block) yield* misnamedToolFile(source, app, snapshot);
      if (!block || rival || block === 'plugin') continue;
      const at = keyOriginAt(value, block);
      if (block !== 'helm' && isFilled(value, 'chart')) {
        yield {
          at,
          message: `A ${block} block turns Helm off, so the chart is not rendered.`,
          fixes: without(block, source, app),
        };
      } else if (folder === undefined || !followsCheckout(source) || (!isDeployed(app) && app.resource.template)) {
        continue;
      } else if (block === 'directory') {
        yield* readAsPlainFiles(source, folder, app, snapshot);
      } else if (
        !(block === 'helm' ? snapshot.kindOf(joinPath(folder, CHART_FILE)) : kustomizationFileIn(snapshot, folder))
      ) {
        const [tool, file] = block === 'helm' ? ['Helm', CHART_FILE] : ['Kustomize', 'kustomization.yaml'];
        // A set may make the app of one of its folders for no cluster.
        const mayBeUnused = !isDeployed(app) && !isLiteral(source, snapshot);
        yield {
          at,
          severity: mayBeUnused ? 'warning' : undefined,
          message: `A ${block} block makes Argo CD run ${tool}, which fails because ${folder || 'the root'} has no ${file}.`,
        };
      }
    }
  },
};

function* misnamedToolFile(source: Source, app: App, snapshot: Snapshot): Generator<Problem> {
  const { folder, tool, value } = source;
  if (tool !== 'directory' || folder === undefined || !followsCheckout(source) || !isDeployed(app)) return;
  for (const { file, tool: name, meant } of misnamedFilesIn(snapshot, folder)) {
    if (isSkipped(snapshot, file)) continue;
    if (setsUpPlugin(app.tree.model)) return;
    const fails = isApplied(snapshot, file);
    yield {
      at: keyOriginAt(value, 'path'),
      severity: fails ? 'error' : 'warning',
      message: `${name} is not run, as Argo CD looks for ${meant}, so ${file} is ${fails ? 'applied as a resource, which fails' : 'skipped'}. Rename it.`,
      related: [{ at: fileStart(file), message: 'The file' }],
    };
  }
}

const isSkipped = (snapshot: Snapshot, file: string): boolean =>
  !!snapshot.text(file)?.includes('+argocd:skip-file-rendering');

const isApplied = (snapshot: Snapshot, file: string): boolean =>
  (documentsOf(snapshot, file) ?? []).some(({ value }) => value && isManifest(value));

function isLiteral({ value }: Source, snapshot: Snapshot): boolean {
  const origin = entryAt(value, 'path')?.value.origin;
  return !origin || (!origin.via && !snapshot.text(origin.file)?.slice(origin.start, origin.end).includes('{{'));
}

function without(block: string, { path, value }: Source, { resource }: App): Fix[] {
  if (isAbsent(value, block)) return [];
  return [judgementFix(`Remove ${block}, so that Argo CD detects the tool`, remove(resource, [...path, block]))];
}

/** Helm would only pass the files on as they are. */
function isAlikeUnrendered(snapshot: Snapshot, folder: string, recurses: boolean): boolean {
  const templates = filesIn(snapshot, joinPath(folder, 'templates'), true);
  return (
    recurses &&
    templates.length > 0 &&
    templates.every((file) => snapshot.text(file)?.includes('{{') === false) &&
    !snapshot.kindOf(joinPath(folder, 'charts')) &&
    isAbsent(documentsOf(snapshot, joinPath(folder, CHART_FILE))?.[0]?.value, 'dependencies')
  );
}

function* readAsPlainFiles(source: Source, folder: string, app: App, snapshot: Snapshot): Generator<Problem> {
  const options = directoryOptionsOf(source);
  if (!options) return;
  const at = keyOriginAt(source.merged, 'directory');
  const isRead = (file: string): boolean => options.selects(relativeTo(folder, file)) && !isSkipped(snapshot, file);
  const own = kustomizationFileIn(snapshot, folder);
  const chart = joinPath(folder, CHART_FILE);
  const nested = (): string | undefined =>
    filesIn(snapshot, folder, options.recurse)
      .filter(isKustomizationFile)
      .filter(isRead)
      .find((file) => isApplied(snapshot, file));
  const kustomization = own && isRead(own) ? own : nested();
  if (kustomization) {
    // As when a set makes an app of each file. Without the block, every one of them would deploy the whole folder.
    const isPicked =
      !!app.resource.generatedBy &&
      options.include !== '' &&
      filesIn(snapshot, folder, options.recurse).filter(isRead).length === 1;
    if (isPicked && !isApplied(snapshot, kustomization)) return;
    const isBlockIdle = kustomization === own && !isPicked;
    const outcome = isApplied(snapshot, kustomization)
      ? 'is applied as a resource, which fails'
      : 'is skipped and the files are applied as they stand';
    yield {
      at,
      severity: isApplied(snapshot, kustomization) ? 'error' : 'warning',
      message: `With a directory block Kustomize is not run, so ${kustomization} ${outcome}. ${isBlockIdle ? 'Remove the block' : 'Exclude it, or give it an Application of its own'}.`,
      related: [{ at: fileStart(kustomization), message: 'The kustomization' }],
      fixes: isBlockIdle ? without('directory', source, app) : [],
    };
  } else if (snapshot.kindOf(chart) && isRead(chart) && !isAlikeUnrendered(snapshot, folder, options.recurse)) {
    yield {
      at,
      severity: 'warning',
      message: `With a directory block Helm is not run, so the chart in ${folder || 'the root'} is read as plain files. Remove the block.`,
      fixes: without('directory', source, app),
    };
  }
}
