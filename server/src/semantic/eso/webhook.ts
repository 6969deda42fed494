import type { RenderUnit, RepositoryModel } from '../../deployment/model';
import { isUpstreamChart, versionsInstalledBy } from '../../deployment/versions/evidence';
import { at, select, textAt } from '../../document/access';
import { memoize } from '../../util/memoize';

const GROUPS = 'webhooks.*.rules.*.apiGroups.*';

/** Whether every installation of the operator in the repository is without its admission webhook. */
export const lacksWebhook = memoize((model: RepositoryModel): boolean => {
  const installers = model.units.filter(
    (unit) => !unit.isPartial && versionsInstalledBy(unit).some(({ component }) => component === 'eso'),
  );
  const isDeclared = model.units
    .flatMap((unit) => (unit.isPartial ? [] : unit.resources))
    .filter(({ kind }) => kind === 'ValidatingWebhookConfiguration')
    .some(({ value }) => select(value, GROUPS).some((group) => textAt(group.value) === 'external-secrets.io'));
  return installers.length > 0 && !isDeclared && installers.every(showsNoWebhook);
});

function showsNoWebhook({ charts, incomplete, resources }: RenderUnit): boolean {
  const chart = charts.find((one) => isUpstreamChart(one, 'external-secrets'));
  const creates = at(chart?.value, 'webhook', 'create');
  if (chart) return creates?.kind === 'scalar' && creates.value === false;
  return incomplete.length === 0 && resources.some(({ type, maybe }) => type === 'apps/Deployment' && !maybe);
}
