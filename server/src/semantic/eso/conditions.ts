import type { Resource } from '../../deployment/model';
import { matchesSelector } from '../../deployment/selectors';
import { anyOf, at, isClosed, itemsAt, select, textAt, textsAt } from '../../document/access';
import type { Truth, Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { compileRegex } from '../../util/regex';
import { labelsOf } from '../namespace-labels';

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
