import { at, textAt } from '../../document/access';
import { isFullyKnown, sameValue } from '../../document/value';
import { deletionPolicyOf, EXTERNAL_SECRET_TYPES, selectInSpec, webhookRefusal } from '../../semantic/eso/kinds';
import { groupBy } from '../../util/group-by';
import { judgementFix, remove, safeFix } from '../fix';
import type { Rule } from '../rule';
import { fetching, secretFrom } from './support/examples';

export const duplicateSecretKey: Rule = {
  id: 'eso/duplicate-secret-key',
  severity: 'error',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'Two items of `data` have the same `secretKey`.',
    symptoms: ['duplicate secretKey found'],
    why: `From 0.9.12 the webhook refuses it under \`deletionPolicy: Retain\`, the default. Before that the later value silently replaced the
earlier. Under the other deletion policies a value that is missing at the provider is skipped, so two different items work as a
value and its fallback, and only an exact repeat is reported.`,
    fix: 'Removes the earlier item, whose value is replaced. It is safe where the two items are the same and no template writes them, and is otherwise never applied in bulk.',
    bad: { 'shop/db.yaml': secretFrom('db', { fetches: fetching('password', 'password') }) },
    good: { 'shop/db.yaml': secretFrom('db', { fetches: fetching('username', 'password') }) },
  },

  *checkManifest(resource, { versions }) {
    const items = selectInSpec(resource, 'data.*').flatMap((item) => {
      const [key, named] = [textAt(item.value, 'secretKey'), at(item.value, 'secretKey')];
      return key && named && !named.origin.maybe && !item.value.origin.maybe
        ? { ...item, key, origin: named.origin }
        : [];
    });
    const retains = deletionPolicyOf(resource) === 'Retain';
    const isRefused = retains && versions.isWithin('eso', { since: '0.9.12' }) === true;
    for (const repeats of groupBy(items, ({ key }) => key).values()) {
      for (const [index, later] of repeats.entries()) {
        const earlier = repeats[index - 1];
        const isSame = isFullyKnown(later.value) && sameValue(earlier?.value, later.value);
        if (!earlier || (!retains && !isSame)) continue;
        const consequence = isRefused
          ? `${webhookRefusal(resource)}: "duplicate secretKey found"`
          : 'the earlier value is never used';
        // Otherwise one of them may only need another name, or be all that is left under other values.
        const isSpare = isSame && !resource.template;
        yield {
          at: later.origin,
          severity: isRefused ? 'error' : 'warning',
          message: `The key ${later.key} is fetched twice, so ${consequence}. Rename or remove one of the two.`,
          related: [{ at: earlier.origin, message: `${later.key} is also fetched here` }],
          fixes: [
            (isSpare ? safeFix : judgementFix)(`Remove the earlier ${later.key}`, remove(resource, earlier.path)),
          ],
        };
      }
    }
  },
};
