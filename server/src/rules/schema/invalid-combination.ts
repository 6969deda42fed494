import { componentOf } from '../../catalog/schemas';
import type { Resource } from '../../deployment/model';
import { at, keyOriginAt } from '../../document/access';
import { isTentative } from '../../semantic/certainty';
import { application, workload } from '../examples';
import type { Rule } from '../rule';
import { refusal, subjectName } from '../support/field-wording';
import type { Objection } from './support/combinations/row';
import { objectionsTo } from './support/combinations/table';
import { isNeverApplied, looksLikeSample, mayBePartial } from './support/moot';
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
      yield {
        at: keyOriginAt(resource.value, ...path),
        message: messageOf(objection, resource),
        restsOnAbsence: isLack === true || resource.template !== undefined,
      };
    }
  },
};

function messageOf({ path, clause, condition }: Objection, resource: Resource): string {
  const claim = clause.replace(/^It\b/, () => subjectName(path));
  const sentence = condition ? `${condition}, ${claim.charAt(0).toLowerCase()}${claim.slice(1)}` : claim;
  const outcome = `${clause.startsWith('It ') ? 'or' : 'so'} ${refusal(resource)}`;
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}, ${outcome}.`;
}
