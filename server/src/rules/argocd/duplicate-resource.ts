import { argoDocs } from '../../catalog/argocd-annotations';
import { APPLICATION } from '../../deployment/kinds';
import { groupBy } from '../../deployment/lazy';
import { isAbsent } from '../../document/access';
import { sameValue } from '../../document/value';
import { folderOf } from '../../workspace/paths';
import { application, workload } from '../examples';
import type { Rule } from '../rule';
import { identityOf } from '../support/changes/identity';
import { kindAndName } from '../wording';
import { WEB } from './support/examples/apps';
import { hasCertainName, nameOrigin } from './support/identities';

export const duplicateResource: Rule = {
  id: 'argocd/duplicate-resource',
  severity: 'warning',
  docs: {
    summary: 'One app renders two resources with the same kind, namespace and name.',
    why: `Argo CD applies only the last and shows a RepeatedResourceWarning; Kustomize refuses to build. It is usually a copy that kept its
name. It is only advice where the two are equal, or may come from different sources of the app, which is how one overrides another.`,
    bad: {
      ...WEB,
      'apps/web.yaml': application('web'),
      'web/worker.yaml': workload('Deployment', 'web', { container: 'args: [work]' }),
    },
    good: { 'web/worker.yaml': workload('Deployment', 'worker', { container: 'args: [work]' }) },
    references: [argoDocs('user-guide/multiple_sources/')],
  },

  *checkApp(app) {
    const named = app.resources.filter(
      (one) =>
        one.type !== APPLICATION &&
        hasCertainName(one) &&
        (one.namespace !== undefined || isAbsent(one.value, 'metadata', 'namespace')),
    );
    // Sources that split one folder by `include` and `exclude`.
    const folders = app.sources.flatMap(({ folder }) => folder ?? []);
    const sharesFolder = new Set(folders).size < folders.length;
    for (const [first, ...repeats] of groupBy(named, identityOf).values()) {
      if (!first) continue;
      for (const repeat of repeats) {
        const mayOverride =
          app.sources.length > 1 &&
          (folderOf(first.file) !== folderOf(repeat.file) || (sharesFolder && first.file !== repeat.file));
        const isEqual = sameValue(first.value, repeat.value);
        const consequence =
          repeat.tool === 'kustomize' && !mayOverride
            ? 'kustomize refuses to build it'
            : 'Argo CD applies only the last and warns of a repeated resource';
        yield {
          at: nameOrigin(repeat),
          severity: mayOverride || (isEqual && repeat.tool !== 'kustomize') ? 'info' : 'warning',
          message: `The app has ${kindAndName(repeat)} twice, so ${consequence}. Rename or remove one.`,
          related: [{ at: nameOrigin(first), message: 'The other one' }],
          cause: `${first.file} ${repeat.file}`,
        };
      }
    }
  },
};
