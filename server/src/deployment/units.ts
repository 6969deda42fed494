import type { Versions } from '../catalog/versions';
import { at, entryAt, headOf, isAbsent, itemsAt, rawTextAt, select, textAt } from '../document/access';
import { locationKey, type Origin } from '../document/origin';
import type { Mapping, Path, Value } from '../document/value';
import { groupBy } from '../util/group-by';
import { lazy, memoize, NONE } from '../util/memoize';
import type { Query, Snapshot } from '../workspace/snapshot';
import { type Cluster, type ClusterId, clusterOf } from './clusters';
import { type EntryPoint, renderEntryPoint } from './entry-point';
import { APPLICATION } from './kinds';
import {
  type App,
  type ChartUse,
  lineageOf,
  type Manifest,
  type RenderUnit,
  type Repeat,
  type Resource,
  type Source,
  type Tool,
} from './model';
import { PlacedChart } from './placed-chart';
import { PlacedResource } from './placed-resource';
import { type ChartInstall, Rendered } from './rendered';
import { describeSource, namedPathsOf, sourceValuesOf } from './sources/describe';
import {
  ABSENT,
  isOfThisRepository,
  locateChartSource,
  locateRepository,
  revisionAt,
  type SourceLocation,
} from './sources/location';
import { renderSource } from './sources/render';
import { isThisRepository } from './sources/repository';
import type { DeployedTree } from './tree';

/** What one tool rendered for a unit. */
export interface Part {
  readonly tool: Tool | undefined;
  readonly source?: Source;
  readonly rendered: Rendered;
}

/** Whether an ApplicationSet makes an app for each repository of an organisation, whose paths say nothing of this one. */
const scansRepositories = (set: Resource | undefined): boolean =>
  ['scmProvider', '*.generators.*.scmProvider'].some(
    (pattern) => select(set?.value, `spec.generators.*.${pattern}`).length > 0,
  );

const entryRendering: Query<EntryPoint, Part> = { compute: renderEntryPoint, key: (entry) => JSON.stringify(entry) };

const sourceRendering: Query<{ app: App; source: Source }, Rendered> = {
  compute: (snapshot, { app, source }) => renderSource(snapshot, app, source),
  key: ({ app: { resource, sources }, source }, cache) =>
    `${cache.idOf(resource.value)} ${source.path.join()} ${lineageOf(resource.unit).some(({ assumptions }) => assumptions.length > 0)} ${sources.map(cacheKeyOf).join()}`,
};

function cacheKeyOf({ location, folder, tool }: Source): string {
  return JSON.stringify([location, tool, folder]);
}

export abstract class BaseUnit implements RenderUnit {
  abstract readonly role: RenderUnit['role'];
  abstract readonly parent: BaseUnit | undefined;
  abstract readonly versions: Versions;
  /** The same unit in another snapshot. */
  readonly in = memoize((snapshot: Snapshot) => this.find(snapshot));

  protected readonly content = lazy(() => {
    const parts = this.render();
    const notes =
      parts.length === 1 && parts[0]
        ? parts[0].rendered
        : parts.reduce((all, { rendered }) => all.addNotes(rendered), new Rendered());
    const uses = new Map<ChartInstall, ChartUse>();
    for (const install of notes.charts) uses.set(install, new PlacedChart(install, this, uses));
    const place = (isLeftOut?: (manifest: Manifest, source?: Source) => boolean): PlacedResource[] => {
      let index = 0;
      return parts.flatMap(({ tool, source, rendered }) =>
        (isLeftOut ? rendered.manifests.filter((one) => !isLeftOut(one, source)) : rendered.manifests).map(
          (manifest) =>
            new PlacedResource(manifest, {
              unit: this,
              tool,
              source,
              index: index++,
              chart: manifest.install && uses.get(manifest.install),
            }),
        ),
      );
    };
    const all = place();
    const repeats = parts.length > 1 ? repeatsAmong(all) : NONE;
    const dropped = groupBy(repeats, (repeat) => repeat.dropped.value);
    const resources =
      repeats.length > 0
        ? place(({ value }, source) => dropped.get(value)?.some((one) => one.dropped.source === source) === true)
        : all;
    return { parts, notes, resources, repeats, charts: [...uses.values()] };
  });

