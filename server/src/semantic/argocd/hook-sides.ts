import type { Resource } from '../../deployment/model';
import { podSpecPathOf } from '../../deployment/pods';
import { isCompared, timingOf } from '../../deployment/sync/order';
import { memoize } from '../../util/memoize';

/** What comes before, or after, the Sync phase. A distance is a wave, counted from 0 in that direction. */
interface Side {
  readonly direction: number;
  /** How far the ordinary resources reach that a former hook must stay clear of. */
  readonly reach: number;
  /** For each distance that a hook has, how many smaller ones there are. */
  readonly ranks: ReadonlyMap<number, number>;
}

const distanceOf = (resource: Resource, direction: number): number => direction * (timingOf(resource)?.wave ?? 0);

export function reachOf(resources: readonly Resource[], direction: number): number {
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

export const earlySideOf = memoize((company: readonly Resource[]) => sideOf(company, 'PreSync'));

export const lateSideOf = memoize((company: readonly Resource[]) => sideOf(company, 'PostSync'));
