import { itemsAt, rawTextAt, search, textAt, textsAt } from '../../../document/access';
import type { Mapping } from '../../../document/value';
import { type ParsedTemplate, type Template, TemplateSyntaxError } from '../../../template/ast';
import { documentsOf, mappingIn, templateOf } from '../../../workspace/documents';
import { joinPath, nameOf, relativeTo } from '../../../workspace/paths';
import { query, type Snapshot } from '../../../workspace/snapshot';
import { type Chart, dependenciesOf, type Dependency, openChart } from '../chart';
import { chartFilesIn } from '../chart-files';
import { schemaFilesOf } from '../schema-files';
import { layer } from '../values';
import { noteReadsInText, ReadNode } from './read-tree';
import { type SchemaKeys, schemaKeysOf } from './schema-keys';
import { TooMuchToTrace, Tracer } from './tracer';

const MAX_CHARTS = 500;

/** What a chart says of its values, whatever it is given. */
export interface ChartValues {
  readonly name: string;
  /** Its values.yaml. */
  readonly file: string;
  readonly text: string;
  readonly defaults: Mapping;
  readonly schema: SchemaKeys | undefined;
  /** What its templates, and those of the charts above it, could read. */
  readonly reads: ReadNode;
  readonly hasTemplates: boolean;
  /** By their key in the values; `undefined` for one that is not downloaded. */
  readonly dependencies: ReadonlyMap<string, ChartValues | undefined>;
}

interface Loaded {
  readonly values: ChartValues;
  readonly chart: Chart;
  readonly templates: ReadonlyMap<string, ParsedTemplate>;
  readonly children: ReadonlyMap<string, Loaded>;
}

class Loader {
  readonly all: Loaded[] = [];
  hasUnseenTemplates = false;

  constructor(private readonly snapshot: Snapshot) {}

  load(chart: Chart, reads: ReadNode, above: readonly string[]): Loaded {
    const { files, folder, name } = chart;
    const templates = new Map<string, ParsedTemplate>();
    for (const path of chartFilesIn(chart, 'templates').filter((one) => !nameOf(one).startsWith('.'))) {
      const template = templateOf(files, path);
      if (template && !(template instanceof TemplateSyntaxError)) templates.set(path, template);
      else [reads.isWhole, this.hasUnseenTemplates] = [true, true];
    }
    const children = new Map<string, Loaded>();
    const dependencies = new Map<string, ChartValues | undefined>();
    for (const dependency of dependenciesOf(chart, this.snapshot, () => (reads.isWhole = true))) {
      const { key, chart: child } = dependency;
      noteDeclaredReads(dependency, reads);
      if (child && !above.includes(child.folder) && this.all.length + above.length < MAX_CHARTS)
        children.set(key, this.load(child, reads.child(key), [...above, folder]));
      else [reads.child(key).isWhole, this.hasUnseenTemplates] = [true, true];
      dependencies.set(key, children.get(key)?.values);
    }
    const file = joinPath(folder, 'values.yaml');
    const defaults = (documentsOf(files, file) ?? [])
      .map((one) => mappingIn([one], file))
      .reduce(layer, mappingIn([], file));
    const schema = schemaKeysOf(schemaFilesOf(chart, [...children.values()]), files.cache);
    if (chart.metadata.open) reads.isWhole = true;
    const hasTemplates = templates.size > 0;
    const values = { name, file, text: files.text(file) ?? '', defaults, schema, reads, hasTemplates, dependencies };
    const loaded = { values, chart, templates, children };
    this.all.push(loaded);
    return loaded;
  }
}

/** Helm itself reads the values that a declaration names. */
function noteDeclaredReads({ key, declaration }: Dependency, reads: ReadNode): void {
  for (const condition of textAt(declaration, 'condition')?.split(',') ?? []) reads.at(condition.trim().split('.'));
  for (const tag of textsAt(declaration, 'tags')) reads.at(['tags', tag]);
  for (const item of itemsAt(declaration, 'import-values'))
    reads.at([key, ...(textAt(item, 'child') ?? 'exports').split('.').filter(Boolean)]).isWhole = true;
}

