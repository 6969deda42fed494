import { argoDocs } from '../../../catalog/argocd-annotations';
import type { ChartUse, Resource } from '../../../deployment/model';
import { at, isAbsent, textAt, textOr } from '../../../document/access';
import type { Value } from '../../../document/value';
import { dollarValuesIn } from '../../../semantic/argocd/settings';
import { isCertain, isRendered } from '../../../semantic/certainty';
import { EXTERNAL_SECRET, replacesAllKeys, templateAt } from '../../../semantic/eso/kinds';
import type { Declaration } from '../../../semantic/references/declarations';
import { referencesOf } from '../../../semantic/references/references';
import { declaredAround, partsOf, soleTargetOf } from '../../../semantic/references/resolve';
import { application, coreObject, externalSecret } from '../../examples';
import { rewrite, unsafeFix } from '../../fix';
import type { Problem, Rule, RuleContext } from '../../rule';

const PART_OF = 'app.kubernetes.io/part-of';

const settings = (reference: string): string =>
  coreObject('ConfigMap', 'argocd-cm', {
    metadata: `labels: { ${PART_OF}: argocd }`,
    body: `data:\n  oidc.config: |\n    name: Staff\n    issuer: https://login.example.com\n    clientID: argocd\n    clientSecret: ${reference}`,
  });

export const unresolvedSecret: Rule = {
  id: 'argocd/unresolved-secret',
  severity: 'warning',
  types: ['ConfigMap'],
  docs: {
    summary: 'A `$secret:key` in argocd-cm is written with a dot, or names a Secret that Argo CD does not read.',
    why: `Argo CD logs "key does not exist in secret" and sends the text itself, so logins fail with \`invalid_client\`. Without a colon, the whole text is a
key of argocd-secret. Another Secret is read only if it has the label \`${PART_OF}: argocd\`. The rule speaks only of a Secret that the
repository declares.`,
    fix: 'Puts a colon between the name and the key.',
    bad: {
      'apps/argocd.yaml': application('argocd'),
      'argocd/login.yaml': externalSecret('login', { metadata: `labels: { ${PART_OF}: argocd }` }),
      'argocd/settings.yaml': settings('$login.token'),
    },
    good: { 'argocd/settings.yaml': settings('$login:token') },
    references: [argoDocs('operator-manual/user-management/#sensitive-data-and-sso-client-secrets')],
  },

  checkResource: check,
  checkChart: (chart, context) => (chart.rendered ? [] : check(chart, context)),
};

function* check(holder: Resource | ChartUse, context: RuleContext): Generator<Problem> {
  const values = dollarValuesIn(holder);
  if (values.length === 0 || !isRendered(holder.unit)) return;
  for (const { value } of values) yield* withDot(holder, value, context);
  for (const reference of referencesOf(holder)) {
    const secret = reference.isInText ? soleTargetOf(reference) : undefined;
    if (!secret || !lacksLabel(secret)) continue;
    yield {
      at: reference.origin,
      message: `The Secret ${secret.name} lacks the label ${PART_OF}: argocd, so Argo CD does not read it and uses this text as it is. Add the label${secret.resource.type === 'Secret' ? '' : ' to the template of the Secret'}.`,
      related: [{ at: secret.origin, message: 'The Secret' }],
      cause: secret.name,
      restsOnAbsence: true,
    };
  }
}

function* withDot(
  { unit, namespace, value: root }: Resource | ChartUse,
  value: Value,
  { snapshot }: RuleContext,
): Generator<Problem> {
  const text = textAt(value)?.slice(1) ?? '';
  const named = (name: string): readonly Declaration[] => declaredAround(unit, { type: 'Secret', name, namespace });
  const hasKey = (secret: Declaration, key: string): boolean => partsOf(secret, []).known.has(key);
  if (!/^[\w.-]{1,253}$/.test(text) || !isAbsent(root, 'configs', 'secret', 'extra', text)) return;
  if (
    named('argocd-secret').some(
      (secret) =>
        hasKey(secret, text) ||
        (secret.resource.type !== 'Secret' && !isAbsent(secret.resource.value, 'spec', 'dataFrom')),
    )
  )
    return;
  for (const { index } of text.matchAll(/\./g)) {
    const [name, key] = [text.slice(0, index), text.slice(index + 1)];
    const secret = named(name).find((one) => isRendered(one.resource) && hasKey(one, key));
    if (!secret) continue;
    const { file, start, end } = value.origin;
    const offset = snapshot.text(file)?.slice(start, end).indexOf(text) ?? -1;
    const dot = { file, start: start + offset + index, end: start + offset + index + 1 };
    yield {
      at: value.origin,
      message: `With a dot, this is sought among the keys of argocd-secret and then used as it is. To read the key ${key} of the Secret ${name}, put a colon between the two.`,
      related: [{ at: secret.origin, message: 'The Secret' }],
      restsOnAbsence: true,
      fixes: offset < 0 ? [] : [unsafeFix(`Read the Secret ${name}`, rewrite(dot, ':'))],
    };
    return;
  }
}

/** An ExternalSecret without a template hands its own labels on. */
function lacksLabel({ resource, name }: Declaration): boolean {
  const { type, value } = resource;
  const holders =
    type === 'Secret'
      ? [value]
      : type === EXTERNAL_SECRET
        ? [value, templateAt(resource)]
        : resource.kind === 'SealedSecret'
          ? [at(value, 'spec', 'template')]
          : [];
  const mayBeLabelled =
    type === EXTERNAL_SECRET && (!replacesAllKeys(resource) || templateAt(resource, 'templateFrom'));
  if (holders.length === 0 || name === 'argocd-secret' || mayBeLabelled || !isCertain(resource, 'values')) return false;
  return holders.every((one) => (textOr('', one, 'metadata', 'labels', PART_OF) ?? 'argocd') !== 'argocd');
}
