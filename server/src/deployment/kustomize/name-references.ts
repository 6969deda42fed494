import { createHash } from 'node:crypto';
import { at, type Match, rawTextAt, select, textAt } from '../../document/access';
import { goJson } from '../../document/json';
import { derivedFrom } from '../../document/origin';
import { mapChildren, setIn } from '../../document/update';
import { isFullyKnown, record, scalar, unknown, type Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { typeOf } from '../kinds';
import { POD_FIELDS, selectInPod } from '../pods';
import { configuredFields, type FieldSpec } from './field-specs';
import { changed, type Item, nameOfItem, namesOf, namespacesOf, renamed, takesNamespace } from './item';

/** The last step of a build: generated objects get their hash, and references follow whatever was renamed. */
export function settleNames(unhashed: readonly Item[], specs: readonly FieldSpec[]): Item[] {
  const items = unhashed.map((item) => (item.needsHash ? hashed(item) : item));
  const moved = items.filter((item) => item.formerIds);
  const byName = groupBy(
    moved.flatMap((item) => [...new Set(namesOf(item))].map((name) => ({ name, item }))),
    ({ name }) => name,
  );
  const movedFrom = (name: string): Item[] => byName.get(name)?.map(({ item }) => item) ?? [];
  return moved.length === 0 ? items : items.map((item) => withReferencesSettled(item, movedFrom, specs));
}

const HASH_LETTERS: Readonly<Record<string, string>> = { '0': 'g', '1': 'h', '3': 'k', a: 'm', e: 't' };

export const withoutHash = (name: string): string => name.replace(/-[2-9bcdfghkmt]{10}$/, '');

/** kustomize hashes a long secret as it writes it, in lines of 70. */
function wrapped(value: Value): Value {
  const text = rawTextAt(value) ?? '';
  return text.length < 70 ? value : scalar(text.replace(/.{1,70}/g, '$&\n'), value.origin);
}

function hashed(item: Item): Item {
  const { value } = item;
  const [name, data, type] = [nameOfItem(item), at(value, 'data') ?? scalar(''), at(value, 'type')];
  const binaryData = at(value, 'binaryData');
  const content = record({
    data: typeOf(value) === 'Secret' ? mapChildren(data, wrapped) : data,
    kind: scalar(typeOf(value)),
    name: scalar(''),
    ...(type && { type }),
    ...(binaryData && { binaryData }),
  });
  const hash = createHash('sha256')
    .update(goJson(content))
    .digest('hex')
    .slice(0, 10)
    .replace(/[013ae]/g, (digit) => HASH_LETTERS[digit] ?? digit);
  const origin = derivedFrom((at(value, 'metadata', 'name') ?? value).origin);
  return renamed(
    item,
    setIn(
      value,
      ['metadata', 'name'],
      name !== undefined && isFullyKnown(content) ? scalar(`${name}-${hash}`, origin) : unknown(origin),
    ),
  );
}

/** By the kind that refers: the fields that hold a name, and the kind that they name; `kind` means the field beside it. */
const REFERENCE_FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  Ingress: {
    'spec.tls.*.secretName': 'Secret',
    'spec.rules.*.http.paths.*.backend.service.name': 'Service',
    'spec.defaultBackend.service.name': 'Service',
  },
  StatefulSet: { 'spec.serviceName': 'Service', 'spec.volumeClaimTemplates.*.spec.storageClassName': 'StorageClass' },
  ServiceAccount: { 'imagePullSecrets.*.name': 'Secret' },
  PersistentVolumeClaim: { 'spec.storageClassName': 'StorageClass', 'spec.volumeName': 'PersistentVolume' },
  PersistentVolume: { 'spec.storageClassName': 'StorageClass' },
  HorizontalPodAutoscaler: { 'spec.scaleTargetRef.name': 'kind' },
  RoleBinding: { 'roleRef.name': 'kind', 'subjects.*.name': 'ServiceAccount' },
  ClusterRoleBinding: { 'roleRef.name': 'kind', 'subjects.*.name': 'ServiceAccount' },
  Role: { 'rules.*.resourceNames.*': 'ConfigMap|Secret' },
  ClusterRole: { 'rules.*.resourceNames.*': 'ConfigMap|Secret' },
  APIService: { 'spec.service.name': 'Service' },
  MutatingWebhookConfiguration: { 'webhooks.*.clientConfig.service.name': 'Service' },
  ValidatingWebhookConfiguration: { 'webhooks.*.clientConfig.service.name': 'Service' },
  ValidatingAdmissionPolicyBinding: { 'spec.policyName': 'ValidatingAdmissionPolicy' },
};

