import { walk } from '../document/access';
import type { Origin } from '../document/origin';
import type { Mapping } from '../document/value';
import type { Snapshot } from '../workspace/snapshot';
import { type ChartUse, isApp } from './model';
import type { ChartInstall } from './rendered';
import type { BaseUnit } from './units';

export class PlacedChart implements ChartUse {
  readonly name: string;
  readonly version: string | undefined;
  readonly appVersion?: string;
  readonly repository: string | undefined;
  readonly releaseName: string | undefined;
  readonly namespace: string | undefined;
  readonly origin: Origin;
  readonly versionOrigin: Origin;
  readonly rendered: boolean;
  readonly skipsCrds: boolean;
  readonly parent: ChartUse['parent'];
  private readonly index: number;

  /** `earlier` are the unit's charts before this one. */
  constructor(
    private readonly install: ChartInstall,
    readonly unit: BaseUnit,
    earlier: ReadonlyMap<ChartInstall, ChartUse>,
  ) {
    ({
      name: this.name,
      version: this.version,
      appVersion: this.appVersion,
      repository: this.repository,
      releaseName: this.releaseName,
      namespace: this.namespace,
      origin: this.origin,
      versionOrigin: this.versionOrigin,
      rendered: this.rendered,
      skipsCrds: this.skipsCrds,
    } = install);
    const parent = install.parent && earlier.get(install.parent.chart);
    this.parent = parent && install.parent && { chart: parent, key: install.parent.key };
    this.index = earlier.size;
  }

  get value(): Mapping {
    return this.install.values();
  }

  get given(): Mapping {
    return this.install.given();
  }

  get valuesKey(): string | undefined {
    return this.install.valuesKey;
  }

  get folder(): string | undefined {
    return this.install.folder;
  }

  get valuesHome(): ChartUse['valuesHome'] {
    const { parent, unit } = this;
    const { home } = this.install;
    if (parent) return { subject: parent.chart, path: [parent.key] };
    if (!home || !isApp(unit)) return undefined;
    const source = [...walk(unit.resource.value)].find(({ value }) => value === home.value);
    return source && { subject: unit.resource, path: [...source.path, ...home.path] };
  }

  reread(snapshot: Snapshot): ChartUse | undefined {
    return this.unit.in(snapshot)?.charts[this.index];
  }
}
