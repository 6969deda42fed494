import { argoDocs } from '../../../catalog/argocd-annotations';
import { APPLICATION } from '../../../deployment/kinds';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isSurelyCompared } from '../../../deployment/sync/order';
import { isAbsent, keyOriginAt, mapAt, walk } from '../../../document/access';
import { isNull, type Mapping } from '../../../document/value';
import { isZero } from '../../../semantic/argocd/source-blocks';
import { theApp } from '../../../semantic/wording';
import { application } from '../../examples';
import { remove, safeFix } from '../../fix';
import type { Rule } from '../../rule';
import { sourcedFrom, WEB } from '../support/examples/apps';

// The controller tidies only a single source: among several it works on a copy.
const SOURCE_BLOCKS = ['helm', 'kustomize', 'directory'].map((block) => ['spec', 'source', block]);
const SYNC_POLICY = ['spec', 'syncPolicy'];

export const strippedField: Rule = {
  id: 'argocd/stripped-field',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  types: [APPLICATION],
  docs: {
    summary: 'An Application that another app deploys has an empty block, which the controller deletes.',
    why: `The controller removes a \`helm\`, \`kustomize\` or \`directory\` block of \`source\` that holds only defaults, such as \`recurse: false\`,
and from Argo CD 2.9.1 an empty \`syncPolicy\`. Git still has it, so the parent app is OutOfSync after every sync. Nothing is said of an Application that is applied by hand or generated, or
where the parent ignores the field.`,
    fix: 'Removes the block, as the controller does.',
    bad: { ...WEB, 'root.yaml': application('apps'), ...sourcedFrom('path: web\ndirectory:\n  recurse: false') },
    good: sourcedFrom('path: web'),
    references: [argoDocs('operator-manual/cluster-bootstrapping/')],
  },

  *checkResource(resource) {
    const { owner, value } = resource;
    if (!owner || !isSurelyCompared(resource)) return;
    for (const path of [...(isAbsent(value, 'spec', 'sources', 0) ? SOURCE_BLOCKS : []), SYNC_POLICY]) {
      const block = mapAt(value, ...path);
      if (!block || !isZero(block) || holdsOnlyNulls(block) || isIgnored(owner, resource, path) !== false) continue;
      yield {
        at: keyOriginAt(value, ...path),
        message: `The controller deletes a ${path.at(-1)} block that holds only defaults, so ${theApp(owner)}, which deploys this Application, stays OutOfSync. Remove the block.`,
        restsOnAbsence: true,
        inVersions: path === SYNC_POLICY ? { argocd: { since: '2.9.1' } } : undefined,
        // In a template the block may hold something for another app.
        fixes: resource.template ? [] : [safeFix(`Remove ${path.at(-1)}`, remove(resource, path))],
      };
    }
  },
};

/** Nulls are left out of the comparison, and so is a block of them. */
function holdsOnlyNulls(block: Mapping): boolean {
  return walk(block).every(({ value }) => (value.kind === 'map' ? value.entries.size > 0 : isNull(value)));
}
