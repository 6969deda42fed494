import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import type { App, Source } from '../../../deployment/model';
import { isAbsent, keyOriginAt } from '../../../document/access';
import type { Origin } from '../../../document/origin';
import { sameValue } from '../../../document/value';
import { hasCertainName, nameOrigin } from '../../../semantic/argocd/identities';
import { identityOf } from '../../../semantic/changes/compare';
import { kindAndName, listed } from '../../../semantic/wording';
import { groupBy } from '../../../util/group-by';
import { application, workload } from '../../examples';
import type { Problem, Rule } from '../../rule';
import { WEB } from '../support/examples/apps';

export const duplicateResource: Rule = {
  id: 'argocd/duplicate-resource',
  severity: 'warning',
  docs: {
    summary: 'One app renders two resources with the same kind, namespace and name.',
    symptoms: ['appeared … times among application resources'],
    why: `Argo CD applies only the last and shows a RepeatedResourceWarning; Kustomize refuses to build. It is usually a copy that kept its
name. It is only advice where the two are equal, or come from different sources of the app, which is how one overrides another.
Where two sources render the same files, the finding is at the later source; it is a warning if they name one folder and render it differently.`,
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
    yield* repeatedBySources(app);
    for (const [first, ...repeats] of groupBy(named, identityOf).values()) {
      if (!first) continue;
      for (const repeat of repeats) {
        const mayOverride = first.source !== repeat.source;
        if (repeat.tool === 'kustomize' && !mayOverride && app.incomplete.some(({ fails }) => fails)) continue;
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

const placeOf = ({ value }: Source): Origin => keyOriginAt(value, isAbsent(value, 'chart') ? 'path' : 'chart');

function* repeatedBySources({ repeats }: App): Generator<Problem> {
  const bySources = groupBy(
    repeats,
    ({ dropped, applied }) => `${dropped.source?.path.join()} ${applied.source?.path.join()}`,
  );
  for (const group of bySources.values()) {
    const [earlier, later] = [group[0]?.dropped.source, group[0]?.applied.source];
    if (!earlier || !later) continue;
    const isOneFolder = later.folder !== undefined && earlier.folder === later.folder;
    const differs = group.some(({ dropped, applied }) => !sameValue(dropped.value, applied.value));
    const names = listed(
      group.map(({ applied }) => kindAndName(applied)),
      2,
    );
    const hasSpareRef = [earlier, later].some(({ value }) => !isAbsent(value, 'ref'));
    const wayOut =
      hasSpareRef && isOneFolder
        ? 'A source that only lends its files through ref needs no path.'
        : 'Deploy each from one source only.';
    yield {
      at: placeOf(later),
      severity: isOneFolder && differs ? 'warning' : 'info',
      message: `Two sources deploy the same ${isOneFolder ? 'folder' : 'files'}, so Argo CD sees ${names} twice, applies only this source's and warns of a repeated resource. ${wayOut}`,
      related: [{ at: placeOf(earlier), message: 'The other source' }],
    };
  }
}
