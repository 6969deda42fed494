import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import { withoutHash } from '../../deployment/kustomize/name-references';
import { isApp, type RenderUnit, type RepositoryModel } from '../../deployment/model';
import { spellingAt } from '../../document/access';
import { groupBy } from '../../util/group-by';
import { lazy, memoize, memoizeByKey } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';
import { isRendered } from '../certainty';
import { EXTERNAL_SECRET, replacesAllKeys, STORE_TYPES } from '../eso/kinds';
import { unseenReleasesIn } from '../eso/stores';
import type { Scope } from '../lookup';
import { MAX_CANDIDATES } from '../many-names';
import { maybeInNamespace } from '../narrowing';
import { isSameObject } from '../places';
import { type Declaration, declarationsByName, declarationsOf, isCopiedAround } from './declarations';
import { CLUSTER_ISSUER, CLUSTER_ROLE, GATEWAY, INGRESS, isGeneratorType, lookalikesOf } from './fields';
import { everyMention, isOpaque, type Mention, referencesAt } from './mentions';
import { isClusterWideType, isResource, type Reference, referencesTo, referrersIn } from './references';
import { declaredAround, isInReach, isOnItsCluster, partsOf } from './resolve';
import { areAkin, areRelated, hasOneMoreWord, hasSameWords, misspeltName } from './similar-names';
import { mayBeDerived } from './surroundings';

export interface NearMiss {
  /** `maker`: the name is that of the resource which makes the object. `hash`: kustomize added one, a prefix or a suffix to the name. */
  readonly differs: 'spelling' | 'kind' | 'namespace' | 'maker' | 'hash';
  readonly found: Declaration;
  readonly isUnused: boolean;
}

type Candidate = Omit<NearMiss, 'isUnused'> | undefined;

/** What a reference that resolves to nothing was plainly meant for. */
export function nearMissOf(reference: Reference, type: string, name: string): NearMiss | undefined {
  const isGrant = reference.path[0] === 'subjects';
  const unused = (one: Declaration): boolean => (isGrant ? isUngranted(one) : isUnused(one));
  const miss =
    lookalikesOf(type)
      .map((other) => ofOtherKind(reference, type, other, name))
      .find(Boolean) ??
    ofOtherName(reference, type, name, unused) ??
    inOtherNamespace(reference, type, name, unused);
  return miss && { ...miss, isUnused: unused(miss.found) };
}

const isMade = ({ resource }: Declaration): boolean =>
  isRendered(resource) && (resource.type !== EXTERNAL_SECRET || replacesAllKeys(resource));

const isUngranted = (account: Declaration): boolean =>
  referencesTo(account, referrersIn(account.resource.unit.tree)).every(({ path }) => path[0] !== 'subjects');

const isUnused = memoize((declaration: Declaration): boolean => {
  const { type, name = '', resource } = declaration;
  const isUse = (mention: Mention): boolean =>
    !('type' in mention.subject && isSameObject(mention.subject, resource)) &&
    // A Service is also called by its host name, and that is no reason to think that a route means another.
    (type !== 'Service' || referencesAt(mention).length > 0) &&
    isOpaque(mention);
  const users = [declaration, { ...declaration, name: undefined }]
    .flatMap((id) => referencesTo(id, referrersIn(resource.unit.tree)))
    .filter(({ from, path }) => from !== resource && path[0] !== 'subjects' && path[1] !== 'claimRef');
  return (
    users.length === 0 && !isCopiedAround(declaration) && everyMention(name, declaration, (mention) => !isUse(mention))
  );
});

function hasTheParts({ parts }: Reference, declaration: Declaration): boolean {
  return parts.every(({ path, value }) => {
    const { known, isOpen } = partsOf(declaration, path);
    return isOpen || known.has(spellingAt(value) ?? '');
  });
}

const isOfEso = ({ from }: Reference): boolean => isResource(from) && from.group === 'external-secrets.io';

