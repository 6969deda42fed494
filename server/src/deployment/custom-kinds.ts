import { type FieldSchema, schemaFromCrd, splitApiVersion } from '../catalog/schemas';
import { at, flagAt, isClosed, itemsAt, select, textAt } from '../document/access';
import { setIn } from '../document/update';
import type { Mapping, Value } from '../document/value';
import { CRD } from './kinds';
import { groupBy } from '../util/group-by';
import { NONE, memoize } from '../util/memoize';
import type { RepositoryModel, Resource, AppTree } from './model';

const SCHEMA = ['schema', 'openAPIV3Schema'];

/** Larger CRDs are generated, and parsing them all would double the time of a check. */
const MAX_CHECKED_IN_FULL = 50_000;

/** The CRDs that say what a resource may hold. */
export interface Definitions {
  readonly crds: readonly [Resource, ...Resource[]];
  /** They are deployed from the same entry point. Otherwise at most the name of the destination is the same. */
  readonly isSameTree: boolean;
}

/** The CRDs that are deployed for certain, by the type that they define. */
export const crdsByType = memoize((scope: AppTree | RepositoryModel) =>
  groupBy(
    scope.ofType(CRD).filter(({ maybe, isPartial, apiVersion }) => !maybe && !isPartial && apiVersion.endsWith('/v1')),
    ({ value }) => `${textAt(value, 'spec', 'group')}/${textAt(value, 'spec', 'names', 'kind')}`,
  ),
);

export function definitionsOf({ type, unit, owner, template }: Resource): Definitions | undefined {
  const crdsIn = (scope: AppTree | RepositoryModel): readonly Resource[] => crdsByType(scope).get(type) ?? NONE;
  const isHere = (crd: Resource): boolean => owner?.cluster !== undefined && crd.owner?.cluster === owner.cluster;
  const near = crdsIn(unit.tree).filter((crd) => crd.unit === unit || isHere(crd));
  // Where apps deploy the CRDs, a file that none deploys may be meant for another version of them.
  const mayApply = (crd: Resource): boolean => (owner ? isHere(crd) : !crd.owner && template === undefined);
  const [first, ...others] = near.length > 0 ? near : crdsIn(unit.tree.model).filter(mayApply);
  return first && { crds: [first, ...others], isSameTree: near.length > 0 };
}

/** The API versions that a CRD may serve; `undefined` if they are not all known. */
export function versionsServedBy({ value }: Resource): string[] | undefined {
  const listed = itemsAt(value, 'spec', 'versions').filter((version) => flagAt(version, 'served') !== false);
  const names = listed.flatMap((version) => textAt(version, 'name') ?? []);
  return isClosed(value, 'spec', 'versions') && names.length === listed.length ? names : undefined;
}

/** The API groups that the repository's mutating webhooks name. */
export const mutatedGroups = memoize((model: RepositoryModel) =>
  model
    .ofType('admissionregistration.k8s.io/MutatingWebhookConfiguration')
    .flatMap(({ value }) => select(value, 'webhooks.*.rules.*.apiGroups.*').map((group) => textAt(group.value))),
);

const parsed = memoize((inFull: () => Value | undefined) => inFull());

/** A patch cannot reach into a schema that was left unparsed, so the text no longer tells what is deployed. */
const patchesSchemas = memoize(({ files, tree }: Resource['unit']) =>
  [...files].some((file) => /[/.]openAPIV3Schema\b/.test(tree.model.snapshot.text(file) ?? '')),
);

function openApiOf(crd: Resource, version: Value): Value | undefined {
  const own = at(version, ...SCHEMA);
  if (own?.kind !== 'unknown' || !crd.inFull) return own;
  if (crd.tool === 'kustomize' && patchesSchemas(crd.unit)) return own;
  const versions = itemsAt(parsed(crd.inFull), 'spec', 'versions');
  const namesake = versions.find((one) => textAt(one, 'name') === textAt(version, 'name'));
  return at(namesake, ...SCHEMA) ?? own;
}

const namespacedSchema = memoize((openApi: Value) => schemaFromCrd(openApi, false));
const clusterSchema = memoize((openApi: Value) => schemaFromCrd(openApi, true));

/** The schema that a CRD gives an API version, if it can be read. */
export function schemaIn(crd: Resource, apiVersion: string): FieldSchema | undefined {
  const { version: name } = splitApiVersion(apiVersion);
  const version = itemsAt(crd.value, 'spec', 'versions').find((one) => textAt(one, 'name') === name);
  const openApi = version && openApiOf(crd, version);
  return openApi && (textAt(crd.value, 'spec', 'scope') === 'Namespaced' ? namespacedSchema : clusterSchema)(openApi);
}

const restored = memoize((crd: Resource): Resource => {
  const value = itemsAt(crd.value, 'spec', 'versions').reduce<Mapping>((all, version, index) => {
    const openApi = openApiOf(crd, version);
    return openApi ? setIn(all, ['spec', 'versions', index, ...SCHEMA], openApi) : all;
  }, crd.value);
  return Object.create(crd, { value: { value } }) as Resource;
});

/** A resource to check. If it is a CRD that a person may have written, its schemas are parsed. */
export function withSchemas(resource: Resource): Resource {
  const { inFull, template, textLength = Infinity } = resource;
  // An edit inside a schema leaves the rest as it was, so the result depends on more than `value`.
  return inFull && template === undefined && textLength <= MAX_CHECKED_IN_FULL && !resource.unit.isPartial
    ? restored(resource)
    : resource;
}
