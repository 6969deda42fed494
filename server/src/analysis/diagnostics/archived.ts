import { discoveryOf, isBesideTest } from '../../deployment/discovery';
import { CHART_FILE } from '../../deployment/helm/chart';
import { isKustomizationFile, kustomizationFileIn } from '../../deployment/kustomize/kustomization';
import { isApp, lineageOf, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { textAt } from '../../document/access';
import { memoize } from '../../util/memoize';
import { configOf } from '../../workspace/config';
import { isInside } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';

const ARCHIVE =
  /(?:^|\/)[._]*(?:archived?|attic|excluded|graveyard|ignored?|inactive|not[-_]?used|obsolete|(?:[\w.-]+[-_.])?(?:bak|deprecated|disabled|old|removed|unused)|retired|_templates?|\d+[-_]template|_drafts?)\//i;

/** Why what a rule finds in a file is only worth a note, if it is. */
export function whyOnlyNoted(file: string, unit: RenderUnit, ruleId: string): string | undefined {
  if (isArchived(file, unit)) return 'The file is archived, and nothing here deploys it.';
  if (isToBeCopied(file, unit)) return 'The file is one to fill in, and nothing here deploys it.';
  if (isUnusedStub(file, unit)) return 'Nothing here builds it.';
  return ABOUT_VALUES.test(ruleId) && isBaseOfUnseenOverlay(file, unit)
    ? 'An overlay in another repository may patch this.'
    : undefined;
}

const BEYOND_HEADER = /^[ \t]*(?!apiVersion:|kind:|---)[^\s#]/m;

/** Whether a file is a kustomization that is blank or commented out, and that no app or other kustomization uses. */
function isUnusedStub(file: string, unit: RenderUnit): boolean {
  const { snapshot } = unit.tree.model;
  return (
    isKustomizationFile(file) &&
    !isApp(unit) &&
    [...unit.files].every((other) => other === file) &&
    !BEYOND_HEADER.test(snapshot.text(file) ?? '') &&
    discoveryOf(snapshot).hasApplications &&
    !isStatedRoot(snapshot, file)
  );
}

const ABOUT_VALUES = /^(?:kubernetes\/|schema\/(?:invalid|missing))/;

/** Whether a file is in a base that nothing here builds on, while an app deploys a folder beside it from elsewhere. */
function isBaseOfUnseenOverlay(file: string, unit: RenderUnit): boolean {
  const [, parent] = /^(.+\/)base\//.exec(file) ?? [];
  return parent !== undefined && !isApp(unit) && unreadPathsIn(unit.tree.model).some((path) => path.startsWith(parent));
}

const unreadPathsIn = memoize(({ units }: RepositoryModel) =>
  units
    .filter(isApp)
    .flatMap(({ sources }) => sources.filter(({ location }) => location.kind === 'absent'))
    .flatMap(({ value }) => textAt(value, 'path') ?? []),
);

/** Whether its owner has put a file aside, no Application deploys it, and the unit is reached only from such files. */
function isArchived(file: string, unit: RenderUnit): boolean {
  const { model } = unit.tree;
  const isAside = (path: string): boolean => isPutAside(model, path);
  return isAside(file) && !filesDeployedIn(model).has(file) && entryFilesOf(unit).every(isAside);
}

const TEST_DATA =
  /(?:^|\/)(?:_*(?:tests|fixtures)_*|_+snapshots_*|test[-_]?(?:data|cases|fixtures)|(?<!(?:clusters|envs?|environments|overlays|stages)\/)test\/(?:data|cases|resources))\//i;

/** Whether a file is the input or the expected output of a test, and the unit is reached only from such files. */
export function isTestFixture(file: string, unit: RenderUnit): boolean {
  const { snapshot } = unit.tree.model;
  const isForTests = (path: string): boolean => TEST_DATA.test(path) && !isStatedRoot(snapshot, path);
  if (isForTests(file)) return entryFilesOf(unit).every(isForTests);
  return isBesideTest(snapshot, file) && entryFilesOf(unit).length === 0 && !isStatedRoot(snapshot, file);
}

const isStatedRoot = (snapshot: Snapshot, file: string): boolean =>
  configOf(snapshot).roots?.some(({ path }) => isInside(file, path)) === true;

const TO_BE_COPIED = /[-._](?:template|tmpl|tpl|example|sample|dist)\.ya?ml$/i;

/** Whether a file is named or filed as one to copy and fill in, in a repository whose Applications do not deploy it. */
function isToBeCopied(file: string, unit: RenderUnit): boolean {
  const { model } = unit.tree;
  const isPattern = (path: string): boolean =>
    TO_BE_COPIED.test(path) ||
    // Without such blanks, it is a program that fills the file in and applies it.
    (/\.(?:tmpl|tpl)$/.test(path) && /: <[A-Z_]+>$/m.test(model.snapshot.text(path) ?? '')) ||
    (/^(?:docs?|templates)\//.test(path) && !model.snapshot.kindOf(CHART_FILE));
  return (
    isPattern(file) &&
    discoveryOf(model.snapshot).hasApplications &&
    !isStatedRoot(model.snapshot, file) &&
    !filesDeployedIn(model).has(file) &&
    entryFilesOf(unit).every(isPattern)
  );
}

/** Whether a file is an example that comes with a chart, and nothing deploys it. */
export function isChartExample(file: string, unit: RenderUnit): boolean {
  const [, chart] = /^(|.*?\/)(?:examples?|samples?)\//.exec(file) ?? [];
  const { model } = unit.tree;
  return (
    chart !== undefined && model.snapshot.kindOf(chart + CHART_FILE) !== undefined && !filesDeployedIn(model).has(file)
  );
}

/** An app also reads the file that declares it, for its inline values. */
const filesDeployedIn = memoize(
  ({ trees }: RepositoryModel) =>
    new Set(
      trees
        .flatMap(({ apps }) => apps)
        .flatMap(({ files, resource, resources }) => [
          ...[...files].filter((file) => !resource.unit.files.has(file)),
          ...resources.map(({ file }) => file),
        ]),
    ),
);

/** What someone would have to apply by hand for the unit to be deployed; loose files need nothing but themselves. */
function entryFilesOf(unit: RenderUnit): string[] {
  const [entry, root] = lineageOf(unit).reverse();
  if (entry?.resources.some(({ tool }) => tool !== undefined)) return [...entry.files];
  return root && isApp(root) ? [(root.resource.generatedBy ?? root.resource).file] : [];
}

const appNamesIn = memoize(({ units }: RepositoryModel) => new Set(units.filter(isApp).map(({ name }) => name)));

function isPutAside(model: RepositoryModel, file: string): boolean {
  const { snapshot } = model;
  if (isStatedRoot(snapshot, file)) return false;
  // `attic` is also the name of a program.
  const isNamedSo = file
    .split(/(?<=\/)/)
    .some((step) => ARCHIVE.test(step) && !(/^[a-z]+\/$/.test(step) && appNamesIn(model).has(step.slice(0, -1))));
  // Without Applications, nothing tells a folder that is in use from one that is not.
  return (isNamedSo && discoveryOf(snapshot).hasApplications) || isCommentedOut(snapshot, file);
}

function isCommentedOut(snapshot: Snapshot, file: string): boolean {
  const steps = file.split('/');
  return steps.some((_, depth) => {
    const kustomization = kustomizationFileIn(snapshot, steps.slice(0, depth).join('/'));
    const entries = (kustomization && snapshot.text(kustomization))?.matchAll(
      /^[ \t]*#[# \t]*- +(?:path: +)?(?:\.\/)?(\S+)/gm,
    );
    return [...(entries ?? [])].some(([, name]) => name === steps.slice(depth).join('/'));
  });
}
