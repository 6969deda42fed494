import { argoDocs } from '../../../catalog/argocd-annotations';
import type { RenderUnit, Resource } from '../../../deployment/model';
import { annotationPath, HELM_HOOK, HOOK, SYNC_WAVE } from '../../../deployment/sync/options';
import {
  compareSteps,
  firstStepOf,
  hasSeveralSteps,
  isCompared,
  type SyncStep,
  timingOf,
} from '../../../deployment/sync/order';
import { versionsInstalledBy } from '../../../deployment/versions/evidence';
import { entryAt, isAbsent, keyOriginAt, textAt } from '../../../document/access';
import { locationKey } from '../../../document/origin';
import { hasCustomHealthCheck } from '../../../semantic/argocd/health-checks';
import { hasOrdinaryUser } from '../../../semantic/argocd/lifetimes';
import { allWaitForPods, dependentsOf, type Need, needsOf, providersOf } from '../../../semantic/argocd/needs';
import { referencesOfStore } from '../../../semantic/eso/credentials';
import { onCluster } from '../../../semantic/narrowing';
import { CLAIM } from '../../../semantic/references/fields';
import { kindAndName } from '../../../semantic/wording';
import { manifest } from '../../examples';
import { type Fix, judgementFix, set, unsafeFix } from '../../fix';
import type { Problem, Related, Rule } from '../../rule';
import { webApp } from '../support/examples/apps';
import { annotations, migrationJob } from '../support/examples/resources';
import { hookPhasesOf, toWave } from '../support/hooks';

export const lateDependency: Rule = {
  id: 'argocd/late-dependency',
  severity: 'warning',
  docs: {
    summary: 'A hook or an earlier wave needs something that the same app creates only later.',
    why: `Argo CD waits for each wave to be healthy before it starts the next, and all PreSync hooks come before any ordinary resource. A first
install therefore never finishes, though a cluster that already has the object is fine. The rule follows a pod to its ServiceAccount, Secrets,
ConfigMaps and claims; a Secret to its ExternalSecret, SealedSecret or Certificate; an ExternalSecret to its store, and that to its credentials;
a claim to its class, or to its first pod if the class waits for one; and an HTTPRoute to its Services. It is quiet on optional references,
on what another app also provides, and on kinds with a custom health check.`,
    fix: `Moves the needed resource to an earlier wave, or the one that waits to a later wave. A PreSync hook becomes a Sync hook, or a
ServiceAccount or ConfigMap that only hooks use becomes an earlier hook. A resource that holds data is never made a hook, and no store or
ExternalSecret is moved ahead of the operator or ServiceAccount that it needs.`,
    bad: {
      ...webApp(),
      ...migrationJob({ hook: 'PreSync' }, { pod: 'serviceAccountName: migrate' }),
      'web/account.yaml': manifest('v1', 'ServiceAccount', 'migrate'),
    },
    good: {
      'web/account.yaml': manifest(
        'v1',
        'ServiceAccount',
        'migrate',
        annotations({ hook: 'PreSync', 'sync-wave': '"-1"' }),
      ),
    },
    references: [argoDocs('user-guide/sync-waves/')],
  },

  *checkUnit(unit) {
    if (unit.role === 'partial' || !hasSeveralSteps(unit)) return;
    for (const user of unit.resources) {
      const when = certainStepOf(user);
      if (!when) continue;
      const problems = [
        ...needsOf(user).flatMap((need) => comingLate(user, when, need, unit) ?? []),
        ...unconsumed(user, when),
      ];
      if (problems.length > 0 && (!isCompared(user) || hasCustomHealthCheck(unit.tree, user.type) !== true))
        yield* problems;
    }
  },
};

/** Loose files that no app is known to deploy may not be synced together. */
function certainStepOf(resource: Resource): SyncStep | undefined {
  const step = firstStepOf(resource);
  const isTogether = resource.owner !== undefined || resource.tool === 'kustomize' || resource.tool === 'helm';
  const isSure = !resource.maybe && isTogether && (isCompared(resource) || hookPhasesOf(resource).length > 0);
  return isSure && step?.phase !== 'SyncFail' ? step : undefined;
}

/** The first of them, if all are sure to come after a sync step. */
function firstIfAllAfter(
  resources: readonly Resource[],
  when: SyncStep,
): { resource: Resource; step: SyncStep } | undefined {
  const timed = resources.flatMap((resource) => {
    const step = certainStepOf(resource);
    return step && compareSteps(step, when) > 0 ? { resource, step } : [];
  });
  return timed.length === resources.length ? timed.sort((a, b) => compareSteps(a.step, b.step))[0] : undefined;
}

function described(step: SyncStep, other: SyncStep): string {
  return step.phase === other.phase ? `wave ${step.wave}` : `the ${step.phase} phase`;
}

