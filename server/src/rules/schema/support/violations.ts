import type { Catalog } from '../../../catalog/catalog';
import { minorOf, type Version, type VersionRanges, supportedMinors } from '../../../catalog/version';
import { type FieldSchema, schemaOf, validate, type SchemaViolation } from '../../../catalog/schemas';
import type { Resource } from '../../../deployment/model';
import { entryAt, select } from '../../../document/access';
import type { Mapping, Path } from '../../../document/value';
import type { RuleContext } from '../../rule';
import { isLeftBlankByValues } from './blanks';
import { versionsServing } from './serving';
import { isTentative, type Target, targetOf } from './target';

export interface PlacedViolation extends SchemaViolation {
  /** A template had nothing to print there, so values that could not be read might fix it. */
  readonly isBlank: boolean;
  /** Set where the version is not known, and only the later ones refuse it. */
  readonly inVersions?: VersionRanges;
}

/** What is wrong with a resource, in the terms of the newest version that it may meet. */
export interface Report {
  readonly resource: Resource;
  readonly target: Target;
  readonly root: FieldSchema;
  readonly violations: readonly PlacedViolation[];
}

/** Violations by their paths. */
type Verdict = ReadonlyMap<string, SchemaViolation[]>;

// Four rules ask about each manifest, and most versions share a schema.
const verdicts = new WeakMap<Mapping, Map<FieldSchema, Verdict>>();

function verdictOf(schema: FieldSchema, manifest: Mapping): Verdict {
  let bySchema = verdicts.get(manifest);
  if (!bySchema) verdicts.set(manifest, (bySchema = new Map<FieldSchema, Verdict>()));
  const known = bySchema.get(schema);
  if (known) return known;
  const verdict = new Map<string, SchemaViolation[]>();
  for (const violation of validate(schema, manifest)) {
    const key = JSON.stringify(violation.path);
    verdict.set(key, [...(verdict.get(key) ?? []), violation]);
  }
  bySchema.set(schema, verdict);
  return verdict;
}

/** Whether a version objects too: in the same way, or by not having the field at all. */
function holdsIn(version: Version, { path, keyword }: SchemaViolation, resource: Resource, catalog: Catalog): boolean {
  const schema = schemaOf(catalog, resource.apiVersion, resource.kind, version);
  if (!schema) return false;
  const verdict = verdictOf(schema, resource.value);
  const has = (at: Path, wanted: string): boolean =>
    verdict.get(JSON.stringify(at))?.some((other) => other.keyword === wanted) ?? false;
  return has(path, keyword) || path.some((_, index) => has(path.slice(0, index + 1), 'unknown'));
}

/** The condition may well be a test of the version. */
function isUnderCondition(manifest: Mapping, { path, value }: SchemaViolation): boolean {
  const isMaybe = (part: Path): boolean =>
    entryAt(manifest, ...part)?.keyOrigin.maybe === true || select(manifest, part)[0]?.value.origin.maybe === true;
  return value.origin.maybe === true || path.some((_, index) => isMaybe(path.slice(0, index + 1)));
}

function confirm(
  violation: SchemaViolation,
  resource: Resource,
  target: Target,
  context: RuleContext,
): PlacedViolation | undefined {
  const { catalog, snapshot } = context;
  const isConditional = isUnderCondition(resource.value, violation);
  const areValuesSettled = resource.owner !== undefined && !isTentative(resource) && !isConditional;
  const isBlank = isLeftBlankByValues(violation, resource, snapshot);
  if (isBlank && !areValuesSettled) return undefined;

  const possible = isConditional ? [...supportedMinors(target.component), ...target.candidates] : target.candidates;
  const candidates = versionsServing(resource, possible);
  const lastToAccept = candidates.findLastIndex((version) => !holdsIn(version, violation, resource, catalog));
  if (lastToAccept < 0) return { ...violation, isBlank };

  // To use what only a few versions accept is evidence of running one; it is doubted only if they are old and few.
  const firstToRefuse = candidates[lastToAccept + 1];
  const isLikely =
    !target.isFound && !isConditional && !isTentative(resource) && lastToAccept * 2 + 2 < candidates.length;
  if (!isLikely || !firstToRefuse) return undefined;
  return { ...violation, isBlank, inVersions: { [target.component]: { since: minorOf(firstToRefuse) } } };
}

/** `undefined` if nothing is wrong, or if its API version is not served: that is the thing to fix first. */
export function reportOn(resource: Resource, context: RuleContext): Report | undefined {
  const target = targetOf(resource, context);
  const newest = target && versionsServing(resource, target.candidates).at(-1);
  const root = newest && schemaOf(context.catalog, resource.apiVersion, resource.kind, newest);
  if (!target || !root) return undefined;
  const found = [...verdictOf(root, resource.value).values()].flat();
  const violations = found.flatMap((violation) => confirm(violation, resource, target, context) ?? []);
  return violations.length > 0 ? { resource, target, root, violations } : undefined;
}
