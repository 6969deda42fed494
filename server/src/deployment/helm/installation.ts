import type { HelmMajor } from '../../catalog/helm';
import { anyOf, at, flagAt, itemsAt, mapAt, textAt, textsAt } from '../../document/access';
import { fileStart } from '../../document/origin';
import type { YamlDocument } from '../../document/read';
import { opened, setIn, withEntry, withoutKey } from '../../document/update';
import { isNull, type Mapping, mapping, type Truth, type Value } from '../../document/value';
import { firstOfEach } from '../../util/group-by';
import { lazy, memoize } from '../../util/memoize';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { joinPath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import type { Rendered } from '../rendered';
import { type Chart, CHART_FILE, dependenciesOf, type Dependency } from './chart';
import { coalesce, layer, noteValuesFile, nullsIn, withoutNulls } from './values';

const MAX_DEPENDENCY_DEPTH = 10;
const MAX_DEPENDENCIES = 500;

/** A chart or one of its dependencies, with the values that its templates see. */
export interface Installation extends Dependency {
  readonly values: Mapping;
  /** The values laid over its defaults. */
  readonly given: Mapping;
  /** Of a dependency: what stands under its key in the parent's values. */
  readonly section?: Value;
  readonly isEnabled: Truth;
  readonly dependencies: readonly Installation[];
}

/** A chart or dependency with its default values. */
interface Loaded extends Dependency {
  /** Those of its values.yaml. */
  readonly written: Mapping;
  /** Helm merges into them those of the dependencies, if it declares any, before it looks at what is given. */
  readonly defaults: Mapping;
  readonly children: readonly Loaded[];
}

/** Works out the values of a chart and of its dependencies, and which of those are enabled. */
export function install(
  snapshot: Snapshot,
  root: Chart,
  given: Mapping,
  helm: HelmMajor,
  notes: Rendered,
): Installation & { readonly dependsOnHelm: boolean } {
  let count = 0;
  let dependsOnHelm = false;
  const load = (dependency: Dependency, above: readonly string[], heedsDeclarations = true): Loaded => {
    const { chart, declaration } = dependency;
    if (declaration) notes.files.add(declaration.origin.file);
    if (declaration && dependency.location) notes.noteUse(dependency.location, declaration, 'version', 'name');
    if (!chart || above.includes(chart.folder) || above.length > MAX_DEPENDENCY_DEPTH || ++count > MAX_DEPENDENCIES)
      return { ...dependency, chart: undefined, written: mapping(), defaults: mapping(), children: [] };
    const file = joinPath(chart.folder, 'values.yaml');
    const documents = documentsOf(chart.files, file);
    if (documents) noteValuesFile(file, documents, notes);
    const written = defaultsIn(documents ?? [], file, helm);
    dependsOnHelm ||= (documents?.length ?? 0) > 1 || hasNulls(written);
    const noteUnreadable = (reason: string, isArchive: boolean): void => {
      if (isArchive) notes.refuse(fileStart(joinPath(chart.folder, CHART_FILE)), `The dependency ${reason}`);
      else notes.noteGap('helm', reason, fileStart(joinPath(chart.folder, CHART_FILE)));
    };
    const all = dependenciesOf(chart, snapshot, noteUnreadable);
    const declares = all.some((child) => child.declaration);
    const children = (heedsDeclarations ? all : asTheyLie(all)).map((child) =>
      load(child, [...above, chart.folder], heedsDeclarations && declares),
    );
    const defaults = declares ? withDefaultsOf(children, written) : written;
    return { ...dependency, written, defaults, children };
  };
  const installation = resolve(load({ name: root.name, key: root.name, chart: root }, []), given, given, helm);
  return { ...installation, dependsOnHelm };
}

/** Below a chart that declares no dependency, Helm applies no alias, condition or tag. */
function asTheyLie(dependencies: readonly Dependency[]): Dependency[] {
  return firstOfEach(dependencies, ({ name }) => name).map(({ declaration, ...dependency }) => ({
    ...dependency,
    key: dependency.name,
    declaration: declaration?.kind === 'map' ? ['condition', 'tags'].reduce(withoutKey, declaration) : declaration,
  }));
}

const hasNulls = memoize((values: Mapping) => nullsIn(values).entries.size > 0);

function withDefaultsOf(children: readonly Loaded[], values: Mapping): Mapping {
  return children.reduce((all, { chart, key, defaults, children: below }) => {
    if (!chart) return all;
    return setIn(all, [key], withDefaultsOf(below, layer(defaults, withGlobals(sectionOf(all, key), all))));
  }, values);
}

function withGlobals(section: Mapping, parent: Mapping, evenIfNone = true): Mapping {
  const global = layer(sectionOf(section, 'global'), sectionOf(parent, 'global'));
  return evenIfNone || global.entries.size > 0 ? setIn(section, ['global'], global) : section;
}

/** `merged` is `given` together with the defaults that the charts above took from this one. Only a dependency has `tagsAbove`. */
function resolve(loaded: Loaded, given: Mapping, merged: Mapping, helm: HelmMajor, tagsAbove?: Mapping): Installation {
  const { written, defaults, children, ...dependency } = loaded;
  if (!dependency.chart)
    return { ...dependency, values: layer(opened(mapping()), given), given, isEnabled: true, dependencies: [] };
  const coalesced = (weaker: Mapping, stronger: Mapping): Mapping =>
    coalesce(helm === 4 ? keptByHelm4(weaker, stronger) : weaker, stronger);
  const [asWritten, layered] = [lazy(() => layer(written, given)), lazy(() => layer(defaults, merged))];
  let own = coalesced(defaults, merged);
  const tags = tagsAbove ? layer(sectionOf(written, 'tags'), tagsAbove) : sectionOf(own, 'tags');
  const dependencies = children.map((child) => {
    // Helm 4 drops the nulls that a chart has for a dependency, unless it is itself given values for that dependency.
    const keepsNulls = helm === 3 || at(merged, child.key) !== undefined;
    const installed = resolve(
      child,
      withGlobals(sectionOf(asWritten(), child.key), own, child.chart !== undefined),
      withGlobals(sectionOf(keepsNulls ? layered() : own, child.key), own),
      helm,
      tags,
    );
    own = setIn(own, [child.key], installed.values);
    return installed;
  });
  const decided = dependencies.map((child) => {
    // Further down, Helm judges the values before it knows a dependency by its alias.
    const isKnown = !tagsAbove || child.key === child.name;
    const seen = isKnown ? own : setIn(own, [child.key], at(asWritten(), child.key));
    const one = { ...child, isEnabled: isEnabled(child.declaration, seen, tags) };
    return { ...one, section: (isKnown && refusedNullOf(one, written, given, helm)) || at(asWritten(), child.key) };
  });
  const alone = lazy(() => coalesced(written, given));
  for (const child of decided) {
    if (child.isEnabled === false) own = setIn(own, [child.key], at(alone(), child.key));
    else
      own = withImports(own, child, child.chart ? coalesced(sectionOf(defaults, child.key), mapping()) : child.values);
  }
  return { ...dependency, values: own, given, isEnabled: true, dependencies: decided };
}

/** A null for a dependency can cancel the chart's own section. Any other is no map to Helm, even where values are laid over it. */
function refusedNullOf(
  { key, declaration, isEnabled }: Installation,
  written: Mapping,
  given: Mapping,
  helm: HelmMajor,
): Value | undefined {
  const [own, laid] = [written, given].map(({ entries }) => entries.get(key)?.value);
  // Helm 3 also meets the null of a dependency that is switched off or not declared, if nothing is laid over it.
  if (isNull(own)) return (declaration && isEnabled) || (helm === 3 && !laid && !given.open) ? own : undefined;
  return !own && !written.open && isNull(laid) ? laid : undefined;
}

/** Helm 3 reads only the first document of values.yaml. */
function defaultsIn(documents: readonly YamlDocument[], file: string, helm: HelmMajor): Mapping {
  const later = helm === 4 ? documents.slice(1).filter(({ value }) => !isNull(value)) : [];
  return later.map((document) => mappingIn([document], file)).reduce(layer, mappingIn(documents, file));
}

/** Helm 4 drops a null default, except that at the top level one still cancels a null that is given. */
function keptByHelm4(defaults: Mapping, given: Mapping): Mapping {
  const cancelling = [...defaults.entries.values()].filter(
    ({ key, value }) => isNull(value) && isNull(given.entries.get(key)?.value),
  );
  return cancelling.reduce(withEntry, withoutNulls(defaults));
}

function sectionOf(values: Mapping, key: string): Mapping {
  return mapAt(values, key) ?? mapping([], undefined, at(values, key)?.kind === 'unknown');
}

function isEnabled(declaration: Value | undefined, values: Mapping, switches: Mapping): Truth {
  for (const condition of textAt(declaration, 'condition')?.split(',') ?? []) {
    const value = at(values, ...condition.trim().split('.'));
    if (value?.kind === 'unknown') return undefined;
    if (value?.kind === 'scalar' && typeof value.value === 'boolean') return value.value;
  }
  const tags = textsAt(declaration, 'tags').filter((tag) => at(switches, tag));
  return anyOf([tags.length === 0, ...tags.map((tag) => flagAt(switches, tag))]);
}

/** Only defaults are `exported`, and not what is given. */
function withImports(values: Mapping, { declaration }: Installation, exported: Mapping): Mapping {
  return itemsAt(declaration, 'import-values').reduce<Mapping>((result, item) => {
    const from = textAt(item, 'child') ?? `exports.${textAt(item)}`;
    const to = (textAt(item, 'parent') ?? '').split('.').filter(Boolean);
    const value = at(exported, ...from.split('.'));
    const imported = value?.kind === 'unknown' ? opened(mapping()) : mapAt(value);
    return imported ? layer(setIn(mapping(), to, imported), result) : result;
  }, values);
}
