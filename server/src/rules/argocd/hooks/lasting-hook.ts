import { isBuiltInGroup } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import {
  annotationPath,
  HELM_HOOK,
  HELM_HOOK_DELETE_POLICY,
  HOOK,
  HOOK_DELETE_POLICY,
  SYNC_WAVE,
} from '../../../deployment/sync/options';
import { SYNC_PHASES, timingOf } from '../../../deployment/sync/order';
import { entryAt, keyOriginAt } from '../../../document/access';
import { isFullyKnown } from '../../../document/value';
import { waveInPlaceOfHook } from '../../../semantic/argocd/hook-sides';
import {
  DATA_TYPES,
  earlyUsersOf,
  endUsersOf,
  hasOrdinaryUser,
  hasToLast,
  isMeantToGo,
  STANDING_TYPES,
  SUPPORTING_TYPES,
} from '../../../semantic/argocd/lifetimes';
import { companyOf, usedBy, usersOf } from '../../../semantic/references/users';
import { kindAndName, listed } from '../../../semantic/wording';
import { externalSecret } from '../../examples';
import { type Fix, type Intent, remove, unsafeFix } from '../../fix';
import type { Rule, RuleContext } from '../../rule';
import { ESO_GROUP, omittedDefaults, unignoredDefaults, writeDefaults } from '../../support/list-defaults';
import { toWave } from '../support/hooks';

export const lastingHook: Rule = {
  id: 'argocd/lasting-hook',
  severity: 'warning',
  types: [...DATA_TYPES, ...STANDING_TYPES, ...SUPPORTING_TYPES],
  docs: {
    summary: 'A resource that has to last, such as a workload, Service, ExternalSecret or claim, is a sync hook.',
    why: `Argo CD neither compares nor self-heals a hook, so the app stays Synced and Healthy after it is gone. By default each full sync
also deletes the hook and makes it again, and an ExternalSecret takes its Secret along. A sync wave gives the same order without that.

Workloads, Services, routes, Namespaces, CRDs and their like count unless only hooks use them or \`HookSucceeded\` deletes them. ConfigMaps,
accounts, roles and bindings count if something lasting uses them, or if their app has no hook that could. Secrets, claims, stores and
Longhorn resources always count, but one that a PreSync hook needs, and that only hooks use, is merely noted, and a Secret or claim that
\`HookSucceeded\` deletes is left alone unless something lasting uses it. A Helm hook is reported only where something lasting in its app uses it.`,
    fix: `Removes the hook and its delete policy, and keeps the wave or gives one that keeps the order. Argo CD goes by the live annotation,
so sync once by hand afterwards. Where the resource would then drift (see eso/list-defaults-drift) the fix writes the defaults out too.
No fix is offered while a PreSync hook needs the resource, since that hook would run before it exists.`,
    bad: { 'media/keys.yaml': externalSecret('keys', { metadata: `annotations:\n  ${HOOK}: PreSync` }) },
    good: { 'media/keys.yaml': externalSecret('keys', { metadata: `annotations:\n  ${SYNC_WAVE}: "-1"` }) },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/'],
  },

  *checkResource(resource, context) {
    const timing = timingOf(resource);
    const [phase] = timing?.phases ?? [];
    if (!timing?.hook || !phase || !SYNC_PHASES.includes(phase)) return;
    const use = DATA_TYPES.includes(resource.type) ? useOfData(resource) : useOf(resource);
    if (!use) return;
    const { users, isUsedAllTheTime } = use;
    if (timing.hook === HELM_HOOK && !(resource.owner && isUsedAllTheTime)) return;
    const earlier = phase === 'PreSync' ? use.earlyUsers : [];
    const lost = resource.kind.endsWith('ExternalSecret') ? 'it and its Secret are' : 'it is';
    const wave = earlier.length > 0 ? undefined : waveInPlaceOfHook(resource, timing, users);
    const wayOut =
      earlier.length > 0
        ? `${listed(earlier.map(kindAndName))} ${earlier.length > 1 ? 'need' : 'needs'} it before the Sync phase, so first make ${earlier.length > 1 ? 'each' : 'that'} a Sync hook or an ordinary resource in a later wave.`
        : 'Remove the hook, order it with a sync wave, and sync once by hand.';
    yield {
      at: keyOriginAt(resource.value, ...annotationPath(timing.hook)),
      severity: earlier.length > 0 && use.isForHooksOnly ? 'info' : 'warning',
      message: `As a ${phase} hook, this ${resource.kind} is never self-healed: the app stays Synced and Healthy after ${lost} gone. ${wayOut}`,
      related: earlier.map((user) => ({ at: user.origin, message: 'This PreSync hook needs it' })),
      fixes: earlier.length > 0 ? [] : unhook(resource, wave, context),
    };
  },
};

