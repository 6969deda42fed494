import { isIgnored } from '../../deployment/sync/ignore-rules';
import { isAutomated } from '../../deployment/sync/options';
import { at, textAt } from '../../document/access';
import { isKeptInSync } from '../../semantic/argocd/exclusions';
import { EXTERNAL_SECRET } from '../../semantic/eso/kinds';
import { theApp } from '../../semantic/wording';
import { formatDuration, parseDuration } from '../../util/duration';
import { application, versions } from '../examples';
import { safeFix, set } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

const INTERVAL = ['spec', 'refreshInterval'];

export const respeltInterval: Rule = {
  id: 'eso/respelt-interval',
  severity: 'info',
  types: [EXTERNAL_SECRET],
  inVersions: { eso: { since: '0.20.0', before: '1.1.1' } },
  docs: {
    summary: 'External Secrets 0.20.0 to 1.1.0 rewrite `1h` as `1h0m0s`, which leaves the app OutOfSync.',
    why: `These versions add their finalizer by writing the whole ExternalSecret back, with the interval as Go prints it. The app is
then OutOfSync until its next sync. Nothing is said where self-heal puts it right, or where an ignore rule may cover the field.`,
    fix: 'Spells the interval as the operator does.',
    bad: {
      ...versions({ eso: '1.0.0' }),
      'apps/shop.yaml': application('shop'),
      'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 1h' }),
    },
    good: { 'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 1h0m0s' }) },
  },

  *checkResource(resource) {
    const { owner } = resource;
    const written = at(resource.value, ...INTERVAL);
    const seconds = parseDuration(textAt(written) ?? '');
    if (!owner || !written || seconds === undefined || seconds < 0 || !Number.isInteger(seconds)) return;
    const respelt = formatDuration(seconds);
    if (respelt === textAt(written) || !isKeptInSync(resource) || isAutomated(owner, 'selfHeal') !== false) return;
    if (isIgnored(owner, resource, INTERVAL) !== false) return;
    yield {
      at: written.origin,
      message: `The operator rewrites this as ${respelt} when it first sees the ExternalSecret, which leaves ${theApp(owner)} OutOfSync until the next sync. Spell it that way, or upgrade to 1.1.1.`,
      fixes: [safeFix(`Change to ${respelt}`, set(resource, INTERVAL, respelt))],
    };
  },
};
