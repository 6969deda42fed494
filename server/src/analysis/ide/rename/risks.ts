import { isApp, type Resource } from '../../../deployment/model';
import { flagAt, select, textAt, textOr } from '../../../document/access';
import { EXTERNAL_SECRET_TYPES, inSpec } from '../../../semantic/eso/kinds';
import type { Declaration } from '../../../semantic/references/declarations';
import { CERTIFICATE, GATEWAY } from '../../../semantic/references/fields';
import { BUILT_IN } from '../../../semantic/references/makers';
import { isUnderstood } from '../../../semantic/references/mentions';
import { isResource, kindOf, type Referrer } from '../../../semantic/references/references';
import { mayBeDerived } from '../../../semantic/references/surroundings';
import { kindAndName, listed } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { mentionsLeft } from './leftovers';
import { gapIn, isEdited, placeIn } from './links';
import type { ObjectOccurrences, Occurrences } from './occurrences';

/** What the user has to accept before a rename that renders as it should. */
export function risksOf(analysis: Analysis, found: Occurrences): string[] {
  const owners = 'parts' in found ? found.parts.map(({ owner }) => owner) : found.declarations;
  const users = ('parts' in found ? found.uses : found.references).filter(({ from }) => !from.unit.isPartial);
  const isFixed =
    users.some(({ from, path }) => isImmutable(from) || path[0] === 'roleRef' || path[1] === 'serviceName') ||
    ('parts' in found && owners.some(({ resource }) => isImmutable(resource)));
  const trees = new Set(owners.map(({ resource }) => resource.unit.tree));
  const apart = users.filter(({ from }) => !trees.has(from.unit.tree)).map(({ origin }) => placeIn(analysis, origin));
  const revisions = new Set(owners.map(({ resource }) => revisionOf(resource)));
  const isLate =
    !revisions.has(undefined) && users.some(({ from }) => revisionOf(from) && !revisions.has(revisionOf(from)));
  return [
    ...('parts' in found ? [] : [...losses(found), unseenUser(found), leftovers(analysis, found)]),
    isFixed && 'It changes a field that is immutable, so an object that is live must be recreated.',
    apart.length > 0 &&
      `It edits what is deployed apart, and may mean a namesake on another cluster: ${listed(apart)}.`,
    isLate && 'The apps follow different revisions, so they do not get the new name together.',
  ].filter((risk) => typeof risk === 'string');
}

const isImmutable = (subject: Referrer): boolean =>
  isResource(subject) && /^(?:PersistentVolume|StorageClass|Job|Pod)$/.test(subject.kind);

/** The revision from which an app gets its files in this repository. */
function revisionOf({ unit }: Referrer): string | undefined {
  const source = isApp(unit) ? unit.sources.find(({ value }) => !textAt(value, 'chart')) : undefined;
  return source && textOr('', source.value, 'targetRevision')?.replace(/^(?:main|master|)$/, 'HEAD');
}

const DATA_LOSS = 'which deletes its data once the old one is pruned';
const NEW_ADDRESS = 'makes a new load balancer, which may get another address';

const LOSSES = new Map([
  [
    'PersistentVolumeClaim',
    `makes a new, empty claim, and deletes the data of the old one once that is pruned, unless its volume is retained`,
  ],
  ['ServiceAccount', 'changes its identity, which a cloud role or a secret store may trust by name'],
  ['PersistentVolume', 'replaces it, and a claim that is bound cannot follow'],
  ['Namespace', 'makes a new namespace, and deletes everything in the old one, volumes included, once that is pruned'],
  ['apps/StatefulSet', 'gives its pods new, empty claims'],
  ['longhorn.io/Volume', `replaces it, ${DATA_LOSS}`],
  ['postgresql.cnpg.io/Cluster', `replaces the database, ${DATA_LOSS}`],
  ['rabbitmq.com/RabbitmqCluster', `replaces the broker, ${DATA_LOSS}`],
  ['elasticsearch.k8s.elastic.co/Elasticsearch', `replaces the cluster, ${DATA_LOSS}`],
  [GATEWAY, NEW_ADDRESS],
  ['objectbucket.io/ObjectBucketClaim', `replaces the bucket, ${DATA_LOSS}`],
  ['bitnami.com/SealedSecret', 'keeps it from being decrypted, unless it is sealed again or was sealed for any name'],
  [
    'storage.k8s.io/StorageClass',
    'changes a field that live claims refuse to change, so they have to be recreated, which deletes their data',
  ],
]);

function lossOf(resource: Resource): string | undefined {
  const { type, value } = resource;
  if (
    EXTERNAL_SECRET_TYPES.includes(type) &&
    select(value, inSpec(resource, 'dataFrom', '*', 'sourceRef', 'generatorRef')).length > 0
  )
    return 'generates new values, and the old ones are lost';
  if (type === CERTIFICATE && flagAt(value, 'spec', 'isCA'))
    return 'or its Secret may make a new authority, which nothing trusts yet';
  return type === 'Service' && textAt(value, 'spec', 'type') === 'LoadBalancer' ? NEW_ADDRESS : LOSSES.get(type);
}

function losses({ declarations }: ObjectOccurrences): Set<string> {
  return new Set(
    declarations.flatMap(({ resource }) => {
      const loss = lossOf(resource);
      return loss ? `Renaming ${kindAndName(resource)} ${loss}.` : [];
    }),
  );
}

/** Kinds that nothing looks for by name, unless the repository says so. */
const NAME_IS_FREE =
  /^(?:apps|batch|autoscaling|policy|monitoring\.coreos\.com)\/|^Service$|(?:Ingress|Route\w*|Binding|Policy)$/;

/** A program may know an object by a name that no manifest gives it. */
function unseenUser({ declarations, references }: ObjectOccurrences): string | undefined {
  const isFixed = ({ type, name = '', namespace, resource }: Declaration): boolean =>
    name.startsWith('argocd-') ||
    BUILT_IN.get(type)?.test(name) === true ||
    gapIn(resource.unit) !== undefined ||
    (/^(?:Secret|ConfigMap)$/.test(type) &&
      references.every(({ from }) => isUnderstood(from)) &&
      mayBeDerived(name, resource.unit, namespace));
  // A Certificate or an ExternalSecret whose Secret has another name is known by that one.
  const isFree = ({ type }: Declaration): boolean =>
    NAME_IS_FREE.test(type) || [CERTIFICATE, ...EXTERNAL_SECRET_TYPES].includes(type);
  const known = declarations.find((one) => !isFree(one) && (references.length === 0 || isFixed(one)));
  return known && `A program or chart that is not in the repository may know this ${kindOf(known.type)} by its name.`;
}

/** Text that may mean the object, and is not edited: a host name, a script, a field of some operator. */
function leftovers(analysis: Analysis, found: ObjectOccurrences): string | undefined {
  const places = found.declarations
    .flatMap((one) =>
      [...new Set([one.name ?? found.name, found.name])].flatMap((name) => mentionsLeft(analysis, one, name)),
    )
    .filter(({ at }) => at.file !== '' && !isEdited(found, at))
    .map(({ at }) => placeIn(analysis, at));
  return places.length > 0 ? `The old name is also written, and is left as it is, in ${listed(places)}.` : undefined;
}
