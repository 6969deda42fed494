import { IMMUTABLE_KINDS, type Recreation } from '../../catalog/immutable-fields';
import { componentOf, schemaOf, validate } from '../../catalog/schemas';
import type { Resource } from '../../deployment/model';
import { modelOf } from '../../deployment/repository-model';
import { formatPath, startsWith } from '../../document/access';
import type { Path } from '../../document/value';
import type { Pair } from '../../semantic/changes/compare';
import { earlierResource, keepsIdentity } from '../../semantic/changes/identity';
import { isForcedBy, refusalsOf } from '../../semantic/changes/refusals';
import { EXTERNAL_SECRET_TYPES } from '../../semantic/eso/kinds';
import { kindAndName, listed } from '../../semantic/wording';
import type { Analysis } from '../analysis';

const COSTS: Partial<Record<Recreation, string>> = {
  reruns: ', which runs it again',
  interrupts: ', which stops its pods',
  'by-hand': ' with --cascade=orphan',
  'loses-data': ', so copy any data first',
};

const POD_TAKES = /^spec\.(?:tolerations|activeDeadlineSeconds|\w+\[\d+\]\.image$)/;

/** What it takes to deploy a fix's change to a resource, if a live object may refuse it. */
export function refusedUpdateOf(analysis: Analysis, { before, after }: Pair<Resource>): string | undefined {
  if (!before || !after || !keepsIdentity({ before, after })) return undefined;
  const recreation = IMMUTABLE_KINDS[before.type]?.recreation ?? 'rename';
  const changed = (old: Resource): Path[] =>
    refusalsOf(old, after, 'possible')
      .flatMap(({ differences }) => differences.map(({ path }) => path))
      .filter((path) => old.type !== 'Pod' || !POD_TAKES.test(formatPath(path)))
      .filter((path) => !neverStoredIn(analysis, old).some((part) => startsWith(path, part)));
  const live = changed(before).length > 0 && liveManifestOf(analysis, before);
  const paths = live ? changed(live) : [];
  // Whether it is forced comes last, as that needs the versions of the whole fixed repository.
  if (paths.length === 0 || (recreation !== 'loses-data' && isForcedBy(after, after))) return undefined;
  const fields = listed(paths.map(formatPath), 3);
  const object = `${EXTERNAL_SECRET_TYPES.includes(after.type) ? 'Secret of ' : ''}${kindAndName(after)}`;
  return `${fields} cannot be updated: a live ${object} must be deleted${COSTS[recreation] ?? ' first'}`;
}

/** Without a base revision, the mistake may have been deployed long ago. */
function liveManifestOf({ options: { base } }: Analysis, resource: Resource): Resource | undefined {
  if (!base) return resource;
  const mayBeIt = ({ name }: Resource): boolean => !name || name === resource.name;
  const isNew = !modelOf(base).ofType(resource.type).some(mayBeIt);
  return isNew ? undefined : (earlierResource(resource, modelOf(base)) ?? resource);
}

/** The fields that the API server drops or refuses. */
function neverStoredIn({ options }: Analysis, { apiVersion, group, kind, unit, value }: Resource): Path[] {
  const version = unit.versions.candidates(componentOf(group) ?? 'kubernetes').at(-1);
  const schema = version && schemaOf(options.catalog, apiVersion, kind, version);
  return schema ? validate(schema, value).map(({ path }) => path) : [];
}
