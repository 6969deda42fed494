import { argoDocs, sinceFor, syncOptionOf } from '../../../catalog/argocd-annotations';
import { isValuesGlob, VALUES_GLOBS_SINCE } from '../../../deployment/helm/value-files';
import type { Source } from '../../../deployment/model';
import { HELM_HOOK, HOOK, isAutomated } from '../../../deployment/sync/options';
import { flagAt, itemsAt, textAt } from '../../../document/access';
import { sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { splitItems } from '../../../util/split-items';
import { versions } from '../../examples';
import type { Problem, Rule, RuleContext } from '../../rule';
import { webApp } from '../support/examples/apps';
import { forEachMetadataEntry } from '../support/metadata-entries';
import { needsVersion } from '../support/needs-version';
import { forEachSyncOption } from '../support/written-options';

const OLDEST = '2.8';

const annotations = forEachMetadataEntry(function* ({ known, key, keyOrigin, value, type, resource }, context) {
  const isReadHere = (on: readonly string[] | undefined): boolean => !on || type === undefined || on.includes(type);
  if (!known || known.isManaged || !isReadHere(known.on) || (key === HELM_HOOK && !resource?.owner)) return;
  const since = sinceFor(known, type);
  if (since) {
    yield needsVersion({ what: key, since, at: keyOrigin }, context);
    return;
  }
  const items = splitItems(textAt(value) ?? '');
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
    yield { ...needsVersion(feature, context), ...(key === HELM_HOOK && { severity: 'info' }) };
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
  yield { ...needsVersion(feature, context), ...(guarded && !prunesOnlyOnRequest && { severity: 'warning' }) };
});

function* valuesGlobs({ merged, tool }: Source, context: RuleContext): Generator<Problem> {
  const isSkipped = flagAt(merged, 'helm', 'ignoreMissingValueFiles') !== false;
  for (const item of tool === 'helm' ? itemsAt(merged, 'helm', 'valueFiles') : []) {
    if (!isValuesGlob(textAt(item) ?? '')) continue;
    const feature = {
      what: 'A glob in valueFiles',
      since: VALUES_GLOBS_SINCE,
      at: item.origin,
      otherwise: `looks for a file of that very name, and ${isSkipped ? 'renders without these values' : 'fails to render'}`,
      wayOut: 'List the files, or upgrade.',
    };
    const problem = needsVersion(feature, context);
    yield problem.severity === 'warning' && !isSkipped && !item.origin.maybe
      ? { ...problem, severity: 'error' }
      : problem;
  }
}

export const tooNew: Rule = {
  id: 'argocd/too-new',
  severity: 'error',
  docs: {
    summary: 'An annotation, hook, sync option or glob in `valueFiles` is newer than the Argo CD version in use.',
    why: `An older version takes it for a typo and says nothing. Before 3.4, \`Prune=false\` in an Application's \`syncOptions\` protects nothing;
before 3.3, a PreDelete hook never runs. A glob in \`valueFiles\` is a plain name before 3.4, which is an error unless missing files are ignored. With no version known it is only noted, unless it is meant to prevent a deletion: by automated pruning, or along with the app.`,
    bad: { ...versions({ argocd: '3.1' }), ...webApp(['Prune=false']) },
    good: versions({ argocd: '3.4' }),
    references: [argoDocs('user-guide/sync-options/')],
  },

  *checkResource(resource, context) {
    yield* annotations.checkResource(resource, context);
    yield* options.checkResource(resource, context);
  },

  *checkApp(app, context) {
    for (const source of sourcesInUse(app)) yield* valuesGlobs(source, context);
  },

  *checkChart(chart, context) {
    yield* annotations.checkChart(chart, context);
    yield* options.checkChart(chart, context);
  },
};
