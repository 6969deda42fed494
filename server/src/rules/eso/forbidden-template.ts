import type { KubernetesObject } from '../../deployment/model';
import { entryAt, itemsAt, select, textAt } from '../../document/access';
import {
  EXTERNAL_SECRET_TYPES,
  targetsSecret,
  templateAt,
  templatePathOf,
  webhookRefusal,
} from '../../semantic/eso/kinds';
import { didYouMean } from '../../util/spelling';
import { versions } from '../examples';
import { changeTo } from '../fix';
import type { Problem, Rule } from '../rule';
import { quoted } from '../support/field-wording';
import { secretFrom } from './support/examples';

const PARTS = ['Data', 'Annotations', 'Labels'];

export const forbiddenTemplate: Rule = {
  id: 'eso/forbidden-template',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary:
      'A template that makes a bootstrap or ServiceAccount token, or writes outside the data and metadata of a Secret.',
    why: `From 2.4.1 the webhook refuses the type \`bootstrap.kubernetes.io/token\`, and \`kubernetes.io/service-account-token\` where the
template names the account or takes annotations from \`templateFrom\`. From 2.9.0 it refuses a \`templateFrom\` target other than
\`Data\`, \`Annotations\` and \`Labels\` for a Secret. Before 1.0.0 the schema checked that target.`,
    fix: 'Replaces a misspelt target.',
    bad: {
      ...versions({ eso: '2.9' }),
      'shop/join.yaml': secretFrom('join', { template: 'type: bootstrap.kubernetes.io/token' }),
    },
    good: { 'shop/join.yaml': secretFrom('join', { template: 'type: Opaque' }) },
    references: ['https://external-secrets.io/latest/guides/templating/'],
  },

  *checkManifest(resource) {
    const type = templateAt(resource, 'type');
    if (type && isPrivileged(resource)) {
      yield {
        at: type.origin,
        restsOnWebhook: true,
        message: `A Secret of this type would grant access to the cluster, so ${webhookRefusal(resource)}. Create the token without External Secrets.`,
        inVersions: { eso: { since: '2.4.1' } },
      };
    }
    if (targetsSecret(resource)) yield* unknownTargets(resource);
  },
};

function isPrivileged(resource: KubernetesObject): boolean {
  const type = textAt(templateAt(resource, 'type'));
  if (type !== 'kubernetes.io/service-account-token') return type === 'bootstrap.kubernetes.io/token';
  return (
    entryAt(templateAt(resource), 'metadata', 'annotations', 'kubernetes.io/service-account.name') !== undefined ||
    itemsAt(templateAt(resource, 'templateFrom')).some(
      (item) => textAt(item, 'target')?.toLowerCase() === 'annotations',
    )
  );
}

function* unknownTargets(resource: KubernetesObject): Generator<Problem> {
  for (const { path, value } of select(resource.value, [...templatePathOf(resource), 'templateFrom', '*', 'target'])) {
    const target = textAt(value);
    if (!target || PARTS.some((part) => part.toLowerCase() === target.toLowerCase())) continue;
    const meant = didYouMean(target, PARTS);
    yield {
      at: value.origin,
      message: `A Secret has no target ${quoted(target)}, so ${webhookRefusal(resource)}. Use Data, Annotations or Labels.`,
      inVersions: { eso: { since: '2.9.0' } },
      fixes: changeTo(resource, path, meant),
    };
  }
}
