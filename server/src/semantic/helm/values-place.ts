import { type ChartValues, chartValuesIn } from '../../deployment/helm/usage/chart-values';
import { nodesBelow, type ReadNode } from '../../deployment/helm/usage/read-tree';
import type { SchemaKeys } from '../../deployment/helm/usage/schema-keys';
import type { ChartUse } from '../../deployment/model';
import { entryAt } from '../../document/access';
import type { Entry, Path, Value } from '../../document/value';

/** A key in the values.yaml of a chart. */
export interface Default {
  readonly chart: ChartValues;
  readonly entry: Entry;
}

/** A place in the values of a chart, with all that the chart and its dependencies say of it. */
export class ValuesPlace {
  private constructor(
    readonly path: Path,
    /** The chart that the place belongs to: below a dependency's key, that dependency. */
    readonly chart: ChartValues,
    /** It is the top of that chart's values. */
    readonly isTop: boolean,
    readonly nodes: readonly ReadNode[],
    /** It is, or lies below, something that is passed on whole. */
    readonly isWhole: boolean,
    /** The strongest first. */
    readonly defaults: readonly Default[],
    readonly schemas: readonly SchemaKeys[],
    private readonly readsOfTexts: ReadNode | undefined,
  ) {}

  /** `readsOfTexts`: what the given values themselves read, if they are handed to `tpl`. */
  static topOf(chart: ChartValues, readsOfTexts?: ReadNode): ValuesPlace {
    return new ValuesPlace([], chart, false, [], false, [], [], readsOfTexts).entering(chart);
  }

  private entering(chart: ChartValues): ValuesPlace {
    const nodes = [...new Set([...this.nodes, chart.reads, this.readsOfTexts ?? chart.reads])];
    const entry = { key: '', keyOrigin: chart.defaults.origin, value: chart.defaults };
    const isWhole = this.isWhole || chart.defaults.open || nodes.some((node) => node.isWhole);
    const schemas = [...this.schemas, ...(chart.schema ? [chart.schema] : [])];
    return new ValuesPlace(
      this.path,
      chart,
      true,
      nodes,
      isWhole,
      [...this.defaults, { chart, entry }],
      schemas,
      this.readsOfTexts,
    );
  }

  child(step: string | number): ValuesPlace {
    const key = String(step);
    const nodes = nodesBelow(this.nodes, key);
    const defaults = this.defaults.flatMap(({ chart, entry: { value } }) => {
      const entry = entryAt(value, key);
      return entry ? { chart, entry } : [];
    });
    const isWhole = this.isWhole || (this.isTop && key === 'global') || nodes.some((node) => node.isWhole);
    const schemas = this.schemas.map((schema) => schema.child(step));
    const place = new ValuesPlace(
      [...this.path, step],
      this.chart,
      false,
      nodes,
      isWhole,
      defaults,
      schemas,
      this.readsOfTexts,
    );
    const dependency = this.isTop ? this.chart.dependencies.get(key) : undefined;
    return dependency ? place.entering(dependency) : place;
  }

  at(path: Path): ValuesPlace {
    return path.reduce<ValuesPlace>((place, step) => place.child(step), this);
  }

  /** The keys that a template, a values.yaml or a schema names here. The defaults of `except` are left out. */
  keys(except?: ChartValues): Set<string> {
    const all = new Set<string>();
    for (const { chart, entry } of this.defaults)
      if (chart !== except && entry.value.kind === 'map') for (const key of entry.value.entries.keys()) all.add(key);
    for (const { keys } of this.schemas) for (const key of keys) all.add(key);
    for (const { children } of this.nodes) for (const key of children.keys()) all.add(key);
    return all;
  }

  /** Whether a template looks up a key here that it computes. */
  get takesAnyKey(): boolean {
    return this.nodes.some(({ anyChild }) => anyChild);
  }

  get default(): Value | undefined {
    return this.defaults[0]?.entry.value;
  }
}

export function valuesOfChart({ folder, unit }: ChartUse): ChartValues | undefined {
  return folder === undefined ? undefined : chartValuesIn(unit.tree.model.snapshot, folder);
}
