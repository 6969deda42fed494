import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Resource } from '../../deployment/model';
import { timingOf } from '../../deployment/sync/order';
import { application } from '../examples';
import type { Problem, Rule } from '../rule';
import { kindAndName, listed } from '../../semantic/wording';
import { fetching, secretFrom } from './support/examples';
import { writtenKeysOf } from '../../semantic/eso/keys';
import { creationPolicyOf, EXTERNAL_SECRET_TYPES, replacesAllKeys, writesSecret } from '../../semantic/eso/kinds';
import { placeKeyOf } from '../../semantic/places';
import { type Target, targetsIn, targetsOf } from '../../semantic/eso/targets';
import { isDeployed } from '../../semantic/certainty';

export const twoWriters: Rule = {
  id: 'eso/two-writers',
  severity: 'error',
  types: EXTERNAL_SECRET_TYPES,
  docs: {
    summary: 'Two ExternalSecrets write the same Secret.',
    why: `Admission does not notice. Once one owns the Secret the other fails with "target is owned by another ExternalSecret", from 0.11.0 even
under \`creationPolicy: Merge\`. One under \`Orphan\` erases the keys of the other. \`Merge\` and \`CreateOrMerge\` can share a Secret if
their keys differ. Only ExternalSecrets that certainly go to one namespace of one cluster are compared.`,
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/db.yaml': secretFrom('db', { target: 'name: shop' }),
      'shop/mail.yaml': secretFrom('mail', { target: 'name: shop', fetches: fetching('token') }),
    },
    good: { 'shop/mail.yaml': secretFrom('mail', { fetches: fetching('token') }) },
    references: ['https://external-secrets.io/latest/guides/ownership-deletion-policy/'],
  },

  *checkResource(resource) {
    for (const target of targetsOf(resource).filter(({ name }) => name !== undefined)) {
      const namesakes = targetsIn(resource.unit.tree).get(target.name) ?? [];
      const other =
        namesakes.length > 1 && isLastingWriter(resource) ? earlierRivalsAmong(namesakes).get(target) : undefined;
      if (!other) continue;
      const clash = clashOf(resource, other.resource);
      yield {
        ...clash,
        at: target.origin,
        message: `${kindAndName(other.resource)} also writes the Secret ${target.name}, ${clash.message}`,
        related: [{ at: other.origin, message: 'The other writer' }],
      };
      return;
    }
  },
};

function isLastingWriter(resource: Resource): boolean {
  return isDeployed(resource) && writesSecret(resource) && timingOf(resource)?.hook === undefined;
}

function certainKeysOf(resource: Resource): string[] {
  return [...writtenKeysOf(resource).known].flatMap(([key, origin]) => (origin.maybe ? [] : key));
}

/** For each writer, an earlier one in its place that it cannot share the Secret with: the later of two reports it. */
const earlierRivalsAmong = memoize((namesakes: readonly Target[]) => {
  const writers = namesakes.filter(({ resource }) => resource.name !== undefined && isLastingWriter(resource));
  const byPlace = groupBy(writers, placeKeyOf);
  byPlace.delete(undefined);
  return new Map([...byPlace.values()].flatMap((inOnePlace) => [...rivalsAmong(inOnePlace)]));
});

function* rivalsAmong(writers: readonly Target[]): Generator<[Target, Target]> {
  let firstToReplace: Target | undefined;
  const firstByKey = new Map<string, Target>();
  for (const writer of writers) {
    const { resource } = writer;
    const keys = certainKeysOf(resource);
    const sharers = replacesAllKeys(resource) ? writers.slice(0, 1) : keys.map((key) => firstByKey.get(key));
    // One that is deployed twice under one name is still one ExternalSecret.
    const rival = [firstToReplace, ...sharers].find((other) => other && other.resource.name !== resource.name);
    if (rival) yield [writer, rival];
    if (replacesAllKeys(resource)) firstToReplace ??= writer;
    for (const key of keys) if (!firstByKey.has(key)) firstByKey.set(key, writer);
  }
}

function clashOf(...pair: [Resource, Resource]): Omit<Problem, 'at'> {
  const policies = pair.map(creationPolicyOf);
  const advice = 'Fetch all the keys in one ExternalSecret, or write two Secrets.';
  if (policies.includes('Owner')) {
    const inVersions = policies.every((policy) => policy === 'Owner') ? undefined : { eso: { since: '0.11.0' } };
    return { inVersions, message: `so one fails with "target is owned by another ExternalSecret". ${advice}` };
  }
  if (policies.includes('Orphan'))
    return {
      severity: 'warning',
      message: `and under creationPolicy Orphan one erases the keys of the other. ${advice}`,
    };
  const theirs = writtenKeysOf(pair[1]).known;
  const shared = certainKeysOf(pair[0]).filter((key) => theirs.has(key) && !theirs.get(key)?.maybe);
  return {
    severity: 'warning',
    message: `and the two keep overwriting ${listed(shared)}. Write each key in one of them.`,
  };
}
