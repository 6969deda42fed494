import { memoize } from '../../util/memoize';
import type { AppTree, Resource } from '../../deployment/model';
import { matchesSelector } from '../../deployment/selectors';
import { anyOf, at, entriesAt, isAbsent, isClosed, itemsAt, select, textAt, textsAt } from '../../document/access';
import { compileRegex } from '../../util/regex';
import { entry, type Mapping, mapping, scalar, type Truth, unknown, type Value } from '../../document/value';
import { byName } from '../lookup';
import { maybeOnClusterOf } from '../narrowing';
import { isRendered } from '../certainty';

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
function labelsOf(namespace: string, user: Resource): Mapping {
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

/** What the conditions of a ClusterSecretStore match. Any one match is enough, also within one condition. */
export const conditionsOf = memoize(({ value }: Resource) => {
  const list = at(value, 'spec', 'conditions');
  const items = itemsAt(list);
  const textsOf = (field: string): string[] => items.flatMap((item) => textsAt(item, field));
  const isKnown = (texts: Value | undefined): boolean =>
    isClosed(texts) && itemsAt(texts).every((item) => textAt(item) !== undefined);
  return {
    isEmpty: items.length === 0,
    isCertain: isClosed(list) && items.every(({ origin }) => !origin.maybe),
    names: new Set(textsOf('namespaces')),
    patterns: textsOf('namespaceRegexes'),
    selectors: items.flatMap((item) => at(item, 'namespaceSelector') ?? []),
    mayMatchMore: !items.every((item) => isKnown(at(item, 'namespaces')) && isKnown(at(item, 'namespaceRegexes'))),
    firstListOfNames: select(value, 'spec.conditions.*.namespaces')[0]?.path,
  };
});

/** Whether a ClusterSecretStore serves a namespace. */
export function admitsNamespace(store: Resource, namespace: string, user: Resource): Truth {
  const { isEmpty, isCertain, names, patterns, selectors, mayMatchMore } = conditionsOf(store);
  if (!isCertain) return undefined;
  if (isEmpty || names.has(namespace)) return true;
  return anyOf([
    ...patterns.map((pattern) => compileRegex(pattern)?.matcher(namespace).find()),
    ...selectors.map((selector) => matchesSelector(selector, labelsOf(namespace, user))),
    mayMatchMore ? undefined : false,
  ]);
}
