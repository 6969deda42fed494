import { filesIn } from '../../deployment/directory';
import { CHART_FILE } from '../../deployment/helm/chart';
import { APPLICATION, APPLICATION_SET, typeOf } from '../../deployment/kinds';
import { isKustomizationFile, kustomizationIn } from '../../deployment/kustomize/kustomization';
import { isApp, type RepositoryModel } from '../../deployment/model';
import { isManifest } from '../../deployment/rendered';
import { isAbsent } from '../../document/access';
import { fileStart, type Related } from '../../document/origin';
import { memoize, memoizeByKey } from '../../util/memoize';
import { documentsOf } from '../../workspace/documents';
import { folderOf, nameOf, relativeTo } from '../../workspace/paths';
import { MAX_RELATED } from '../many-names';

const SET_ASIDE =
  /(?:^|[/._-])(?:examples?|samples?|templates?|tests?|demos?|docs?|old|archived?|disabled|bak|manual|sops|enc)(?:[/._-]|$)|(?:^|\/)[._]/i;

/** The files that an app, or a kustomization or chart that is built by hand, reads. */
export const filesInUse = memoize(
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

// Hundreds of apps may share one folder.
export const forgottenBeside = memoizeByKey((model: RepositoryModel, folder: string) => {
  const { snapshot } = model;
  const kustomization = kustomizationIn(snapshot, folder);
  if (!kustomization || !isAbsent(kustomization.value, 'generators')) return undefined;
  const files = unmentioned(
    filesIn(snapshot, folder, false).filter((file) => !isKustomizationFile(file) && isForgotten(file, folder, model)),
    snapshot.text(kustomization.file) ?? '',
  );
  return forgotten(files, files.map(nameOf));
});

export const forgottenBelow = memoizeByKey((model: RepositoryModel, folder: string) => {
  const below = filesIn(model.snapshot, folder, true).filter((file) => folderOf(file) !== folder);
  // Recursing would break a kustomization or chart, and deploy again what another app does.
  const isSpokenFor = (file: string): boolean =>
    isKustomizationFile(file) || nameOf(file) === CHART_FILE || filesInUse(model).has(file);
  return below.some(isSpokenFor) ? undefined : forgotten(below.filter((file) => isForgotten(file, folder, model)));
});
