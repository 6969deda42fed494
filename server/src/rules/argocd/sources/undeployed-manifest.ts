import { argoDocs } from '../../../catalog/argocd-annotations';
import { filesIn } from '../../../deployment/directory';
import { CHART_FILE } from '../../../deployment/helm/chart';
import { APPLICATION, APPLICATION_SET, typeOf } from '../../../deployment/kinds';
import { isKustomizationFile, kustomizationIn } from '../../../deployment/kustomize/kustomization';
import { followsCheckout } from '../../../deployment/sources/location';
import { memoize } from '../../../util/memoize';
import { type App, isApp, type RepositoryModel, type Source } from '../../../deployment/model';
import { isManifest } from '../../../deployment/rendered';
import { isAbsent, keyOriginAt } from '../../../document/access';
import { fileStart } from '../../../document/origin';
import { documentsOf } from '../../../workspace/documents';
import { folderOf, nameOf, relativeTo } from '../../../workspace/paths';
import { application, workload } from '../../examples';
import { set } from '../../fix';
import type { Problem, Related, Rule } from '../../rule';
import { listedKeys, MAX_RELATED } from '../../../semantic/many-names';
import { placeInApp } from '../../support/app-fixes';
import { WEB } from '../support/examples/apps';
import { directoryOptionsOf, sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { isDeployed } from '../../../semantic/certainty';

const SET_ASIDE =
  /(?:^|[/._-])(?:examples?|samples?|templates?|tests?|demos?|docs?|old|archived?|disabled|bak|manual|sops|enc)(?:[/._-]|$)|(?:^|\/)[._]/i;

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

/** The files that an app, or a kustomization or chart that is built by hand, reads. */
const filesInUse = memoize(
  ({ units }: RepositoryModel) =>
    new Set(
      units.filter((unit) => isApp(unit) || unit.resources.some(({ tool }) => tool)).flatMap(({ files }) => [...files]),
    ),
);

/** Applications are often applied by hand, to start things off. */
function isForgotten(file: string, folder: string, model: RepositoryModel): boolean {
  if (!/\.ya?ml$/.test(file) || SET_ASIDE.test(relativeTo(folder, file)) || filesInUse(model).has(file)) return false;
  return (documentsOf(model.snapshot, file) ?? []).some(
    ({ value }) =>
      value &&
      isManifest(value) &&
      !isAbsent(value, 'metadata', 'name') &&
      ![APPLICATION, APPLICATION_SET].includes(typeOf(value)),
  );
}

interface Forgotten {
  readonly names: ReadonlySet<string>;
  readonly related: Related[];
}

function forgotten(files: readonly string[], names = files): Forgotten | undefined {
  const related = files.slice(0, MAX_RELATED).map((file) => ({ at: fileStart(file), message: 'This is not deployed' }));
  return files.length === 0 ? undefined : { names: new Set(names), related };
}

type FolderSearch = (folder: string, model: RepositoryModel) => Forgotten | undefined;

/** Hundreds of apps may share one folder. */
function oncePerFolder(search: FolderSearch): FolderSearch {
  const resultsIn = memoize<RepositoryModel, Map<string, Forgotten | undefined>>(() => new Map());
  return (folder, model) => {
    const results = resultsIn(model);
    if (!results.has(folder)) results.set(folder, search(folder, model));
    return results.get(folder);
  };
}

const BETWEEN_NAMES = /[^\w.-]+/;

/** A file that a comment names is left out on purpose. */
function unmentioned(files: readonly string[], text: string): string[] {
  if (files.length === 0) return [];
  const words = new Set(text.split(BETWEEN_NAMES).map((word) => word.replace(/^-|\.$/g, '')));
  return files.filter((file) => {
    const name = nameOf(file);
    return !(BETWEEN_NAMES.test(name) ? text.includes(name) : words.has(name));
  });
}

const forgottenBeside = oncePerFolder((folder, model) => {
  const { snapshot } = model;
  const kustomization = kustomizationIn(snapshot, folder);
  if (!kustomization || !isAbsent(kustomization.value, 'generators')) return undefined;
  const files = unmentioned(
    filesIn(snapshot, folder, false).filter((file) => !isKustomizationFile(file) && isForgotten(file, folder, model)),
    snapshot.text(kustomization.file) ?? '',
  );
  return forgotten(files, files.map(nameOf));
});

const forgottenBelow = oncePerFolder((folder, model) => {
  const below = filesIn(model.snapshot, folder, true).filter((file) => folderOf(file) !== folder);
  // Recursing would break a kustomization or chart, and deploy again what another app does.
  const isSpokenFor = (file: string): boolean =>
    isKustomizationFile(file) || nameOf(file) === CHART_FILE || filesInUse(model).has(file);
  return below.some(isSpokenFor) ? undefined : forgotten(below.filter((file) => isForgotten(file, folder, model)));
});

function* unlisted(folder: string, model: RepositoryModel): Generator<Problem> {
  const kustomization = kustomizationIn(model.snapshot, folder);
  const files = forgottenBeside(folder, model);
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
  const files = forgottenBelow(folder, model);
  if (!files) return;
  const isEmpty = app.resources.length === 0 && app.incomplete.length === 0;
  yield {
    at: placeInApp(app, keyOriginAt(value, 'path')),
    severity: isEmpty ? 'warning' : 'info',
    message: `Subfolders are read only with directory.recurse, so ${listedKeys(files.names, 3)} ${files.names.size > 1 ? 'are' : 'is'} not deployed${isEmpty ? ' and the app is empty' : ''}.`,
    related: files.related,
    fixes: [
      {
        title: 'Deploy the subfolders too',
        safe: false,
        needsJudgement: true,
        intents: [set(app.resource, [...path, 'directory', 'recurse'], true)],
      },
    ],
  };
}
