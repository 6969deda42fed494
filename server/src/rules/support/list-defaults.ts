import { commonListDefaults } from '../../catalog/list-defaults';
import { listDefaultsIn } from '../../catalog/schemas';
import { definitionsOf, schemaIn } from '../../deployment/custom-kinds';
import type { App, Resource } from '../../deployment/model';
import { isIgnored } from '../../deployment/sync/ignore-rules';
import { isAbsent, select } from '../../document/access';
import { type Path, UNKNOWN_MARK } from '../../document/value';
import { defaultsInLists, type KnownDefault } from '../../semantic/eso/list-defaults';
import { groupBy } from '../../util/group-by';
import { type Intent, set } from '../fix';
import type { RuleContext } from '../rule';

/** Its defaults are in the catalog, by version. */
export const ESO_GROUP = 'external-secrets.io';

export interface OmittedDefault extends KnownDefault {
  readonly path: Path;
}

/** Those on which the CRDs that the repository deploys for a resource agree. With no CRD, those of the catalog. */
function deployedDefaults(resource: Resource): readonly KnownDefault[] {
  const crds = (resource.owner && resource.group.includes('.') && definitionsOf(resource)?.crds) || [];
  const schemas = new Set(crds.map((crd) => schemaIn(crd, resource.apiVersion)));
  if (crds.length === 0)
    return commonListDefaults(resource.group, resource.kind).map(({ path, value }) => ({ pattern: path, value }));
  const all = [...schemas].flatMap((schema) => (schema ? listDefaultsIn(resource.value, schema) : []));
  return [...groupBy(all, (one) => JSON.stringify(one))].flatMap(([text, [first, ...others]]) =>
    first && others.length + 1 === schemas.size && !text.includes(UNKNOWN_MARK)
      ? { pattern: first.path, value: first.value }
      : [],
  );
}

/** The defaults that the API server will add to this manifest's list items. */
export function omittedDefaults(resource: Resource, context: RuleContext): OmittedDefault[] {
  const defaults = resource.group === ESO_GROUP ? defaultsInLists(resource, context) : deployedDefaults(resource);
  return defaults.flatMap((known) => {
    const key = known.pattern.at(-1) ?? '';
    const parents = select(resource.value, known.pattern.slice(0, -1)).filter(
      ({ value, path }) =>
        value.kind === 'map' &&
        isAbsent(value, key) &&
        // A list that lost its dash is a map, whose entries are no items.
        typeof path[known.pattern.lastIndexOf('*')] !== 'string',
    );
    return parents.map(({ path }) => ({ ...known, path: [...path, key] }));
  });
}

/** Those that no ignore rule could hide, and that therefore show under structured-merge diff. */
export function unignoredDefaults(
  resource: Resource,
  app: App,
  context: RuleContext,
  omitted: readonly OmittedDefault[] = omittedDefaults(resource, context),
): OmittedDefault[] {
  return omitted.filter(({ path }) => isIgnored(app, resource, path) === false);
}

export function writeDefaults(resource: Resource, defaults: readonly OmittedDefault[]): Intent[] {
  return defaults.map(({ path, value }) => set(resource, path, value));
}

/** The outermost list, or else the atomic map: `spec.data`, for `spec.data.*.remoteRef.key`. */
export function listOf({ pattern }: KnownDefault): string {
  return pattern.slice(0, pattern.indexOf('*')).join('.');
}
