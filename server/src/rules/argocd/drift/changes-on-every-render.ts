import { argoDocs } from '../../../catalog/argocd-annotations';
import type { App, Resource } from '../../../deployment/model';
import { isIgnored, mayIgnoreManagers } from '../../../deployment/sync/ignore-rules';
import { APP_SYNC_OPTIONS, hasAppOption, RESPECT_IGNORED } from '../../../deployment/sync/options';
import { formatPath, keyOriginAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { isCertain } from '../../../semantic/certainty';
import { unsettledIn } from '../../../semantic/unsettled';
import { kindAndName, listed, theApp } from '../../../semantic/wording';
import { manifest } from '../../examples';
import { append, type Fix, judgementFix } from '../../fix';
import type { Example, Rule } from '../../rule';
import { ignoreFields, placeOfDrift } from '../../support/drift';
import { webApp } from '../support/examples/apps';

const template = (value: string): Example => ({
  'web/templates/session.yaml': manifest('v1', 'ConfigMap', 'session', '', `data:\n  id: {{ ${value} | quote }}`),
});

export const changesOnEveryRender: Rule = {
  id: 'argocd/changes-on-every-render',
  severity: 'warning',
  docs: {
    summary: 'A chart generates a random value, a certificate or the time, so its app keeps going OutOfSync.',
    why: `Argo CD renders the chart again for each commit and when its cache expires. The app then goes OutOfSync, and a sync replaces the value, which
for a password locks out whatever stored the old one. Charts keep such values with \`lookup\`, but Argo CD runs \`helm template\`, where that finds nothing.
Most charts take the value, or the name of an existing Secret, among their values. Nothing is said of a hook, where an ignore rule may cover the field, or where some values
could not be read. For someone else's chart the rule reports at the Application.`,
    fix: 'Ignores the fields and sets `RespectIgnoreDifferences`, so that the first value stays. Deliberate changes to them are then not deployed either.',
    bad: {
      ...webApp(),
      'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
      ...template('randAlphaNum 16'),
    },
    good: template('.Release.Name'),
    references: [argoDocs('user-guide/helm/#random-data')],
  },

  *checkResource(resource) {
    const marked = unsettledIn(resource).filter(({ value }) => value.kind === 'unknown' && value.changedBy);
    if (marked.length === 0) return;
    const { owner } = resource;
    if (!owner || !isKeptInSync(resource) || !isCertain(resource, 'complete') || mayIgnoreManagers(owner, resource))
      return;
    const changing = marked.flatMap(({ path, value }) =>
      value.kind === 'unknown' && value.changedBy && !isCovered(owner, resource, path)
        ? { path, by: value.changedBy }
        : [],
    );
    const [first] = changing;
    if (!first) return;
    const paths = changing.map(({ path }) => path);
    const { at, isOwn } = placeOfDrift(owner, keyOriginAt(resource.value, ...first.path));
    const functions = listed(
      first.by.filter((name) => name !== 'lookup'),
      3,
      'or',
    );
    const lookup = first.by.includes('lookup') ? ', as lookup finds nothing under Argo CD' : '';
    const wayOut =
      resource.name === undefined
        ? 'Give it a fixed name, or make it a hook'
        : 'Give the chart a fixed value, or ignore the field';
    yield {
      at,
      message: `${functions} changes ${listed(paths.map(formatPath), 3)} of ${kindAndName(resource)} on every render${lookup}, so ${theApp(owner)} keeps going OutOfSync and a sync replaces the value. ${wayOut}.`,
      related: isOwn ? [] : [{ at: resource.origin, message: 'The template that makes it' }],
      fixes: keepFirstValue(owner, resource, paths),
    };
  },
};

/** Argo CD moves a Secret's `stringData` into `data` before it compares. */
function comparedPath({ type }: Resource, path: Path): Path {
  return type === 'Secret' && path[0] === 'stringData' ? ['data', ...path.slice(1)] : path;
}

function isCovered(app: App, resource: Resource, path: Path): boolean {
  return [path, comparedPath(resource, path)].some((one) => isIgnored(app, resource, one) !== false);
}

function keepFirstValue(app: App, resource: Resource, paths: readonly Path[]): Fix[] {
  // A sync would still send `stringData`, which beats the `data` that it keeps.
  if (paths.some((path) => comparedPath(resource, path) !== path)) return [];
  const ignores = ignoreFields(app, resource, paths);
  const respects = hasAppOption(app, RESPECT_IGNORED) ? [] : [append(app.resource, APP_SYNC_OPTIONS, RESPECT_IGNORED)];
  const title = `Keep the first value in ${kindAndName(resource)}, by ignoring it in ${theApp(app)}`;
  return ignores.length > 0 ? [judgementFix(title, ignores, respects)] : [];
}
