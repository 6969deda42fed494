import { CRD, groupOf, isBuiltInGroup, isClusterScopedKind } from '../../deployment/kinds';
import type { ChartUse, Resource, Subject } from '../../deployment/model';
import { at, flagAt, isAbsent, type Match, select, textAt, textOr } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Origin } from '../../document/origin';
import type { Path, Truth, Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { referencesOfStore } from '../eso/credentials';
import { PUSH_SECRET, SECRET_STORE, STORE_TYPES, templateAt } from '../eso/kinds';
import { maybeInNamespace } from '../narrowing';
import { REFERENCE_FIELDS, type ReferenceField, USUAL_FIELDS } from './fields';

/** An object in a cluster. What is `undefined` is not known; the namespace of a cluster-wide one is empty. */
export interface ObjectId {
  readonly type: string | undefined;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

/** A resource, or the values of a chart that could not be rendered. */
export type Referrer = Resource | ChartUse;

/** How we know that a field is a reference: from its API, from a name that operators agree on, or from one that only suggests it. */
export type Basis = 'api' | 'convention' | 'guess';

/** What a manifest's content alone says of a reference. */
interface Written extends ObjectId {
  readonly path: Path;
  readonly basis: Basis;
  readonly isOptional: Truth;
  readonly isInOwnNamespace: boolean;
  readonly parts: readonly Path[];
}

/** A field that names another object. */
export class Reference<From extends Referrer = Referrer> {
  /** To the name. */
  readonly path: Path;
  readonly target: ObjectId;
  readonly basis: Basis;
  readonly isOptional: Truth;

  constructor(
    readonly from: From,
    private readonly written: Written,
  ) {
    const { type, name, namespace, isInOwnNamespace } = written;
    ({ path: this.path, basis: this.basis, isOptional: this.isOptional } = written);
    this.target = { type, name, namespace: isInOwnNamespace ? from.namespace || undefined : namespace };
  }

  get value(): Value {
    return at(this.from.value, ...this.path) ?? this.from.value;
  }

  get origin(): Origin {
    return this.value.origin;
  }

  /** The keys, ports or listeners that it asks of its target. */
  get parts(): Match[] {
    return this.written.parts.flatMap((path) => select(this.from.value, path));
  }
}

export const isResource = (subject: Subject): subject is Resource => 'apiVersion' in subject;

export const kindOf = (type: string): string => type.slice(type.indexOf('/') + 1);

const known = memoize((from: Referrer): readonly Reference[] =>
  isResource(from) || !from.rendered ? writtenIn(from).map((one) => new Reference(from, one)) : [],
);

export function referencesOf<From extends Referrer>(from: From): readonly Reference<From>[] {
  return known(from) as readonly Reference<From>[];
}

const byTarget = memoize((among: readonly Referrer[]) =>
  groupBy(among.flatMap(referencesOf), ({ target }) => `${target.type} ${target.name}`),
);

/** The references that may mean an object. `among` is indexed once, so it must be the same list each time. */
export function referencesTo<From extends Referrer>(
  { type, name, namespace }: ObjectId,
  among: readonly From[],
): readonly Reference<From>[] {
  return maybeInNamespace(byTarget(among).get(`${type} ${name}`), namespace) as readonly Reference<From>[];
}

const writtenIn = memoizeByContent((from: Referrer): Written[] => {
  if (!isResource(from)) return byUsualNames(from.value, true);
  const { type, group, value } = from;
  const rows = REFERENCE_FIELDS.get(type);
  const listed = (rows ?? []).flatMap((row) =>
    select(value, row.pattern).flatMap(({ path }) => read(value, path, row)),
  );
  const own = isAbsent(value, 'metadata', 'namespace') ? [] : read(value, ['metadata', 'namespace'], NAMESPACE);
  if (isBuiltInGroup(group)) return [...listed, ...own];
  const definition = read(value, ['kind'], { type: CRD }).map((one) => ({ ...one, name: type }));
  // What Argo's kinds and policies hold is mostly a template for objects in other namespaces.
  const holdsTemplates = /^(?:argoproj|kyverno)\.io$/.test(group);
  const inside = STORE_TYPES.includes(type) ? inStore(from) : rows ? listed : byUsualNames(value, !holdsTemplates);
  return [...(type === PUSH_SECRET ? inside.map((one) => withPushedKeys(one, from)) : inside), ...own, ...definition];
});

const NAMESPACE: ReferenceField = { type: 'Namespace' };

function read(root: Value, path: Path, field: ReferenceField, basis: Basis = 'api'): Written[] {
  const [holderPath, value] = [path.slice(0, -1), at(root, ...path)];
  const [holder, name] = [at(root, ...holderPath), textAt(value)];
  const type = field.hasKind ? typeBeside(holder, field.type) : field.type;
  const isName = value?.kind === 'unknown' || (value?.kind === 'scalar' && typeof value.value === 'string');
  if (!isName || name === '' || /(?:^|\/)(?:User|Group)$/.test(type ?? '')) return [];
  const isClusterWide = type && (isClusterScopedKind(groupOf(type), kindOf(type)) ?? /^Cluster./.test(kindOf(type)));
  const given = field.hasNamespace ? textOr('', holder, 'namespace') : '';
  return [
    {
      path,
      type,
      name,
      namespace: isClusterWide ? '' : given,
      isInOwnNamespace: !isClusterWide && given === '',
      basis,
      isOptional: field.isOptional || (type !== 'ServiceAccount' && flagAt(holder, 'optional')),
      parts: (field.parts ?? []).flatMap((part) => select(holder, part)).map((one) => [...holderPath, ...one.path]),
    },
  ];
}

function typeBeside(holder: Value | undefined, usual: string): string | undefined {
  const written = at(holder, 'kind');
  const kind = written?.origin.maybe ? undefined : textOr('', written);
  const apiVersion = textAt(holder, 'apiVersion');
  const group =
    apiVersion === undefined ? textOr('', at(holder, 'group') ?? at(holder, 'apiGroup')) : groupOf(apiVersion);
  if (kind === undefined || group === undefined) return undefined;
  return [group.replace(/^core$/, '') || groupOf(usual), kind || kindOf(usual)].filter(Boolean).join('/');
}

function inStore(store: Resource): Written[] {
  const hasNamespace = store.type !== SECRET_STORE;
  return referencesOfStore(store).flatMap(({ type, path }) =>
    type ? read(store.value, [...path, 'name'], { type, hasNamespace, parts: ['key'] }) : [],
  );
}

/** With a template, the keys that are pushed may be the template's own. */
function withPushedKeys(written: Written, push: Resource): Written {
  if (written.type !== 'Secret' || templateAt(push)) return written;
  return { ...written, parts: select(push.value, 'spec.data.*.match.secretKey').map(({ path }) => path) };
}

function byUsualNames(root: Value, isReliable: boolean): Written[] {
  const found: Written[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value, field: string): void => {
    const below = (child: Value, step: string | number, childField: string): void => {
      path.push(step);
      visit(child, childField);
      path.pop();
    };
    if (value.kind === 'list') value.items.forEach((item, index) => below(item, index, field));
    else if (value.kind === 'map') {
      for (const { key, value: child } of value.entries.values())
        if (!NOT_SEARCHED.has(key)) below(child, key, key === 'name' ? `${field}.name` : key);
    } else {
      const [, basis, usual] = USUAL_FIELDS.find(([pattern]) => pattern.test(field)) ?? [];
      if (usual) found.push(...read(root, [...path], usual, isReliable ? basis : 'guess'));
    }
  };
  visit(root, '');
  return found;
}

const NOT_SEARCHED = new Set(['status', 'labels', 'annotations', 'matchLabels']);
