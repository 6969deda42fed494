import type { App, Resource } from '../../deployment/model';
import { annotationItems, annotationPath, APP_SYNC_OPTIONS, COMPARE_OPTIONS } from '../../deployment/sync/options';
import { itemsAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { theApp } from '../../semantic/wording';
import { type Fix, type Intent, set, unsafeFix } from '../fix';

/** Adds `Name=value` to a comma-separated annotation, in place of any other value for that name. */
export function withAnnotationItem(resource: Resource, key: string, item: string): Intent[] {
  const items = annotationItems(resource, key);
  const name = item.replace(/=.*/, '=');
  return items
    ? [set(resource, annotationPath(key), [...items.filter((other) => !other.startsWith(name)), item].join(','))]
    : [];
}

/** Empty where the version has no server-side diff. */
export function turnOnServerSideDiff(app: App): Fix[] {
  if (app.versions.isWithin('argocd', { since: '2.10' }) === false) return [];
  const intents = withAnnotationItem(app.resource, COMPARE_OPTIONS, 'ServerSideDiff=true');
  return [unsafeFix(`Turn on ServerSideDiff for ${theApp(app)}`, intents)];
}

export function appOptionOrigin({ resource }: App, option: string): Origin | undefined {
  return itemsAt(resource.value, ...APP_SYNC_OPTIONS).find((item) => textAt(item) === option)?.origin;
}

/** Where to report what concerns one app: at a place in its Application, unless a template writes that place for many. */
export function placeInApp(app: App, origin: Origin | undefined): Origin {
  const { template, generatedBy } = app.resource;
  const isShared = template !== undefined && !generatedBy && origin?.file === template && app.origin.file !== template;
  return origin && !isShared ? origin : app.origin;
}
