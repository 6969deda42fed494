import { isIgnored } from '../../deployment/sync/ignore-rules';
import { isRendered } from '../../semantic/certainty';
import { declaredKeysOf, writtenKeysOf } from '../../semantic/eso/keys';
import { EXTERNAL_SECRET_TYPES, replacesAllKeys, writesSecret } from '../../semantic/eso/kinds';
import { manifestOfTarget } from '../../semantic/eso/rivals';
import { targetsOf } from '../../semantic/eso/targets';
import { listed } from '../../semantic/wording';
import { application, coreObject } from '../examples';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

const settings = (name: string): string => coreObject('Secret', name, { body: 'stringData:\n  host: db.example.com' });

export const secretAlsoInGit: Rule = {
  id: 'eso/secret-also-in-git',
  severity: 'warning',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'An ExternalSecret writes a Secret that a manifest also declares, and the two undo each other.',
    why: `Under \`creationPolicy\` \`Owner\` or \`Orphan\` the operator erases every key that it did not write, and each sync puts them back.
Under \`Merge\` only the keys that both have are fought over. A Secret with no data, one that only bootstraps the cluster, and one whose
keys an ignore rule may cover are left alone.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/db.yaml': secretFrom('db'),
      'shop/settings.yaml': settings('db'),
    },
    good: { 'shop/settings.yaml': settings('db-settings') },
    references: ['https://external-secrets.io/latest/guides/ownership-deletion-policy/'],
  },

  *checkResource(resource) {
    for (const target of targetsOf(resource)) {
      const secret = manifestOfTarget(target);
      if (!secret || !isRendered(resource) || !writesSecret(resource)) continue;
      const { owner } = secret;
      const isErased = replacesAllKeys(resource);
      const contested = [...declaredKeysOf(secret).known]
        .filter(([key, origin]) => !origin.maybe && (isErased || writtenKeysOf(resource).known.has(key)))
        .map(([key]) => key)
        .filter((key) => !owner || isIgnored(owner, secret, ['data', key]) === false);
      if (contested.length === 0) continue;
      yield {
        at: target.origin,
        message: `The Secret ${target.name} is also declared as a manifest, so each sync sets ${listed(contested)} and the operator then ${isErased ? 'erases or overwrites' : 'overwrites'} that. Keep each key in one place${isErased ? ', with creationPolicy Merge if both must stay' : ''}.`,
        related: [{ at: secret.origin, message: 'The Secret is declared here' }],
      };
    }
  },
};
