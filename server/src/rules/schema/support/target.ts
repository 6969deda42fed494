import { formatResolved } from '../../../catalog/floating';
import { componentOf } from '../../../catalog/schemas';
import {
  compareVersions,
  type Component,
  COMPONENT_NAMES,
  isOlderThanKnown,
  supportedMinors,
  type Version,
} from '../../../catalog/version';
import type { Versions, VersionSource } from '../../../catalog/versions';
import type { Definitions } from '../../../deployment/custom-kinds';
import type { Resource } from '../../../deployment/model';
import { isTentative } from '../../../semantic/certainty';
import type { Problem, Related, RuleContext } from '../../rule';

/** A fleet has a source for each cluster. */
const MAX_EVIDENCE = 10;

/** The versions against which a resource is judged. */
export interface Target {
  readonly component: Component;
  /** Oldest first. */
  readonly candidates: readonly Version[];
  /** They were found in the repository; otherwise they are all the supported ones. */
  readonly isFound: boolean;
  /** One is newer than our data, and may accept what we do not know. */
  readonly isBeyondData: boolean;
  /** "Longhorn". */
  readonly name: string;
  /** "Longhorn 1.9.2"; absent if no version was found. */
  readonly label?: string;
  /** Where the versions were found. */
  readonly evidence: readonly Related[];
  /** Set for a kind that only the repository's own CRDs describe. No version then plays a part. */
  readonly definitions?: Definitions;
}

/** `undefined` where there is nothing to say: we lack the version, or the set that makes the Application is checked instead. */
export function targetOf(resource: Resource, { versions }: RuleContext, group = resource.group): Target | undefined {
  const component = componentOf(group);
  if (!component || resource.generatedBy) return undefined;
  const candidates = versions.candidates(component);
  if (candidates.some((version) => isOlderThanKnown(component, version))) return undefined;

  const sources = isTentative(resource) ? [] : versions.sourcesOf(component);
  return new ProductTarget(component, sources, sources.length > 0 ? candidates : supportedMinors(component), versions);
}

/** Every resource gets one, and few are asked for their words. */
class ProductTarget implements Target {
  constructor(
    readonly component: Component,
    private readonly sources: readonly VersionSource[],
    readonly candidates: readonly Version[],
    private readonly versions: Versions,
  ) {}

  get isFound(): boolean {
    return this.sources.length > 0;
  }

  get isBeyondData(): boolean {
    return this.versions.isBeyondData(this.component, 'names');
  }

  get name(): string {
    return COMPONENT_NAMES[this.component];
  }

  get label(): string | undefined {
    const found = this.sources.toSorted((a, b) => compareVersions(a.version, b.version)).map(formatResolved);
    return this.isFound ? `${this.name} ${[...new Set(found)].join(' or ')}` : undefined;
  }

  get evidence(): Related[] {
    return this.sources.slice(0, MAX_EVIDENCE).map((source) => ({
      at: source.at,
      message: `${this.name} ${formatResolved(source)} is known from ${source.evidence}`,
    }));
  }
}

export function customTarget(definitions: Definitions): Target {
  const evidence = definitions.crds.slice(0, MAX_EVIDENCE).map(({ origin }) => ({ at: origin, message: 'Its CRD' }));
  const name = 'Its CRD';
  return { component: 'kubernetes', candidates: [], isFound: true, isBeyondData: false, name, evidence, definitions };
}

/** Points to the repository's own CRD, if the problem rests on one. */
export function withDefinition({ definitions, evidence }: Target, problem: Problem): Problem {
  if (!definitions) return problem;
  const related = [...(problem.related ?? []), ...evidence];
  if (definitions.isSameTree) return { ...problem, related };
  const message = `${problem.message} This holds if its cluster has the CRD that is in this repository.`;
  return { ...problem, related, message, severity: 'warning' };
}

/** A version that came after our data may allow what we take for a mistake. */
export function hedged(target: Target, problem: Problem): Problem {
  if (target.definitions) return withDefinition(target, problem);
  return { ...problem, restsOn: { component: target.component, facts: 'names' } };
}
