import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { declaredAt } from '../../../deployment/sync/field-paths';
import { appIgnoreRules, type IgnoredField } from '../../../deployment/sync/ignore-rules';
import { hasAppOption, RESPECT_IGNORED } from '../../../deployment/sync/options';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { childrenOf, formatPath, keyOriginAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { resourcesMatching } from '../../../semantic/argocd/ignore-reach';
import { kindAndName } from '../../../semantic/wording';
import type { Rule } from '../../rule';
import { ignoring, WEB } from '../support/examples/apps';

/** What cannot be edited anyway, and a child app's policy, which is ignored so that people can pause it by hand. */
const MEANT_TO_STAY =
  /^PersistentVolumeClaim (?!spec\.resources)|^apps\/\w+ spec\.(?:selector|volumeClaimTemplates)|^argoproj\.io\/Application spec\.syncPolicy/;

const respecting = (pointer: string): Record<string, string> =>
  ignoring(`group: apps\nkind: Deployment\njsonPointers: [${pointer}]`, [RESPECT_IGNORED]);

export const ignoredFieldNeverUpdated: Rule = {
  id: 'argocd/ignored-field-never-updated',
  severity: 'info',
  docs: {
    summary:
      'With `RespectIgnoreDifferences`, a whole section of `spec` that Git declares is ignored, so edits to it never arrive.',
    why: `Git's values count only when the resource is first made. After that the app shows Synced whatever is changed there. Ignoring a single
value, such as \`replicas\`, is what the option is for and is not reported; nor is an immutable section, or a child app's \`syncPolicy\`.`,
    bad: { ...WEB, ...respecting('/spec/template') },
    good: respecting('/spec/template/metadata/annotations'),
    references: [argoDocs('user-guide/sync-options/#respect-ignore-differences-configs')],
  },

  *checkApp(app) {
    if (hasAppOption(app, RESPECT_IGNORED) !== true) return;
    for (const rule of appIgnoreRules(app)) {
      const resources = resourcesMatching(rule, app).filter(isSurelyCompared);
      for (const field of rule.fields) {
        const [first] = resources.flatMap((resource) =>
          sectionsOf(resource, field).map((path) => ({ resource, path })),
        );
        if (!first) continue;
        const { resource, path } = first;
        yield {
          at: field.value.origin,
          message: `With RespectIgnoreDifferences, edits to ${formatPath(path)} of ${kindAndName(resource)} in Git are neither shown nor applied. Ignore only the fields that something else changes.`,
          related: [{ at: keyOriginAt(resource.value, ...path), message: 'Edits here never arrive' }],
        };
      }
    }
  },
};

/** What lies inside a list is for argocd/frozen-list. */
function sectionsOf({ value: root, type }: Resource, { paths = [] }: IgnoredField): Path[] {
  return paths
    .flatMap(({ steps, isFiltered }) => (isFiltered || steps[0] !== 'spec' ? [] : declaredAt(root, steps)))
    .filter(({ path, value }) => childrenOf(value).length > 0 && path.every((step) => typeof step === 'string'))
    .map(({ path }) => path)
    .filter((path) => !MEANT_TO_STAY.test(`${type} ${formatPath(path)}`));
}
