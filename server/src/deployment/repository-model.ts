import type { Versions } from '../catalog/versions';
import { groupBy } from '../util/group-by';
import { lazy, memoize, NONE } from '../util/memoize';
import { filesOf, traitsOf } from '../workspace/inventory';
import { folderOf, joinPath } from '../workspace/paths';
import type { Snapshot } from '../workspace/snapshot';
import { discoveryOf, entryPointsOfFile, isTemplate } from './discovery';
import { chartOfTemplate, type EntryPoint } from './entry-point';
import { CHART_FILE } from './helm/chart';
import { kustomizationFileIn } from './kustomize/kustomization';
import type { RenderUnit, RepositoryModel, Resource } from './model';
import { DeployedTree } from './tree';
import { versionsOfRepository } from './versions/choose';

const FILES_PER_STEP = 50;
const BRANCHES = /\{\{-?\s*(?:if|with|range|define)\b/;

export const modelOf = memoize((snapshot: Snapshot) => new DiscoveredModel(snapshot));

/** Finds out who deploys what. Nothing is read until it is asked for. */
export class DiscoveredModel implements RepositoryModel {
  private rooted: DeployedTree[] = [];
  private readonly undeployed: DeployedTree[] = [];
  private readonly steps = this.discover();
  private readonly byType = lazy(() =>
    groupBy(
      this.allTrees().flatMap(({ resources }) => resources),
      ({ type }) => type,
    ),
  );
  private readonly allUnits = lazy(() => this.allTrees().flatMap(({ units }) => units));
  private readonly allVersions = lazy(() => versionsOfRepository(this));

  constructor(readonly snapshot: Snapshot) {}

  in(snapshot: Snapshot): DiscoveredModel {
    return modelOf(snapshot);
  }

  /** Does a little of the work, so that a server can answer in between; false once it is all done. */
  step(): boolean {
    return !this.steps.next().done;
  }

  get trees(): readonly DeployedTree[] {
    while (this.step());
    return this.rooted;
  }

  get units(): readonly RenderUnit[] {
    return this.allUnits();
  }

  get versions(): Versions {
    return this.allVersions();
  }

  get isFluxOnly(): boolean {
    const { hasFlux, hasApplications } = discoveryOf(this.snapshot);
    return hasFlux && !hasApplications;
  }

  ofType(type: string): readonly Resource[] {
    return this.byType().get(type) ?? NONE;
  }

  /** Units for a file that none of `units` reads, such as a vendored one that has been opened. */
  standaloneUnits(file: string): RenderUnit[] {
    return entryPointsOfFile(this.snapshot, file).flatMap((entry) => new DeployedTree(this, entry).units);
  }

  private allTrees(): DeployedTree[] {
    return [...this.trees, ...this.undeployed];
  }

  private *discover(): Generator<void> {
    for (const [index, file] of filesOf(this.snapshot).entries()) {
      traitsOf(this.snapshot, file);
      if (index % FILES_PER_STEP === FILES_PER_STEP - 1) yield;
    }
    const { roots, bundles, files } = discoveryOf(this.snapshot);
    yield* this.findRoots(roots);
    for (const preview of this.rooted.flatMap((tree) => tree.preview() ?? [])) {
      this.undeployed.push(preview);
      yield* preview.expand();
    }
    const read = new Set(
      [...this.rooted, ...this.undeployed].flatMap(({ units }) => units).flatMap((unit) => [...unit.files]),
    );
    const add = (entry: EntryPoint): Generator<void> => {
      const tree = new DeployedTree(this, entry);
      this.undeployed.push(tree);
      return tree.expand();
    };
    for (const entry of bundles.filter((bundle) => !read.has(this.keyFileOf(bundle)))) yield* add(entry);
    for (const file of this.undeployed.flatMap(({ units }) => units.flatMap((unit) => [...unit.files]))) read.add(file);
    // Templates are partially rendered even when deployed, for the branches that today's values do not take.
    // One for External Secrets may also fail in Helm on an action that was meant for the operator.
    const isPartial = (file: string): boolean =>
      chartOfTemplate(this.snapshot, file) === undefined
        ? isTemplate(this.snapshot, file)
        : (traitsOf(this.snapshot, file).isOurs ? /\{\{/ : BRANCHES).test(this.snapshot.text(file) ?? '');
    const unread = files.filter((file) => !read.has(file) || isPartial(file));
    const entries: EntryPoint[] = [];
    for (const file of unread) {
      entries.push(...entryPointsOfFile(this.snapshot, file));
      yield;
    }
    for (const entry of byFolder(entries)) yield* add(entry);
  }

  /** A root is what no other tree deploys. Of several that deploy one another, the one nearest the top stays. */
  private *findRoots(candidates: readonly EntryPoint[]): Generator<void> {
    const depth = (entry: EntryPoint): number => this.keyFileOf(entry).split('/').length;
    const deployedBy = new Map<string, Set<DeployedTree>>();
    const kept = new Set<DeployedTree>();
    const isDeployed = (entry: EntryPoint, self?: DeployedTree): boolean =>
      [...(deployedBy.get(this.keyFileOf(entry)) ?? [])].some((tree) => tree !== self && kept.has(tree));
    for (const entry of candidates.toSorted((a, b) => depth(a) - depth(b))) {
      if (isDeployed(entry)) continue;
      const tree = new DeployedTree(this, entry);
      yield* tree.expand();
      kept.add(tree);
      yield* tree.preview()?.expand() ?? [];
      for (const file of [...tree.deployedFiles(), ...(tree.preview()?.deployedFiles() ?? [])])
        deployedBy.set(file, (deployedBy.get(file) ?? new Set<DeployedTree>()).add(tree));
    }
    for (const tree of kept) if (isDeployed(tree.top.entryPoint, tree)) kept.delete(tree);
    const trees = new Map([...kept].map((tree) => [tree.top.entryPoint, tree]));
    this.rooted = byFolder([...trees.keys()]).map((entry) => trees.get(entry) ?? new DeployedTree(this, entry));
    for (const tree of this.rooted) yield* tree.expand();
  }

  /** The file that a unit reads if it deploys this entry point. */
  private keyFileOf(entry: EntryPoint): string {
    if (entry.kind === 'chart') return entry.valueFiles.at(-1) ?? joinPath(entry.folder, CHART_FILE);
    if (entry.kind === 'kustomization') return kustomizationFileIn(this.snapshot, entry.folder) ?? '';
    return entry.kind === 'files' ? (entry.files[0] ?? '') : entry.file;
  }
}

/** Loose files in one folder are taken to be applied together. */
function byFolder(entries: readonly EntryPoint[]): EntryPoint[] {
  const groups = groupBy(entries, (entry) => (entry.kind === 'files' ? folderOf(entry.files[0] ?? '') : entry));
  return [...groups.values()].flatMap((group) =>
    group.length === 1
      ? group
      : { kind: 'files', files: group.flatMap((entry) => (entry.kind === 'files' ? entry.files : [])) },
  );
}
