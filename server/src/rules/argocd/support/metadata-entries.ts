import type { MetadataField } from '../../../catalog/argocd-annotations';
import { type MetadataEntry, metadataInValues, metadataOf } from '../../../semantic/argocd/metadata';
import type { Problem, Rule, RuleContext } from '../../rule';

export const FIELD_NAMES: Readonly<Record<MetadataField, string>> = { annotations: 'annotation', labels: 'label' };

export type Checks = Required<Pick<Rule, 'checkResource' | 'checkChart'>>;

/** Runs a check on each annotation and label that may be meant for Argo CD. */
export function forEachMetadataEntry(check: (entry: MetadataEntry, context: RuleContext) => Iterable<Problem>): Checks {
  return {
    *checkResource(resource, context) {
      for (const entry of metadataOf(resource)) yield* check(entry, context);
    },
    *checkChart(chart, context) {
      if (chart.rendered) return;
      for (const entry of metadataInValues(chart)) yield* check(entry, context);
    },
  };
}
