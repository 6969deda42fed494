import { CRD, groupOf, isBuiltInGroup, isClusterScopedKind } from '../../deployment/kinds';
import type { AppTree, ChartUse, RenderUnit, Resource, Subject } from '../../deployment/model';
import {
  at,
  flagAt,
  isAbsent,
  type Match,
  rawTextAt,
  search,
  select,
  spellingAt,
  textAt,
  textOr,
} from '../../document/access';
import { memoizeByContent, withAnyOrigins } from '../../document/content-id';
import type { Origin } from '../../document/origin';
import { type Path, scalar, type Truth, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, memoizeText } from '../../util/memoize';
import { dollarValuesIn } from '../argocd/settings';
import { referencesOfStore } from '../eso/credentials';
import { PUSH_SECRET, SECRET_STORE, STORE_TYPES, templateAt } from '../eso/kinds';
import { jobsChosenBy, RECURRING_JOB } from '../longhorn/jobs';
import { maybeInNamespace } from '../narrowing';
import { type Basis, CLAIM, REFERENCE_FIELDS, type ReferenceField, USUAL_FIELDS } from './fields';

/** An object in a cluster. What is `undefined` is not known; the namespace of a cluster-wide one is empty. */
export interface ObjectId {
  readonly type: string | undefined;
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

/** A resource, or the values of a chart that could not be rendered. */
export type Referrer = Resource | ChartUse;

/** What a manifest's content alone says of a reference. */
export interface Written extends ObjectId {
  readonly path: Path;
  readonly basis: Basis;
  readonly isOptional: Truth;
  readonly mayMakeIt?: boolean;
  readonly isInOwnNamespace: boolean;
  readonly parts: readonly Path[];
  /** For a name that is only a part of the text or map at `path`: the piece that holds it, and a key that follows it. */
  readonly inText?: { readonly value: Value; readonly key?: string };
}

/** A field that names another object. */
export class Reference<From extends Referrer = Referrer> {
  /** To the name. */
  readonly path: Path;
  readonly target: ObjectId;
  readonly basis: Basis;
  readonly isOptional: Truth;
  readonly mayMakeIt: boolean;
  /** The name is only a part of what is at `path`. */
  readonly isInText: boolean;

  constructor(
    readonly from: From,
    private readonly written: Written,
  ) {
    const { type, name, namespace, isInOwnNamespace } = written;
    ({ path: this.path, basis: this.basis, isOptional: this.isOptional, mayMakeIt: this.mayMakeIt = false } = written);
    this.isInText = written.inText !== undefined;
    // Where a cluster-wide kind looks by default is its operator's business.
    const own = isResource(from) && /^Cluster./.test(from.kind) ? undefined : from.namespace || undefined;
    this.target = { type, name, namespace: isInOwnNamespace ? own : namespace };
  }

  /** The same, as a cluster-wide kind follows it in one namespace. */
  inNamespace(namespace: string): Reference<From> {
    return new Reference(this.from, { ...this.written, namespace, isInOwnNamespace: false });
  }

  get value(): Value {
    return this.written.inText?.value ?? at(this.from.value, ...this.path) ?? this.from.value;
  }

  get origin(): Origin {
    return this.value.origin;
  }