  /** For each `repoURL`, the paths that this unit's Applications name under it. */
  private readonly namedPaths = lazy(() => {
    const applications = this.resources.flatMap((resource) =>
      resource.type === APPLICATION ? resource : scansRepositories(resource) ? [] : resource.generated,
    );
    return groupBy(
      applications.flatMap(({ value }) => namedPathsOf(value)),
      ([url]) => url,
    );
  });

  private readonly localUrls = new Map<string | undefined, boolean>();

  constructor(protected readonly home: DeployedTree) {}

  protected abstract render(): Part[];
  protected abstract find(snapshot: Snapshot): RenderUnit | undefined;

  get tree(): DeployedTree {
    return this.home;
  }
  get snapshot(): Snapshot {
    return this.tree.model.snapshot;
  }
  get isPartial(): boolean {
    return this.home.top.role === 'partial';
  }
  get resources(): readonly Resource[] {
    return this.content().resources;
  }
  get charts(): readonly ChartUse[] {
    return this.content().charts;
  }
  get incomplete(): RenderUnit['incomplete'] {
    return this.content().notes.incomplete;
  }
  get risks(): RenderUnit['risks'] {
    return this.content().notes.risks;
  }
  get assumptions(): RenderUnit['assumptions'] {
    return this.content().notes.assumptions;
  }
  get problems(): RenderUnit['problems'] {
    return this.content().notes.problems;
  }
  get repeatedKeys(): RenderUnit['repeatedKeys'] {
    return this.content().notes.repeatedKeys;
  }
  get remoteBases(): RenderUnit['remoteBases'] {
    return this.content().notes.remoteBases;
  }
  get uses(): RenderUnit['uses'] {
    return this.content().notes.uses;
  }
  get missing(): RenderUnit['missing'] {
    return this.content().notes.missing;
  }
  get versionPins(): RenderUnit['versionPins'] {
    return this.content().notes.versionPins;
  }
  get unmatched(): RenderUnit['unmatched'] {
    return this.content().notes.unmatched;
  }
  get files(): RenderUnit['files'] {
    return this.content().notes.files;
  }

  /** Whether the `repoURL` of one of this unit's Applications does. */
  meansThisRepository(repoURL: Value | undefined): boolean {
    const url = repoURL && (rawTextAt(repoURL) ?? '');
    const namedPaths = (): string[] =>
      this.namedPaths()
        .get(url ?? '')
        ?.map(([, named]) => named) ?? [];
    const isLocal = this.localUrls.get(url) ?? isThisRepository(this.snapshot, repoURL, namedPaths);
    this.localUrls.set(url, isLocal);
    return isLocal;
  }

  mayPatchUnseen(kind: string, name?: string): boolean {
    // A target's kind and name are regular expressions.
    const mayMatch = (pattern = '', text = pattern): boolean => pattern === text || !/^[\w-]+$/.test(pattern);
    return this.content().notes.blindPatches.some(
      (target) => mayMatch(target.kind, kind) && mayMatch(target.name, name),
    );
  }
}

/** Files that no Application is known to deploy. */
export class EntryUnit extends BaseUnit {
  readonly role: 'entry' | 'partial';
  readonly parent = undefined;

  constructor(
    tree: DeployedTree,
    readonly entryPoint: EntryPoint,
  ) {
    super(tree);
    this.role = entryPoint.kind === 'partial' || entryPoint.kind === 'fragment' ? 'partial' : 'entry';
  }

  get versions(): Versions {
    return this.home.versionsIn(undefined);
  }

  protected render(): Part[] {
    return [this.snapshot.ask(entryRendering, this.entryPoint)];
  }

  protected find(snapshot: Snapshot): RenderUnit {
    return this.tree.in(snapshot).top;
  }
}

export class AppUnit extends BaseUnit implements App {
  readonly role = 'app';
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly destination: Cluster;
  readonly cluster: ClusterId | undefined;

  private readonly described = lazy(() =>
    sourceValuesOf(this.resource.value).map(({ value, path }) => {
      const location = this.locate(value);
      const isRead = !this.notFollowed || location.kind === 'checkout';
      return describeSource(this.snapshot, this, value, path, isRead ? location : ABSENT);
    }),
  );

