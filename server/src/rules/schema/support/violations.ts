import type { Catalog } from '../../../catalog/catalog';
import { minorOf, type Release, type ReleaseRanges, supportedMinors } from '../../../catalog/version';
import { type FieldSchema, schemaOf, validate, type Violation } from '../../../catalog/schemas';
import type { Resource } from '../../../deployment/model';
import { entryAt, select } from '../../../document/access';
import type { Mapping, Path } from '../../../document/value';
import type { RuleContext } from '../../rule';
import { isLeftBlankByValues } from './blanks';
import { releasesServing } from './serving';
import { isTentative, type Target, targetOf } from './target';

export interface Fault extends Violation {
  /** A template had nothing to print there, so values that could not be read might mend it. */
  readonly isBlank: boolean;
  /** Set where the release is not known, and only the later ones refuse it. */
  readonly releases?: ReleaseRanges;
}

/** What is wrong with a resource, in the terms of the newest release that it may meet. */
export interface Report {
  readonly resource: Resource;
  readonly target: Target;
  readonly root: FieldSchema;
  readonly faults: readonly Fault[];
}

/** Violations by their paths. */
type Verdict = ReadonlyMap<string, Violation[]>;

// Four rules ask about each manifest, and most releases share a schema.
const verdicts = new WeakMap<Mapping, Map<FieldSchema, Verdict>>();

function verdictOf(schema: FieldSchema, manifest: Mapping): Verdict {
  let bySchema = verdicts.get(manifest);
  if (!bySchema) verdicts.set(manifest, (bySchema = new Map<FieldSchema, Verdict>()));
  const known = bySchema.get(schema);
  if (known) return known;
  const verdict = new Map<string, Violation[]>();
  for (const violation of validate(schema, manifest)) {
    const key = JSON.stringify(violation.path);
    verdict.set(key, [...(verdict.get(key) ?? []), violation]);
  }
  bySchema.set(schema, verdict);
  return verdict;
}

/** Whether a release objects too: in the same way, or by not having the field at all. */
function holdsIn(release: Release, { path, keyword }: Violation, resource: Resource, catalog: Catalog): boolean {
  const schema = schemaOf(catalog, resource.apiVersion, resource.kind, release);
  if (!schema) return false;
  const verdict = verdictOf(schema, resource.value);
  const has = (at: Path, wanted: string): boolean =>
    verdict.get(JSON.stringify(at))?.some((other) => other.keyword === wanted) ?? false;
  return has(path, keyword) || path.some((_, index) => has(path.slice(0, index + 1), 'unknown'));
}

/** The condition may well be a test of the release. */
function isUnderCondition(manifest: Mapping, { path, value }: Violation): boolean {
  const isMaybe = (part: Path): boolean =>
    entryAt(manifest, ...part)?.keyOrigin.maybe === true || select(manifest, part)[0]?.value.origin.maybe === true;
  return value.origin.maybe === true || path.some((_, index) => isMaybe(path.slice(0, index + 1)));
}

function confirm(violation: Violation, resource: Resource, target: Target, context: RuleContext): Fault | undefined {
  const { catalog, snapshot } = context;
  const isConditional = isUnderCondition(resource.value, violation);
  const areValuesSettled = resource.owner !== undefined && !isTentative(resource) && !isConditional;
  const isBlank = isLeftBlankByValues(violation, resource, snapshot);
  if (isBlank && !areValuesSettled) return undefined;

  const possible = isConditional ? [...supportedMinors(target.component), ...target.releases] : target.releases;
  const releases = releasesServing(resource, possible);
  const lastToAccept = releases.findLastIndex((release) => !holdsIn(release, violation, resource, catalog));
  if (lastToAccept < 0) return { ...violation, isBlank };

  // To use what only a few releases accept is evidence of running one; it is doubted only if they are old and few.
  const firstToRefuse = releases[lastToAccept + 1];
  const isLikely =
    !target.isFound && !isConditional && !isTentative(resource) && lastToAccept * 2 + 2 < releases.length;
  if (!isLikely || !firstToRefuse) return undefined;
  return { ...violation, isBlank, releases: { [target.component]: { since: minorOf(firstToRefuse) } } };
}

/** `undefined` if nothing is wrong, or if no release serves the API version: that is the thing to mend first. */
export function reportOn(resource: Resource, context: RuleContext): Report | undefined {
  const target = targetOf(resource, context);
  const newest = target && releasesServing(resource, target.releases).at(-1);
  const root = newest && schemaOf(context.catalog, resource.apiVersion, resource.kind, newest);
  if (!target || !root) return undefined;
  const violations = [...verdictOf(root, resource.value).values()].flat();
  const faults = violations.flatMap((violation) => confirm(violation, resource, target, context) ?? []);
  return faults.length > 0 ? { resource, target, root, faults } : undefined;
}
