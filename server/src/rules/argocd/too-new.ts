import { argoDocs, sinceFor, syncOptionOf } from '../../catalog/argocd-annotations';
import { HELM_HOOK, HOOK, isAutomated } from '../../deployment/sync/options';
import { textAt } from '../../document/access';
import { versions } from '../examples';
import type { Rule } from '../rule';
import { webApp } from './support/examples/apps';
import { forEachMetadataEntry } from './support/metadata-entries';
import { needsRelease } from './support/needs-release';
import { commaItems } from './support/respelling';
import { forEachSyncOption } from './support/written-options';

const OLDEST = '2.8';

const annotations = forEachMetadataEntry(function* ({ known, key, keyOrigin, value, type, resource }, context) {
  const isReadHere = (on: readonly string[] | undefined): boolean => !on || type === undefined || on.includes(type);
  if (!known || known.isManaged || !isReadHere(known.on) || (key === HELM_HOOK && !resource?.owner)) return;
  const since = sinceFor(known, type);
  if (since) {
    yield needsRelease({ what: key, since, at: keyOrigin }, context);
    return;
  }
  const items = commaItems(textAt(value) ?? '');
  for (const choice of known.values?.filter((one) => items.includes(one.value) && isReadHere(one.on)) ?? []) {
    const inListSince = items.length > 1 ? choice.inListSince : undefined;
    if (!choice.since) continue;
    const feature = {
      what: inListSince ? `${choice.value} beside another item` : choice.value,
      since: inListSince ?? choice.since,
      at: value.origin,
      otherwise: key === HOOK || key === HELM_HOOK ? 'does not run it when the app is deleted' : undefined,
    };
    // A chart's delete hooks are written for Helm, and the chart works without them.
    yield { ...needsRelease(feature, context), ...(key === HELM_HOOK && { severity: 'info' }) };
  }
});

const options = forEachSyncOption(function* ({ text, level, at, resource }, context) {
  const option = syncOptionOf(text);
  const since = option?.[level];
  if (!option || !since || since === OLDEST) return;
  const [, guarded] = /^(Prune|Delete)=/.exec(text) ?? [];
  const worksOnResources = level === 'app' && option.resource !== undefined;
  const feature = {
    what: worksOnResources ? `${text} on an Application` : text,
    since,
    at,
    otherwise: guarded && `${guarded.toLowerCase()}s regardless`,
    wayOut: worksOnResources ? 'Put it in the sync-options annotation of each resource, or upgrade.' : undefined,
  };
  const prunesOnlyOnRequest = guarded === 'Prune' && resource?.app && isAutomated(resource.app, 'prune') === false;
  yield { ...needsRelease(feature, context), ...(guarded && !prunesOnlyOnRequest && { severity: 'warning' }) };
});

export const tooNew: Rule = {
  id: 'argocd/too-new',
  severity: 'warning',
  docs: {
    summary: 'An annotation, hook or sync option is newer than the Argo CD release in use.',
    why: `An older release takes it for a typo and says nothing. Before 3.4, \`Prune=false\` in an Application's \`syncOptions\` protects nothing;
before 3.3, a PreDelete hook never runs. With no release known it is only noted, unless it is meant to prevent a deletion: by automated pruning, or along with the app.`,
    bad: { ...versions({ argocd: '3.1' }), ...webApp(['Prune=false']) },
    good: versions({ argocd: '3.4' }),
    references: [argoDocs('user-guide/sync-options/')],
  },

  *checkResource(resource, context) {
    yield* annotations.checkResource(resource, context);
    yield* options.checkResource(resource, context);
  },

  *checkChart(chart, context) {
    yield* annotations.checkChart(chart, context);
    yield* options.checkChart(chart, context);
  },
};
