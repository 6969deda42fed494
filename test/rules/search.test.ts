import { describe, expect, it } from 'vitest';
import { ALL_RULES } from '../../server/src/rules/index';
import { searchRules } from '../../server/src/rules/search';

const search = (text: string) => {
  const { best, others } = searchRules(ALL_RULES, text);
  return { best: best?.id, others: others.map(({ id }) => id) };
};

describe('a search of the rule pages', () => {
  it.each([
    [
      'CustomResourceDefinition.apiextensions.k8s.io "a.example.com" is invalid: metadata.annotations: Too long: must have at most 262144 bytes',
      'kubernetes/too-large-for-client-side-apply',
    ],
    ['Secret "tls" is invalid: data[tls.key]: Required value', 'kubernetes/secret-missing-key'],
    ['Deployment.apps "web" is invalid: spec.selector: Required value', 'schema/missing-field'],
    [
      'Deployment.apps "web" is invalid: spec.selector: Invalid value: {}: field is immutable',
      'kubernetes/immutable-field-changed',
    ],
    ['Job.batch "migrate" is invalid: spec.template: Invalid value: {}: field is immutable', 'argocd/unchangeable-job'],
    [
      "application repo https://git.example.com/a.git is not permitted in project 'web'",
      'argocd/project-forbids-source',
    ],
    ['ComparisonError: rpc error: code = Unknown desc = web:\n  APP PATH does not exist', 'argocd/missing-path'],
  ])('finds the rule for %s', (text, id) => {
    expect(search(text).best).toBe(id);
  });

  it('names no single rule for a message that several foresee', () => {
    expect(search('no matches for kind "Ingress" in version "extensions/v1beta1"')).toEqual({
      best: undefined,
      others: ['schema/unknown-kind', 'schema/unserved-api-version'],
    });
  });

  it('lists the pages that have a few words', () => {
    expect(search('replicas autoscaler').others[0]).toBe('argocd/replicas-fight-autoscaler');
    expect(search('annotations too long').others[0]).toBe('kubernetes/too-large-for-client-side-apply');
  });

  it.each(['', '…', 'dial tcp 10.0.0.1:443: i/o timeout', 'the weather is lovely in Lisbon'])(
    'finds nothing for "%s"',
    (text) => {
      expect(search(text)).toEqual({ best: undefined, others: [] });
    },
  );
});
