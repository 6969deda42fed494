import { argoDocs } from '../../../catalog/argocd-annotations';
import { isKustomizationFile, kustomizationIn } from '../../../deployment/kustomize/kustomization';
import type { App, RepositoryModel, Source } from '../../../deployment/model';
import { followsCheckout } from '../../../deployment/sources/location';
import { isAbsent, keyOriginAt } from '../../../document/access';
import { forgottenBelow, forgottenBeside } from '../../../semantic/argocd/forgotten-files';
import { directoryOptionsOf, sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { isDeployed } from '../../../semantic/certainty';
import { listedKeys } from '../../../semantic/many-names';
import { folderOf } from '../../../workspace/paths';
import { application, workload } from '../../examples';
import { judgementFix, set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { placeInApp } from '../../support/app-fixes';
import { WEB } from '../support/examples/apps';

export const undeployedManifest: Rule = {
  id: 'argocd/undeployed-manifest',
  severity: 'warning',
  docs: {
    summary: 'A manifest lies in the folder of an app, and nothing deploys it.',
    why: `Kustomize builds only the files that are listed, and a plain directory is read without its subfolders unless \`recurse\` is on. The app
shows Synced all the same. It is advice, since the file may be kept on purpose, and a warning where the source deploys nothing at all.
A file is left alone if the kustomization mentions it, even in a comment, or if its name marks it as an example, a test or disabled.`,
    fix: 'Turns on `directory.recurse`, which deploys the subfolders.',
    bad: {
      ...WEB,
      'apps/web.yaml': application('web'),
      'web/worker.yaml': workload('Deployment', 'worker'),
      'web/kustomization.yaml': 'resources:\n  - web.yaml\n',
    },
    good: { 'web/kustomization.yaml': 'resources:\n  - web.yaml\n  - worker.yaml\n' },
    references: [argoDocs('user-guide/directory/#enabling-recursive-resource-detection')],
  },

  *checkApp(app) {
    if (app.sources.every(({ folder }) => folder === undefined) || !isDeployed(app)) return;
    for (const source of sourcesInUse(app)) yield* inSubfolders(source, app);
    if (app.sources.some(({ tool }) => tool === 'kustomize'))
      for (const file of app.files) if (isKustomizationFile(file)) yield* unlisted(folderOf(file), app.tree.model);
  },
};

function* unlisted(folder: string, model: RepositoryModel): Generator<Problem> {
  const kustomization = kustomizationIn(model.snapshot, folder);
  const files = forgottenBeside(model, folder);
  if (!kustomization || !files) return;
  yield {
    at: keyOriginAt(kustomization.value, 'resources'),
    severity: 'info',
    message: `This kustomization does not list ${listedKeys(files.names)}, so ${files.names.size > 1 ? 'they are' : 'it is'} not deployed.`,
    related: files.related,
  };
}

function* inSubfolders(source: Source, app: App): Generator<Problem> {
  const { folder, tool, merged: value, path } = source;
  const options = directoryOptionsOf(source);
  const { model } = app.tree;
  // A source that lends its values files is often given a path by habit.
  if (
    !folder ||
    tool !== 'directory' ||
    !followsCheckout(source) ||
    options?.recurse !== false ||
    !isAbsent(value, 'ref')
  )
    return;
  if (options.include !== '' || !isAbsent(value, 'directory', 'recurse')) return;
  const files = forgottenBelow(model, folder);
  if (!files) return;
  const isEmpty = app.resources.length === 0 && app.incomplete.length === 0;
  yield {
    at: placeInApp(app, keyOriginAt(value, 'path')),
    severity: isEmpty ? 'warning' : 'info',
    message: `Subfolders are read only with directory.recurse, so ${listedKeys(files.names, 3)} ${files.names.size > 1 ? 'are' : 'is'} not deployed${isEmpty ? ' and the app is empty' : ''}.`,
    related: files.related,
    fixes: [judgementFix('Deploy the subfolders too', set(app.resource, [...path, 'directory', 'recurse'], true))],
  };
}
