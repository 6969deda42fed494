import { componentOf } from '../../catalog/schemas';
import type { Resource } from '../../deployment/model';
import { at, keyOriginAt } from '../../document/access';
import { isTentative } from '../../semantic/certainty';
import { application, workload } from '../examples';
import type { Problem, Rule, RuleContext } from '../rule';
import { refusal, subjectName } from '../support/field-wording';
import type { Objection } from './support/combinations/row';
import { objectionsTo } from './support/combinations/table';
import { isNeverApplied, looksLikeSample, mayBePartial, mayBeIgnored } from './support/moot';
import { schemaFor } from './support/violations';

const web = (volume: string): string =>
  workload('Deployment', 'web', {
    pod: `volumes:\n  - name: ${volume}\n    emptyDir: {}`,
    container: 'volumeMounts:\n  - name: cache\n    mountPath: /cache',
  });

export const invalidCombination: Rule = {
  id: 'schema/invalid-combination',
  severity: 'error',
  restsOn: { component: 'kubernetes', facts: 'behaviour' },
  docs: {
    summary: 'Fields of a built-in kind that are each valid, and that the API server refuses together.',
    symptoms: [
      '`selector` does not match template `labels`',
      'volumeMounts … name: Not found',
      'may not specify more than 1 volume type',
      'must be less than or equal to … limit',
    ],
    why: `The server checks more than a schema can say: that a selector matches its template, that a mount has a volume, that a
volume or probe has one source, that a request is within its limit, that a schedule parses, that an Ingress path is absolute,
that names and ports are unique, that a CRD has its proper name and a structural schema, and more of the like. It answers with
"\`selector\` does not match template \`labels\`", "must be less than or equal to memory limit", "may not specify more than 1 volume
type", "must specify a handler type", "Duplicate value" or "Not found".

It is a warning where an object that exists already may keep what a new one may not have, such as \`TZ=\` in a schedule, and where
only some versions refuse it and the version is not known.

Nothing is said about a patch, a template without values, or a resource that Argo CD never applies, such as a Helm test. A
manifest that may be applied over an existing object is not blamed for what it lacks.`,
    bad: { 'apps/web.yaml': application('web'), 'web/web.yaml': web('scratch') },
    good: { 'web/web.yaml': web('cache') },
    references: ['https://kubernetes.io/docs/reference/kubernetes-api/'],
  },
  *checkResource(resource, context) {
    if (componentOf(resource.group) !== 'kubernetes' || isTentative(resource)) return;
    const root = schemaFor(resource, context)?.root;
    for (const objection of root ? objectionsTo(resource, root) : []) {
      const { path, isLack } = objection;
      const isUnfinished =
        !resource.owner && (resource.template !== undefined || looksLikeSample(at(resource.value, ...path)));
      if (isUnfinished || isNeverApplied(resource) || (isLack && mayBePartial(resource))) continue;
      // The values that could not be read may fill what the known ones leave empty.
      const mayBeFilled = isLack && resource.unit.assumptions.length > 0 && at(resource.value, ...path)?.origin.via;
      if (mayBeFilled || mayBeIgnored(resource, path)) continue;
      yield {
        at: keyOriginAt(resource.value, ...path),
        ...verdictOn(objection, resource, context),
        restsOnAbsence: isLack === true || resource.template !== undefined,
      };
    }
  },
};

function verdictOn(objection: Objection, resource: Resource, { versions }: RuleContext): Omit<Problem, 'at'> {
  const { range, earlier, isOnCreate } = objection;
  if (range && earlier && !versions.isWithin('kubernetes', range)) {
    const outcome = `${refusal(resource)} from Kubernetes ${range.since} on, and before that ${earlier}`;
    return { message: messageOf(objection, outcome), severity: 'warning' };
  }
  const inVersions = range && { kubernetes: range };
  if (!isOnCreate) return { message: messageOf(objection, refusal(resource)), inVersions };
  const outcome = `the API server refuses to create this ${resource.kind}. One that exists already may keep it`;
  return { message: messageOf(objection, outcome), inVersions, severity: 'warning' };
}

function messageOf({ path, clause, condition }: Objection, outcome: string): string {
  const claim = clause.replace(/^It\b/, () => subjectName(path));
  const sentence = condition ? `${condition}, ${claim.charAt(0).toLowerCase()}${claim.slice(1)}` : claim;
  const link = clause.startsWith('It ') ? 'or' : 'so';
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}, ${link} ${outcome}.`;
}
