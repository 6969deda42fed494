import type { AppTree, Resource } from '../deployment/model';
import { at, entriesAt, isAbsent, isClosed } from '../document/access';
import { entry, type Mapping, mapping, scalar, unknown } from '../document/value';
import { memoize } from '../util/memoize';
import { isRendered } from './certainty';
import { byName } from './lookup';
import { maybeOnClusterOf } from './narrowing';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** Whatever applies a Namespace may add these. */
const ADDED_LABELS = ['app.kubernetes.io/instance', 'app.kubernetes.io/managed-by', 'argocd.argoproj.io/instance'];

const managedNamespaces = memoize(({ apps }: AppTree) => {
  const managing = apps.filter(
    ({ resource }) => !isAbsent(resource.value, 'spec', 'syncPolicy', 'managedNamespaceMetadata'),
  );
  return new Set(managing.map(({ namespace }) => namespace));
});

/** The labels of a namespace, open unless the tree declares it once and no app adds to it. */
export function labelsOf(namespace: string, user: Resource): Mapping {
  const { tree } = user.unit;
  const declared = maybeOnClusterOf(user, byName(tree, 'Namespace').get(namespace) ?? []);
  const [only] = declared.length === 1 ? declared.filter(isRendered) : [];
  const labels = at(only?.value, 'metadata', 'labels');
  const isManaged = [namespace, undefined].some((one) => managedNamespaces(tree).has(one));
  const entries = [
    ...ADDED_LABELS.map((key) => entry(key, unknown())),
    ...entriesAt(labels),
    entry(NAME_LABEL, scalar(namespace)),
  ];
  return mapping(entries, undefined, !only || !isClosed(labels) || isManaged);
}