/** A generator is of use to nothing else, and a store's login is kept beside it, so for those no shared cluster need be proved. */
function isNear(reference: Reference, { resource, namespace }: Declaration): boolean {
  const { from, target } = reference;
  if (isGeneratorType(target.type)) return true;
  return isOfEso(reference) && resource.unit === from.unit && namespace !== undefined && namespace === target.namespace;
}

function ofOtherKind(reference: Reference, type: string, other: string, name: string): Candidate {
  const { from, target, basis } = reference;
  if (reference.mayMakeIt || (basis !== 'api' && other !== CLUSTER_ISSUER)) return undefined;
  const namespace = isClusterWideType(other) ? '' : isClusterWideType(type) ? from.namespace : target.namespace;
  const found = declaredAround(from.unit, { type: other, name, namespace }).find(
    (one) =>
      isMade(one) &&
      (isNear(reference, one) ||
        (isOnItsCluster(reference, one.resource) && (namespace === '' || one.namespace === namespace))),
  );
  if (!found || !hasTheParts(reference, found)) return undefined;
  // An issuer serves many. A ConfigMap, though, often has a Secret of its name beside it that is made by hand.
  const isTelling =
    other === CLUSTER_ISSUER ||
    other === CLUSTER_ROLE ||
    isGeneratorType(other) ||
    (found.resource.unit === from.unit && isUnused(found));
  return isTelling ? { differs: 'kind', found } : undefined;
}

const allOfType = memoize((index: ReturnType<typeof declarationsByName>) => [...index.values()].flat());

const around = (scope: Scope, { target }: Reference, type: string): readonly Declaration[] =>
  maybeInNamespace(allOfType(declarationsByName(scope, type)), target.namespace);

function within(scope: Scope, reference: Reference, type: string): Declaration[] | undefined {
  const all = around(scope, reference, type);
  return all.length > MAX_CANDIDATES
    ? undefined
    : all.filter(
        (one) =>
          one.name &&
          isMade(one) &&
          !isOthersCertificate(reference, one) &&
          (isNear(reference, one) || isInReach(reference, one)),
      );
}

/** What one Ingress or Gateway has issued for its own hosts is of no use to another. */
const isOthersCertificate = ({ from }: Reference, { type, resource }: Declaration): boolean =>
  type === 'Secret' && [INGRESS, GATEWAY].includes(resource.type) && isResource(from) && from.type === resource.type;

/** Many references miss the same name, and mostly no name in the whole tree is spelt like it. */
const hasLookalike = memoizeByKey((all: readonly Declaration[], name: string) =>
  all.some(({ name: other = '' }) => hasSameWords(name, other) || didYouMean(name, [other]) !== undefined),
);

/** Loose Applications in two folders are two trees, of which one often has all the classes and issuers. */
function elsewhere(model: RepositoryModel, type: string): Declaration[] {
  const all = allOfType(declarationsByName(model, type));
  return all.length > MAX_CANDIDATES ? [] : all.filter((one) => one.name && isMade(one));
}

