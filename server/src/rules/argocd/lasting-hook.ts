import type { Resource } from '../../deployment/model';
import { diffStrategyOf } from '../../deployment/sync/diff-strategy';
import {
  annotationPath,
  HELM_HOOK,
  HELM_HOOK_DELETE_POLICY,
  HOOK,
  HOOK_DELETE_POLICY,
  SYNC_WAVE,
} from '../../deployment/sync/options';
import { isCompared, SYNC_PHASES, timingOf } from '../../deployment/sync/order';
import { entryAt, keyOriginAt } from '../../document/access';
import { isFullyKnown } from '../../document/value';
import { omittedDefaults, unignoredDefaults, writeDefaults } from '../eso/support/list-defaults';
import { externalSecret } from '../examples';
import { type Fix, type Intent, remove } from '../fix';
import type { Rule, RuleContext } from '../rule';
import { kindAndName, listed } from '../wording';
import { deletePoliciesOf } from './support/hooks';
import { companyOf, hasOrdinaryUser, usedBy, usersOf } from './support/users';
import { keepOrder } from './support/wave-for-hook';

const ESO_KINDS = ['ExternalSecret', 'ClusterExternalSecret', 'SecretStore', 'ClusterSecretStore'];
const LONGHORN_KINDS = ['Setting', 'Node', 'Volume', 'RecurringJob', 'BackupTarget', 'BackingImage'];

export const lastingHook: Rule = {
  id: 'argocd/lasting-hook',
  severity: 'warning',
  types: [
    'Secret',
    'PersistentVolumeClaim',
    ...ESO_KINDS.map((kind) => `external-secrets.io/${kind}`),
    ...LONGHORN_KINDS.map((kind) => `longhorn.io/${kind}`),
  ],
  docs: {
    summary:
      'A resource that has to last (an ExternalSecret, store, Secret, claim or Longhorn resource) is a sync hook.',
    why: `Argo CD neither compares nor self-heals a hook, so the app stays Synced and Healthy after it is gone. By default each full sync
also deletes the hook and makes it again, and an ExternalSecret takes its Secret along. A sync wave gives the same order without that.
One that a PreSync hook needs, and that only hooks use, is merely noted. A Secret that \`HookSucceeded\` deletes is meant to go, and is left alone unless something lasting uses it. A Helm hook is reported only where an ordinary resource of its app uses it.`,
    fix: `Removes the hook and its delete policy, and keeps the wave or gives one that keeps the order. Argo CD goes by the live annotation,
so sync once by hand afterwards. Where the resource would then drift (see eso/list-defaults-drift) the first fix mends that too.
No fix is offered while a PreSync hook needs the resource, since that hook would run before it exists.`,
    bad: { 'media/keys.yaml': externalSecret('keys', { metadata: `annotations:\n  ${HOOK}: PreSync` }) },
    good: { 'media/keys.yaml': externalSecret('keys', { metadata: `annotations:\n  ${SYNC_WAVE}: "-1"` }) },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/sync-waves/'],
  },

  *checkResource(resource, context) {
    const timing = timingOf(resource);
    const [phase] = timing?.phases ?? [];
    if (!timing?.hook || !phase || !SYNC_PHASES.includes(phase)) return;
    const users = usersOf(resource, companyOf(resource));
    const isUsedAllTheTime = users.some(isLasting);
    if (timing.hook === HELM_HOOK && !(resource.owner && isUsedAllTheTime)) return;
    const isMeantToGo = resource.type === 'Secret' && deletePoliciesOf(resource)?.includes('HookSucceeded');
    if (isMeantToGo && !hasLastingUser(resource, resource.unit.tree.resources)) return;
    const earlier = phase === 'PreSync' ? users.filter((user) => timingOf(user)?.phases.includes('PreSync')) : [];
    const lost = resource.kind.endsWith('ExternalSecret') ? 'it and its Secret are' : 'it is';
    const wayOut =
      earlier.length > 0
        ? `${listed(earlier.map(kindAndName))} needs it before the Sync phase, so first make that a Sync hook or an ordinary resource in a later wave.`
        : 'Remove the hook, order it with a sync wave, and sync once by hand.';
    const isForHooksOnly =
      earlier.length > 0 && !isUsedAllTheTime && !hasOrdinaryUser(resource, resource.unit.tree.resources);
    yield {
      at: keyOriginAt(resource.value, ...annotationPath(timing.hook)),
      severity: isForHooksOnly ? 'info' : 'warning',
      message: `As a ${phase} hook, this ${resource.kind} is never self-healed: the app stays Synced and Healthy after ${lost} gone. ${wayOut}`,
      related: earlier.map((user) => ({ at: user.origin, message: 'This PreSync hook needs it' })),
      fixes:
        earlier.length > 0
          ? []
          : unhook(resource, [...removeHook(resource), ...keepOrder(resource, timing, users)], context),
    };
  },
};

function isLasting(user: Resource): boolean {
  return isCompared(user) || ESO_KINDS.includes(user.kind);
}

const hasLastingUser = usedBy(isLasting);

function removeHook(resource: Resource): Intent[] {
  const paths = [HOOK, HOOK_DELETE_POLICY, HELM_HOOK, HELM_HOOK_DELETE_POLICY].map(annotationPath);
  return paths.filter((path) => entryAt(resource.value, ...path)).map((path) => remove(resource, path));
}

function unhook(resource: Resource, intents: readonly Intent[], context: RuleContext): Fix[] {
  const { owner } = resource;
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
  const both = {
    title: 'Remove the hook and write out the CRD defaults, then sync once by hand',
    safe: false,
    intents: [...intents, ...writeDefaults(resource, drifting)],
  };
  if (!strategy) return [fix('under ServerSideApply, CRD defaults may then keep the app OutOfSync'), both];
  if (context.versions.release('eso')) return [both, fix('CRD defaults will then keep the app OutOfSync')];
  return [
    {
      ...both,
      title: `${both.title} (warning: the ESO release is not known, and may have more defaults that keep the app OutOfSync)`,
    },
    fix('CRD defaults may then keep the app OutOfSync'),
  ];
}