interface Reference extends Match {
  readonly kinds: readonly (string | undefined)[];
  /** A `namespace` stands beside the name. */
  readonly isQualified?: boolean;
}

function referencesIn({ value, formerIds }: Item, specs: readonly FieldSpec[]): Reference[] {
  const workload = { type: typeOf(value), value };
  const kind = textAt(value, 'kind') ?? '';
  // kustomize goes by the kind that it was written with.
  const inPod = workload.type === 'argoproj.io/Rollout' && formerIds?.at(-1)?.kind !== 'Deployment' ? [] : POD_FIELDS;
  return [
    ...inPod.flatMap(([pattern, type]) => selectInPod(workload, pattern).map((match) => ({ ...match, kinds: [type] }))),
    ...configuredFields(specs, 'nameReference', value).flatMap(({ path, names }) => {
      const isQualified = at(value, ...path)?.kind === 'map';
      return select(value, isQualified ? [...path, 'name'] : path).map((match) => ({
        ...match,
        kinds: [names],
        isQualified,
      }));
    }),
    ...selectInPod(workload, 'priorityClassName').map((match) => ({ ...match, kinds: ['PriorityClass'] })),
    ...Object.entries((Object.hasOwn(REFERENCE_FIELDS, kind) && REFERENCE_FIELDS[kind]) || {}).flatMap(
      ([pattern, kinds]) =>
        select(value, pattern).map((match) => ({
          ...match,
          kinds: kinds === 'kind' ? [textAt(value, ...match.path.slice(0, -1), 'kind')] : kinds.split('|'),
          isQualified: /^(?:subjects|webhooks)\./.test(pattern),
        })),
    ),
  ];
}

function withReferencesSettled(item: Item, movedFrom: (name: string) => Item[], specs: readonly FieldSpec[]): Item {
  let { value } = item;
  for (const { path, value: reference, kinds, isQualified } of referencesIn(item, specs)) {
    const name = textAt(reference);
    const namespacePath = [...path.slice(0, -1), 'namespace'];
    const written = isQualified ? textAt(value, ...namespacePath) : undefined;
    const [own] = namespacesOf(item);
    const named = (name === undefined ? [] : movedFrom(name)).filter((other) => {
      if (!kinds.includes(textAt(other.value, 'kind'))) return false;
      const namespaces = namespacesOf(other);
      if (written !== undefined)
        return [namespaces[0], namespaces.at(-1)].some((namespace) => (namespace || 'default') === written);
      const isInReach = (namespaces[0] || 'default') === (own || 'default');
      return isInReach || !takesNamespace(item.value) || !takesNamespace(other.value);
    });
    const [target, ...others] = named.length > 1 ? named.filter(({ affixes }) => affixes === item.affixes) : named;
    if (named.length === 0) continue;
    const latest = target && others.length === 0 ? at(target.value, 'metadata', 'name') : undefined;
    if (textAt(latest) !== name)
      value = setIn(value, path, { ...(latest ?? unknown()), origin: derivedFrom(reference.origin) });
    const namespace = target && at(target.value, 'metadata', 'namespace');
    if (isQualified && namespace) value = setIn(value, namespacePath, namespace);
  }
  return changed(item, value);
}
