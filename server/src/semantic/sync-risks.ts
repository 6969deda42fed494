import { componentOf } from '../catalog/schemas';
import { COMPONENT_NAMES, COMPONENTS, formatVersion, isOlderThanKnown } from '../catalog/version';
import { type Gap, gap } from '../deployment/gaps';
import { CHART_FILE } from '../deployment/helm/chart';
import { CRD } from '../deployment/kinds';
import type { App, Resource } from '../deployment/model';
import { at, formatPath, isAbsent, type Match, rawTextAt, search, select } from '../document/access';
import { memoizeByContent, withAnyOrigins } from '../document/content-id';
import { isInstruction, isPlaceholder } from '../document/placeholder';
import type { Path, Value } from '../document/value';
import { configOf, isListed } from '../workspace/config';
import { documentsOf } from '../workspace/documents';
import { joinPath } from '../workspace/paths';
import { buildOptionsUsedBy, hasBuildOption } from './argocd/build-options';

/** Why an app may not sync although it has no finding and its resources are known. No rule's certainty rests on these. */
export function risksOf(app: App): Gap[] {
  return [
    ...app.risks,
    ...unknownOptions(app),
    ...unfilledValues(app),
    ...unfilledChartVersions(app),
    ...oldVersions(app),
    ...alphaApis(app),
    ...excludedFiles(app),
  ];
}

/** Those of a root chart, which is no app itself. A value that it lacks is told only where it explains an unknown. */
export function inheritedRisksOf({ parent, incomplete }: App): Gap[] {
  const hasUnknown = incomplete.some(({ kind }) => kind === 'unknown-value');
  return (parent?.role === 'entry' ? parent.risks : []).filter(
    ({ kind }) => kind === 'conditional-failure' || (kind === 'guessed-failure' && hasUnknown),
  );
}

function unknownOptions(app: App): Gap[] {
  return buildOptionsUsedBy(app)
    .filter(({ option }) => !hasBuildOption(app.tree, option))
    .map(({ option, at }) => gap('build-option', `${at.file} builds only with ${option}`, at));
}

/** Fields of built-in kinds that hold a name, a number or a quantity, and so no text for a program to expand. */
const STRICT_FIELD =
  /^(?:replicas|m(?:in|ax)Replicas|port|(?:container|target|node)Port|cpu|memory|storage|image|host|(?:secret|claim|serviceAccount|storageClass|ingressClass)Name)$/;

/** `$(NAME)` may be a var that kustomize fills in, and a word such as `changeme` is a valid name. */
const isUnfilled = (text = ''): boolean =>
  (isPlaceholder(text) && /[<{%@#[]|\$(?!\()|^[^$]*[A-Z_]/.test(text)) || isInstruction(text);

/** A custom resource may be for an operator that expands or decrypts it. */
const unfilledPathIn = memoizeByContent((resource: Resource): Path | undefined => {
  const [{ group, type }, value] = [resource, withAnyOrigins(resource.value)];
  const isBuiltIn = componentOf(group) === 'kubernetes' && type !== CRD;
  const all = (...patterns: string[]): Match[] => patterns.flatMap((pattern) => select(value, pattern));
  const strict = all(
    'metadata.name',
    'metadata.namespace',
    'metadata.labels.*',
    ...(type === 'Secret' ? ['data.*'] : []),
  );
  const mayBeUnfilled = (one: Value, path: Path): boolean =>
    path[0] === 'spec' &&
    (one.kind === 'unknown' || (STRICT_FIELD.test(String(path.at(-1))) && isUnfilled(rawTextAt(one))));
  const spec = isBuiltIn ? search(value, mayBeUnfilled) : [];
  const isStrict = ({ path }: Match): boolean =>
    STRICT_FIELD.test(String(path.at(-1))) &&
    !path.some((step) => /^(?:annotations|volumeAttributes|options)$/.test(String(step)));
  const isEncrypted = ({ value: one }: Match): boolean =>
    one.kind === 'unknown' && !!rawTextAt(one.input)?.startsWith('ENC[');
  return (
    [...strict, ...spec.filter(isStrict)].find((one) => !one.value.origin.maybe && isUnfilled(rawTextAt(one.value))) ??
    all('metadata.labels.*').find((one) => !one.value.origin.maybe && isUnfilled(String(one.path.at(-1)))) ??
    (isBuiltIn ? [...all('data.*', 'stringData.*'), ...spec].find(isEncrypted) : undefined)
  )?.path;
});

/** A plugin that finds the app by itself may replace them, so this is no finding. */
function unfilledValues({ resources }: App): Gap[] {
  for (const resource of resources) {
    const path = resource.maybe ? undefined : unfilledPathIn(resource);
    const value = path && isAbsent(resource.source?.merged, 'plugin') && at(resource.value, ...path);
    if (!value) continue;
    const field = formatPath(/^(?:data|stringData)$/.test(String(path[0])) ? path.slice(0, 1) : path);
    const what = value.kind === 'unknown' ? 'is encrypted' : 'holds a placeholder';
    return [gap('unfilled', `${field} of a ${resource.kind} in ${resource.file} ${what}`, value.origin)];
  }
  return [];
}

function unfilledChartVersions({ sources, tree }: App): Gap[] {
  return sources.flatMap(({ tool, folder, merged }) => {
    if (tool !== 'helm' || folder === undefined || !isAbsent(merged, 'plugin')) return [];
    const file = joinPath(folder, CHART_FILE);
    const version = at(documentsOf(tree.model.snapshot, file)?.[0]?.value, 'version');
    return version && isPlaceholder(rawTextAt(version) ?? '')
      ? gap('unfilled', `the version in ${file} holds a placeholder`, version.origin)
      : [];
  });
}

function oldVersions(app: App): Gap[] {
  return COMPONENTS.flatMap((component) => {
    const old = app.versions.sourcesOf(component).find(({ version }) => isOlderThanKnown(component, version));
    if (!old || ![app.resource, ...app.resources].some(({ group }) => componentOf(group) === component)) return [];
    const name = `${COMPONENT_NAMES[component]} ${formatVersion(old.version)}`;
    return gap('old-version', `there are no schemas for ${name}, so its kinds are not validated`, old.at);
  });
}

function alphaApis({ resources }: App): Gap[] {
  const alpha = resources.find(
    ({ apiVersion, group, maybe }) => !maybe && /\/v\d+alpha/.test(apiVersion) && componentOf(group) === 'kubernetes',
  );
  return alpha ? [gap('alpha-api', `${alpha.apiVersion} in ${alpha.file} is off by default`, alpha.origin)] : [];
}

function excludedFiles({ resources, tree }: App): Gap[] {
  const { exclude } = configOf(tree.model.snapshot);
  const excluded = resources.find(({ file }) => isListed(file, exclude));
  return excluded
    ? [gap('excluded', `${excluded.file} is deployed, and excluded from the check`, excluded.origin)]
    : [];
}
