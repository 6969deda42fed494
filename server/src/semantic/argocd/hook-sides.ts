import type { Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { isCompared, type Timing, timingOf } from '../../deployment/sync/order';
import { memoize } from '../../util/memoize';
import { companyOf } from '../references/users';

/** What comes before, or after, the Sync phase. A distance is a wave, counted from 0 in that direction. */
interface Side {
  readonly direction: number;
  /** How far the ordinary resources reach that a former hook must stay clear of. */
  readonly reach: number;
  /** For each distance that a hook has, how many smaller ones there are. */
  readonly ranks: ReadonlyMap<number, number>;
}

const distanceOf = (resource: Resource, direction: number): number => direction * (timingOf(resource)?.wave ?? 0);

function reachOf(resources: readonly Resource[], direction: number): number {
  return resources.filter(isCompared).reduce((most, one) => Math.max(most, distanceOf(one, direction)), 0);
}

function sideOf(company: readonly Resource[], phase: 'PreSync' | 'PostSync'): Side {
  const direction = phase === 'PreSync' ? -1 : 1;
  const hooks = company.filter((one) => timingOf(one)?.phases[0] === phase);
  const distances = [...new Set(hooks.map((hook) => distanceOf(hook, direction)))].sort((a, b) => a - b);
  return {
    direction,
    reach: reachOf(phase === 'PreSync' ? company.filter(({ type }) => podSpecPathOf(type)) : company, direction),
    ranks: new Map(distances.map((distance, rank) => [distance, rank])),
  };
}

const earlySideOf = memoize((company: readonly Resource[]) => sideOf(company, 'PreSync'));

const lateSideOf = memoize((company: readonly Resource[]) => sideOf(company, 'PostSync'));

/** A wave that puts a former hook before, or after, the workloads and other users of the Sync phase; `undefined` if its own does. */
export function waveInPlaceOfHook(
  resource: Resource,
  { phases: [phase], wave }: Timing,
  users: readonly Resource[],
): number | undefined {
  if (wave === undefined || phase === 'Sync') return undefined;
  const isEarly = phase === 'PreSync';
  const { direction, reach, ranks } = (isEarly ? earlySideOf : lateSideOf)(companyOf(resource));
  const edge = isEarly ? Math.max(reach, reachOf(users, direction)) : reach;
  return direction * wave > edge ? undefined : direction * (edge + 1 + (ranks.get(direction * wave) ?? 0));
}
