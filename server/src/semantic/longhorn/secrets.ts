import type { RenderUnit, Resource } from '../../deployment/model';
import { entriesAt, rawTextAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Entry } from '../../document/value';
import { memoize } from '../../util/memoize';
import { declaredKeysOf, joinKeys, type Keys, writtenKeysOf } from '../eso/keys';
import { replacesAllKeys, templateAt } from '../eso/kinds';
import { type Target, targetsIn } from '../eso/targets';
import { byName } from '../lookup';
import { maybeInNamespace, narrowingBy, withName } from '../narrowing';
import { placeOf } from '../places';
import { isCopiedAround } from '../references/declarations';
import { type Cluster, clusterAround } from './installation';

interface SecretContents {
  readonly origin: Origin;
  readonly keys: Keys;
  /** The keys whose value has a space or line break at either end. */
  readonly padded: ReadonlyMap<string, Origin>;
}

interface Place {
  readonly namespace: string | undefined;
  readonly origin: Origin;
}

const onCluster = narrowingBy(({ resource }: Target) => clusterAround(resource.unit));

const contentsIn = memoize<Cluster, Map<string, SecretContents | undefined>>(() => new Map());

/** What the manifests and ExternalSecrets of a cluster put in a Secret; `undefined` if none is known to make it. */
export function contentsOfSecret(unit: RenderUnit, namespace: string, name: string): SecretContents | undefined {
  const [known, key] = [contentsIn(clusterAround(unit)), `${namespace}/${name}`];
  if (!known.has(key)) known.set(key, readSecret(unit, namespace, name));
  return known.get(key);
}

function readSecret(unit: RenderUnit, namespace: string, name: string): SecretContents | undefined {
  const cluster = clusterAround(unit);
  const declared = maybeInNamespace(withName(cluster.ofType('Secret'), name), namespace);
  const targets = maybeInNamespace(onCluster(targetsIn(unit.tree).get(name) ?? [], cluster), namespace);
  const writers = targets.map(({ resource }) => resource);
  const [first] = [...declared, ...targets].filter((place) => place.namespace === namespace);
  if (!first) return undefined;
  const keys = joinKeys([...declared.map(declaredKeysOf), ...writers.map(writtenKeysOf)]);
  // An empty Secret, or one that is merged into, is filled by something else.
  const isShared = keys.known.size === 0 || !writers.every(replacesAllKeys);
  const padded = [...declared.flatMap(paddedInSecret), ...writers.flatMap(paddedInTemplate)];
  return {
    origin: first.origin,
    keys: { ...keys, isOpen: keys.isOpen || isShared || [...declared, ...writers].some(({ maybe }) => maybe) },
    padded: new Map(padded.map(({ key, keyOrigin }) => [key, keyOrigin])),
  };
}

const secretsAmong = memoize((manifests: readonly Resource[]) =>
  manifests.filter(({ kind }) => /Secret|OnePassword/.test(kind)),
);
const anyIsCopied = memoize((sources: readonly (Resource | Target)[]) =>
  sources.some((one) => isCopiedAround('resource' in one ? one : placeOf(one))),
);

/** A Secret of this name that the unit puts in another namespace, where nothing suggests that the wanted one gets it too. */
export function secretInOtherNamespace(unit: RenderUnit, namespace: string, name: string): Place | undefined {
  const manifests = withName(unit.tree.resources, name);
  const targets = targetsIn(unit.tree).get(name) ?? [];
  const lists = [secretsAmong(manifests), targets];
  if (
    anyIsCopied(manifests) ||
    anyIsCopied(targets) ||
    lists.some((list) => maybeInNamespace<Place>(list, namespace).length > 0)
  )
    return undefined;
  return byName(unit, 'Secret').get(name)?.[0] ?? targetsIn(unit).get(name)?.[0];
}

const isPadded = (text = ''): boolean => /^[ \n]|[ \n]$/.test(text);

function paddedInSecret({ value }: Resource): Entry[] {
  const decoded = (text = ''): string =>
    /^[\w+/]+=*$/.test(text) && text.length % 4 === 0 ? Buffer.from(text, 'base64').toString() : '';
  return [
    ...entriesAt(value, 'stringData').filter((entry) => isPadded(textAt(entry.value))),
    ...entriesAt(value, 'data').filter((entry) => isPadded(decoded(textAt(entry.value)))),
  ];
}

/** An action with a dash trims the space beside it. */
function paddedInTemplate(writer: Resource): Entry[] {
  return entriesAt(templateAt(writer, 'data')).filter(({ value }) =>
    isPadded(rawTextAt(value)?.replace(/^\s+(?=\{\{- )|(?<= -\}\})\s+$/g, '')),
  );
}
