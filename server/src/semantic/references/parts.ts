import type { Resource } from '../../deployment/model';
import { podSpecPathOf, selectInPod, WORKLOAD_TYPES } from '../../deployment/pods';
import { matchesSelector } from '../../deployment/selectors';
import { at, entriesAt, flagAt, itemsAt, type Match, rawTextAt, select, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { record, type Truth, type Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { ofType, type Scope } from '../lookup';
import { maybeInNamespace, maybeOnClusterOf } from '../narrowing';
import { isSamePlace, placeOf } from '../places';
import { type Declaration, declaredBy } from './declarations';
import { GATEWAY, OWN_PORT_FIELDS, SELECTED_PORT_FIELDS } from './fields';
import { isResource, type Reference, referencesOf, type Referrer } from './references';
import { partsOf, resolve } from './resolve';

export type PartKind = 'key' | 'port' | 'container port' | 'listener';

/** A key, or a port or listener that has a name. */
export interface Part {
  readonly owner: Declaration;
  readonly kind: PartKind;
  readonly name: string;
  readonly origin: Origin;
}

const PART_KINDS = new Map<string | undefined, PartKind>([
  ['Secret', 'key'],
  ['ConfigMap', 'key'],
  ['Service', 'port'],
  [GATEWAY, 'listener'],
  ...WORKLOAD_TYPES.map((type) => [type, 'container port'] as const),
]);

export const namedPartsOf = memoize((owner: Declaration): readonly Part[] => {
  const kind = PART_KINDS.get(owner.type);
  return kind ? [...partsOf(owner, ['name']).known].map(([name, origin]) => ({ owner, kind, name, origin })) : [];
});

/** A field that asks for a part by its name. */
export interface PartUse extends Match {
  readonly from: Referrer;
  readonly name: string | undefined;
  readonly origin: Origin;
  /** What names the part's owner. A probe has none, nor has what selects the owner by labels. */
  readonly reference?: Reference;
}

export const partUsesIn = memoize((from: Referrer): readonly PartUse[] => {
  const use = ({ path, value }: Match, reference?: Reference): PartUse => {
    return { path, value, from, reference, name: textAt(value), origin: value.origin };
  };
  const named = referencesOf(from).flatMap((reference) =>
    reference.parts
      .filter(({ path }) => PART_KINDS.get(reference.target.type) === 'key' || /name$/i.test(String(path.at(-1))))
      .map((part) => use(part, reference)),
  );
  if (!isResource(from)) return named;
  const selecting = SELECTED_PORT_FIELDS.get(from.type);
  const ports = selecting
    ? select(from.value, selecting.pattern)
    : OWN_PORT_FIELDS.flatMap((pattern) => selectInPod(from, pattern));
  const mayBeName = ({ value }: Match): boolean => value.kind === 'unknown' || rawTextAt(value) !== undefined;
  return [...named, ...ports.filter(mayBeName).map((port) => use(port))];
});

/** The objects in which a use may look for its part. */
export function ownersOf({ from, reference }: PartUse): readonly Declaration[] {
  return reference ? resolve(reference) : isResource(from) ? portOwnersOf(from) : [];
}

export const partsMeantBy = (use: PartUse): Part[] =>
  ownersOf(use).flatMap((owner) => namedPartsOf(owner).filter(({ name }) => name === use.name));

const portOwnersOf = memoize((from: Resource): readonly Declaration[] => {
  const types = SELECTED_PORT_FIELDS.get(from.type)?.types;
  if (!types) return declaredBy(from).slice(0, 1);
  const namespace = namespaceSearchedBy(from);
  const within = (scope: Scope): Resource[] =>
    types
      .flatMap((type) => maybeInNamespace(ofType(scope, type), namespace))
      .filter((one) => !one.isPartial && selects(from, one) !== false);
  const inTree = within(from.unit.tree);
  const own = namespace === undefined && at(from.value, 'spec', 'namespaceSelector') ? [] : inTree;
  const found = own.length > 0 ? maybeOnClusterOf(from, own) : within(from.unit.tree.model);
  return found.flatMap((one) => declaredBy(one).slice(0, 1));
});

/** `undefined` if it is not known, or there are several. */
function namespaceSearchedBy({ value, namespace }: Resource): string | undefined {
  const selector = at(value, 'spec', 'namespaceSelector');
  const names = itemsAt(selector, 'matchNames');
  if (flagAt(selector, 'any') !== false || names.length > 1) return undefined;
  return names.length > 0 ? textAt(names[0]) : namespace;
}

function selectorOf({ type, value }: Resource): Value | undefined {
  const selector = at(value, 'spec', 'podSelector') ?? at(value, 'spec', 'selector');
  return selector && type === 'Service' ? record({ matchLabels: selector }) : selector;
}

function selects(from: Resource, { type, value }: Resource): Truth {
  const selector = selectorOf(from);
  if (!selector && from.type === 'Service') return false;
  return matchesSelector(selector, at(value, ...(podSpecPathOf(type)?.slice(0, -1) ?? []), 'metadata', 'labels'));
}

/** Whether it certainly picks an object out by its labels. A selector without labels also takes what is not in Git. */
export function surelySelects(from: Resource, resource: Resource): boolean {
  const namespace = namespaceSearchedBy(from);
  return (
    entriesAt(selectorOf(from), 'matchLabels').length > 0 &&
    selects(from, resource) === true &&
    (namespace !== undefined || !at(from.value, 'spec', 'namespaceSelector')) &&
    isSamePlace({ resource: from, namespace }, placeOf(resource))
  );
}