/** The texts that could be handed to `tpl`: defaults, and the chart's other files. */
function textsOf({ chart, values, templates }: Loaded): string[] {
  const readsFiles = [...templates.values()].some(({ source }) => source.text.includes('Files'));
  const isOther = (path: string): boolean =>
    !/^(?:templates|charts|crds|ci|tests)\/|^(?:values|Chart)\.|^[^/]*\.md(?:\.gotmpl)?$/i.test(
      relativeTo(chart.folder, path),
    );
  const others = readsFiles ? chartFilesIn(chart).filter(isOther) : [];
  const crds = readsFiles ? chartFilesIn(chart, 'crds') : [];
  return [
    ...search(values.defaults, (value) => rawTextAt(value)?.includes('{{')).map(({ value }) => rawTextAt(value)),
    ...[...others, ...crds].map((path) => chart.files.text(path)),
  ].flatMap((text) => (text?.includes('{{') ? text : []));
}

function traceAll({ all, hasUnseenTemplates }: Loader): void {
  const named = new Map<string, Template[]>();
  for (const { templates } of all)
    for (const [path, template] of templates)
      for (const [name, one] of [[path, template] as const, ...template.defines])
        named.set(name, [...(named.get(name) ?? []), one]);
  const tracer = new Tracer(named, hasUnseenTemplates);
  const contextOf = ({ values, children }: Loaded): ReturnType<Tracer['contextOf']> =>
    tracer.contextOf(values.reads, new Map([...children].map(([key, child]) => [key, contextOf(child)])));
  const isLibrary = ({ chart }: Loaded): boolean => textAt(chart.metadata, 'type') === 'library';
  const texts = new Map(all.map((loaded) => [loaded, textsOf(loaded)]));
  const includedByTexts = [...texts.values()]
    .flat()
    .flatMap((text) => [...text.matchAll(/(?:include|template) +"([^"]+)"/g)])
    .flatMap(([, name = '']) => named.get(name) ?? []);
  for (const loaded of all) {
    const { reads } = loaded.values;
    const context = contextOf(loaded);
    for (const [path, template] of loaded.templates)
      if (!nameOf(path).startsWith('_')) tracer.trace(template, reads, context);
    // A value that is handed to `tpl` can call any helper.
    const lenders = [loaded, ...[...loaded.children.values()].filter(isLibrary)];
    const helpers = lenders.flatMap(({ templates }) =>
      [...templates.values()].flatMap(({ defines }) => [...defines.values()]),
    );
    for (const helper of [...helpers, ...includedByTexts]) tracer.trace(helper, reads, []);
    for (const text of texts.get(loaded) ?? [])
      for (const root of rootsWithin(loaded.values)) noteReadsInText(text, root);
  }
}

/** The values of a chart and of its dependencies, any of which may be the one that runs a text. */
function rootsWithin({ reads, dependencies }: ChartValues): ReadNode[] {
  return [reads, ...[...dependencies.values()].flatMap((one) => (one ? rootsWithin(one) : []))];
}

const chartValues = query((snapshot, folder): ChartValues | undefined => {
  const chart = openChart(snapshot, folder);
  if (typeof chart === 'string') return undefined;
  const loader = new Loader(snapshot);
  const { values } = loader.load(chart, new ReadNode(), []);
  try {
    traceAll(loader);
  } catch (error) {
    if (!(error instanceof TooMuchToTrace)) throw error;
    for (const root of rootsWithin(values)) root.isWhole = true;
  }
  return values;
});

export function chartValuesIn(snapshot: Snapshot, folder: string): ChartValues | undefined {
  return snapshot.ask(chartValues, folder);
}