function ofOtherName(
  reference: Reference,
  type: string,
  name: string,
  unused: (one: Declaration) => boolean,
): Candidate {
  const { from, target, parts, mayMakeIt } = reference;
  const own = within(from.unit, reference, type) ?? [];
  const all = around(from.unit.tree, reference, type);
  const isSearched = target.namespace === '' || all.length > MAX_CANDIDATES || hasLookalike(all, name);
  const inTree = isSearched ? (within(from.unit.tree, reference, type) ?? own) : [];
  const near = inTree.length === 0 && target.namespace === '' ? elsewhere(from.unit.tree.model, type) : inTree;
  const isDerivable = lazy(() => mayBeDerived(name, from.unit, target.namespace));
  const typo = misspeltName(
    name,
    groupBy(near, (one) => one.name),
  );
  const misspelt = near.find(
    (one) =>
      (one.name === typo || hasSameWords(name, one.name ?? '')) && (unused(one) || !(isDerivable() || mayMakeIt)),
  );
  if (misspelt && hasTheParts(reference, misspelt)) return { differs: 'spelling', found: misspelt };
  if (mayMakeIt) return undefined;
  // kustomize does follow the name in what a chart of its own renders.
  const isInflated = !isResource(from) && isKustomizationFile(from.origin.file);
  const hashed = own.find((one) => isRenamedByKustomize(one, name));
  if (hashed && isInflated) return undefined;
  if (hashed) return { differs: 'hash', found: hashed };
  const isIdle = (one: Declaration): boolean => isWrittenAsIs(one) && unused(one);
  const made = own.find((one) => one.resource.type !== type && one.resource.name === name && isIdle(one));
  if (made) return { differs: 'maker', found: made };
  if (isClusterWideType(type)) return undefined;
  // Secrets come in families, of which some are made by hand or derived, so a looser likeness counts only along with the keys.
  const isKin = (one: Declaration, other = ''): boolean =>
    type === 'Secret'
      ? areRelated(name, other, true) && !name.startsWith(other) && parts.length > 0 && !partsOf(one, []).isOpen
      : areRelated(name, other, false);
  // The account of a store is written for it, and is named after the operator's chart without coming from that.
  const isLogin = (other = ''): boolean =>
    type === 'ServiceAccount' &&
    isOfEso(reference) &&
    areAkin(name, other) &&
    !unseenReleasesIn(from.unit.tree).has(name);
  // With no app to show what else is deployed there, the namespace's name may be that of a release.
  const mayBeRelease = name === target.namespace && !isApp(from.unit);
  const [found, rival] = own.filter(
    (one) =>
      hasTheParts(reference, one) &&
      (hasOneMoreWord(name, one.name ?? '') ||
        isLogin(one.name) ||
        (isKin(one, one.name) && !mayBeRelease && !isDerivable() && !hasUnreadFiles(from.unit))) &&
      isIdle(one),
  );
  return found && !rival ? { differs: 'spelling', found } : undefined;
}

/** A remote base may hold any object, and its names are commonly those that the local ones build on. */
const hasUnreadFiles = ({ incomplete }: RenderUnit): boolean =>
  incomplete.some(({ kind }) => kind === 'remote-repository' || kind === 'submodule');

/** It adds a hash, a prefix or a suffix to the name that was written, and follows that only in the fields that it knows. */
function isRenamedByKustomize({ resource, name: deployed = '', origin }: Declaration, name: string): boolean {
  if (resource.tool !== 'kustomize' || !deployed.includes(name)) return false;
  const written = resource.unit.tree.model.snapshot.text(origin.file)?.slice(origin.start, origin.end);
  return withoutHash(deployed) === name || written?.replace(/^["']|["']$/g, '') === name;
}

/** An operator makes many objects that nobody need use. */
const isWrittenAsIs = ({ type, resource }: Declaration): boolean =>
  type === resource.type || /Secret$|Item$|^Certificate$/.test(resource.kind);

export const isStoreLogin = ({ from }: Reference): boolean => isResource(from) && STORE_TYPES.includes(from.type);

/** Another operator may read an object from any namespace that it likes, so only Kubernetes' own fields count. */
function inOtherNamespace(
  reference: Reference,
  type: string,
  name: string,
  unused: (one: Declaration) => boolean,
): Candidate {
  const { from, target, basis } = reference;
  if (!target.namespace || (basis !== 'api' && type !== GATEWAY)) return undefined;
  const [found, rival] = declarationsOf(type === GATEWAY ? from.unit.tree : from.unit, type, name);
  const isTelling =
    found?.namespace &&
    !rival &&
    isMade(found) &&
    isOnItsCluster(reference, found.resource) &&
    (type === GATEWAY || isStoreLogin(reference) || unused(found));
  return isTelling ? { differs: 'namespace', found } : undefined;
}
