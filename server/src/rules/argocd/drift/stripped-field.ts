import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { isAutomated } from '../../../deployment/sync/options';
import { isAbsent, keyOriginAt, mapAt, select, startsWith, walk } from '../../../document/access';
import { isNull, type Mapping, type Path } from '../../../document/value';
import { isZero } from '../../../semantic/argocd/source-blocks';
import { listed, theApp } from '../../../semantic/wording';
import { application } from '../../examples';
import { judgementFix, remove, safeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { sourcedFrom, WEB } from '../support/examples/apps';

// The controller tidies only a single source: among several it works on a copy.
const SOURCE_BLOCKS = ['helm', 'kustomize', 'directory'].map((block) => ['spec', 'source', block]);
const SYNC_POLICY = ['spec', 'syncPolicy'];

/** Fields that Go leaves out at their zero value. From 3.4 it keeps the switches of `automated`. */
const OMITTED = [
  ...['prune', 'selfHeal', 'allowEmpty'].map((key) => `syncPolicy.automated.${key}`),
  'ignoreDifferences.*.group',
  ...['source', 'sources.*'].flatMap((source) =>
    ['directory.recurse', 'helm.skipCrds', 'helm.valueFiles', 'helm.parameters.*.forceString'].map(
      (field) => `${source}.${field}`,
    ),
  ),
];

export const strippedField: Rule = {
  id: 'argocd/stripped-field',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  types: [APPLICATION],
  docs: {
    summary: 'An Application that another app deploys has an empty block, which the controller deletes.',
    why: `The controller removes a \`helm\`, \`kustomize\` or \`directory\` block of \`source\` that holds only defaults, such as \`recurse: false\`,
and from Argo CD 2.9.1 an empty \`syncPolicy\`. Git still has it, so the parent app is OutOfSync after every sync. Nothing is said of an Application that is applied by hand or generated, or
where the parent ignores the field.

Starting a sync also rewrites the Application, without fields such as \`group: ""\` in \`ignoreDifferences\` and, before 3.4, \`prune: false\`. The parent's next sync puts them back,
so that is only noted, and not at all where the parent heals itself.`,
    fix: 'Removes the block or the fields, as the controller does.',
    bad: { ...WEB, 'root.yaml': application('apps'), ...sourcedFrom('path: web\ndirectory:\n  recurse: false') },
    good: sourcedFrom('path: web'),
    references: [argoDocs('operator-manual/cluster-bootstrapping/')],
  },

  *checkResource(resource) {
    const { owner, value } = resource;
    if (!owner || !isSurelyCompared(resource)) return;
    const stripped: Path[] = [];
    for (const path of [...(isAbsent(value, 'spec', 'sources', 0) ? SOURCE_BLOCKS : []), SYNC_POLICY]) {
      const block = mapAt(value, ...path);
      if (!block || !isZero(block) || holdsOnlyNulls(block) || isIgnored(owner, resource, path) !== false) continue;
      stripped.push(path);
      yield {
        at: keyOriginAt(value, ...path),
        message: `The controller deletes a ${path.at(-1)} block that holds only defaults, so ${theApp(owner)}, which deploys this Application, stays OutOfSync. Remove the block.`,
        restsOnAbsence: true,
        inVersions: path === SYNC_POLICY ? { argocd: { since: '2.9.1' } } : undefined,
        // In a template the block may hold something for another app.
        fixes: resource.template ? [] : [safeFix(`Remove ${path.at(-1)}`, remove(resource, path))],
      };
    }
    if (isAutomated(owner, 'selfHeal') === false) yield* droppedBySync(resource, owner, stripped);
  },
};

function* droppedBySync(resource: Resource, parent: App, stripped: readonly Path[]): Generator<Problem> {
  const keepsSwitches = !parent.versions.isLikelyWithin('argocd', { before: '3.4' });
  const paths = OMITTED.flatMap((pattern) => select(resource.value, `spec.${pattern}`))
    .filter(({ path, value }) => isZero(value) && !(keepsSwitches && path[2] === 'automated'))
    .map(({ path }) => path)
    .filter(
      (path) => !stripped.some((block) => startsWith(path, block)) && isIgnored(parent, resource, path) === false,
    );
  const [first] = paths;
  if (!first) return;
  yield {
    at: keyOriginAt(resource.value, ...first),
    severity: 'info',
    message: `Each sync of this Application drops its ${listed(paths.map((path) => String(path.at(-1))))}, and ${theApp(parent)} is then OutOfSync until it is synced again. Leave out what is false or empty.`,
    inVersions: paths.some((path) => path[2] === 'automated') ? { argocd: { before: '3.4' } } : undefined,
    fixes: resource.template
      ? []
      : [
          judgementFix(
            'Remove the defaults',
            paths.map((path) => remove(resource, path)),
          ),
        ],
  };
}

/** Nulls are left out of the comparison, and so is a block of them. */
function holdsOnlyNulls(block: Mapping): boolean {
  return walk(block).every(({ value }) => (value.kind === 'map' ? value.entries.size > 0 : isNull(value)));
}