function comingLate(user: Resource, when: SyncStep, need: Need, unit: RenderUnit): Problem | undefined {
  const late = firstIfAllAfter(providersOf(need, unit), when);
  if (!late || alsoComesFromElsewhere(need, late.resource)) return undefined;
  const { resource: provider, step } = late;
  // A store that syncs its own credentials has had them put there by hand.
  if (user.kind.endsWith('SecretStore') && provider.kind === 'ExternalSecret') return undefined;
  const source = provider.kind === need.kind ? 'is created' : `${kindAndName(provider)} creates`;
  const isHelmHook = timingOf(user)?.hook === HELM_HOOK && when.phase === 'PreSync';
  return {
    at: need.at,
    message:
      `This ${user.kind} in ${described(when, step)} needs ${need.kind} ${need.name}, which ${source} only in ${described(step, when)}, so a first sync never gets there. ` +
      (when.phase === step.phase
        ? 'Reorder the waves.'
        : `Give it the ${isHelmHook ? 'Argo CD ' : ''}hook ${step.phase} and a later wave, or create that earlier.`),
    related: [
      { at: provider.origin, message: `${kindAndName(provider)} comes later` },
      ...placedBy(user, when.phase === step.phase ? SYNC_WAVE : HOOK),
    ],
    fixes: [...advancing(provider, step, when, need), ...delaying(user, when, step, need)],
    restsOnAbsence: true,
    // A late store holds up every ExternalSecret of a wave alike.
    cause: provider.kind.endsWith('SecretStore')
      ? `${locationKey(provider.origin)} ${when.phase} ${when.wave}`
      : undefined,
  };
}

function placedBy({ value }: Resource, key: string): Related[] {
  const annotation = entryAt(value, ...annotationPath(key));
  if (annotation) return [{ at: annotation.keyOrigin, message: 'This puts it first' }];
  return key === SYNC_WAVE
    ? [{ at: keyOriginAt(value, ...annotationPath(key)), message: 'With no wave, it is in wave 0' }]
    : [];
}

function alsoComesFromElsewhere(need: Need, { file, unit, owner }: Resource): boolean {
  return onCluster(providersOf(need, unit.tree), owner?.cluster).some(
    (other) => other.file !== file && other.unit !== unit,
  );
}

/** An ESO resource also needs the operator, which a chart puts in wave 0, and a store the ServiceAccount that it logs in with. */
function outrunsItsSupport(provider: Resource, step: SyncStep): boolean {
  const { group, unit } = provider;
  if (group !== 'external-secrets.io') return false;
  if (step.wave <= 0 && versionsInstalledBy(unit).some(({ component }) => component === 'eso')) return true;
  const accounts = referencesOfStore(provider).flatMap(({ type, value }) =>
    type === 'ServiceAccount' ? (textAt(value, 'name') ?? []) : [],
  );
  return accounts.some((name) =>
    unit.resources.some(
      (one) => one.type === 'ServiceAccount' && one.name === name && compareSteps(firstStepOf(one) ?? step, step) > 0,
    ),
  );
}

function advancing(provider: Resource, step: SyncStep, when: SyncStep, { isUrgent }: Need): Fix[] {
  if (step.phase === when.phase) {
    // A claim may wait for its first pod, so it shares that pod's wave.
    const wave = when.wave - (isUrgent ? 1 : 0);
    const wouldWait = needsOf(provider).some((need) =>
      providersOf(need, provider.unit).some((one) => {
        const ready = firstStepOf(one);
        return !ready || compareSteps(ready, { ...when, wave }) >= (need.isUrgent ? 0 : 1);
      }),
    );
    // A Certificate has needs that are not followed here, and a Service may wait for its pods.
    if (
      wouldWait ||
      outrunsItsSupport(provider, { ...when, wave }) ||
      provider.kind === 'Certificate' ||
      provider.kind === 'Service'
    )
      return [];
    return [unsafeFix(`Move ${kindAndName(provider)} to wave ${wave}`, toWave(provider, wave))];
  }
  const isDisposable = provider.type === 'ServiceAccount' || provider.type === 'ConfigMap';
  if (!isDisposable || !isCompared(provider) || hasOrdinaryUser(provider, provider.unit.resources)) return [];
  return [
    judgementFix(
      `Make ${kindAndName(provider)} an earlier ${when.phase} hook, which each full sync recreates`,
      set(provider, annotationPath(HOOK), when.phase),
      toWave(provider, when.wave - 1),
    ),
  ];
}

function delaying(user: Resource, when: SyncStep, step: SyncStep, { isUrgent }: Need): Fix[] {
  if (dependentsOf(user).length > 0) return [];
  if (when.phase === step.phase) {
    const wave = step.wave + (isUrgent ? 1 : 0);
    const title = `Move this ${user.kind} to wave ${wave}, so that it no longer precedes wave ${step.wave}`;
    return [judgementFix(title, toWave(user, wave))];
  }
  // A hook with further phases would lose them.
  if (isCompared(user) || hookPhasesOf(user).length > 1) return [];
  return [
    judgementFix(
      `Make this a ${step.phase} hook in wave ${step.wave}, so that it no longer precedes the rest of the app`,
      set(user, annotationPath(HOOK), step.phase),
      toWave(user, step.wave),
    ),
  ];
}

/** A claim of a class that waits for its first pod stays Pending until that pod's wave. */
function* unconsumed(claim: Resource, when: SyncStep): Iterable<Problem> {
  if (claim.type !== CLAIM || !isAbsent(claim.value, 'spec', 'volumeName')) return;
  const waits = needsOf(claim).some((need) => allWaitForPods(providersOf(need, claim.unit.tree)));
  const late = waits ? firstIfAllAfter(dependentsOf(claim), when) : undefined;
  if (!late) return;
  const { resource, step } = late;
  yield {
    at: keyOriginAt(claim.value, 'spec', 'storageClassName'),
    message: `This class binds a claim only once a pod uses it, and ${kindAndName(resource)} comes only in ${described(step, when)}, so a first sync waits here for ever. Put both in one wave.`,
    related: [{ at: resource.origin, message: 'Its first pod comes later' }],
    fixes:
      when.phase === step.phase ? [unsafeFix(`Move the claim to wave ${step.wave}`, toWave(claim, step.wave))] : [],
    restsOnAbsence: true,
  };
}