  constructor(
    readonly resource: PlacedResource,
    /** Why its sources are not followed, if they are not. */
    private readonly notFollowed?: string,
  ) {
    super(resource.unit.tree);
    const destination = at(resource.value, 'spec', 'destination');
    this.name = resource.name;
    this.namespace = textAt(destination, 'namespace') || undefined;
    this.destination = clusterOf(destination);
    this.cluster = this.destination.id;
  }

  get parent(): BaseUnit {
    return this.resource.unit;
  }

  get sources(): readonly Source[] {
    return this.described();
  }

  get versions(): Versions {
    return this.home.versionsIn(this.cluster);
  }

  get repeats(): readonly Repeat[] {
    return this.content().repeats;
  }

  get origin(): Origin {
    return valuesEntryOf(this.resource) ?? at(this.resource.value, 'metadata', 'name')?.origin ?? this.resource.origin;
  }

  protected render(): Part[] {
    const notes = new Rendered();
    const spec = at(this.resource.value, 'spec');
    const sources = at(spec, 'sources');
    if (at(spec, 'sourceHydrator')?.kind === 'map')
      notes.noteGap('unsupported', 'it deploys what the source hydrator writes', this.resource.origin);
    else if (
      this.sources.length === 0 ||
      (sources?.kind === 'list' && sources.open) ||
      this.sources.length < itemsAt(sources).length
    )
      notes.noteGap('unknown-value', 'its sources are not all known', this.resource.origin);
    const followed = this.sources.filter(({ folder }) => !this.notFollowed || folder === undefined);
    if (this.notFollowed && followed.length < this.sources.length)
      notes.noteGap('limit', this.notFollowed, this.resource.origin);
    const parts = followed.map((source) => ({
      tool: source.tool === 'plugin' ? undefined : source.tool,
      source,
      rendered: this.snapshot.ask(sourceRendering, { app: this, source }),
    }));
    return notes.incomplete.length > 0 ? [...parts, { tool: undefined, rendered: notes }] : parts;
  }

  protected find(snapshot: Snapshot): RenderUnit | undefined {
    return this.resource.reread(snapshot)?.app;
  }

  private locate(source: Mapping): SourceLocation {
    const { snapshot, parent } = this;
    const repoURL = at(source, 'repoURL');
    const url = rawTextAt(repoURL);
    // The app above has settled what an address means, which the few paths named here could not.
    const above =
      parent instanceof AppUnit && url
        ? parent.sources.find(({ value }) => rawTextAt(value, 'repoURL') === url)
        : undefined;
    return (
      locateChartSource(snapshot, source) ??
      locateRepository(snapshot, {
        url: textAt(repoURL),
        revision: revisionAt(source, 'targetRevision'),
        isMirror: () =>
          !scansRepositories(this.resource.generatedBy) &&
          (above?.location.root === undefined ? parent.meansThisRepository(repoURL) : isOfThisRepository(above)),
        ignoresPins: this.tree.isPreview || this.notFollowed !== undefined,
      })
    );
  }
}

function repeatsAmong(resources: readonly Resource[]): Repeat[] {
  const certain = resources.filter(
    ({ maybe, name, namespace, value }) =>
      !maybe && name !== undefined && (namespace !== undefined || isAbsent(value, 'metadata', 'namespace')),
  );
  const copies = groupBy(
    certain,
    ({ origin, type, namespace, name }) => `${locationKey(origin)} ${type} ${namespace} ${name}`,
  );
  return [...copies.values()].flatMap((group) => {
    const applied = group.at(-1);
    return applied
      ? group.filter(({ source }) => source !== applied.source).map((dropped) => ({ dropped, applied }))
      : [];
  });
}

/** For an Application that a template makes among others: the map in the values that was read most for it and not for the others. */
function valuesEntryOf({ reads, chart, unit, template, value }: Resource): Origin | undefined {
  const other = unit.resources.find((one) => one.template === template && one.value !== value);
  if (!reads || !other) return undefined;
  const mapOf = ({ path }: { path: Path }): string => JSON.stringify(path.slice(0, -1));
  const shared = new Set(other.reads?.().map(mapOf));
  const [own] = [
    ...groupBy(
      reads().filter((read) => read.path.length > 1 && !shared.has(mapOf(read))),
      mapOf,
    ).values(),
  ].sort((a, b) => b.length - a.length);
  const path = own?.[0]?.path.slice(0, -1);
  return path && (entryAt(chart?.value, ...path)?.keyOrigin ?? headOf(at(chart?.value, ...path)));
}
