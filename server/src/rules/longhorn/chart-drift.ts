import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import { isInRange } from '../../catalog/version';
import { type App, isApp } from '../../deployment/model';
import { diffStrategyOf } from '../../deployment/sync/diff-strategy';
import { IGNORE_DIFFERENCES, isIgnored } from '../../deployment/sync/ignore-rules';
import { flagAt, keyOriginAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import { isLonghornChart, versionsOfChart } from '../../semantic/longhorn/installation';
import { namespaceOfChart } from '../../semantic/longhorn/namespace';
import { upstreamInstallsOf } from '../../semantic/longhorn/upstream-installs';
import { theApp } from '../../semantic/wording';
import { versions } from '../examples';
import { append, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { turnOnServerSideDiff } from '../support/app-fixes';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

const CRD = { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition' };
const OLD_CRDS = { since: '1.6', before: '1.9.1' };
const ROUTE = { group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', name: undefined };

export const chartDrift: Rule = {
  id: 'longhorn/chart-drift',
  severity: 'warning',
  docs: {
    summary: "This version of Longhorn's chart or plain manifest has a resource that Argo CD never finds in sync.",
    why: `Up to 1.9.0, some CRDs have \`preserveUnknownFields: false\`, which the API server drops and Argo CD 3 no longer overlooks. In 1.11
and 1.12.0 the HTTPRoute omits defaults inside a list, which shows under ServerSideApply. A later chart or ServerSideDiff ends both.
A manifest counts where a kustomization or a Git source names it; a copy in the repository gets \`argocd/crd-field-drift\`.`,
    fix: 'Ignores that one field of CRDs, or turns on ServerSideDiff.',
    bad: { ...versions({ argocd: '3.1' }), 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB, '1.8.1') },
    good: { 'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB, '1.9.1') },
    references: [`${LONGHORN_DOCS}/deploy/install/install-with-argocd/`],
  },

  *checkApp(app) {
    for (const { version, origin, isManifest } of upstreamInstallsOf(app))
      if (version && isInRange(version, OLD_CRDS)) yield* driftingCrds(app, origin, isManifest ? 'manifest' : 'chart');
  },

  *checkChart(chart) {
    const { unit: app } = chart;
    if (!isLonghornChart(chart) || !isApp(app)) return;
    const [{ name: strategy, inVersions }, known] = [diffStrategyOf(app), versionsOfChart(chart)];
    if (known.isWithin('longhorn', OLD_CRDS))
      yield* driftingCrds(app, chart.rendered && !chart.parent ? app.origin : chart.versionOrigin, 'chart');

    if (
      strategy !== 'structured-merge' ||
      !flagAt(chart.value, 'httproute', 'enabled') ||
      app.mayPatchUnseen(ROUTE.kind)
    )
      return;
    const route = { ...ROUTE, namespace: namespaceOfChart(chart) };
    if (
      known.isWithin('longhorn', { since: '1.11', before: '1.12.1' }) &&
      isIgnored(app, route, ['spec', 'rules', 0, 'backendRefs', 0, 'weight']) === false
    )
      yield {
        at: keyOriginAt(chart.value, 'httproute', 'enabled'),
        message: `This chart's HTTPRoute omits the defaults of its backend, so with ServerSideApply ${theApp(app)} stays OutOfSync. Upgrade to 1.12.1, or turn on ServerSideDiff.`,
        inVersions,
        fixes: turnOnServerSideDiff(app),
      };
  },
};

function* driftingCrds(app: App, at: Origin, form: string): Generator<Problem> {
  const { name: strategy } = diffStrategyOf(app);
  const volumes = { ...CRD, name: 'volumes.longhorn.io', namespace: '' };
  if (strategy === undefined || strategy === 'server-side' || app.mayPatchUnseen(CRD.kind)) return;
  if (isIgnored(app, volumes, ['spec', 'preserveUnknownFields']) !== false) return;
  yield {
    at,
    inVersions: { argocd: { since: '3.0' } },
    message: `This ${form}'s CRDs have spec.preserveUnknownFields, which the API server drops, so ${theApp(app)} stays OutOfSync. Upgrade to 1.9.1, or ignore that field.`,
    fixes: [
      unsafeFix(
        `Ignore preserveUnknownFields of CRDs in ${theApp(app)}`,
        append(app.resource, IGNORE_DIFFERENCES, { ...CRD, jsonPointers: ['/spec/preserveUnknownFields'] }),
      ),
    ],
  };
}
