import type { KubernetesObject } from '../../../deployment/model';
import type { Problem, Rule } from '../../rule';

/** Longhorn's webhooks match the API version exactly, so v1beta1 is neither checked nor rewritten. */
export const skipsWebhooks = ({ apiVersion }: KubernetesObject): boolean => apiVersion === 'longhorn.io/v1beta1';

function* deferred(object: KubernetesObject, problems: Iterable<Problem>): Generator<Problem> {
  for (const problem of problems) {
    const isRefusal = (problem.severity ?? 'error') === 'error' || problem.message.includes('webhook');
    if (isRefusal && skipsWebhooks(object)) {
      const message = `This is checked only once the manifest moves to v1beta2: ${problem.message}`;
      yield { ...problem, severity: 'warning', message };
    } else yield problem;
  }
}

/** For a rule whose errors are refusals by the webhook: the same rule, with only a warning where the webhook is not asked. */
export function ofWebhook(rule: Rule): Rule {
  const { checkManifest, checkResource } = rule;
  return {
    ...rule,
    ...(checkManifest && { checkManifest: (object, facts) => deferred(object, checkManifest(object, facts)) }),
    ...(checkResource && { checkResource: (object, context) => deferred(object, checkResource(object, context)) }),
  };
}
