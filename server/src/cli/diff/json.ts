import type { Cause } from '../../analysis/diff/causes';
import type { PrintedField } from '../../analysis/diff/printed-fields';
import type { AppReport, ResourceReport } from '../../analysis/diff/report';
import { isApp } from '../../deployment/model';
import { describeCause } from '../formats/causes';
import { toJson } from '../terminal';
import type { Diff } from './outline';

export function formatJson({ session, base, apps, findings }: Diff): string {
  const causesOf = (lines: readonly Cause[]): object[] =>
    lines.map(({ file, line, isRemoved }) => ({ file: session.display(file), line, removed: isRemoved }));
  const fieldOf = ({ path, before, after, isSecret }: PrintedField): object => ({
    path,
    before: before ?? null,
    after: after ?? null,
    hidden: isSecret,
  });
  const resourceOf = (one: ResourceReport): object => ({
    apiVersion: one.apiVersion,
    kind: one.kind,
    name: one.name ?? null,
    namespace: one.namespace ?? null,
    fate: one.fate,
    reason: one.reason ?? null,
    certain: !one.isDoubtful,
    manualSync: one.isManual,
    restartsPods: one.restartsPods,
    dataLoss: one.loss ?? null,
    replaces: one.replaces ?? null,
    fields: one.fields.map(fieldOf),
    versionLabels: one.versionLabels.map(fieldOf),
    manifest: one.manifest ?? null,
    causes: causesOf(one.causes.lines),
    causesTraced: !one.causes.areCandidates,
  });
  const appOf = ({
    unit,
    name,
    variant,
    status,
    isTouched,
    notes,
    notCompared,
    resources,
    values,
  }: AppReport): object => ({
    name,
    variant: variant ?? null,
    file: isApp(unit) ? session.display(unit.origin.file) : null,
    profile: unit.tree.profile ?? null,
    status,
    reached: isTouched,
    notes,
    notCompared,
    resources: resources.map(resourceOf),
    values: values.map(({ chart, fields, causes }) => ({
      chart,
      fields: fields.map(fieldOf),
      causes: causesOf(causes.lines),
    })),
  });
  const listed = apps.filter(({ status }) => status !== 'unchanged');
  return toJson({
    base,
    apps: listed.filter(({ unit }) => isApp(unit)).map(appOf),
    unchanged: apps.length - listed.length,
    undeployed: listed.filter(({ unit }) => !isApp(unit)).map(appOf),
    findings: findings.map((finding) => {
      const { rule, severity, message, at } = finding;
      return { rule, severity, message, ...session.spanOf(at), cause: describeCause({ session, finding }) };
    }),
  });
}
