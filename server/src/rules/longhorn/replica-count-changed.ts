import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import type { Resource } from '../../deployment/model';
import { isUpstreamChart } from '../../deployment/versions/evidence';
import { at, keyOriginAt, textAt } from '../../document/access';
import { isFullyKnown, type Mapping, type Path, toPlain, type Value } from '../../document/value';
import { earlierUnit } from '../../semantic/changes/counterparts';
import { earlierResource } from '../../semantic/changes/identity';
import { PROVISIONER, STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { SETTING } from '../../semantic/longhorn/settings';
import { application, storageClass } from '../examples';
import type { Problem, Rule } from '../rule';
import { syncOptions } from '../support/change-examples';

const CHART_VALUES: readonly Path[] = [
  ['persistence', 'defaultClassReplicaCount'],
  ['defaultSettings', 'defaultReplicaCount'],
];

const recreated = (parameters: string): string =>
  storageClass(parameters, { metadata: syncOptions('Replace=true,Force=true') });

export const replicaCountChanged: Rule = {
  id: 'longhorn/replica-count-changed',
  severity: 'info',
  needsBase: true,
  types: [STORAGE_CLASS, SETTING],
  docs: {
    summary: 'A changed replica count reaches new volumes only.',
    why: `A volume copies its replica count when it is provisioned. Changing a class's \`numberOfReplicas\`, the \`default-replica-count\` setting
or the chart's values for them leaves existing volumes as they are. The note goes away once the change is committed.`,
    base: { 'apps/storage.yaml': application('storage'), 'storage/class.yaml': recreated('numberOfReplicas: "2"') },
    bad: { 'storage/class.yaml': recreated('numberOfReplicas: "3"') },
    good: { 'storage/class.yaml': recreated('numberOfReplicas: "3" # synclint-ignore longhorn/replica-count-changed') },
    references: [PARAMETERS_REFERENCE],
  },

  *checkResource(resource, { base }) {
    const path = countPathOf(resource);
    const old = path && earlierResource(resource, base);
    if (old) yield* changeAt(path, old.value, resource.value);
  },

  *checkChart(chart, { base }) {
    if (!isUpstreamChart(chart, 'longhorn')) return;
    const old = earlierUnit(chart.unit, base)?.charts.find((one) => isUpstreamChart(one, 'longhorn'));
    if (old) for (const path of CHART_VALUES) yield* changeAt(path, old.value, chart.value);
  },
};

function countPathOf({ kind, name, value }: Resource): Path | undefined {
  if (kind === 'Setting') return name === 'default-replica-count' ? ['value'] : undefined;
  return textAt(value, 'provisioner') === PROVISIONER ? ['parameters', 'numberOfReplicas'] : undefined;
}

function* changeAt(path: Path, old: Mapping, now: Mapping): Generator<Problem> {
  const [before, after] = [at(old, ...path), at(now, ...path)];
  const [from, to] = [before, after].map(countsOf);
  if (!after || from === undefined || to === undefined || from === to) return;
  yield {
    at: after.kind === 'scalar' ? after.origin : keyOriginAt(now, ...path),
    message:
      'The new replica count reaches only volumes that are made from now on. For an existing one, set spec.numberOfReplicas on its Volume.',
  };
}

/** The same for `3`, `"3"` and `{"v1":"3","v2":"3"}`. Longhorn's default is 3. */
function countsOf(value: Value | undefined): string | undefined {
  if (!value) return '3';
  const counts = isFullyKnown(value) ? JSON.stringify(toPlain(value)).match(/\b\d+\b/g) : undefined;
  return counts ? [...new Set(counts)].join() : undefined;
}
