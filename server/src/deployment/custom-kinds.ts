import { type FieldSchema, schemaFromCrd, splitApiVersion } from '../catalog/schemas';
import { at, flagAt, isClosed, itemsAt, select, textAt } from '../document/access';
import type { FullParse } from '../document/crd-schemas';
import { setIn } from '../document/update';
import type { Mapping, Value } from '../document/value';
import { groupBy } from '../util/group-by';
import { memoize, memoizeText, NONE } from '../util/memoize';
import { CRD } from './kinds';
import type { AppTree, RepositoryModel, Resource } from './model';

const SCHEMA = ['schema', 'openAPIV3Schema'];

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

/** A patch cannot reach into a schema that was left unparsed, so the text no longer tells what is deployed. */
const patchesSchemas = memoize(({ files, tree }: Resource['unit']) =>
  [...files].some((file) => /[/.]openAPIV3Schema\b/.test(tree.model.snapshot.text(file) ?? '')),
);

const hasSchemasUnparsed = (crd: Resource): boolean =>
  crd.inFull !== undefined && !(crd.tool === 'kustomize' && patchesSchemas(crd.unit));

const versionNamed = (crd: Value | undefined, name: string | undefined): Value | undefined =>
  itemsAt(crd, 'spec', 'versions').find((one) => textAt(one, 'name') === name);

const namespacedSchema = memoize((openApi: Value) => schemaFromCrd(openApi, false));
const clusterSchema = memoize((openApi: Value) => schemaFromCrd(openApi, true));

function schemaOfVersion(crd: Value | undefined, name: string): FieldSchema | undefined {
  const openApi = at(versionNamed(crd, name), ...SCHEMA);
  return openApi && (textAt(crd, 'spec', 'scope') === 'Namespaced' ? namespacedSchema : clusterSchema)(openApi);
}

const unparsedSchemas = memoize((inFull: FullParse) => memoizeText((name) => schemaOfVersion(inFull('lazily'), name)));

/** The schema that a CRD gives an API version, if it can be read. */
export function schemaIn(crd: Resource, apiVersion: string): FieldSchema | undefined {
  const { version: name } = splitApiVersion(apiVersion);
  const isUnparsed = at(versionNamed(crd.value, name), ...SCHEMA)?.kind === 'unknown' && hasSchemasUnparsed(crd);
  return isUnparsed && crd.inFull ? unparsedSchemas(crd.inFull)(name) : schemaOfVersion(crd.value, name);
}

const parsed = memoize((inFull: FullParse) => inFull());

/** A CRD with its schemas parsed, however large they are. */
export const withAllSchemas = memoize((crd: Resource): Resource => {
  const value = itemsAt(crd.value, 'spec', 'versions').reduce<Mapping>((all, version, index) => {
    const isUnparsed = at(version, ...SCHEMA)?.kind === 'unknown' && hasSchemasUnparsed(crd);
    const openApi =
      isUnparsed && crd.inFull && at(versionNamed(parsed(crd.inFull), textAt(version, 'name')), ...SCHEMA);
    return openApi ? setIn(all, ['spec', 'versions', index, ...SCHEMA], openApi) : all;
  }, crd.value);
  return Object.create(crd, { value: { value } }) as Resource;
});
