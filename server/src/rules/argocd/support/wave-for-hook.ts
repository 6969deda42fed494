import type { Resource } from '../../../deployment/model';
import { annotationPath, SYNC_WAVE } from '../../../deployment/sync/options';
import type { Timing } from '../../../deployment/sync/order';
import { earlySideOf, lateSideOf, reachOf } from '../../../semantic/argocd/hook-sides';
import { companyOf } from '../../../semantic/references/users';
import { type Intent, set } from '../../fix';

/** A wave that puts it before, or after, the workloads and other users of the Sync phase, as the hook did. */
export function keepOrder(resource: Resource, { phases: [phase], wave }: Timing, users: readonly Resource[]): Intent[] {
  if (wave === undefined || phase === 'Sync') return [];
  const isEarly = phase === 'PreSync';
  const { direction, reach, ranks } = (isEarly ? earlySideOf : lateSideOf)(companyOf(resource));
  const edge = isEarly ? Math.max(reach, reachOf(users, direction)) : reach;
  if (direction * wave > edge) return [];
  const rank = ranks.get(direction * wave) ?? 0;
  return [set(resource, annotationPath(SYNC_WAVE), String(direction * (edge + 1 + rank)))];
}
