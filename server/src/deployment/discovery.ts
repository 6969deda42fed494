import { at, itemsAt, select, stepsOf, textAt } from '../document/access';
import { withAnyOrigins } from '../document/content-id';
import { lineStartOf, nextLineOf } from '../document/lines';
import type { Location } from '../document/origin';
import { syntaxCauseAt } from '../document/syntax-causes';
import { configOf, isListed, type Root } from '../workspace/config';
import { documentsOf, mappingIn } from '../workspace/documents';
import { filesOf, isYamlPath, showsOurProducts, type Traits, traitsOf } from '../workspace/inventory';
import { folderOf, foldersAbove, joinPath, nameOf, resolvePath, rootOf } from '../workspace/paths';
import { query, sameJson, type Snapshot } from '../workspace/snapshot';
import { filesIn } from './directory';
import { chartOfTemplate, type EntryPoint, partialRendersOf } from './entry-point';
import { ARCHIVE_SUFFIX } from './helm/archive';
import { CHART_FILE } from './helm/chart';
import {
  foldersReachedFrom,
  isKustomizationFile,
  isPatchedIfListed,
  kustomizationFileIn,
  referencesOf,
} from './kustomize/kustomization';

/** Someone else's file: in a chart's own charts/ folder, in an archive or outside the checkout, or configured so. */
export function isVendored(snapshot: Snapshot, file: string): boolean {
  return isSealed(snapshot, file) || isInChartsFolder(snapshot, file);
}

/** A vendored file that is certain not to be edited here. One in charts/ may well be the user's own subchart. */
export function isSealed(snapshot: Snapshot, file: string): boolean {
  return rootOf(file) !== '' || file.includes(`${ARCHIVE_SUFFIX}/`) || isListed(file, configOf(snapshot).vendored);
}

function isInChartsFolder(snapshot: Snapshot, file: string): boolean {
  return foldersAbove(file).some((folder) => {
    if (nameOf(folder) !== 'charts' || folderOf(file) === folder) return false;
    const parent = folderOf(folder);
    // kustomize pulls the charts of `helmCharts` into such a folder too.
    const kustomization = kustomizationFileIn(snapshot, parent);
    return (
      snapshot.kindOf(joinPath(parent, CHART_FILE)) !== undefined ||
      (kustomization !== undefined && /^helmCharts:[^]*\brepo:/m.test(snapshot.text(kustomization) ?? ''))
    );
  });
}

