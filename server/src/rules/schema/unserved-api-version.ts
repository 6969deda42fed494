import type { Catalog } from '../../catalog/catalog';
import type { Version } from '../../catalog/version';
import { kindsOf, rangesName, schemaOf, servedRanges, servedVersions, validate } from '../../catalog/schemas';
import type { Resource } from '../../deployment/model';
import { versionsPinnedInText } from '../../deployment/versions/pinned';
import { at, textAt } from '../../document/access';
import { externalSecret, versions } from '../examples';
import { type Fix, set } from '../fix';
import type { Rule } from '../rule';
import { hasUnreadEsoValues, hasV1beta1Switch, isUsedThroughout, OUR_TYPES, versionsServing } from './support/serving';
import { hedged, isTentative, type Target, targetOf } from './support/target';
import { quoted } from '../support/field-wording';

const FAILS = 'applying it fails with "no matches for kind"';

export const unservedApiVersion: Rule = {
  id: 'schema/unserved-api-version',
  severity: 'error',
  types: OUR_TYPES,
  docs: {
    summary: 'The installed product does not serve this kind under this `apiVersion`.',
    why: `Applying it fails with "no matches for kind". External Secrets stopped serving \`v1beta1\` in 0.17.0 and Longhorn in
1.9.0, while PushSecret and the generators exist only as \`v1alpha1\`. If the product's version is not found, an
\`apiVersion\` that most supported versions have dropped is a warning, unless some file (Terraform, say) pins the
chart to one that serves it. It is only noted where several files use it and none uses its successor, which suggests an
older installation.

Nothing is said where the chart value \`crds.unsafeServeV1Beta1\` (from 1.3.0) or a CRD in the repository serves
it, nor about a template that picks its API version by a condition that cannot be evaluated.`,
    fix: `Changes \`apiVersion\`, where that is enough: the manifest must be valid in the new one, and it is never taken
out of External Secrets' \`v1alpha1\`, whose templates used another engine.`,
    bad: {
      ...versions({ eso: '0.17' }),
      'shop/db.yaml': externalSecret('db').replace('io/v1', 'io/v1beta1'),
    },
    good: { 'shop/db.yaml': externalSecret('db') },
  },
  *checkResource(resource, context) {
    const { apiVersion, group, kind } = resource;
    const written = at(resource.value, 'apiVersion');
    const target = kindsOf(group).includes(kind) ? targetOf(resource, context) : undefined;
    const newest = target?.candidates.at(-1);
    if (!target || !newest || !written || textAt(written) === undefined) return;
    const serving = versionsServing(resource, target.candidates);
    if (serving.includes(newest) || (serving.length > 0 && target.isFound)) return;
    const pinned = serving.length > 0 ? versionsPinnedInText(context.snapshot, target.component) : [];
    if (pinned.length > 0 && versionsServing(resource, pinned).length > 0) return;
    const ranges = servedRanges(apiVersion, kind);
    if (ranges.length > 0 && (isTentative(resource) || written.origin.maybe)) return;

    const successor = successorOf(resource, newest);
    const fix = successor === undefined ? undefined : migration(resource, successor, target, context.catalog);
    const advice = successor === undefined ? '' : ` ${fix ? 'Use' : 'Migrate it to'} ${quoted(successor)}.`;
    const place = { at: written.origin, fixes: fix ? [fix] : [] };
    if (ranges.length === 0) {
      const message = `${target.name} has no ${kind} in ${quoted(apiVersion)}, so ${FAILS}.${advice}`;
      yield hedged(target, { ...place, message });
      return;
    }

    const served = `${target.name} serves ${kind} as ${quoted(apiVersion)} only ${rangesName(ranges)}`;
    const mayBeSwitchedOn = target.isFound && hasV1beta1Switch(resource, newest) && hasUnreadEsoValues(resource);
    const isHabit = serving.length > 0 && isUsedThroughout(resource, successor);
    const unless = mayBeSwitchedOn ? ', unless values that cannot be read set crds.unsafeServeV1Beta1' : '';
    yield {
      ...place,
      message: `${served}, so ${target.label ? `on ${target.label} ` : ''}${FAILS}${unless}.${advice}`,
      severity: isHabit ? 'info' : mayBeSwitchedOn ? 'warning' : 'error',
      inVersions: serving.length > 0 ? { [target.component]: { since: ranges.at(-1)?.before } } : undefined,
      related: target.evidence,
    };
  },
};

const instability = (version: string): number => (version.includes('alpha') ? 2 : version.includes('beta') ? 1 : 0);

/** The most stable API version in which a product version serves the kind. */
function successorOf({ group, kind }: Resource, version: Version): string | undefined {
  const [best] = servedVersions(group, kind, version).sort(
    (a, b) => instability(a) - instability(b) || b.localeCompare(a),
  );
  return best && `${group}/${best}`;
}

function migration(resource: Resource, to: string, target: Target, catalog: Catalog): Fix | undefined {
  const { apiVersion, kind, value } = resource;
  const changesTemplateEngine =
    apiVersion === 'external-secrets.io/v1alpha1' && servedRanges(apiVersion, kind).length > 0;
  const newest = target.candidates.at(-1);
  const schema = newest && schemaOf(catalog, to, kind, newest);
  if (changesTemplateEngine || !schema || validate(schema, value).length > 0) return undefined;
  const since = target.isFound ? undefined : servedRanges(to, kind)[0]?.since;
  return {
    title: `Change to ${quoted(to)}${since === undefined ? '' : `, which needs ${target.name} ${since}`}`,
    safe: since === undefined,
    needsJudgement: since !== undefined,
    intents: [set(resource, ['apiVersion'], to)],
  };
}
