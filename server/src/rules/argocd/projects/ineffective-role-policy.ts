import { argoDocs } from '../../../catalog/argocd-annotations';
import type { KubernetesObject } from '../../../deployment/model';
import { isClosed, select, textAt } from '../../../document/access';
import { rolesOf } from '../../../semantic/argocd/projects';
import { APP_PROJECT } from '../../../semantic/references/fields';
import type { Rule } from '../../rule';
import { inProject, WEB } from '../support/examples/apps';

const granting = (object: string): Record<string, string> =>
  inProject({
    more: `roles:\n  - name: deployer\n    policies:\n      - p, proj:shop:deployer, applications, sync, ${object}, allow`,
  });

export const ineffectiveRolePolicy: Rule = {
  id: 'argocd/ineffective-role-policy',
  severity: 'warning',
  types: [APP_PROJECT],
  docs: {
    summary: "A policy of an AppProject's role is malformed, or is about another project or role.",
    why: `Only Argo CD's own API checks policies, so from Git a bad one is stored. A policy is \`p, proj:PROJECT:ROLE, RESOURCE, ACTION,
PROJECT/OBJECT, allow\` or \`deny\`. One with another number of fields keeps all of the project's policies from loading. One that was copied
from another project grants nothing.`,
    bad: { ...WEB, ...granting('blog/*') },
    good: granting('shop/*'),
    references: [argoDocs('user-guide/projects/#project-roles')],
  },

  *checkManifest(project) {
    for (const { value } of select(project.value, 'spec.roles.*.policies.*')) {
      const policy = textAt(value)?.trim();
      // Quotes and line breaks make it more than one plain row.
      const message = policy && /^p\s*,[^"\n]*$/.test(policy) ? errorIn(policy.split(/,\s*/), project) : undefined;
      if (message) yield { at: value.origin, message };
    }
  },
};

function errorIn(fields: readonly string[], { name, value }: KubernetesObject): string | undefined {
  const [, subject = '', , , object = '', effect] = fields;
  if (fields.length !== 6)
    return `A policy has six fields (p, subject, resource, action, object, effect). This one has ${fields.length}, so none of the project's policies load.`;
  if (effect !== 'allow' && effect !== 'deny')
    return 'A policy ends in allow or deny. This one does not, so it has no effect.';
  if (name === undefined) return undefined;
  const [, project, role] = /^proj:([^:]+):(.+)$/.exec(subject) ?? [];
  const roles = rolesOf(value);
  if (project !== undefined && project !== name)
    return `This policy is for a role of the project ${project}, not of ${name}, so it gives this role nothing.`;
  if (role !== undefined && isClosed(value, 'spec', 'roles') && !roles.has(undefined) && !roles.has(role))
    return `The project has no role ${role}, so this policy gives this role nothing.`;
  const [owner = '', ...rest] = object.split('/');
  return rest.length > 0 &&
    /^[\w.-]+$/.test(owner) &&
    owner !== name &&
    /^(?:applications|applicationsets|logs|exec)$/.test(fields[2] ?? '')
    ? `A project's policies are asked only about its own objects, so one about ${owner} has no effect. Start the object with ${name}/.`
    : undefined;
}
