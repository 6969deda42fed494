import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import type { AppTree } from '../../../deployment/model';
import { annotationPath, SYNC_WAVE } from '../../../deployment/sync/options';
import { syncStepsOf } from '../../../deployment/sync/order';
import { isPresent, keyOriginAt } from '../../../document/access';
import { hasCustomHealthCheck, healthKeyOf } from '../../../semantic/argocd/health-checks';
import { configMapsIn } from '../../../semantic/argocd/settings';
import { theApp } from '../../../semantic/wording';
import { application } from '../../examples';
import { type Fix, set } from '../../fix';
import type { Rule } from '../../rule';
import { annotations } from '../support/examples/resources';
import { argoSetting } from '../support/examples/settings';

const HEALTH_CHECK = `local health = obj.status and obj.status.health or {}
return { status = health.status or "Progressing", message = health.message or "" }
`;

const child = (name: string, wave: number): string =>
  application(name, {
    metadata: annotations({ 'sync-wave': `"${wave}"` }),
    source: `repoURL: https://charts.example.com\nchart: ${name}\ntargetRevision: 1.0.0`,
  });

export const wavesWithoutHealthCheck: Rule = {
  id: 'argocd/waves-without-health-check',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: 'Child Applications are ordered by sync waves, but Argo CD has no health check for Applications.',
    why: `A wave waits for the one before it to be healthy, and a kind with no health check is healthy at once. The children are then created
seconds apart and all sync together. The rule speaks only where Argo CD's configuration is in the repository, once for each parent.`,
    fix: "Adds a health check that reports an Application's own health. An unhealthy child then holds up later waves, and shows in its parent.",
    bad: {
      'root.yaml': application('apps'),
      ...argoSetting('cm', 'url: https://argocd.example.com'),
      'apps/database.yaml': child('database', 1),
      'apps/shop.yaml': child('shop', 2),
    },
    good: argoSetting('cm', `${healthKeyOf(APPLICATION)}: |\n  ${HEALTH_CHECK.trim().replace('\n', '\n  ')}`),
    references: [argoDocs('operator-manual/health/#argocd-app')],
  },

  *checkApp(app) {
    if (!app.resources.some(({ type }) => type === APPLICATION)) return;
    const waves = syncStepsOf(app)
      .filter(({ phase }) => phase === 'Sync')
      .map(({ resources }) => resources.filter(({ type, maybe }) => type === APPLICATION && !maybe))
      .filter((children) => children.length > 0);
    const [waved, ...others] = waves.flat().filter(({ value }) => isPresent(value, ...annotationPath(SYNC_WAVE)));
    if (waves.length < 2 || !waved || hasCustomHealthCheck(app.tree, APPLICATION) !== false) return;
    yield {
      at: keyOriginAt(waved.value, ...annotationPath(SYNC_WAVE)),
      message: `Argo CD has no health check for Applications, so the ${waves.length} waves of ${theApp(app)} do not wait for its children to be ready. Add ${healthKeyOf(APPLICATION)} to argocd-cm.`,
      related: others.map(({ value }) => ({
        at: keyOriginAt(value, ...annotationPath(SYNC_WAVE)),
        message: 'Nor does this wave wait',
      })),
      commonCause: {
        message: `Argo CD has no health check for Applications, so no parent's waves wait for its children to be ready. Add ${healthKeyOf(APPLICATION)} to argocd-cm.`,
      },
      fixes: addingHealthCheck(app.tree),
      restsOnAbsence: true,
    };
  },
};

function addingHealthCheck({ apps, model }: AppTree): Fix[] {
  const own = configMapsIn(apps);
  const [config, rival] = own.length > 0 ? own : configMapsIn(model.units);
  if (!config || rival) return [];
  return [
    {
      title: 'Add a health check for Applications, so that an unhealthy child holds up later waves',
      safe: false,
      // Waves that start to wait can deadlock, and the configuration may be that of another cluster's Argo CD.
      needsJudgement: true,
      intents: [set(config.subject, [...config.path, healthKeyOf(APPLICATION)], HEALTH_CHECK)],
    },
  ];
}
