import { anyOf, at, flagAt, itemsAt, mapAt, textAt, textsAt } from '../../document/access';
import { fileStart } from '../../document/origin';
import { opened, setIn } from '../../document/update';
import { type Mapping, mapping, type Truth, type Value } from '../../document/value';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { joinPath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import type { Rendered } from '../rendered';
import { type Chart, CHART_FILE, dependenciesOf, type Dependency } from './chart';
import { coalesce, layer } from './values';

const MAX_DEPENDENCY_DEPTH = 10;
const MAX_DEPENDENCIES = 500;

/** A chart or one of its dependencies, with the values that its templates see. */
export interface Installation extends Dependency {
  readonly values: Mapping;
  /** The values laid over its defaults. */
  readonly given: Mapping;
  readonly isEnabled: Truth;
  readonly dependencies: readonly Installation[];
}

/** Works out the values of a chart and of its dependencies, and which of those are enabled. */
export function install(snapshot: Snapshot, chart: Chart, given: Mapping, notes: Rendered): Installation {
  let count = 0;
  const resolve = (dependency: Dependency, values: Mapping, above: readonly string[]): Installation => {
    const { chart } = dependency;
    if (!chart || above.includes(chart.folder) || above.length > MAX_DEPENDENCY_DEPTH || ++count > MAX_DEPENDENCIES) {
      return {
        ...dependency,
        chart: undefined,
        values: layer(opened(mapping()), values),
        given: values,
        isEnabled: true,
        dependencies: [],
      };
    }
    const file = joinPath(chart.folder, 'values.yaml');
    const documents = documentsOf(chart.files, file);
    if (documents) notes.noteFile(file, documents);
    const defaults = mappingIn(documents ?? [], file);
    const layered = layer(defaults, values);
    let own = coalesce(defaults, values);
    const noteUnreadable = (reason: string, isArchive: boolean): void => {
      if (isArchive) notes.refuse(fileStart(joinPath(chart.folder, CHART_FILE)), `The dependency ${reason}`);
      else notes.incomplete.push(reason);
    };
    const dependencies = dependenciesOf(chart, snapshot, noteUnreadable).map((child) => {
      if (child.declaration) notes.files.add(child.declaration.origin.file);
      const below = sectionOf(layered, child.key);
      const global = layer(sectionOf(below, 'global'), sectionOf(own, 'global'));
      const installed = resolve(
        child,
        child.chart || global.entries.size > 0 ? setIn(below, ['global'], global) : below,
        [...above, chart.folder],
      );
      own = setIn(own, [child.key], installed.values);
      return installed;
    });
    const decided = dependencies.map((child) => ({ ...child, isEnabled: isEnabled(child.declaration, own) }));
    for (const child of decided) {
      if (child.isEnabled === false) own = setIn(own, [child.key], at(layered, child.key));
      else own = withImports(own, child);
    }
    return { ...dependency, values: own, given: values, isEnabled: true, dependencies: decided };
  };
  return resolve({ name: chart.name, key: chart.name, chart }, given, []);
}

function sectionOf(values: Mapping, key: string): Mapping {
  return mapAt(values, key) ?? mapping([], undefined, at(values, key)?.kind === 'unknown');
}

function isEnabled(declaration: Value | undefined, values: Mapping): Truth {
  for (const condition of textAt(declaration, 'condition')?.split(',') ?? []) {
    const value = at(values, ...condition.trim().split('.'));
    if (value?.kind === 'unknown') return undefined;
    if (value?.kind === 'scalar' && typeof value.value === 'boolean') return value.value;
  }
  const tags = textsAt(declaration, 'tags').filter((tag) => at(values, 'tags', tag));
  return anyOf([tags.length === 0, ...tags.map((tag) => flagAt(values, 'tags', tag))]);
}

function withImports(values: Mapping, { declaration, values: exported }: Installation): Mapping {
  return itemsAt(declaration, 'import-values').reduce<Mapping>((result, item) => {
    const from = textAt(item, 'child') ?? `exports.${textAt(item)}`;
    const to = (textAt(item, 'parent') ?? '').split('.').filter(Boolean);
    const value = at(exported, ...from.split('.'));
    const imported = value?.kind === 'unknown' ? opened(mapping()) : mapAt(value);
    return imported ? layer(setIn(mapping(), to, imported), result) : result;
  }, values);
}
