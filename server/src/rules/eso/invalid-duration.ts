import type { VersionRanges } from '../../catalog/version';
import { mapAt, numberAt, select, textAt } from '../../document/access';
import { ESO_TYPES, EXTERNAL_SECRET, STORE_TYPES, webhookRefusal } from '../../semantic/eso/kinds';
import { durationTerms, parseDuration } from '../../util/duration';
import { safeFix, set } from '../fix';
import type { Rule } from '../rule';
import { quoted } from '../support/field-wording';
import { secretFrom } from './support/examples';

const RETRY_INTERVAL = 'retrySettings.retryInterval';
const IN_STORE = ['refreshInterval', 'provider.webhook.timeout', 'provider.onepasswordSDK.cache.ttl', RETRY_INTERVAL];

/** By kind: the fields below `spec` that hold a duration. */
const DURATIONS = new Map([
  ['ExternalSecret', ['refreshInterval', 'syncWindows.windows.*.duration']],
  [
    'ClusterExternalSecret',
    ['refreshTime', 'externalSecretSpec.refreshInterval', 'externalSecretSpec.syncWindows.windows.*.duration'],
  ],
  ['PushSecret', ['refreshInterval']],
  ['ClusterPushSecret', ['refreshTime', 'pushSecretSpec.refreshInterval']],
  ['SecretStore', IN_STORE],
  ['ClusterSecretStore', IN_STORE],
  ['Webhook', ['timeout']],
  ['ClusterGenerator', ['generator.webhookSpec.timeout']],
]);

/** Before this version a store's interval is a number of seconds, and the schema objects to any text. */
const STORE_INTERVAL: VersionRanges = { eso: { since: '2.8.0' } };

/** The providers that read a store's retry interval, with the versions in which they do. */
const RETRYING: Readonly<Record<string, VersionRanges | undefined>> = {
  aws: undefined,
  ibm: undefined,
  vault: { eso: { since: '0.9.5' } },
  oracle: { eso: { since: '0.9.6' } },
};

export const invalidDuration: Rule = {
  id: 'eso/invalid-duration',
  severity: 'error',
  types: ESO_TYPES,
  docs: {
    summary: 'An interval or timeout that is not a Go duration, such as `1d`.',
    symptoms: ['time: unknown unit … in duration'],
    why: `The schema asks only for a string. The units are \`h\`, \`m\`, \`s\`, \`ms\`, \`us\` and \`ns\`; there are no days, and only \`"0"\` needs no
unit. The webhook refuses an ExternalSecret or a store with anything else. The other kinds have no webhook, so they are stored and
the operator then cannot read them. A store's \`retryInterval\` is read only by the AWS, IBM, Oracle and Vault providers, which then fetch nothing.`,
    fix: 'Writes the same length of time in units that Go has.',
    bad: { 'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 1d' }) },
    good: { 'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 24h' }) },
    references: ['https://pkg.go.dev/time#ParseDuration'],
  },

  *checkResource(resource) {
    const isStore = STORE_TYPES.includes(resource.type);
    const refusal =
      isStore || resource.type === EXTERNAL_SECRET
        ? webhookRefusal(resource)
        : `the operator cannot read this ${resource.kind}`;
    for (const field of DURATIONS.get(resource.kind) ?? []) {
      const isStoreInterval = isStore && field === 'refreshInterval';
      const isRetry = field === RETRY_INTERVAL;
      const provider = isRetry && Object.keys(RETRYING).find((name) => mapAt(resource.value, 'spec', 'provider', name));
      if (provider === undefined) continue;
      const inVersions = provider ? RETRYING[provider] : isStoreInterval ? STORE_INTERVAL : undefined;
      const consequence = isRetry ? 'the store fetches nothing' : refusal;
      for (const { path, value } of select(resource.value, `spec.${field}`)) {
        const text = textAt(value);
        const seconds = text === undefined ? numberAt(value) : parseDuration(text);
        if (isStoreInterval && seconds !== undefined && seconds < 0)
          yield {
            at: value.origin,
            inVersions,
            message: `A store's interval must not be negative, or ${consequence}.`,
          };
        // An empty string is what a chart prints for a value that is not set.
        if (text === undefined || seconds !== undefined || (text === '' && resource.template && !resource.owner))
          continue;
        const meant = respellDuration(text);
        yield {
          at: value.origin,
          inVersions,
          restsOnAbsence: text === '',
          message: `${quoted(text)} is not a duration, so ${consequence}. ${meant ? `Write ${meant}.` : 'Give a number and a unit of h, m or s, such as 1h30m.'}`,
          fixes: meant === undefined ? [] : [safeFix(`Change to ${meant}`, set(resource, path, meant))],
        };
      }
    }
  },
};

/** What people write for a unit, and Go does not read. `M` is left out: it may mean minutes or months. */
const LOOSE_UNITS: readonly (readonly [RegExp, string, number])[] = [
  [/^(?:s|secs?|seconds?)$/i, 's', 1],
  [/^(?:m|[mM]ins?|[mM]inutes?)$/, 'm', 1],
  [/^(?:h|hrs?|hours?)$/i, 'h', 1],
  [/^(?:d|days?)$/i, 'h', 24],
  [/^(?:w|weeks?)$/i, 'h', 168],
  [/^(?:y|years?)$/i, 'h', 8760],
];

/** The Go duration for one such as `1d`, `2 weeks` or `1H`. */
function respellDuration(text: string): string | undefined {
  const amounts = new Map<string, number>();
  for (const { amount, unit } of durationTerms(text.trim()) ?? []) {
    const [, to, factor = 1] = LOOSE_UNITS.find(([pattern]) => pattern.test(unit.trim())) ?? [];
    if (to === undefined) return undefined;
    amounts.set(to, (amounts.get(to) ?? 0) + amount * factor);
  }
  const respelt = [...amounts].map(([unit, amount]) => `${Number(amount.toFixed(6))}${unit}`).join('');
  return parseDuration(respelt) === undefined ? undefined : respelt;
}
