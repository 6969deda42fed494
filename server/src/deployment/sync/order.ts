import { KIND_ORDER } from '../../catalog/argocd-versions';
import { at, spellingAt, textAt } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import { memoize } from '../../util/memoize';
import { CRD } from '../kinds';
import type { RenderUnit, Resource } from '../model';
import { annotationItems, annotationPath, HELM_HOOK, HELM_HOOK_WEIGHT, HOOK, SYNC_WAVE } from './options';

export const PHASES = ['PreSync', 'Sync', 'PostSync', 'SyncFail', 'PreDelete', 'PostDelete'] as const;
export type Phase = (typeof PHASES)[number];

/** Those that a sync goes through when nothing fails. */
export const SYNC_PHASES: readonly Phase[] = ['PreSync', 'Sync', 'PostSync'];

export const HELM_PHASES: ReadonlyMap<string, Phase> = new Map([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
  ['pre-delete', 'PreDelete'],
  ['post-delete', 'PostDelete'],
]);

/** When a resource is applied. */
export interface Timing {
  /** The annotation that makes it a hook. */
  readonly hook?: typeof HOOK | typeof HELM_HOOK;
  /** In order; empty if it is never applied. An ordinary resource is in the Sync phase. */
  readonly phases: readonly Phase[];
  /** `undefined` if it is not known. */
  readonly wave: number | undefined;
}

/** `undefined` if it is not known whether the resource is a hook. */
export const timingOf = memoizeByContent((resource: Resource): Timing | undefined => {
  const [own, helm] = [annotationItems(resource, HOOK), annotationItems(resource, HELM_HOOK)];
  const wave = waveOf(resource);
  const phases = PHASES.filter((phase) => own?.includes(phase));
  if (phases.length > 0 || own?.includes('Skip')) return { hook: HOOK, phases, wave };
  if (!own || !helm) return undefined;
  if (helm.length > 0 && helm.join() !== 'crd-install') {
    return {
      hook: HELM_HOOK,
      phases: PHASES.filter((phase) => helm.some((item) => HELM_PHASES.get(item) === phase)),
      wave,
    };
  }
  return at(resource.value, ...annotationPath(HOOK)) ? { hook: HOOK, phases: [], wave } : { phases: ['Sync'], wave };
});

function waveOf({ value }: Resource): number | undefined {
  for (const key of [SYNC_WAVE, HELM_HOOK_WEIGHT]) {
    const annotation = at(value, ...annotationPath(key));
    const text = annotation ? spellingAt(annotation) : '';
    if (text === undefined || annotation?.origin.maybe) return undefined;
    if (/^[+-]?\d+$/.test(text)) return Number(text);
  }
  return 0;
}

/** Whether Argo CD compares the resource with the cluster, as it does all but hooks. */
export function isCompared(resource: Resource): boolean {
  const timing = timingOf(resource);
  return timing !== undefined && !timing.hook;
}

/** It is sure to be deployed, and is no hook. */
export function isSurelyCompared(resource: Resource): boolean {
  return !resource.maybe && isCompared(resource);
}

/** A point in a sync. */
export interface SyncStep {
  readonly phase: Phase;
  readonly wave: number;
}

/** The resources that Argo CD applies together, without waiting for one another. */
export interface Step extends SyncStep {
  readonly resources: readonly Resource[];
}

/** A unit's resources in Argo CD's order. Those whose timing is not known are left out. */
export const syncStepsOf = memoize((unit: RenderUnit): readonly Step[] => {
  const firstUses = firstUsesIn(unit);
  const steps = new Map<string, Step & { resources: Resource[] }>();
  for (const resource of unit.resources.toSorted((a, b) => kindRank(a) - kindRank(b) || compareNames(a, b))) {
    const [own, ...later] = syncStepsFor(resource);
    if (!own) continue;
    const use = firstUses.get(enabledBy(resource));
    for (const { phase, wave } of [use && compareSteps(use, own) < 0 ? use : own, ...later]) {
      const step = steps.get(`${phase} ${wave}`) ?? { phase, wave, resources: [] };
      steps.set(`${phase} ${wave}`, step);
      step.resources.push(resource);
    }
  }
  return [...steps.values()].sort(compareSteps);
});

/** Whether some of a unit's resources are applied before others. */
export function hasSeveralSteps(unit: RenderUnit): boolean {
  const isOrdinary = (resource: Resource): boolean => {
    const timing = timingOf(resource);
    return timing?.wave === 0 && !timing.hook;
  };
  return !unit.resources.every(isOrdinary) && syncStepsOf(unit).length > 1;
}

export function compareSteps(a: SyncStep, b: SyncStep): number {
  return PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.wave - b.wave;
}

/** The phase and wave in which a resource's annotations first have it applied. */
export function firstStepOf(resource: Resource): SyncStep | undefined {
  return syncStepsFor(resource)[0];
}

function syncStepsFor(resource: Resource): SyncStep[] {
  const { phases = [], wave } = timingOf(resource) ?? {};
  return wave === undefined ? [] : phases.map((phase) => ({ phase, wave }));
}

/** When each namespace and type is first used. Argo CD moves a Namespace or CRD forward to that point. */
function firstUsesIn({ resources }: RenderUnit): Map<string | undefined, SyncStep> {
  const uses = new Map<string | undefined, SyncStep>();
  for (const resource of resources) {
    const step = firstStepOf(resource);
    for (const used of [`type ${resource.type}`, `namespace ${resource.namespace ?? ''}`]) {
      const earliest = uses.get(used);
      if (step && (!earliest || compareSteps(step, earliest) < 0)) uses.set(used, step);
    }
  }
  return uses;
}

function enabledBy({ type, name, value }: Resource): string | undefined {
  if (type === CRD) return `type ${textAt(value, 'spec', 'group')}/${textAt(value, 'spec', 'names', 'kind')}`;
  return type === 'Namespace' && name ? `namespace ${name}` : undefined;
}

/** By code unit, as Go compares strings. */
function compareNames({ name: a = '' }: Resource, { name: b = '' }: Resource): number {
  return Number(a > b) - Number(a < b);
}

function kindRank({ kind }: Resource): number {
  const rank = KIND_ORDER.indexOf(kind);
  return rank < 0 ? KIND_ORDER.length : rank;
}
