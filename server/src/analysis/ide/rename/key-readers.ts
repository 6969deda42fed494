import type { Resource } from '../../../deployment/model';
import { containersOf } from '../../../deployment/pods';
import {
  entriesAt,
  entryAt,
  flagAt,
  isAbsent,
  isClosed,
  itemsAt,
  keyOriginAt,
  rawTextAt,
  spellingAt,
  textAt,
  textOr,
} from '../../../document/access';
import { locationKey } from '../../../document/origin';
import {
  EXTERNAL_SECRET_TYPES,
  PUSH_SECRET_TYPES,
  replacesAllKeys,
  selectInSpec,
  specAt,
  STORE_TYPES,
  templateAt,
} from '../../../semantic/eso/kinds';
import { templateFieldsOf, templatesOf } from '../../../semantic/eso/templates';
import type { Declaration } from '../../../semantic/references/declarations';
import { isUnderstood } from '../../../semantic/references/mentions';
import type { Part } from '../../../semantic/references/parts';
import { isResource, type Reference, referencesOf } from '../../../semantic/references/references';
import { lettersOf, resolve } from '../../../semantic/references/resolve';
import { mayBeDerived } from '../../../semantic/references/surroundings';
import { kindAndName } from '../../../semantic/wording';
import { groupBy } from '../../../util/group-by';
import { memoize } from '../../../util/memoize';
import type { Analysis } from '../../analysis';
import { mentionsLeft } from './leftovers';
import { allReferrers, placeIn } from './links';
import type { PartOccurrences } from './part-occurrences';

/** Why a key's name may mean something to a reader that does not spell it out. */
export function unseenKeyReader(analysis: Analysis, { uses }: PartOccurrences, key: Part): string | undefined {
  const { owner } = key;
  const object = kindAndName({ kind: owner.type, name: owner.name });
  const fixed = whyFixed(key);
  if (fixed !== undefined) return `The key ${key.name} of ${object} is not renamed, since ${fixed}.`;
  const whole = referencesTo(analysis, owner).find((reference) => mayReadUnasked(reference, key.name));
  const users = uses.map(({ from }) => from);
  const reader = whole
    ? `${placeIn(analysis, keyOriginAt(whole.from.value, ...whole.path))} may take it as a whole`
    : users.length === 0
      ? 'nothing in the repository asks for this one, so its reader is elsewhere'
      : (finderByLabel(owner, users) ?? readerByName(analysis, key, users.every(isUnderstood)));
  return reader && `The keys of ${object} may be expected under their names: ${reader}.`;
}

function whyFixed(key: Part): string | undefined {
  const { resource, type, name = '' } = key.owner;
  const { value, unit } = resource;
  const isExternal = EXTERNAL_SECRET_TYPES.includes(resource.type);
  const secretType = textOr('Opaque', isExternal ? templateAt(resource) : value, 'type');
  const looksUp = (file: string): boolean =>
    new RegExp(`\\blookup\\s+\\S+\\s+"${type}"`).test(unit.tree.model.snapshot.text(file) ?? '');
  if (entryAt(value, 'sops')) return 'it is encrypted';
  if (secretType !== 'Opaque') return `the type ${secretType ?? 'that it has'} fixes the keys`;
  if (name.startsWith('argocd-')) return 'Argo CD reads its own settings by their names';
  if (flagAt(isExternal ? specAt(resource, 'target') : value, 'immutable') !== false) return 'the object is immutable';
  if (resource.template !== undefined && [...unit.files].some(looksUp))
    return 'the chart looks up what is live, and may read it by the old name';
  return isExternal ? whyFixedByEso(resource, key) : undefined;
}

function whyFixedByEso(resource: Resource, { name, origin }: Part): string | undefined {
  if (!replacesAllKeys(resource)) return 'the ExternalSecret only adds to a Secret that is made elsewhere';
  if (selectInSpec(resource, 'dataFrom.*.sourceRef.generatorRef').length > 0)
    return 'a change to the ExternalSecret generates new values, and the old ones are lost';
  const policy = textOr('Periodic', specAt(resource, 'refreshPolicy'));
  if (
    policy === 'CreatedOnce' ||
    (policy !== 'OnChange' && /^(?:0+[a-z]*)+$/.test(spellingAt(specAt(resource, 'refreshInterval')) ?? ''))
  )
    return 'the ExternalSecret is not refreshed, so the Secret would keep the old one';
  if (templateAt(resource, 'templateFrom')) return 'a template from templateFrom may read or write it';
  const fetched = selectInSpec(resource, 'data.*.secretKey').map(({ value }) => locationKey(value.origin));
  if (!fetched.includes(locationKey(origin))) return undefined;
  const templates = templatesOf(resource).filter(({ input }) => input === 'fetched');
  const isRead = templateFieldsOf(resource).some(({ value, input }) => {
    const reads = templates.find((one) => one.value === value)?.reads;
    if (reads) return reads.usesAll || reads.keys.some(({ fields }) => fields[0] === name);
    return input === 'fetched' && (rawTextAt(value)?.includes('{{') ?? value.kind === 'unknown');
  });
  return isRead ? "the ExternalSecret's template may read it" : undefined;
}

const fieldOf = ({ from, path }: Reference): string => locationKey(keyOriginAt(from.value, ...path));

const byField = memoize((references: readonly Reference[]) => groupBy(references, fieldOf));

const referencesByType = memoize((analysis: Analysis) =>
  groupBy(allReferrers(analysis).flatMap(referencesOf), ({ target }) => target.type),
);

