import { CRD } from '../../deployment/kinds';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { matchesSelector } from '../../deployment/selectors';
import { at, entriesAt, isAbsent, itemsAt, mapAt, rawTextAt, textAt, walk } from '../../document/access';
import { record } from '../../document/value';

export const isBinding = ({ kind }: Resource): boolean => kind === 'RoleBinding' || kind === 'ClusterRoleBinding';

const keyOf = (kind: string, name: string | undefined): string => `${kind.toLowerCase()} ${name}`;

/** Fields in which any word may be the host name of a Service. */
const FREE_TEXT = ['args', 'command', 'value', 'data', 'source'];

/** What a resource refers to. The kind is told by a `kind` beside the name, or by the field: `configMapRef`, `serviceName`. */
function referencesOf({ value, type, namespace }: Resource): Set<string> {
  const keys = [keyOf('Namespace', namespace), keyOf(CRD, type)];
  const pod = podSpecPathOf(type);
  if (pod && isAbsent(value, ...pod, 'serviceAccountName') && isAbsent(value, ...pod, 'serviceAccount'))
    keys.push(keyOf('ServiceAccount', 'default'));
  for (const { path, value: leaf } of walk(value)) {
    const text = rawTextAt(leaf);
    // A binding gives something to its subjects, and needs nothing of them.
    if (text === undefined || path[0] === 'metadata' || path[0] === 'subjects') continue;
    const [field = '', holder = ''] = path.filter((step) => typeof step === 'string').reverse();
    const kind = field === 'name' ? (textAt(value, ...path.slice(0, -1), 'kind') ?? holder) : field;
    keys.push(keyOf(kind === 'backendRefs' ? 'Service' : kind.replace(/(?:Name|(?:Key)?Ref)$/, ''), text));
    if (FREE_TEXT.includes(field) || FREE_TEXT.includes(holder))
      for (const word of text.match(/[\w-]+/g) ?? []) keys.push(keyOf('Service', word));
  }
  return new Set(keys);
}

const byReference = memoize((company: readonly Resource[]) =>
  groupBy(
    company.flatMap((user) => [...referencesOf(user)].map((key) => ({ key, user }))),
    ({ key }) => key,
  ),
);

const workloadsIn = memoize((company: readonly Resource[]) => company.filter(({ type }) => podSpecPathOf(type)));

const mayMeet = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

/** The workloads whose pods a Service or NetworkPolicy is for. */
export function selectedBy({ type, value, namespace }: Resource, company: readonly Resource[]): Resource[] {
  const labels = type === 'Service' && entriesAt(value, 'spec', 'selector').length > 0 && at(value, 'spec', 'selector');
  const selector = labels ? record({ matchLabels: labels }) : mapAt(value, 'spec', 'podSelector');
  if (!selector) return [];
  return workloadsIn(company).filter((workload) => {
    const pod = podSpecPathOf(workload.type)?.slice(0, -1) ?? [];
    const podLabels = at(workload.value, ...pod, 'metadata', 'labels');
    return mayMeet(namespace, workload.namespace) && matchesSelector(selector, podLabels) === true;
  });
}

const byBackend = memoize((company: readonly Resource[]) =>
  groupBy(
    company
      .filter(({ type }) => type === 'Service')
      .flatMap((user) => selectedBy(user, company).map((workload) => ({ workload, user }))),
    ({ workload }) => workload,
  ),
);

/** The resources that would miss this one. Unlike `usersOf`, it tells a ConfigMap from an account of the same name. */
export function directUsersOf(resource: Resource, company: readonly Resource[]): Resource[] {
  const { type, kind, name, namespace, value } = resource;
  const naming = (key: string, within?: string): Resource[] =>
    (byReference(company).get(key) ?? [])
      .map(({ user }) => user)
      .filter((user) => user !== resource && mayMeet(within, user.namespace));
  if (isBinding(resource))
    return itemsAt(value, 'subjects').flatMap((subject) =>
      textAt(subject, 'kind') === 'ServiceAccount'
        ? naming(keyOf('ServiceAccount', textAt(subject, 'name')), textAt(subject, 'namespace') ?? namespace)
        : [],
    );
  if (type === CRD)
    return naming(keyOf(CRD, `${textAt(value, 'spec', 'group')}/${textAt(value, 'spec', 'names', 'kind')}`));
  if (kind === 'Certificate' || kind === 'SealedSecret')
    return naming(keyOf('Secret', textAt(value, 'spec', 'secretName') ?? name), namespace);
  if (kind === 'NetworkPolicy') return selectedBy(resource, company);
  const services = podSpecPathOf(type) ? (byBackend(company).get(resource) ?? []).map(({ user }) => user) : [];
  return name === undefined
    ? services
    : [...services, ...naming(keyOf(kind, name), type === 'Service' ? '' : namespace)];
}
