import type { VersionRanges } from '../../catalog/version';
import { anyOf, at, spellingAt } from '../../document/access';
import type { Truth } from '../../document/value';
import type { App, Resource } from '../model';
import { COMPARE_OPTIONS, hasAnnotationItem, hasAppOption, SYNC_OPTIONS } from './options';

interface DiffStrategy {
  /** `undefined` if it cannot be known. */
  readonly name: 'server-side' | 'structured-merge' | 'client-side' | undefined;
  readonly reason: string;
  /** The versions that compare in this way, for a finding that follows from it. */
  readonly inVersions?: VersionRanges;
}

const STRUCTURED_MERGE = { before: '3.6' };
const NOT_KNOWN: DiffStrategy = { name: undefined, reason: 'a setting that decides it is not known' };

/** How Argo CD compares an app's resources, or one of them, with the cluster. */
export function diffStrategyOf(app: App, resource?: Resource): DiffStrategy {
  const { versions } = app;
  const optsOut = hasAnnotationItem(app.resource, COMPARE_OPTIONS, 'ServerSideDiff=false');
  const optsIn = hasAnnotationItem(app.resource, COMPARE_OPTIONS, 'ServerSideDiff=true');
  if (versions.isWithin('argocd', { since: '2.10' }) !== false && optsOut !== true) {
    const isGlobal = isGloballyOn(app);
    if (optsOut === undefined || anyOf([optsIn, isGlobal]) === undefined) return NOT_KNOWN;
    if (optsIn) return { name: 'server-side', reason: 'the Application has ServerSideDiff=true' };
    if (isGlobal) return { name: 'server-side', reason: 'controller.diff.server.side is on' };
  }
  const byApp = hasAppOption(app, 'ServerSideApply=true');
  const applies = anyOf([byApp, resource ? hasAnnotationItem(resource, SYNC_OPTIONS, 'ServerSideApply=true') : false]);
  if (applies === undefined) return NOT_KNOWN;
  if (!applies) return { name: 'client-side', reason: 'neither ServerSideDiff nor ServerSideApply is on' };
  const reason = `the ${byApp ? 'Application' : 'resource'} has ServerSideApply=true`;
  const hasStructuredMerge = versions.isWithin('argocd', STRUCTURED_MERGE);
  if (versions.isLikelyWithin('argocd', STRUCTURED_MERGE))
    return {
      name: 'structured-merge',
      reason: `${reason} and ServerSideDiff is off${hasStructuredMerge ? '' : ', if Argo CD is older than 3.6'}`,
      inVersions: { argocd: STRUCTURED_MERGE },
    };
  if (hasStructuredMerge === undefined || !byApp) return NOT_KNOWN;
  return optsOut
    ? { name: 'client-side', reason: 'the Application has ServerSideDiff=false' }
    : { name: 'server-side', reason: `${reason}, which from 3.6 implies it` };
}

function isGloballyOn({ tree }: App): Truth {
  const flag = at(tree.argoSettings.params, 'controller.diff.server.side');
  const text = flag ? spellingAt(flag) : 'false';
  return text === undefined ? undefined : text.toLowerCase() === 'true';
}
