import type { Catalog } from '../../catalog/catalog';
import { groupsOf, isKnownKind, rangesName, schemaOf, servedRanges, validate } from '../../catalog/schemas';
import type { Version } from '../../catalog/version';
import { definitionsOf, versionsServedBy } from '../../deployment/custom-kinds';
import type { Resource } from '../../deployment/model';
import { versionsPinnedInText } from '../../deployment/versions/pinned';
import { at, childrenOf, textAt } from '../../document/access';
import { hasUnreadCrd } from '../../semantic/argocd/api-providers';
import { isTentative } from '../../semantic/certainty';
import {
  bestApiVersion,
  hasUnreadEsoValues,
  hasV1beta1Switch,
  isUsedThroughout,
  predatesSupport,
  versionsServing,
} from '../../semantic/serving';
import { externalSecret, versions } from '../examples';
import { type Fix, judgementFix, set } from '../fix';
import type { Problem, Rule } from '../rule';
import { quoted, quotedList } from '../support/field-wording';
import { isNeverApplied } from './support/moot';
import { customTarget, hedged, type Target, targetOf } from './support/target';

const FAILS = 'applying it fails with "no matches for kind"';

export const unservedApiVersion: Rule = {
  id: 'schema/unserved-api-version',
  severity: 'error',
  docs: {
    summary: 'The installed product does not serve this kind under this `apiVersion`.',
    symptoms: ['no matches for kind … in version', 'The Kubernetes API could not find version'],
    why: `Applying it fails with "no matches for kind". Kubernetes removed \`batch/v1beta1\` in 1.25, for one, and a CRD in the
repository serves only the API versions that it lists. External Secrets stopped serving \`v1beta1\` in 0.17.0 and Longhorn in
1.9.0, while PushSecret and the generators exist only as \`v1alpha1\`. If the product's version is not found, an
\`apiVersion\` that most supported versions have dropped is a warning, unless some file (Terraform, say) pins the
chart to one that serves it. It is only noted where several files use it and none uses its successor, which suggests an
older installation.

Nothing is said where the chart value \`crds.unsafeServeV1Beta1\` (from 1.3.0) or a CRD in the repository serves
it, nor about a template that picks its API version by a condition that cannot be evaluated.`,
    fix: `Changes \`apiVersion\`, where that is enough: the manifest must be valid in the new one, and it is never taken
out of External Secrets' \`v1alpha1\`, whose templates used another engine. Where a built-in kind got other defaults
on the way, as Deployments did, the fix is never applied in bulk, nor is a step back in a file that no app deploys,
or any step in a repository that seems made for a cluster older than the supported ones.`,
    bad: {
      ...versions({ eso: '0.17' }),
      'shop/db.yaml': externalSecret('db').replace('io/v1', 'io/v1beta1'),
    },
    good: { 'shop/db.yaml': externalSecret('db') },
  },
  *checkResource(resource, context) {
    const { apiVersion, group, kind } = resource;
    const written = at(resource.value, 'apiVersion');
    if (!isKnownKind(group, kind)) return yield* notInOwnCrd(resource);
    const target = targetOf(resource, context);
    const newest = target?.candidates.at(-1);
    if (!target || !newest || !written || textAt(written) === undefined) return;
    const serving = versionsServing(resource, target.candidates);
    if (serving.includes(newest) || (serving.length > 0 && target.isFound)) return;
    if (target.component === 'kubernetes' && isNeverApplied(resource)) return;
    const pinned = serving.length > 0 ? versionsPinnedInText(context.snapshot, target.component) : [];
    if (pinned.length > 0 && versionsServing(resource, pinned).length > 0) return;
    const ranges = servedRanges(apiVersion, kind);
    if (ranges.length > 0 && (isTentative(resource) || written.origin.maybe)) return;
    // The branch may be for clusters that are long gone.
    if (
      resource.isPartial &&
      written.origin.maybe &&
      context.snapshot.text(resource.file)?.includes('.Capabilities.KubeVersion')
    )
      return;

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
      inVersions:
        serving.length > 0 || !target.isFound ? { [target.component]: { since: ranges.at(-1)?.before } } : undefined,
      related: target.evidence,
    };
  },
};

