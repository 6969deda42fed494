import { type BrokenConstraint, brokenConstraints } from '../../semantic/eso/constraints';
import type { Resource } from '../../deployment/model';
import { isAbsent, keyOriginAt } from '../../document/access';
import { isCertain } from '../../semantic/certainty';
import { ESO_TYPES, webhookRefusal } from '../../semantic/eso/kinds';
import type { Problem, Rule, RuleContext } from '../rule';
import { pathName, quoted, quotedList, refusal } from '../support/field-wording';
import { secretFrom } from './support/examples';

export const fieldCombination: Rule = {
  id: 'eso/field-combination',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: ESO_TYPES,
  docs: {
    summary: 'Fields that exclude each other are set together, or none of several alternatives is set.',
    symptoms: [
      'either data or dataFrom should be specified',
      'cannot be set at the same time',
      'generatorRef or storeRef must be set',
    ],
    why: `The schema lets these through, and then the admission webhook or a CEL rule of the CRD refuses the manifest. An
ExternalSecret needs \`data\` or \`dataFrom\` even with a template, each item of \`dataFrom\` has one source, and most providers
need exactly one way to log in. A ClusterExternalSecret has no webhook, so it is admitted and its children are refused.

Every CEL rule is covered, and the checks of the widely used providers.`,
    bad: {
      'shop/db.yaml': secretFrom('db', {
        fetches: 'dataFrom:\n  - extract: { key: shop/db }\n    find: { path: shop }',
      }),
    },
    good: {
      'shop/db.yaml': secretFrom('db', {
        fetches: 'dataFrom:\n  - extract: { key: shop/db }\n  - find: { path: shop }',
      }),
    },
    references: ['https://external-secrets.io/latest/api/spec/'],
  },

  *checkResource(resource, context) {
    for (const broken of brokenConstraints(resource.apiVersion, resource.kind, resource.value)) {
      if (broken.isExcess || isCertain(resource, 'fields')) yield problemOf(broken, resource, context);
    }
    if (resource.kind === 'ExternalSecret' && isAbsent(resource.value, 'spec') && isCertain(resource, 'fields')) {
      yield {
        at: resource.origin,
        message: `This has no spec, so ${webhookRefusal(resource)}: "either data or dataFrom should be specified".`,
        inVersions: { eso: { since: '0.9.9' } },
        restsOnAbsence: true,
      };
    }
  },
};

function problemOf(broken: BrokenConstraint, resource: Resource, { versions }: RuleContext): Problem {
  const { path, set, isExcess, enforcer, isNew, range } = broken;
  const consequence = enforcer === 'crd' ? refusal(resource) : webhookRefusal(resource);
  const culprit = isExcess ? (set.at(-1)?.split('.') ?? []) : [];
  return {
    at: keyOriginAt(resource.value, ...path, ...culprit),
    message: `${pathName(path)} ${demandOf(broken)}, or ${consequence}.`,
    inVersions: isNew && versions.sourcesOf('eso').length === 0 ? undefined : { eso: range },
    restsOnAbsence: !isExcess,
  };
}

function demandOf({ demand, fields, set, unset, when, isExcess }: BrokenConstraint): string {
  if (demand === 'none') return `must not have ${quotedList(set, 'or')}`;
  if (isExcess) return `must have only one of ${quotedList(set, 'and')}`;
  if (demand !== 'all') return `must have ${quotedList(fields, 'or')}`;
  return `must have ${quotedList(unset, 'and')}${when === undefined ? '' : ` beside ${quoted(when)}`}`;
}
