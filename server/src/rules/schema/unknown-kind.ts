import { groupsOf, kindsOf, servedVersions } from '../../catalog/schemas';
import { at } from '../../document/access';
import { didYouMean } from '../../util/spelling';
import { externalSecret } from '../examples';
import { set } from '../fix';
import type { Rule } from '../rule';
import { isServedByOwnCrd, OUR_TYPES } from './support/serving';
import { hedged, targetOf } from './support/target';
import { quoted } from '../support/field-wording';

export const unknownKind: Rule = {
  id: 'schema/unknown-kind',
  severity: 'error',
  types: OUR_TYPES,
  docs: {
    summary: 'A kind that is a near miss for one of its API group, or that belongs to the group next to it.',
    why: `Applying it fails with "no matches for kind". Kinds are case-sensitive, and the generators of External Secrets have a
group of their own. A kind that resembles none of ours is left alone: Argo Workflows, Rollouts and Events use
\`argoproj.io\` too.`,
    fix: 'Corrects `kind`, or `apiVersion` for a kind of the other group.',
    bad: { 'shop/db.yaml': externalSecret('db').replace('kind: ExternalSecret', 'kind: ExternalSecrets') },
    good: { 'shop/db.yaml': externalSecret('db') },
  },
  *checkResource(resource, context) {
    const { group, kind } = resource;
    const target = kindsOf(group).includes(kind) ? undefined : targetOf(resource, context);
    const newest = target?.candidates.at(-1);
    if (!target || !newest || isServedByOwnCrd(resource)) return;
    const fails = 'so applying it fails with "no matches for kind"';

    const ownGroup = groupsOf(target.component).find((other) => kindsOf(other).includes(kind));
    const meant = didYouMean(kind, kindsOf(group));
    if (ownGroup !== undefined) {
      const [version] = servedVersions(ownGroup, kind, newest);
      const apiVersion = `${ownGroup}/${version}`;
      const fix = {
        title: `Change to ${quoted(apiVersion)}`,
        safe: false,
        intents: [set(resource, ['apiVersion'], apiVersion)],
      };
      yield hedged(target, {
        at: at(resource.value, 'apiVersion')?.origin ?? resource.origin,
        message: `${kind} is in the group ${quoted(ownGroup)}, not ${quoted(group)}, ${fails}.`,
        fixes: version === undefined ? [] : [fix],
      });
    } else if (meant !== undefined) {
      const safe = meant.toLowerCase() === kind.toLowerCase();
      yield hedged(target, {
        at: resource.origin,
        message: `${quoted(group)} has no kind ${quoted(kind)}, ${fails}. Did you mean ${quoted(meant)}?`,
        fixes: [{ title: `Change to ${quoted(meant)}`, safe, intents: [set(resource, ['kind'], meant)] }],
      });
    }
  },
};
