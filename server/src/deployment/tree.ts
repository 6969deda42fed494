import type { Versions } from '../catalog/versions';
import { locationKey } from '../document/origin';
import { sameValue } from '../document/value';
import { groupBy } from '../util/group-by';
import { lazy, memoize, NONE } from '../util/memoize';
import { nameOf, rootOf, withoutRoot } from '../workspace/paths';
import type { Snapshot } from '../workspace/snapshot';
import { argoSettingsOf } from './argo-settings';
import type { ClusterId } from './clusters';
import type { EntryPoint } from './entry-point';
import {
  type App,
  type AppTree,
  type ArgoSettings,
  type ChartUse,
  isApp,
  lineageOf,
  type RenderUnit,
  type Resource,
} from './model';
import type { PlacedResource } from './placed-resource';
import type { DiscoveredModel } from './repository-model';
import { sourceUsesOf } from './sources/uses';
import { AppUnit, EntryUnit } from './units';
import { versionsOfTree } from './versions/choose';

const MAX_APPS = 5000;
const MAX_APP_DEPTH = 20;

export class DeployedTree implements AppTree {
  readonly top: EntryUnit;
  readonly profile: string | undefined;
  readonly in = memoize(
    (snapshot: Snapshot): DeployedTree =>
      new DeployedTree(this.model.in(snapshot), this.top.entryPoint, this.isPreview),
  );
  private readonly appsByDeclaration = new Map<string, AppUnit[]>();
  private readonly versionsByCluster = new Map<string | undefined, Versions>();
  private readonly found = new Set<RenderUnit>();
  private isExpanded = false;

  private readonly allResources = lazy(() => {
    const all: Resource[] = [];
    for (const { resources } of this.units) for (const resource of resources) all.push(resource, ...resource.generated);
    if (this.apps.length === 0) return all;
    // What an entry point bootstraps is often deployed again by one of its own apps.
    const identity = ({ origin, name }: Resource): string => `${locationKey(origin)} ${name}`;
    const copyKey = ({ file, type, name }: Resource): string => `${withoutRoot(file)} ${type} ${name}`;
    const own = all.filter(({ unit }) => unit === this.top);
    const names = new Set(own.map(({ name }) => name));
    const below = all.slice(own.length);
    const deployed = new Set(
      below.filter(({ name }) => names.has(name)).map((one) => (rootOf(one.file) === '' ? identity : copyKey)(one)),
    );
    if (deployed.size === 0) return all;
    return own.filter((one) => !deployed.has(identity(one)) && !deployed.has(copyKey(one))).concat(below);
  });
  private readonly byType = lazy(() => groupBy(this.resources, ({ type }) => type));
  private readonly allUnits = lazy(() => {
    Array.from(this.expand());
    return [...this.found];
  });
  private readonly allApps = lazy(() => this.units.filter(isApp));
  private readonly allCharts = lazy(() => this.units.flatMap(({ charts }) => charts));
  private readonly settings = lazy(() => argoSettingsOf(this));
  /** The files that its apps deploy. */
  readonly deployedFiles = lazy(() => new Set(this.apps.flatMap(({ files }) => [...files])));
  /** The working tree is still checked where an app is pinned to a tag or commit, as if the app followed it. */
  readonly preview = lazy((): DeployedTree | undefined => {
    const isPinned = (unit: RenderUnit): boolean =>
      sourceUsesOf(unit).some(({ location }) => location.kind === 'revision');
    return !this.isPreview && this.units.some(isPinned)
      ? new DeployedTree(this.model, this.top.entryPoint, true)
      : undefined;
  });

  constructor(
    readonly model: DiscoveredModel,
    entryPoint: EntryPoint,
    readonly isPreview = false,
  ) {
    this.top = new EntryUnit(this, entryPoint);
    this.profile =
      entryPoint.kind === 'chart' && entryPoint.isGuessed
        ? nameOf(entryPoint.valueFiles.at(-1) ?? 'values.yaml')
        : undefined;
  }

  /** Follows Applications outward from the entry point, pausing after each unit. */
  *expand(): Generator<void> {
    if (this.isExpanded) return;
    this.found.add(this.top);
    for (const unit of this.found) {
      for (const resource of unit.resources) {
        if (resource.app) this.found.add(resource.app);
        for (const { app } of resource.generated) if (app) this.found.add(app);
      }
      yield;
    }
    this.isExpanded = true;
  }

  /** An Application that is reached again, as one that manages itself is, is the same app. */
  appOf(resource: PlacedResource): App {
    const key = `${locationKey(resource.origin)} ${resource.name}`;
    const declared = this.appsByDeclaration.get(key) ?? [];
    const lineage = lineageOf(resource.unit);
    const again =
      resource.name && declared.find((app) => lineage.includes(app) || sameValue(app.resource.value, resource.value));
    if (again) return again;
    const isItself = (app: App): boolean =>
      app.name === resource.name &&
      app.resource.namespace === resource.namespace &&
      app.resource.file !== resource.file;
    // An app that deploys another revision or repository may find a copy of itself there.
    const original = resource.name && rootOf(resource.file) !== '' && lineage.filter(isApp).find(isItself);
    if (original) return original;
    let notFollowed: string | undefined;
    if (this.top.role === 'partial') notFollowed = 'it may not be deployed';
    else if (lineage.length > MAX_APP_DEPTH) notFollowed = `it is more than ${MAX_APP_DEPTH} apps deep`;
    else if (this.found.size > MAX_APPS) notFollowed = `its tree has more than ${MAX_APPS} apps`;
    else if (lineage.some((unit) => isApp(unit) && unit.name === resource.name && unit.resource.file === resource.file))
      notFollowed = 'it deploys itself';
    const app = new AppUnit(resource, notFollowed);
    this.appsByDeclaration.set(key, [...declared, app]);
    return app;
  }

  get units(): readonly RenderUnit[] {
    return this.allUnits();
  }
  get apps(): readonly App[] {
    return this.allApps();
  }
  get resources(): readonly Resource[] {
    return this.allResources();
  }
  get charts(): readonly ChartUse[] {
    return this.allCharts();
  }
  get argoSettings(): ArgoSettings {
    return this.settings();
  }

  ofType(type: string): readonly Resource[] {
    return this.byType().get(type) ?? NONE;
  }

  versionsIn(cluster: ClusterId | undefined): Versions {
    const versions = this.versionsByCluster.get(cluster) ?? versionsOfTree(this, cluster);
    this.versionsByCluster.set(cluster, versions);
    return versions;
  }
}
