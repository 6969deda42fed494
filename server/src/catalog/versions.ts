import type { Location } from '../document/origin';
import type { Truth } from '../document/value';
import {
  compareReleases,
  type Component,
  formatRelease,
  isInRange,
  minorOf,
  type Release,
  type ReleaseRange,
  supportedMinors,
} from './releases';

export interface VersionSource {
  readonly component: Component;
  readonly release: Release;
  readonly at: Location;
  /** How it was learnt: "the argo-cd chart 7.7.11". */
  readonly evidence: string;
}

/** What is known of the releases that a resource will meet. A component may have none, or several that disagree. */
export class Versions {
  private readonly byComponent: Partial<Record<Component, readonly VersionSource[]>> = {};
  private readonly found: Partial<Record<Component, readonly Release[]>> = {};

  constructor(readonly sources: readonly VersionSource[] = []) {}

  sourcesOf(component: Component): readonly VersionSource[] {
    return (this.byComponent[component] ??= this.sources.filter((source) => source.component === component));
  }

  /** The release in use, if all evidence agrees on its minor. */
  release(component: Component): Release | undefined {
    const releases = this.releasesFound(component);
    return new Set(releases.map(minorOf)).size === 1 ? releases.at(-1) : undefined;
  }

  /** The releases that may be in use: those found, or else every supported minor. */
  candidates(component: Component): readonly Release[] {
    const found = this.releasesFound(component);
    return found.length > 0 ? found : supportedMinors(component);
  }

  isWithin(component: Component, range: ReleaseRange): Truth {
    const candidates = this.candidates(component);
    const within = candidates.filter((release) => isInRange(release, range)).length;
    return within === 0 ? false : within === candidates.length || undefined;
  }

  /** Whether the release is in the range or, with none found, most supported minors are. */
  isLikelyWithin(component: Component, range: ReleaseRange): boolean {
    if (this.sourcesOf(component).length > 0) return this.isWithin(component, range) === true;
    const minors = supportedMinors(component);
    return minors.filter((release) => isInRange(release, range)).length * 2 > minors.length;
  }

  /** These versions, with the components that `stronger` names taken from it. */
  overriddenBy(stronger: readonly VersionSource[]): Versions {
    const kept = this.sources.filter(({ component }) => !stronger.some((source) => source.component === component));
    return new Versions([...stronger, ...kept]);
  }

  /** Oldest first, and each once however many clusters install it. */
  private releasesFound(component: Component): readonly Release[] {
    return (this.found[component] ??= [
      ...new Map(this.sourcesOf(component).map(({ release }) => [formatRelease(release), release])).values(),
    ].sort(compareReleases));
  }
}