/** Those that may mean it, also under a name that is not known, or in a branch that today's values do not take. */
function referencesTo(analysis: Analysis, owner: Declaration): Reference[] {
  const { unit } = owner.resource;
  const all = referencesByType(analysis).get(owner.type) ?? [];
  const isUnnamed = ({ target, path }: Reference): boolean =>
    target.name === undefined && !path.includes('imagePullSecrets');
  const rendered = all.filter(
    (one) =>
      !one.from.unit.isPartial &&
      (isUnnamed(one) ? one.from.unit === unit : one.target.name === owner.name && resolve(one).includes(owner)),
  );
  const meant = new Set(rendered.map(fieldOf));
  const isTaken = (one: Reference, isOwn: boolean): boolean =>
    (byField(all).get(fieldOf(one)) ?? []).some(({ from }) => (isOwn ? from.unit === unit : !from.unit.isPartial));
  const dormant = all.filter((one) => {
    const { from, target } = one;
    if (!isResource(from) || !from.isPartial) return false;
    const isOwn = unit.files.has(from.file);
    if (isTaken(one, isOwn)) return meant.has(fieldOf(one)) && isMountedWhole(one);
    const isNear = !target.namespace || !owner.namespace || target.namespace === owner.namespace;
    return isNear && (target.name === owner.name || (isOwn && isUnnamed(one)));
  });
  return [...rendered, ...dormant];
}

/** A volume without `items` shows every key as a file, except to a mount that picks one. */
function isMountedWhole({ from, path }: Reference): boolean {
  if (!isResource(from) || path.at(-4) !== 'volumes' || !isAbsent(from.value, ...path.slice(0, -1), 'items'))
    return false;
  const volume = textAt(from.value, ...path.slice(0, -2), 'name');
  return containersOf(from)
    .flatMap(({ value }) => itemsAt(value, 'volumeMounts'))
    .some(
      (mount) =>
        textAt(mount, 'name') === volume &&
        !/^(?!\.+$)[-\w.]+$/.test(textOr('', mount, 'subPath') ?? (from.isPartial ? 'key' : '')),
    );
}

function mayReadUnasked(reference: Reference, key: string): boolean {
  const { from, path, basis, parts, target, isInText } = reference;
  const asked = parts.map(({ value }) => textAt(value));
  if (asked.length === 0 || asked.includes(undefined) || isMountedWhole(reference)) return true;
  if (isInText) return false;
  if (!isClosed(from.value, ...path.slice(0, -1), 'items')) return true;
  // The key goes on to name a remote property, or a key of another Secret.
  const passesOn = path.includes('templateFrom') || (isResource(from) && PUSH_SECRET_TYPES.includes(from.type));
  if (passesOn || target.name === undefined) return asked.includes(key) || (passesOn && !path.includes('templateFrom'));
  if (basis === 'api') return false;
  // A chart that is not rendered may respell a key, and an operator may have defaults for keys that are not given.
  if (asked.some((one) => one !== key && lettersOf(one ?? '') === lettersOf(key))) return true;
  return !/KeyRef$/.test(String(path.at(-2))) && !(isResource(from) && asked.includes(key));
}

/** Labels and annotations that ask no program to read or copy an object. */
const INERT_MARK =
  /^(?:app|chart|release|heritage|kubernetes\.io\/description)$|(?:app\.kubernetes\.io|helm\.sh|reloader\.stakater\.com)\/|^argocd\.argoproj\.io\/(?:sync|hook|compare|instance|tracking)/;

function finderByLabel({ resource }: Declaration, users: readonly { value: Resource['value'] }[]): string | undefined {
  const marks = [resource.value, templateAt(resource)].flatMap((root) =>
    ['labels', 'annotations'].flatMap((map) => entriesAt(root, 'metadata', map).map(({ key }) => ({ map, key }))),
  );
  // One that its users have too is put on everything.
  const mark = marks.find(
    ({ map, key }) => !INERT_MARK.test(key) && !users.some(({ value }) => entryAt(value, 'metadata', map, key)),
  );
  return mark && `a program may find it by ${mark.key}`;
}

function readerByName(analysis: Analysis, { owner, name: key }: Part, areUsersUnderstood: boolean): string | undefined {
  const { resource, namespace, name } = owner;
  if (name === undefined) return 'its own name is not known';
  // In longer text the word is mostly a host or a path, unless the text also speaks of such an object or key.
  const kind = owner.type === 'Secret' ? /secret/i : /config[-_]?map|\bcm\b/i;
  const mention = mentionsLeft(analysis, owner, name).find(
    ({ text, isRendered, isReference }) =>
      !isReference &&
      (text === name || text.endsWith(`${namespace}/${name}`) || (isRendered && text.includes(key)) || kind.test(text)),
  );
  if (mention)
    return `${placeIn(analysis, mention.at)} names it in a way that is not followed: in a script, an unknown field, or what is switched off or overridden`;
  const store = STORE_TYPES.flatMap((type) => analysis.model.ofType(type)).find((one) => {
    const provider = specAt(one, 'provider', 'kubernetes');
    const read = textOr('default', provider, 'remoteNamespace');
    return provider && !one.isPartial && owner.type === 'Secret' && (!read || !namespace || read === namespace);
  });
  if (store) return `${kindAndName(store)} serves the Secrets of its namespace`;
  return areUsersUnderstood && mayBeDerived(name, resource.unit, namespace)
    ? 'it is named after an operator or a chart that is not rendered, which may read it by default'
    : undefined;
}
