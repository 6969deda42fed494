import { argoDocs } from '../../../catalog/argocd-annotations';
import { isBuiltInGroup } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { declaredAt } from '../../../deployment/sync/field-paths';
import { type IgnoredField, ignoreRulesOf } from '../../../deployment/sync/ignore-rules';
import { APP_SYNC_OPTIONS, hasAppOption, RESPECT_IGNORED } from '../../../deployment/sync/options';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { formatPath, keyOriginAt } from '../../../document/access';
import { isNull, type Path } from '../../../document/value';
import { couldFreezeList, resourcesMatching } from '../../../semantic/argocd/ignore-reach';
import { autoscalerOf } from '../../../semantic/argocd/other-writers';
import { kindAndName } from '../../../semantic/wording';
import { append, type Fix, judgementFix } from '../../fix';
import type { Rule } from '../../rule';
import { ignoring } from '../support/examples/apps';
import { autoscaler, replicated } from '../support/examples/resources';

const ENTRY = 'group: apps\nkind: Deployment\njsonPointers: [/spec/replicas]';

export const ignoredFieldOverwritten: Rule = {
  id: 'argocd/ignored-field-overwritten',
  severity: 'warning',
  docs: {
    summary: 'A field is ignored in the comparison, but Git declares it and every sync still writes it.',
    why: `\`ignoreDifferences\` only keeps the app from turning OutOfSync. Without \`RespectIgnoreDifferences=true\` a sync applies the value in Git
over the live one. It is a warning where an autoscaler is known to own the field, and otherwise advice, since writing the value again is
often harmless. Nothing is said of a field inside a list of a custom resource, where the option would freeze the list (\`argocd/frozen-list\`).`,
    fix: 'Adds `RespectIgnoreDifferences=true`, after which no ignored field of the app is updated. It is withheld if that could freeze a list.',
    bad: { ...ignoring(ENTRY), 'web/web.yaml': replicated('web'), 'web/autoscaler.yaml': autoscaler('web') },
    good: ignoring(ENTRY, [RESPECT_IGNORED]),
    references: [argoDocs('user-guide/sync-options/#respect-ignore-differences-configs')],
  },

  *checkApp(app) {
    if (app.resources.length === 0 || hasAppOption(app, RESPECT_IGNORED) !== false) return;
    for (const rule of ignoreRulesOf(app)) {
      const resources = resourcesMatching(rule, app).filter(isSurelyCompared);
      const written = rule.fields.flatMap((field) => resources.flatMap((resource) => writtenBy(resource, field)));
      const scaled = written.find(({ scaler }) => scaler);
      // A rule in argocd-cm is for every app, so it does not show that this one has a field to protect.
      const first = scaled ?? (rule.path && written[0]);
      if (!first) continue;
      const { field, resource, path, scaler } = first;
      const declared = keyOriginAt(resource.value, ...path);
      yield {
        at: rule.path ? field.value.origin : declared,
        severity: scaled ? 'warning' : 'info',
        message:
          `Git sets ${formatPath(path)} of ${kindAndName(resource)}, and ignoring a difference does not stop a sync from ` +
          `${scaler ? `resetting what ${kindAndName(scaler)} chose` : 'overwriting the live value'}. Add ${RESPECT_IGNORED}, or leave the field out.`,
        related: [
          rule.path
            ? { at: declared, message: 'The field is set here' }
            : { at: field.value.origin, message: 'The field is ignored here' },
        ],
        fixes: couldFreezeList(app) ? [] : [respect(app)],
      };
    }
  },
};

interface Written {
  readonly field: IgnoredField;
  readonly resource: Resource;
  readonly path: Path;
  readonly scaler: Resource | undefined;
}

function writtenBy(resource: Resource, field: IgnoredField): Written[] {
  return (field.paths ?? [])
    .flatMap(({ steps, isFiltered }) => (isFiltered || steps[0] === 'status' ? [] : declaredAt(resource.value, steps)))
    .filter(({ value }) => !isNull(value) && !value.origin.maybe && (value.kind !== 'map' || value.entries.size > 0))
    .filter(({ path }) => isBuiltInGroup(resource.group) || path.every((step) => typeof step === 'string'))
    .map(({ path }) => ({
      field,
      resource,
      path,
      scaler: formatPath(path) === 'spec.replicas' ? autoscalerOf(resource) : undefined,
    }));
}

function respect({ resource }: App): Fix {
  return judgementFix(
    `Add ${RESPECT_IGNORED}, so that no sync updates an ignored field`,
    append(resource, APP_SYNC_OPTIONS, RESPECT_IGNORED),
  );
}
