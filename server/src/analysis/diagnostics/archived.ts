import { discoveryOf, isBesideTest } from '../../deployment/discovery';
import { CHART_FILE } from '../../deployment/helm/chart';
import { kustomizationFileIn } from '../../deployment/kustomize/kustomization';
import { isApp, lineageOf, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { memoize } from '../../util/memoize';
import { configOf } from '../../workspace/config';
import { isInside } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';

const ARCHIVE =
  /(?:^|\/)[._]*(?:archived?|attic|deprecated|disabled|graveyard|ignored?|inactive|not[-_]?used|obsolete|(?:[\w.-]+[-_])?old|retired|unused|_templates?)\//i;

/** Whether its owner has put a file aside, no Application deploys it, and the unit is reached only from such files. */
export function isArchived(file: string, unit: RenderUnit): boolean {
  const { model } = unit.tree;
  const isAside = (path: string): boolean => isPutAside(model.snapshot, path);
  return isAside(file) && !filesDeployedIn(model).has(file) && entryFilesOf(unit).every(isAside);
}

const TEST_DATA =
  /(?:^|\/)(?:_*(?:tests|fixtures|snapshots)_*|test[-_]?(?:data|cases|fixtures)|test\/(?:data|cases|resources))\//i;

/** Whether a file is the input or the expected output of a test, and the unit is reached only from such files. */
export function isTestFixture(file: string, unit: RenderUnit): boolean {
  const { snapshot } = unit.tree.model;
  const isForTests = (path: string): boolean => TEST_DATA.test(path) && !isStatedRoot(snapshot, path);
  if (isForTests(file)) return entryFilesOf(unit).every(isForTests);
  return isBesideTest(snapshot, file) && entryFilesOf(unit).length === 0 && !isStatedRoot(snapshot, file);
}

const isStatedRoot = (snapshot: Snapshot, file: string): boolean =>
  configOf(snapshot).roots?.some(({ path }) => isInside(file, path)) === true;

const TO_BE_COPIED = /[-._](?:template|example|sample|dist)\.ya?ml$/i;

/** Whether a file is named as one to copy and fill in, in a repository whose Applications do not deploy it. */
export function isToBeCopied(file: string, unit: RenderUnit): boolean {
  const { model } = unit.tree;
  return (
    TO_BE_COPIED.test(file) &&
    discoveryOf(model.snapshot).hasApplications &&
    !isStatedRoot(model.snapshot, file) &&
    !filesDeployedIn(model).has(file) &&
    entryFilesOf(unit).every((one) => TO_BE_COPIED.test(one))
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

function isPutAside(snapshot: Snapshot, file: string): boolean {
  if (isStatedRoot(snapshot, file)) return false;
  // Without Applications, nothing tells a folder that is in use from one that is not.
  return (ARCHIVE.test(file) && discoveryOf(snapshot).hasApplications) || isCommentedOut(snapshot, file);
}

function isCommentedOut(snapshot: Snapshot, file: string): boolean {
  const steps = file.split('/');
  return steps.some((_, depth) => {
    const kustomization = kustomizationFileIn(snapshot, steps.slice(0, depth).join('/'));
    const entries = (kustomization && snapshot.text(kustomization))?.matchAll(/^[ \t]*#[# \t]*- +(?:\.\/)?(\S+)/gm);
    return [...(entries ?? [])].some(([, name]) => name === steps.slice(depth).join('/'));
  });
}
