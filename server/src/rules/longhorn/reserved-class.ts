import { chartShapeIn } from '../../catalog/longhorn-chart';
import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import type { ChartUse } from '../../deployment/model';
import { at } from '../../document/access';
import {
  allMakeTheClass,
  CHART_CLASS,
  CLASS_MAP,
  manifestClassesOf,
  STORAGE_CLASS,
} from '../../semantic/longhorn/classes';
import { clusterAround, longhornChartsIn, versionsOfChart } from '../../semantic/longhorn/installation';
import { isLonghornClass } from '../../semantic/longhorn/volume-specs';
import { storageClass } from '../examples';
import { judgementFix, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';

export const reservedClass: Rule = {
  id: 'longhorn/reserved-class',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [STORAGE_CLASS],
  docs: {
    summary: 'Git declares the StorageClass named `longhorn`, which belongs to Longhorn.',
    why: `Longhorn deletes and recreates that class from its ConfigMap \`longhorn-storageclass\`. A copy in Git cannot win: different
parameters are refused as immutable, and after a forced replacement Longhorn puts its own back. Shape that class with the chart's
\`persistence\` values, or give yours another name. From chart 1.12, \`persistence.createStorageClass: false\` leaves the name to you.
With the plain manifest, whether copied here or named by its address, change that ConfigMap, or leave it out.`,
    fix: "Stops the chart from making the class, where it can, or renames yours. Claims that name `longhorn` then keep Longhorn's class.",
    bad: { 'storage/class.yaml': storageClass('numberOfReplicas: "2"', { name: 'longhorn' }) },
    good: { 'storage/class.yaml': storageClass('numberOfReplicas: "2"') },
    references: [PARAMETERS_REFERENCE],
  },

  *checkResource(resource) {
    const name = at(resource.value, 'metadata', 'name');
    if (!name || resource.name !== CHART_CLASS || !isLonghornClass(resource)) return;
    const cluster = clusterAround(resource.unit);
    const [{ charts }, manifests] = [cluster, manifestClassesOf(cluster)];
    const isInstalledHere = charts.length + manifests.length > 0;
    if (!allMakeTheClass(isInstalledHere ? charts : longhornChartsIn(resource.unit.tree.model))) return;
    if (!manifests.every(({ isMade }) => isMade)) return;
    const otherWay = manifests.length > 0 ? `change the ConfigMap ${CLASS_MAP}` : "the chart's persistence values";
    yield {
      at: name.origin,
      restsOnAbsence: true,
      message: `Longhorn owns the StorageClass longhorn and recreates it from its own ConfigMap, so what Git says is refused as immutable or undone. Use another name, or ${otherWay}.`,
      related: [...charts, ...manifests].map(({ origin }) => ({
        at: origin,
        message: 'This installation defines the class',
      })),
      fixes: [
        ...charts
          .filter(canLeaveItOut)
          .map((chart) =>
            unsafeFix(
              'Stop the chart from making the class: set persistence.createStorageClass to false',
              set(chart, ['persistence', 'createStorageClass'], false),
            ),
          ),
        // A class that was refused would come to exist, perhaps as a second default.
        judgementFix(
          "Rename it to longhorn-custom (claims that name longhorn keep Longhorn's class)",
          set(resource, ['metadata', 'name'], 'longhorn-custom'),
        ),
      ],
    };
  },
};

function canLeaveItOut(chart: ChartUse): boolean {
  return versionsOfChart(chart)
    .candidates('longhorn')
    .every((version) => chartShapeIn(version).values.has('persistence.createStorageClass'));
}
