import {
  type FieldSchema,
  isKnownKind,
  schemaOf,
  type SchemaViolation,
  validate,
  violationsByPath,
} from '../../../catalog/schemas';
import { minorOf, supportedMinors, type VersionRanges } from '../../../catalog/version';
import { definitionsOf, schemaIn } from '../../../deployment/custom-kinds';
import { isPatchedIfListed } from '../../../deployment/kustomize/kustomization';
import type { Resource } from '../../../deployment/model';
import { entryAt, select } from '../../../document/access';
import type { Mapping, Path } from '../../../document/value';
import { isTentative } from '../../../semantic/certainty';
import { versionsServing } from '../../../semantic/serving';
import { hasUnreadCrd } from '../../../semantic/argocd/api-providers';
import { groupBy } from '../../../util/group-by';
import { lazy } from '../../../util/memoize';
import type { RuleContext } from '../../rule';
import { isLeftBlankByValues } from './blanks';
import { mayBeMoot } from './moot';
import { customTarget, type Target, targetOf } from './target';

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
  /** By the JSON of a path: the violations just below it, and what is lacking at it. */
  readonly byParent: () => ReadonlyMap<string, PlacedViolation[]>;
  readonly lacksByPath: () => ReadonlyMap<string, PlacedViolation[]>;
}

/** Whether another schema objects too: in the same way, or by not having the field at all. */
function holdsIn(schema: FieldSchema | undefined, { path, keyword }: SchemaViolation, resource: Resource): boolean {
  if (!schema) return false;
  const byPath = violationsByPath(validate(schema, resource.value));
  const has = (at: Path, wanted: string): boolean =>
    byPath.get(JSON.stringify(at))?.some((other) => other.keyword === wanted) ?? false;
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
  const areValuesSettled = resource.owner?.assumptions.length === 0 && !isTentative(resource) && !isConditional;
  const isBlank = isLeftBlankByValues(violation, resource, snapshot);
  if (isBlank && !areValuesSettled) return undefined;
  if (target.component === 'kubernetes' && (isConditional || mayBeMoot(violation, resource))) return undefined;
  const isLeftOutOfLooseFile = violation.keyword === 'required' && !resource.tool;
  if (isLeftOutOfLooseFile && isPatchedIfListed(context.snapshot, resource.file, resource.kind)) return undefined;
  if (target.definitions) {
    // Tools such as istioctl take a custom resource without a name as their configuration.
    if (violation.keyword === 'required' && violation.path[0] === 'metadata' && !resource.tool) return undefined;
    const holds = target.definitions.crds.every((crd) =>
      holdsIn(schemaIn(crd, resource.apiVersion), violation, resource),
    );
    return holds ? { ...violation, isBlank } : undefined;
  }

  const possible = isConditional ? [...supportedMinors(target.component), ...target.candidates] : target.candidates;
  const candidates = versionsServing(resource, possible);
  const lastToAccept = candidates.findLastIndex(
    (version) => !holdsIn(schemaOf(catalog, resource.apiVersion, resource.kind, version), violation, resource),
  );
  if (lastToAccept < 0) return { ...violation, isBlank };

  // To use what only a few versions accept is evidence of running one; it is doubted only if they are old and few.
  const firstToRefuse = candidates[lastToAccept + 1];
  const isLikely =
    !target.isFound && !isConditional && !isTentative(resource) && lastToAccept * 2 + 2 < candidates.length;
  if (!isLikely || !firstToRefuse) return undefined;
  return { ...violation, isBlank, inVersions: { [target.component]: { since: minorOf(firstToRefuse) } } };
}

/** The schema by which a resource is judged first. None if its API version is not served: that is the thing to fix. */
export function schemaFor(resource: Resource, context: RuleContext): Pick<Report, 'target' | 'root'> | undefined {
  const { apiVersion, group, kind } = resource;
  if (!isKnownKind(group, kind)) {
    const definitions = definitionsOf(resource);
    const root = definitions && schemaIn(definitions.crds[0], apiVersion);
    return root && { target: customTarget(definitions), root };
  }
  const target = targetOf(resource, context);
  const newest = target && versionsServing(resource, target.candidates).at(-1);
  const root = newest && schemaOf(context.catalog, apiVersion, kind, newest);
  return root && { target, root };
}

/** `undefined` if nothing is wrong. */
export function reportOn(resource: Resource, context: RuleContext): Report | undefined {
  const { target, root } = schemaFor(resource, context) ?? {};
  if (!target || !root) return undefined;
  const violations = validate(root, resource.value).flatMap(
    (violation) => confirm(violation, resource, target, context) ?? [],
  );
  if (violations.length === 0 || (target.definitions && hasUnreadCrd(resource, target.definitions.crds)))
    return undefined;
  const lacks = violations.filter(({ keyword }) => keyword === 'required' || keyword === 'minProperties');
  const byParent = lazy(() => groupBy(violations, ({ path }) => JSON.stringify(path.slice(0, -1))));
  const lacksByPath = lazy(() => groupBy(lacks, ({ path }) => JSON.stringify(path)));
  return { resource, target, root, violations, byParent, lacksByPath };
}