  /** The keys, ports or listeners that it asks of its target. */
  get parts(): Match[] {
    const key = this.written.inText?.key;
    if (key !== undefined) return [{ path: this.path, value: scalar(key, this.origin) }];
    return this.written.parts.flatMap((path) => select(this.from.value, path));
  }
}

export const isResource = (subject: Subject): subject is Resource => 'apiVersion' in subject;

export const kindOf = (type: string): string => type.slice(type.indexOf('/') + 1);

export const isClusterWideType = (type: string): boolean =>
  isClusterScopedKind(groupOf(type), kindOf(type)) ?? /^Cluster./.test(kindOf(type));

const known = memoize((from: Referrer): readonly Reference[] =>
  isResource(from) || !from.rendered
    ? [...writtenIn(from), ...namesInText(from)].map((one) => new Reference(from, one))
    : [],
);

export function referencesOf<From extends Referrer>(from: From): readonly Reference<From>[] {
  return known(from) as readonly Reference<From>[];
}

/** All that can refer to something: the resources, and the charts that could not be rendered. */
export const referrersIn = memoize(({ resources, charts }: RenderUnit | AppTree): readonly Referrer[] => [
  ...resources,
  ...charts.filter(({ rendered }) => !rendered),
]);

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
  const value = withAnyOrigins(from.value);
  if (!isResource(from)) return byUsualNames(value, true);
  const { type, group } = from;
  const rows = REFERENCE_FIELDS.get(type);
  const listed = (rows ?? []).flatMap((row) =>
    select(value, row.pattern).flatMap(({ path }) => read(value, path, row)),
  );
  const own =
    isAbsent(value, 'metadata', 'namespace') || isClusterWideType(type)
      ? []
      : read(value, ['metadata', 'namespace'], NAMESPACE);
  if (isBuiltInGroup(group)) return [...listed.map((one) => withMountedKeys(one, value)), ...own];
  const definition = read(value, ['kind'], { type: CRD }).map((one) => ({ ...one, name: type }));
  // What Argo's kinds and policies hold is mostly a template for objects in other namespaces.
  const holdsTemplates =
    /^(?:argoproj|kyverno)\.io$|crossplane\.io$|open-cluster-management\.io$|^kro\.run$/.test(group) &&
    !type.endsWith('ProviderConfig');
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
  // AWS's controller then takes the name for that of an action in an annotation.
  if (textAt(holder, 'port', 'name') === 'use-annotation') return [];
  // These switch off an annotation that a chart or a patch adds.
  if (path[1] === 'annotations' && /^(?:null|none)$/.test(name ?? '')) return [];
  const isClusterWide = field.namespaceField === '*' || (type !== undefined && isClusterWideType(type));
  const { namespaceField = field.hasNamespace ? 'namespace' : undefined, mayMakeIt } = field;
  const given = namespaceField ? textOr('', holder, namespaceField) : '';
  return [
    {
      path,
      type,
      name,
      namespace: isClusterWide ? '' : given,
      isInOwnNamespace: !isClusterWide && given === '',
      basis,
      mayMakeIt,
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

/** A volume without `items` has a file for each key, so the `subPath` of a mount names a key. */
function withMountedKeys(written: Written, root: Value): Written {
  const { path } = written;
  const [pod, volume] = [path.slice(0, -4), path.slice(0, -2)];
  const isWhole = path.at(-4) === 'volumes' && written.type !== CLAIM && isAbsent(root, ...path.slice(0, -1), 'items');
  const name = isWhole ? textAt(root, ...volume, 'name') : undefined;
  if (name === undefined) return written;
  const mounts = ['initContainers', 'containers']
    .flatMap((list) => select(root, [...pod, list, '*', 'volumeMounts', '*']))
    .filter(({ value }) => textAt(value, 'name') === name && /^(?!\.+$)[\w.-]+$/.test(textAt(value, 'subPath') ?? ''));
  return { ...written, parts: mounts.map((mount) => [...mount.path, 'subPath']) };
}

/** With a template, the keys that are pushed may be the template's own. */
function withPushedKeys(written: Written, push: Resource): Written {
  if (written.type !== 'Secret' || templateAt(push)) return written;
  return { ...written, parts: select(push.value, 'spec.data.*.match.secretKey').map(({ path }) => path) };
}

const usualFieldNamed = memoizeText((field) => USUAL_FIELDS.find(([pattern]) => pattern.test(field)));

/** By the last two keys of a path. */
function usualFieldAt(path: Path): (typeof USUAL_FIELDS)[number] | undefined {
  const keys = path.filter((step) => typeof step === 'string');
  if (path[0] === 'metadata' || keys.some((key) => NOT_SEARCHED.has(key))) return undefined;
  const [holder = '', key = ''] = [keys.at(-2), keys.at(-1)];
  return usualFieldNamed(`${holder.replaceAll('.', '_')}.${key.replaceAll('.', '_')}`);
}

function byUsualNames(root: Value, isReliable: boolean): Written[] {
  const isText = (value: Value): boolean => value.kind === 'unknown' || rawTextAt(value) !== undefined;
  return search(root, (value, path) => isText(value) && usualFieldAt(path)).flatMap(({ path }) => {
    const [, basis, usual] = usualFieldAt(path) ?? [];
    // A block that is switched off refers to nothing.
    const isOff = path.some((_, length) => spellingAt(root, ...path.slice(0, length), 'enabled') === 'false');
    return usual
      ? read(root, path, { ...usual, isOptional: usual.isOptional || isOff }, isReliable ? basis : 'guess')
      : [];
  });
}

const NOT_SEARCHED = new Set(['status', 'labels', 'annotations', 'matchLabels']);

const ARGO_SECRET = /^\$([a-z0-9][-a-z0-9.]*):([-\w.]+)$/;

/** Names inside longer text: `$secret:key` in Argo CD's settings, and Longhorn's jobs in labels and selectors. */
function namesInText(from: Referrer): Written[] {
  const common = { basis: 'api', isOptional: false, parts: [] } as const;
  const inSettings = dollarValuesIn(from).flatMap(({ path, value }): Written | [] => {
    const [, name, key] = ARGO_SECRET.exec(rawTextAt(value) ?? '') ?? [];
    return name
      ? { ...common, path, type: 'Secret', name, namespace: undefined, isInOwnNamespace: true, inText: { value, key } }
      : [];
  });
  const jobs = (isResource(from) ? jobsChosenBy(from) : []).flatMap(({ path, name, isGroup, value }): Written | [] =>
    isGroup
      ? []
      : { ...common, path, type: RECURRING_JOB, name, namespace: '', isInOwnNamespace: false, inText: { value } },
  );
  return [...inSettings, ...jobs];
}
