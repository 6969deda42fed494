import { isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { containersOf, podSpecPathOf } from '../../deployment/pods';
import { at, entriesAt, isClosed, itemsAt, type Match, spellingAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Path } from '../../document/value';
import { memoize } from '../../util/memoize';
import { isCertain, isRendered } from '../certainty';
import { declaredKeysOf, joinKeys, type Keys, keysIn, keysNamedBy, UNKNOWN_KEYS, writtenKeysOf } from '../eso/keys';
import { EXTERNAL_SECRET_TYPES, replacesAllKeys, writesSecret } from '../eso/kinds';
import { maybeOnClusterOf } from '../narrowing';
import { isSameObject, isSamePlace, shareCluster } from '../places';
import { type Declaration, declarationsOf } from './declarations';
import { CERTIFICATE, GATEWAY } from './fields';
import { isResource, type ObjectId, type Reference } from './references';

/** What a unit's tree declares of an object, on the cluster that the unit goes to. */
export function declaredAround(unit: RenderUnit, { type, name, namespace }: ObjectId): readonly Declaration[] {
  if (type === undefined) return [];
  const inTree = declarationsOf(unit.tree, type, name, namespace);
  if (isApp(unit)) return maybeOnClusterOf({ owner: unit }, inTree);
  // The tree leaves out an entry point's copy of what an app deploys again, though the entry point may have patched it.
  const own = unit.tree.apps.length > 0 ? declarationsOf(unit, type, name, namespace) : [];
  const leftOut = own.filter((one) => !inTree.includes(one));
  return leftOut.length > 0 ? [...leftOut, ...inTree] : inTree;
}

/** The nearest that a reference may mean: rendered with it, else in its tree, else anywhere in the repository. */
export function resolve({ from: { unit }, target }: Reference): readonly Declaration[] {
  const { type, name, namespace } = target;
  if (type === undefined || name === undefined) return [];
  const own = declarationsOf(unit, type, name, namespace);
  const near = own.length > 0 ? own : declaredAround(unit, target);
  if (near.length > 0) return near;
  const others = declarationsOf(unit.tree.model, type, name, namespace).filter(
    (one) => one.resource.unit.tree !== unit.tree,
  );
  const rendered = others.filter(({ resource }) => !resource.isPartial);
  return rendered.length > 0 ? rendered : others;
}

/** Whether a resource certainly goes to the cluster in which a reference looks. */
export function isOnItsCluster({ from }: Reference, resource: Resource): boolean {
  if (isResource(from)) return shareCluster(from, resource) === true;
  const { unit } = from;
  const cluster = isApp(unit) && unit.tree === resource.unit.tree ? unit.cluster : undefined;
  return unit === resource.unit || (cluster !== undefined && cluster === resource.owner?.cluster);
}

/** Whether something is certainly declared where a reference looks. */
export function isInReach(reference: Reference, declaration: Declaration): boolean {
  const { from, target } = reference;
  const { namespace } = target;
  if (namespace === undefined)
    return isResource(from) && !/^Cluster./.test(from.kind) && isSamePlace({ resource: from, namespace }, declaration);
  return (namespace === '' || namespace === declaration.namespace) && isOnItsCluster(reference, declaration.resource);
}

const soleAmong = memoize((declarations: readonly Declaration[]) => {
  const [first] = declarations;
  return first && declarations.every(({ resource }) => isSameObject(resource, first.resource)) ? first : undefined;
});

/** The declaration that alone decides what a reference gets, if that is certain. */
export function soleTargetOf(reference: Reference): Declaration | undefined {
  const { from, target } = reference;
  const only = target.name === undefined ? undefined : soleAmong(declaredAround(from.unit, target));
  return only && isRendered(only.resource) && isInReach(reference, only) ? only : undefined;
}

const FILLED_BY_OPERATOR = /generat|replicat|reflect|inject|service-account|vault|sops|cert/i;

/** The keys, ports or listeners of an object, of the sort that the field at `path` asks for. */
export function partsOf({ type, resource }: Declaration, path: Path): Keys {
  const { value } = resource;
  const isWhole = isCertain(resource, 'fields');
  if (type === 'Service' || type === GATEWAY) {
    const list = at(value, 'spec', type === GATEWAY ? 'listeners' : 'ports');
    const fields = itemsAt(list).flatMap(
      (item) => at(item, /name$/i.test(String(path.at(-1))) ? 'name' : 'port') ?? [],
    );
    const known = new Map(
      fields.flatMap((field) =>
        spellingAt(field) === undefined ? [] : [[spellingAt(field) ?? '', field.origin] as const],
      ),
    );
    const isSure = isClosed(list) && itemsAt(list).every((item) => item.kind === 'map' && !item.open);
    const isOpen =
      resource.type !== type || !list || !isSure || fields.some((field) => spellingAt(field) === undefined);
    return { known, isOpen: isOpen || !isWhole || textAt(value, 'spec', 'type') === 'ExternalName' };
  }
  if (podSpecPathOf(type))
    return joinKeys(containersOf(resource).map((container) => keysNamedBy(at(container.value, 'ports'), 'name')));
  if (EXTERNAL_SECRET_TYPES.includes(resource.type))
    return joinKeys([
      writtenKeysOf(resource),
      ...(writesSecret(resource) && replacesAllKeys(resource) ? [] : [UNKNOWN_KEYS]),
    ]);
  if (resource.type === CERTIFICATE)
    return {
      known: new Map<string, Origin>(['tls.crt', 'tls.key', 'ca.crt'].map((key) => [key, resource.origin])),
      isOpen: true,
    };
  const keys =
    resource.kind === 'SealedSecret'
      ? joinKeys([keysIn(at(value, 'spec', 'encryptedData')), keysIn(at(value, 'spec', 'template', 'data'))])
      : resource.type === type
        ? joinKeys([
            declaredKeysOf(resource),
            ...(path.includes('templateFrom') ? [] : [keysIn(at(value, 'binaryData'))]),
          ])
        : UNKNOWN_KEYS;
  const marks = ['annotations', 'labels'].flatMap((part) => entriesAt(value, 'metadata', part));
  const isFilledLater = marks.some(({ key }) => FILLED_BY_OPERATOR.test(key) || key.endsWith('/patch'));
  return { known: keys.known, isOpen: keys.isOpen || !isCertain(resource, 'values') || isFilledLater };
}

export interface MissingPart extends Match {
  readonly name: string;
  readonly target: Declaration;
  readonly known: Keys['known'];
}

/** What a reference asks of its target, and that certainly lacks. */
export function missingPartsOf(reference: Reference): MissingPart[] {
  const { parts, from } = reference;
  const target = parts.length > 0 && isRendered(isResource(from) ? from : from.unit) && soleTargetOf(reference);
  if (!target || reference.origin.maybe) return [];
  return parts.flatMap((part) => {
    const [name, { known, isOpen }] = [spellingAt(part.value), partsOf(target, part.path)];
    // An object with no keys is a shell that something else fills.
    const isShell = known.size === 0 && target.type !== 'Service';
    if (!name || part.value.origin.maybe || isOpen || isShell || known.has(name)) return [];
    // A chart that is not rendered may pass a key through `kebabcase`, `upper` or their like.
    const mayBeRespelt = !isResource(from) && [...known.keys()].some((key) => lettersOf(key) === lettersOf(name));
    return mayBeRespelt ? [] : { ...part, name, target, known };
  });
}

export const lettersOf = (key: string): string => key.replace(/[-_.]/g, '').toLowerCase();
