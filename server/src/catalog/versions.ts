import type { Location } from '../document/origin';
import type { Truth } from '../document/value';
import type { ResolvedVersion } from './floating';
import { isBeyondSchemas } from './schemas/kinds';
import {
  bound,
  compareVersions,
  type Component,
  formatVersion,
  isInRange,
  isNewerThanKnown,
  minorOf,
  supportedMinors,
  type Version,
  type VersionRange,
} from './version';

/** Patches add `names`: fields, keys, settings and choices. It takes a minor version to change `behaviour`. */
export type FactKind = 'names' | 'behaviour';

export interface VersionSource extends ResolvedVersion {
  readonly component: Component;
  readonly at: Location;
  /** How it was learnt: "the argo-cd chart 7.7.11". */
  readonly evidence: string;
}

/** What is known of the versions that a resource will meet. A component may have none, or several that disagree. */
export class Versions {
  private readonly byComponent: Partial<Record<Component, readonly VersionSource[]>> = {};
  private readonly found: Partial<Record<Component, readonly Version[]>> = {};
  private readonly verdicts = new Map<string, Truth>();

  constructor(readonly sources: readonly VersionSource[] = []) {}

  sourcesOf(component: Component): readonly VersionSource[] {
    return (this.byComponent[component] ??= this.sources.filter((source) => source.component === component));
  }

  /** The version in use, if all evidence agrees on its minor. */
  version(component: Component): Version | undefined {
    const candidates = this.sourcesOf(component).some(({ orNewer }) => orNewer) ? [] : this.versionsFound(component);
    return new Set(candidates.map(minorOf)).size === 1 ? candidates.at(-1) : undefined;
  }

  /** The versions that may be in use: those found, or else every supported minor. One that floats counts as the oldest that it can be. */
  candidates(component: Component): readonly Version[] {
    const found = this.versionsFound(component);
    return found.length > 0 ? found : supportedMinors(component);
  }

  isWithin(component: Component, range: VersionRange): Truth {
    const key = `${component} ${range.since} ${range.before}`;
    if (!this.verdicts.has(key)) {
      const candidates = [...this.candidates(component), ...this.laterBounds(component, range)];
      const within = candidates.filter((version) => isInRange(version, range)).length;
      this.verdicts.set(key, within === 0 ? false : within === candidates.length || undefined);
    }
    return this.verdicts.get(key);
  }

  /** Whether the versions that were found, as far as they are known, are in the range; or else most supported minors. */
  isLikelyWithin(component: Component, range: VersionRange): boolean {
    const candidates = this.candidates(component);
    const within = candidates.filter((version) => isInRange(version, range)).length;
    return this.sourcesOf(component).length > 0 ? within === candidates.length : within * 2 > candidates.length;
  }

  /** Whether a version was found that came, or may have come, after our facts of this kind were read. */
  isBeyondData(component: Component, facts: FactKind): boolean {
    return this.sourcesOf(component).some(
      ({ version, orNewer }) =>
        orNewer || isNewerThanKnown(component, version) || (facts === 'names' && isBeyondSchemas(component, version)),
    );
  }

  /** These versions, with the components that `stronger` names taken from it. */
  overriddenBy(stronger: readonly VersionSource[]): Versions {
    const kept = this.sources.filter(({ component }) => !stronger.some((source) => source.component === component));
    return new Versions([...stronger, ...kept]);
  }

  /** The ends of a range that a floating version, or one that was not found, may have reached. */
  private laterBounds(component: Component, { since, before }: VersionRange): Version[] {
    const sources = this.sourcesOf(component);
    const floors =
      sources.length > 0
        ? sources.flatMap(({ version, orNewer }) => (orNewer ? version : []))
        : supportedMinors(component).slice(-1);
    return [since, before]
      .flatMap((text) => (text === undefined ? [] : bound(text)))
      .filter((end) => floors.some((floor) => compareVersions(end, floor) > 0));
  }

  /** Oldest first, and each once however many clusters install it. */
  private versionsFound(component: Component): readonly Version[] {
    return (this.found[component] ??= [
      ...new Map(this.sourcesOf(component).map(({ version }) => [formatVersion(version), version])).values(),
    ].sort(compareVersions));
  }
}
