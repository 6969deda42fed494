import type { Resource } from '../../../deployment/model';
import { annotationPath, HELM_HOOK, HOOK, SYNC_WAVE } from '../../../deployment/sync/options';
import { type Phase, timingOf } from '../../../deployment/sync/order';
import { at } from '../../../document/access';
import { type Fix, type Intent, set, unsafeFix } from '../../fix';

export const JOB_TTL = ['spec', 'ttlSecondsAfterFinished'];

/** The phases of a sync in which Argo CD is sure to run it as a hook. A Helm hook counts only where an app deploys it. */
export function hookPhasesOf(resource: Resource): Phase[] {
  const { hook, phases = [] } = timingOf(resource) ?? {};
  if (!hook || (hook === HELM_HOOK && !resource.owner)) return [];
  return at(resource.value, ...annotationPath(hook))?.origin.maybe
    ? []
    : phases.filter((phase) => !phase.endsWith('Delete'));
}

export function makeSyncHook(resource: Resource): Fix {
  return unsafeFix('Make it a Sync hook, which runs on every full sync', set(resource, annotationPath(HOOK), 'Sync'));
}

export const toWave = (resource: Resource, wave: number): Intent =>
  set(resource, annotationPath(SYNC_WAVE), String(wave));