const packaged = query((snapshot, folder) => {
  const keys = snapshot.text(joinPath(folder, CHART_FILE))?.match(/^(?:#|\w+:)/gm) ?? [];
  const isSorted = keys.every((key, index) => key > (keys[index - 1] ?? '#'));
  return isSorted && keys.some((key) => /^(?:home|icon|maintainers|sources):/.test(key));
});

/** A template of a published chart that was pulled: `helm package` sorts the keys of Chart.yaml, and drops its comments. */
export function isPublishedTemplate(snapshot: Snapshot, file: string): boolean {
  const chart = chartOfTemplate(snapshot, file);
  return chart !== undefined && snapshot.ask(packaged, chart);
}

/** The places from which something could be deployed, before it is known what deploys what. */
export interface Discovery {
  /** Those that declare Applications, and so may be the root of a tree. */
  readonly roots: readonly EntryPoint[];
  /** Outermost kustomizations, and charts to render with their defaults. Like `files`, it is empty in an unrelated workspace. */
  readonly bundles: readonly EntryPoint[];
  /** Manifests and templates. */
  readonly files: readonly string[];
  readonly hasFlux: boolean;
  readonly hasApplications: boolean;
}

const discovery = query((snapshot): Discovery => {
  const { exclude, roots } = configOf(snapshot);
  const all = filesOf(snapshot).filter((file) => isYamlPath(file) && !isListed(file, exclude));
  const having = (trait: (traits: Traits, file: string) => boolean): string[] =>
    all.filter((file) => trait(traitsOf(snapshot, file), file) && !isVendored(snapshot, file));
  const folders = all.filter((file) => isKustomizationFile(file) && !isVendored(snapshot, file)).map(folderOf);
  const referenced = new Set(
    folders.flatMap((folder) => [...referencesOf(snapshot, folder).folders, ...referencesOf(snapshot, folder).files]),
  );
  const tops = folders.filter(
    (folder) =>
      !referencesOf(snapshot, folder).isComponent &&
      (!referenced.has(folder) || foldersReachedFrom(snapshot, folder).includes(folder)),
  );
  const reaching = (files: readonly string[]): EntryPoint[] => {
    const wanted = new Set(files);
    const holds = new Set(
      folders.filter((folder) =>
        [kustomizationFileIn(snapshot, folder) ?? '', ...referencesOf(snapshot, folder).files].some((file) =>
          wanted.has(file),
        ),
      ),
    );
    return tops
      .filter((top) => [top, ...foldersReachedFrom(snapshot, top)].some((folder) => holds.has(folder)))
      .map((folder) => ({ kind: 'kustomization', folder }));
  };
  const applications = having(({ hasApplications }) => hasApplications);
  const charts = new Set(applications.flatMap((file) => chartOfTemplate(snapshot, file) ?? []));
  const loose = applications.filter(
    (file) =>
      !referenced.has(file) &&
      chartOfTemplate(snapshot, file) === undefined &&
      !isTemplate(snapshot, file) &&
      !isProbablyPatch(snapshot, file),
  );
  const isChecked = snapshot.environment.checksUnrelated || all.some((file) => showsOurProducts(snapshot, file));
  // Beside Applications, a chart that none deploys is a spare, and its templates are only rendered partially.
  const isRendered = (file: string, namesOurs: boolean): boolean =>
    applications.length === 0 || (namesOurs && dependsOnOurs(snapshot, file));
  const bundles = (): EntryPoint[] => [
    ...tops.map((folder): EntryPoint => ({ kind: 'kustomization', folder })),
    ...having(({ namesOurCharts }, file) => nameOf(file) === CHART_FILE && isRendered(file, namesOurCharts)).map(
      (file): EntryPoint => ({ kind: 'chart', folder: folderOf(file), valueFiles: [], isGuessed: true }),
    ),
  ];
  const holdsManifests = ({ isOurs, isManifest }: Traits, file: string): boolean =>
    (isOurs || (isManifest && !isKustomizationFile(file))) &&
    !isPublishedTemplate(snapshot, file) &&
    // Backstage's entities only look like manifests.
    !/^catalog-info\./.test(nameOf(file));
  return {
    roots: roots?.map((root) => statedEntryPoint(snapshot, root)) ?? [
      ...loose.map((file): EntryPoint => ({ kind: 'files', files: [file] })),
      ...reaching(applications),
      ...[...charts].flatMap((folder) => profilesOf(snapshot, folder)),
    ],
    bundles: isChecked ? bundles() : [],
    files: isChecked ? having(holdsManifests) : [],
    hasFlux: all.some((file) => traitsOf(snapshot, file).hasFlux),
    hasApplications: applications.length > 0,
  };
}, sameJson);

export function discoveryOf(snapshot: Snapshot): Discovery {
  return snapshot.ask(discovery, '');
}

function dependsOnOurs(snapshot: Snapshot, file: string): boolean {
  const dependencies = itemsAt(mappingIn(documentsOf(snapshot, file) ?? [], file), 'dependencies');
  return dependencies.some((dependency) =>
    ['argo-cd', 'longhorn', 'external-secrets'].includes(textAt(dependency, 'name') ?? ''),
  );
}

function statedEntryPoint(snapshot: Snapshot, { path: folder, valueFiles }: Root): EntryPoint {
  if (snapshot.kindOf(folder) === 'file') return { kind: 'files', files: [folder] };
  if (kustomizationFileIn(snapshot, folder)) return { kind: 'kustomization', folder };
  if (snapshot.kindOf(joinPath(folder, CHART_FILE))) return { kind: 'chart', folder, valueFiles, isGuessed: false };
  return { kind: 'files', files: filesIn(snapshot, folder, false).filter(isYamlPath) };
}

/** A chart with each of the values files beside its own, and then with none. */
function profilesOf(snapshot: Snapshot, folder: string): EntryPoint[] {
  const siblings = filesIn(snapshot, folder, false).filter(
    (file) => /values.*\.ya?ml$/i.test(nameOf(file)) && nameOf(file) !== 'values.yaml',
  );
  return [...siblings.map((file) => [file]), []].map((valueFiles) => ({
    kind: 'chart',
    folder,
    valueFiles,
    isGuessed: true,
  }));
}

const MARK = String.raw`\{\{|\{%|<%|%\{|<\/?[#@][a-z]|\[#(?:if|list) |^ *% *(?:if|for) |^\s*\$\{|\[\[-? ?(?:[.$]|if |range |with )|[%@]{1,2}[A-Z][A-Z0-9_]+[%@]`;
const ANY_MARK = new RegExp(MARK, 'm');
/** Not in a string: at the start of a line, a value or an item of a flow collection. */
const BARE_MARK = new RegExp(String.raw`(?:^[ \t-]*|^[^"'#\n]*[:,[{][ \t]*)(?:${MARK})`, 'm');
const BLOCK_SCALAR = /^( *)\S.*[|>][-+\d]*[ \t]*\r?\n(?:(?:\1 .*)?\r?\n)*/gm;

const template = query((snapshot, file) => {
  const text = snapshot.text(file) ?? '';
  // The directives of ytt, and Terraform's where they are written as comments.
  if (/^#@|^ *# *%\{~? *(?:if|for) /m.test(text)) return true;
  const broken =
    ANY_MARK.test(text) || text.includes('${')
      ? documentsOf(snapshot, file)?.flatMap(({ problem }) => (problem?.cause === 'syntax' ? problem.at : []))
      : [];
  if (!broken?.length) return false;
  // Inside brackets, `${name}` is no YAML until it is filled in.
  if (broken.some(({ start }) => text.startsWith('${', start - 1))) return true;
  // Braces inside strings belong to ESO or an ApplicationSet, and do not explain a mistake on another line.
  const isAtMark = ({ start }: Location): boolean =>
    ANY_MARK.test(
      text.slice(
        lineStartOf(text, Math.max(0, lineStartOf(text, start) - 1)),
        nextLineOf(text, nextLineOf(text, start)),
      ),
    ) && syntaxCauseAt(text, start) === undefined;
  return BARE_MARK.test(text.replace(BLOCK_SCALAR, '')) || broken.some(isAtMark);
});

/** Whether a file outside any chart is some program's template rather than YAML. */
export function isTemplate(snapshot: Snapshot, file: string): boolean {
  return snapshot.ask(template, file);
}

export const isNamedAsPatch = (file: string): boolean => /(?<!dis)patch/i.test(file);

/** Whether an Application lacks what a whole one has, in a file that may be a patch, or be patched, or be test data. */
function isProbablyPatch(snapshot: Snapshot, file: string): boolean {
  const isNamed = isNamedAsPatch(file);
  return (documentsOf(snapshot, file) ?? []).some((document) => {
    const value = document.value && withAnyOrigins(document.value);
    const has = (...paths: string[]): boolean => paths.some((path) => at(value, 'spec', ...stepsOf(path)));
    const kind = textAt(value, 'kind') ?? '';
    if (!/^Application/.test(kind)) return false;
    if (!has('destination.server', 'destination.name', 'generators'))
      return (
        isNamed ||
        kustomizationFileIn(snapshot, folderOf(file)) !== undefined ||
        isPatchedIfListed(snapshot, file, kind) ||
        isTestData(snapshot, file)
      );
    const hasSource = has('sources', 'generators') || (has('source.repoURL') && has('source.path', 'source.chart'));
    return isNamed && !(hasSource && has('project', 'template.spec.project'));
  });
}

const TEST_DATA =
  /(?:^|\/)(?:tests|testdata|fixtures|e2e|[^/]*(?:chainsaw|kuttl)[^/]*)\/|(?:^|\/)test\/test[-_]|(?:expected|assert)[^/]*$/;

/** What a test expects is only a part of an object, and what it applies may lack a field on purpose. */
function isTestData(snapshot: Snapshot, file: string): boolean {
  return TEST_DATA.test(file) || isBesideTest(snapshot, file);
}

const SUITE_INPUTS = ['tests.*.cases.*.object', 'tests.*.cases.*.inventory.*'];

/** Whether a test of Chainsaw, Kyverno or Gatekeeper lies in the file's folder, or just above. */
export function isBesideTest(snapshot: Snapshot, file: string): boolean {
  const holding = (name: string, depth: number): string[] =>
    foldersAbove(file)
      .slice(0, depth)
      .filter((folder) => folder !== '' && snapshot.kindOf(joinPath(folder, name)));
  const isCaseOfSuiteIn = (folder: string): boolean =>
    (documentsOf(snapshot, joinPath(folder, 'suite.yaml')) ?? [])
      .flatMap(({ value }) => (value ? SUITE_INPUTS.flatMap((path) => select(value, path)) : []))
      .some(({ value }) => resolvePath(folder, textAt(value) ?? '') === file);
  return (
    holding('chainsaw-test.yaml', 2).length > 0 ||
    holding('kyverno-test.yaml', 2).length > 0 ||
    holding('suite.yaml', 3).some((folder) => file.includes('/samples/') || isCaseOfSuiteIn(folder))
  );
}

/** A script or Terraform may write the kustomization that takes such a file as a patch. */
const FOR_KUSTOMIZE = /(?:^|\/)(?:kustomize|overlays?)\//i;

/** How to check a file on its own. */
export function entryPointsOfFile(snapshot: Snapshot, file: string): EntryPoint[] {
  if (chartOfTemplate(snapshot, file) !== undefined || isTemplate(snapshot, file)) {
    return partialRendersOf(snapshot, file).map((_, pass) => ({ kind: 'partial', file, pass }));
  }
  const isNearKustomization = foldersAbove(file)
    .slice(0, 2)
    .some((folder) => kustomizationFileIn(snapshot, folder));
  const isFragment =
    isNearKustomization ||
    isNamedAsPatch(file) ||
    FOR_KUSTOMIZE.test(file) ||
    isTestData(snapshot, file) ||
    (traitsOf(snapshot, file).hasApplications && isProbablyPatch(snapshot, file));
  return [isFragment ? { kind: 'fragment', file } : { kind: 'files', files: [file] }];
}