interface Use {
  readonly users: readonly Resource[];
  readonly earlyUsers: readonly Resource[];
  readonly isUsedAllTheTime: boolean;
  readonly isForHooksOnly?: boolean;
}

const hasLastingUser = usedBy(hasToLast);

/** `undefined` if it need not last. */
function useOf(resource: Resource): Use | undefined {
  if (!hasToLast(resource)) return undefined;
  const users = endUsersOf(resource);
  return { users, earlyUsers: earlyUsersOf(resource), isUsedAllTheTime: users.some(hasToLast) };
}

function useOfData(resource: Resource): Use | undefined {
  const { resources } = resource.unit.tree;
  if (
    ['Secret', 'PersistentVolumeClaim'].includes(resource.type) &&
    isMeantToGo(resource) &&
    !hasLastingUser(resource, resources)
  )
    return undefined;
  const users = usersOf(resource, companyOf(resource));
  const earlyUsers = users.filter((user) => timingOf(user)?.phases.includes('PreSync'));
  const isUsedAllTheTime = users.some(hasToLast);
  const isForHooksOnly = earlyUsers.length > 0 && !isUsedAllTheTime && !hasOrdinaryUser(resource, resources);
  return { users, earlyUsers, isUsedAllTheTime, isForHooksOnly };
}

function removeHook(resource: Resource): Intent[] {
  const paths = [HOOK, HOOK_DELETE_POLICY, HELM_HOOK, HELM_HOOK_DELETE_POLICY].map(annotationPath);
  return paths.filter((path) => entryAt(resource.value, ...path)).map((path) => remove(resource, path));
}

function unhook(resource: Resource, wave: number | undefined, context: RuleContext): Fix[] {
  const { owner } = resource;
  const intents = [...removeHook(resource), ...(wave === undefined ? [] : [toWave(resource, wave)])];
  const fix = (warning = ''): Fix => ({
    title: `Remove the hook, then sync once by hand${warning && ` (warning: ${warning})`}`,
    safe: false,
    // A chart may generate the data anew on each render, and only a hook then stays in sync.
    needsJudgement: resource.type === 'Secret' && !isFullyKnown(resource.value),
    intents,
  });
  const strategy = owner && diffStrategyOf(owner, resource).name;
  const drifting = owner && strategy ? unignoredDefaults(resource, owner, context) : omittedDefaults(resource, context);
  if (drifting.length === 0 || (strategy && strategy !== 'structured-merge')) return [fix()];
  const defaults = isBuiltInGroup(resource.group) ? 'defaults' : 'CRD defaults';
  const both = unsafeFix(
    `Remove the hook and write out the ${defaults}, then sync once by hand`,
    intents,
    writeDefaults(resource, drifting),
  );
  if (!strategy) return [fix(`under ServerSideApply, ${defaults} may then keep the app OutOfSync`), both];
  if (resource.group !== ESO_GROUP || context.versions.version('eso')) return [both];
  return [
    {
      ...both,
      title: `${both.title} (warning: the ESO version is not known, and may have more defaults that keep the app OutOfSync)`,
    },
  ];
}
