import type { VersionRanges } from '../../catalog/version';
import type { Resource } from '../../deployment/model';
import { numberAt, select, textAt } from '../../document/access';
import type { Path } from '../../document/value';
import { ESO_TYPES, EXTERNAL_SECRET, STORE_TYPES, webhookRefusal } from '../../semantic/eso/kinds';
import { parseDuration } from '../../util/duration';
import { type Fix, safeFix, set } from '../fix';
import type { Rule } from '../rule';
import { quoted } from '../support/field-wording';
import { respellDuration } from './support/durations';
import { secretFrom } from './support/examples';

const IN_STORE = ['refreshInterval', 'provider.webhook.timeout', 'provider.onepasswordSDK.cache.ttl'];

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

export const invalidDuration: Rule = {
  id: 'eso/invalid-duration',
  severity: 'error',
  types: ESO_TYPES,
  docs: {
    summary: 'An interval or timeout that is not a Go duration, such as `1d`.',
    why: `The schema asks only for a string. The units are \`h\`, \`m\`, \`s\`, \`ms\`, \`us\` and \`ns\`; there are no days, and only \`"0"\` needs no
unit. The webhook refuses an ExternalSecret or a store with anything else. The other kinds have no webhook, so they are stored and
the operator then cannot read them.`,
    fix: 'Writes the same length of time in units that Go has.',
    bad: { 'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 1d' }) },
    good: { 'shop/db.yaml': secretFrom('db', { spec: 'refreshInterval: 24h' }) },
    references: ['https://pkg.go.dev/time#ParseDuration'],
  },

  *checkResource(resource) {
    const isStore = STORE_TYPES.includes(resource.type);
    const consequence =
      isStore || resource.type === EXTERNAL_SECRET
        ? webhookRefusal(resource)
        : `the operator cannot read this ${resource.kind}`;
    for (const field of DURATIONS.get(resource.kind) ?? []) {
      const isStoreInterval = isStore && field === 'refreshInterval';
      const inVersions = isStoreInterval ? STORE_INTERVAL : undefined;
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
          fixes: meant === undefined ? [] : [respelling(resource, path, meant)],
        };
      }
    }
  },
};

function respelling(resource: Resource, path: Path, duration: string): Fix {
  return safeFix(`Change to ${duration}`, set(resource, path, duration));
}
