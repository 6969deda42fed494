import { at, entriesAt, flagAt, isAbsent, keyOriginAt, mapAt, numberAt, textAt } from '../../document/access';
import { isFullyKnown, type Value } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { STORE_TYPES, webhookRefusal } from '../../semantic/eso/kinds';
import type { Rule } from '../rule';
import { store } from './support/examples';

interface Check {
  /** The provider, and the field to report. */
  readonly path: readonly [string, ...string[]];
  readonly isBroken: (provider: Value) => boolean;
  readonly demand: string;
}

// Each field came with its check, so none depends on the version.
const CHECKS: readonly Check[] = [
  {
    path: ['onepassword', 'vaults'],
    isBroken(provider) {
      const vaults = mapAt(provider, 'vaults');
      const ranks = entriesAt(vaults).flatMap(({ value }) => numberAt(value) ?? []);
      return (
        vaults !== undefined &&
        isFullyKnown(vaults) &&
        (vaults.entries.size === 0 || new Set(ranks).size < ranks.length)
      );
    },
    demand: 'There must be at least one vault, and each must have a number of its own',
  },
  {
    path: ['aws', 'secretsManager', 'recoveryWindowInDays'],
    isBroken(provider) {
      const days = numberAt(provider, 'secretsManager', 'recoveryWindowInDays') ?? 0;
      return days !== 0 && (days < 7 || days > 30);
    },
    demand: 'The recovery window must be 7 to 30 days',
  },
  {
    path: ['vault', 'checkAndSet'],
    isBroken: (provider) =>
      flagAt(provider, 'checkAndSet', 'required') === true && textAt(provider, 'version') === 'v1',
    demand: 'Check-and-set needs version v2 of the key-value engine',
  },
  {
    path: ['azurekv', 'environmentType'],
    isBroken: (provider) =>
      textAt(provider, 'environmentType') === 'AzureStackCloud' && isAbsent(provider, 'customCloudConfig'),
    demand: 'AzureStackCloud needs customCloudConfig',
  },
];

const ranking = (vaults: string): string =>
  store('SecretStore', 'onepassword', {
    provider: `onepassword:\n  connectHost: http://connect:8080\n  vaults: { ${vaults} }\n  auth:\n    secretRef:\n      connectTokenSecretRef: { name: connect, key: token }`,
  });

export const invalidProviderSetting: Rule = {
  id: 'eso/invalid-provider-setting',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: STORE_TYPES,
  docs: {
    summary: "A value that the schema takes and the provider's own check refuses.",
    why: `The webhook refuses the store. Covered are the ranks of 1Password's vaults, the recovery window of AWS Secrets Manager,
check-and-set on Vault's first key-value engine, and Azure Stack without its endpoints. URLs and regions are not judged.`,
    bad: { 'shop/store.yaml': ranking('shop: 1, shared: 1') },
    good: { 'shop/store.yaml': ranking('shop: 1, shared: 2') },
    references: ['https://external-secrets.io/latest/api/secretstore/'],
  },

  *checkResource(store) {
    for (const { path, isBroken, demand } of CHECKS) {
      const provider = at(store.value, 'spec', 'provider', path[0]);
      if (!provider || !isBroken(provider) || !isCertain(store, 'fields')) continue;
      yield {
        at: keyOriginAt(store.value, 'spec', 'provider', ...path),
        restsOnWebhook: true,
        message: `${demand}, or ${webhookRefusal(store)}.`,
      };
    }
  },
};
