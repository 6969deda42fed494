import { formatVersion } from '../../../catalog/floating';
import {
  compareReleases,
  type Component,
  COMPONENT_NAMES,
  isOlderThanKnown,
  type Release,
  supportedMinors,
} from '../../../catalog/version';
import { componentOf } from '../../../catalog/schemas';
import type { Resource } from '../../../deployment/model';
import type { Problem, Related, RuleContext } from '../../rule';

/** A fleet has a source for each cluster. */
const MAX_EVIDENCE = 10;

/** The releases against which a resource is judged. */
export interface Target {
  readonly component: Component;
  /** Oldest first. */
  readonly releases: readonly Release[];
  /** They were found in the repository; otherwise they are all the supported ones. */
  readonly isFound: boolean;
  /** One is newer than our data, and may accept what we do not know. */
  readonly isBeyondData: boolean;
  /** "Longhorn". */
  readonly name: string;
  /** "Longhorn 1.9.2"; absent if no release was found. */
  readonly label?: string;
  /** Where the releases were found. */
  readonly evidence: readonly Related[];
}

/** What may not be deployed at all need not suit the release in use. */
export function isTentative({ maybe, isSketched }: Resource): boolean {
  return maybe || isSketched;
}

/** `undefined` where there is nothing to say: we lack the release, or the set that makes the Application is checked instead. */
export function targetOf(resource: Resource, { versions }: RuleContext): Target | undefined {
  const component = componentOf(resource.group);
  if (!component || resource.generatedBy) return undefined;
  const candidates = versions.candidates(component);
  if (candidates.some((release) => isOlderThanKnown(component, release))) return undefined;

  const sources = isTentative(resource) ? [] : versions.sourcesOf(component);
  const name = COMPONENT_NAMES[component];
  return {
    component,
    releases: sources.length > 0 ? candidates : supportedMinors(component),
    isFound: sources.length > 0,
    isBeyondData: versions.isBeyondData(component, 'names'),
    name,
    label:
      sources.length > 0
        ? `${name} ${[...new Set(sources.toSorted((a, b) => compareReleases(a.release, b.release)).map(formatVersion))].join(' or ')}`
        : undefined,
    evidence: sources.slice(0, MAX_EVIDENCE).map((source) => ({
      at: source.at,
      message: `${name} ${formatVersion(source)} is known from ${source.evidence}`,
    })),
  };
}

/** A release that came after our data may allow what we take for a mistake. */
export function hedged({ component }: Target, problem: Problem): Problem {
  return { ...problem, restsOn: { component, facts: 'names' } };
}