/** The most stable API version in which a product version serves the kind. */
function successorOf({ group, kind }: Resource, version: Version): string | undefined {
  // The kinds of `extensions` went to other groups.
  const groups = group === 'extensions' ? groupsOf('kubernetes') : [group];
  return groups.flatMap((one) => bestApiVersion(one, kind, version) ?? [])[0];
}

function* notInOwnCrd(resource: Resource): Generator<Problem, void> {
  const written = at(resource.value, 'apiVersion');
  const definitions = isTentative(resource) ? undefined : definitionsOf(resource);
  const lists = definitions?.crds.map(versionsServedBy) ?? [];
  const served = lists.flatMap((names) => names ?? []).map((name) => `${resource.group}/${name}`);
  if (!definitions || !written || written.origin.maybe || lists.includes(undefined)) return;
  if (served.length === 0 || served.includes(resource.apiVersion) || hasUnreadCrd(resource, definitions.crds)) return;
  const message = `Its CRD serves ${resource.kind} only as ${quotedList(served, 'and')}, so ${FAILS}.`;
  yield hedged(customTarget(definitions), { at: written.origin, message });
}

/** The kinds whose defaults or meaning changed on the way out of beta, so that the same fields do something else. */
const CHANGED_MEANING =
  /^(?:Deployment|DaemonSet|StatefulSet|ReplicaSet|\w+WebhookConfiguration|CustomResourceDefinition|CertificateSigningRequest|PriorityLevelConfiguration)$/;

/** In policy/v1 an empty selector takes every pod, where it took none. */
function selectsAllInstead({ type, value }: Resource): boolean {
  const selector = at(value, 'spec', 'selector');
  const hasTerms = selector && childrenOf(selector).some(([, terms]) => childrenOf(terms).length > 0);
  return type === 'policy/PodDisruptionBudget' && hasTerms === false;
}

function migration(resource: Resource, to: string, target: Target, catalog: Catalog): Fix | undefined {
  const { apiVersion, kind, value } = resource;
  const changesTemplateEngine =
    apiVersion === 'external-secrets.io/v1alpha1' && servedRanges(apiVersion, kind).length > 0;
  const newest = target.candidates.at(-1);
  const schema = newest && schemaOf(catalog, to, kind, newest);
  if (changesTemplateEngine || !schema || validate(schema, value).length > 0) return undefined;
  if (selectsAllInstead(resource)) return undefined;
  const intents = [set(resource, ['apiVersion'], to)];
  if (schema.isBuiltIn && CHANGED_MEANING.test(kind) && servedRanges(apiVersion, kind).length > 0)
    return judgementFix(`Change to ${quoted(to)}, which has other defaults`, intents);
  // A file that no app deploys may be meant for a newer installation than the one that was found.
  if (!resource.owner && servedRanges(apiVersion, kind).some(({ before }) => before === undefined))
    return judgementFix(`Change to the older ${quoted(to)}`, intents);
  if (!target.isFound && predatesSupport(resource.unit.tree.model))
    return judgementFix(`Change to ${quoted(to)}, which an old cluster may lack`, intents);
  // Its author meant another version, which the cluster may well serve.
  const meant = apiVersion.toLowerCase();
  if (!target.isFound && meant !== apiVersion && meant !== to) return judgementFix(`Change to ${quoted(to)}`, intents);
  const since = target.isFound ? undefined : servedRanges(to, kind)[0]?.since;
  return {
    title: `Change to ${quoted(to)}${since === undefined ? '' : `, which needs ${target.name} ${since}`}`,
    safe: since === undefined,
    needsJudgement: since !== undefined,
    intents,
  };
}
