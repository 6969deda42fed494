import type { FullParse } from '../document/crd-schemas';
import type { Origin } from '../document/origin';
import type { Mapping } from '../document/value';
import { NONE } from '../util/memoize';
import type { Query, Snapshot } from '../workspace/snapshot';
import { expandApplicationSet, type Expansion } from './appset/expand';
import { headerOf } from './header';
import { APPLICATION, APPLICATION_SET } from './kinds';
import {
  type App,
  type ChartUse,
  isApp,
  type Manifest,
  type Resource,
  type Source,
  type Tool,
  type ValuesRead,
} from './model';
import type { BaseUnit } from './units';

export interface Placement {
  readonly unit: BaseUnit;
  readonly tool: Tool | undefined;
  readonly source?: Source;
  readonly chart?: ChartUse;
  readonly generatedBy?: Resource;
  /** Among the unit's resources, or those of the set that generates it. */
  readonly index: number;
}

const expanding: Query<Manifest & { ignoresPins: boolean }, Expansion> = {
  compute: (snapshot, set) => expandApplicationSet(snapshot, set, set.ignoresPins),
  key: ({ value, file, maybe, ignoresPins }, cache) => `${cache.idOf(value)} ${maybe} ${ignoresPins} ${file}`,
};

export class PlacedResource implements Resource {
  readonly value: Mapping;
  readonly file: string;
  readonly maybe: boolean;
  readonly inFull?: FullParse;
  readonly textLength?: number;
  readonly template?: string;
  readonly reads?: () => readonly ValuesRead[];
  readonly apiVersion: string;
  readonly group: string;
  readonly kind: string;
  readonly type: string;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly tool: Tool | undefined;
  private declared?: App;
  private expanded?: Expansion & { readonly resources: readonly Resource[] };

  constructor(
    manifest: Manifest,
    private readonly placement: Placement,
  ) {
    ({
      value: this.value,
      file: this.file,
      maybe: this.maybe,
      inFull: this.inFull,
      textLength: this.textLength,
      template: this.template,
      reads: this.reads,
    } = manifest);
    this.tool = placement.tool;
    const header = headerOf(manifest);
    ({ apiVersion: this.apiVersion, group: this.group, kind: this.kind, type: this.type, name: this.name } = header);
    const { unit, generatedBy } = placement;
    this.namespace = header.takesNamespace
      ? (generatedBy ?? (isApp(unit) ? unit : undefined))?.namespace
      : header.namespace;
  }

  get origin(): Origin {
    return (this.value.entries.get('kind')?.value ?? this.value).origin;
  }

  get unit(): BaseUnit {
    return this.placement.unit;
  }

  get chart(): ChartUse | undefined {
    return this.placement.chart;
  }

  get source(): Source | undefined {
    return this.placement.source;
  }

  get generatedBy(): Resource | undefined {
    return this.placement.generatedBy;
  }

  get owner(): App | undefined {
    const { unit, generatedBy } = this.placement;
    return isApp(unit) && !generatedBy ? unit : undefined;
  }

  get isPartial(): boolean {
    return this.placement.unit.isPartial;
  }

  get app(): App | undefined {
    return this.type === APPLICATION ? (this.declared ??= this.unit.tree.appOf(this)) : undefined;
  }

  get generated(): readonly Resource[] {
    return this.expansion()?.resources ?? NONE;
  }

  get generatedIncomplete(): Resource['generatedIncomplete'] {
    return this.expansion()?.incomplete ?? [];
  }

  get generatorFiles(): readonly string[] {
    return this.expansion()?.files ?? NONE;
  }

  get generatorUses(): Resource['generatorUses'] {
    return this.expansion()?.uses ?? NONE;
  }

  reread(snapshot: Snapshot): Resource | undefined {
    const siblings = this.generatedBy
      ? this.generatedBy.reread(snapshot)?.generated
      : this.unit.in(snapshot)?.resources;
    return siblings?.[this.placement.index];
  }

  private expansion(): PlacedResource['expanded'] {
    if (this.type === APPLICATION_SET && !this.expanded) {
      const { value, file, maybe } = this;
      const expansion = this.unit.snapshot.ask(expanding, {
        value,
        file,
        maybe,
        ignoresPins: this.unit.tree.isPreview,
      });
      const place = { unit: this.unit, tool: 'applicationset', generatedBy: this } as const;
      this.expanded = {
        ...expansion,
        resources: expansion.applications.map((manifest, index) => new PlacedResource(manifest, { ...place, index })),
      };
    }
    return this.expanded;
  }
}
