import { allOf, anyOf, at, flagAt, isClosed, itemsAt, not, spellingAt, textAt } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Path, Truth, Value } from '../../document/value';
import { splitItems } from '../../util/split-items';
import type { App, Resource } from '../model';

export const HOOK = 'argocd.argoproj.io/hook';
export const HOOK_DELETE_POLICY = 'argocd.argoproj.io/hook-delete-policy';
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';
export const HELM_HOOK = 'helm.sh/hook';
export const HELM_HOOK_DELETE_POLICY = 'helm.sh/hook-delete-policy';
export const HELM_HOOK_WEIGHT = 'helm.sh/hook-weight';

export const RESPECT_IGNORED = 'RespectIgnoreDifferences=true';

export const APP_SYNC_OPTIONS: Path = ['spec', 'syncPolicy', 'syncOptions'];

export function annotationPath(key: string): Path {
  return ['metadata', 'annotations', key];
}

/** The items of a comma-separated annotation, as Argo CD reads them; `undefined` if they are not known. */
export function annotationItems({ value }: Pick<Resource, 'value'>, key: string): string[] | undefined {
  const annotation = at(value, ...annotationPath(key));
  if (!annotation) return [];
  const text = spellingAt(annotation);
  return text === undefined ? undefined : splitItems(text);
}

export function hasAnnotationItem(resource: Pick<Resource, 'value'>, key: string, item: string): Truth {
  const has = annotationItems(resource, key)?.includes(item);
  return has && at(resource.value, ...annotationPath(key))?.origin.maybe ? undefined : has;
}

/** An entry of `syncOptions` counts only if it is exactly the option. */
export function hasAppOption({ resource }: App, option: string): Truth {
  const { certain, possible, isOpen } = optionsOf(resource);
  return certain.has(option) || (isOpen || possible.has(option) ? undefined : false);
}

const optionsOf = memoizeByContent(({ value }: Resource) => {
  const items = itemsAt(value, ...APP_SYNC_OPTIONS);
  const isUnknown = (item: Value): boolean =>
    item.kind !== 'map' && item.kind !== 'list' && spellingAt(item) === undefined;
  return {
    certain: new Set(items.flatMap((item) => (item.origin.maybe ? [] : textAt(item)))),
    possible: new Set(items.map((item) => textAt(item))),
    isOpen: !isClosed(value, ...APP_SYNC_OPTIONS) || items.some(isUnknown),
  };
});

/** Whether an option is set on a resource or on its Application; not known to be unset if it has no known owner. */
export function hasSyncOption(resource: Resource, option: string): Truth {
  return anyOf([
    hasAnnotationItem(resource, SYNC_OPTIONS, option),
    resource.owner && hasAppOption(resource.owner, option),
  ]);
}

export function isAppliedServerSide(resource: Resource): Truth {
  const canOptOut = resource.unit.versions.isLikelyWithin('argocd', { since: '2.14' });
  const optsOut = canOptOut && hasAnnotationItem(resource, SYNC_OPTIONS, 'ServerSideApply=false');
  return allOf([
    hasSyncOption(resource, 'ServerSideApply=true'),
    not(optsOut),
    not(hasSyncOption(resource, 'Replace=true')),
  ]);
}

export function isAppliedClientSide(resource: Resource): Truth {
  return not(anyOf([isAppliedServerSide(resource), hasSyncOption(resource, 'Replace=true')]));
}

/** `automated`, and with a setting such as `selfHeal`, that too. */
export function isAutomated({ resource }: App, setting?: 'selfHeal' | 'prune'): Truth {
  const automated = at(resource.value, 'spec', 'syncPolicy', 'automated');
  if (automated?.kind !== 'map' || automated.origin.maybe) return automated ? undefined : false;
  return allOf([
    at(automated, 'enabled') ? flagAt(automated, 'enabled') : true,
    setting ? flagAt(automated, setting) : true,
  ]);
}
