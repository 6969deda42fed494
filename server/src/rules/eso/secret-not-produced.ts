import { textAt } from '../../document/access';
import { isRendered } from '../../semantic/certainty';
import { writtenKeysOf } from '../../semantic/eso/keys';
import { EXTERNAL_SECRET, inSpec } from '../../semantic/eso/kinds';
import { isUnread, isWriter, targetsByNamespace, usesByName } from '../../semantic/eso/readers';
import { type SecretUse, secretUsesOf } from '../../semantic/eso/secret-uses';
import { type Target, targetsIn } from '../../semantic/eso/targets';
import { MAX_CANDIDATES } from '../../semantic/many-names';
import { isSamePlace } from '../../semantic/places';
import { mayBeDeclared } from '../../semantic/references/declarations';
import { everyMention, type Mention } from '../../semantic/references/mentions';
import { hasOneMoreWord, misspeltName } from '../../semantic/references/similar-names';
import { kindAndName } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import { application, workload } from '../examples';
import { type Fix, set, unsafeFix } from '../fix';
import type { Rule } from '../rule';
import { readingKey, secretFrom } from './support/examples';

const reading = (secret: string): string =>
  workload('Deployment', 'shop', { container: readingKey(secret, 'password') });

export const secretNotProduced: Rule = {
  id: 'eso/secret-not-produced',
  severity: 'warning',
  docs: {
    summary:
      'A resource reads a Secret that nothing makes, while an ExternalSecret beside it writes a near miss that nothing reads.',
    why: `The name is that of the ExternalSecret rather than of its target, is misspelt, or differs by one word; or a pod's Secret is written to
another namespace. Secrets are also made by hand and by operators, so one that is merely not in the repository is not reported,
nor one whose name appears anywhere else, such as in a Certificate or in a chart's values.`,
    fix: 'Reads the Secret that is written, or renames the target. Renaming deletes the Secret of the old name.',
    bad: {
      'apps/shop.yaml': application('shop'),
      'shop/db.yaml': secretFrom('db', { target: 'name: db-login' }),
      'shop/shop.yaml': reading('db'),
    },
    good: { 'shop/shop.yaml': reading('db-login') },
    references: ['https://external-secrets.io/latest/api/externalsecret/'],
  },

  *checkResource(resource) {
    const uses = isRendered(resource) ? secretUsesOf(resource) : [];
    if (uses.length === 0 || targetsByNamespace(resource.unit).size === 0) return;
    for (const use of uses) {
      const miss = use.named.value.origin.maybe || mayBeDeclared(use, 'Secret', use.name) ? undefined : nearMissOf(use);
      if (!miss?.name || !everyMention(use.name, use, onlyReads) || !isUnread(miss)) continue;
      const writer = kindAndName(miss.resource);
      const isElsewhere = miss.name === use.name;
      yield {
        at: use.named.value.origin,
        message: isElsewhere
          ? `Nothing in the repository makes the Secret ${use.name} in ${use.namespace}: ${writer} writes it to ${miss.namespace}, where nothing reads it. Move one of the two.`
          : `Nothing in the repository makes the Secret ${use.name}: ${writer} writes ${miss.name}, which nothing reads. Use one name for both.`,
        related: [{ at: miss.origin, message: 'The Secret that is written' }],
        cause: `${use.namespace} ${use.name}`,
        restsOnAbsence: true,
        fixes: isElsewhere ? [] : renamings(use, miss, miss.name),
      };
    }
  },
};

function nearMissOf(use: SecretUse): Target | undefined {
  const { unit } = use.resource;
  const hasTheKeys = ({ resource }: Target): boolean => {
    const { known, isOpen } = writtenKeysOf(resource);
    return isOpen || use.keys.every(({ value }) => known.has(textAt(value) ?? ''));
  };
  const inReach = targetsByNamespace(unit).get(use.namespace) ?? [];
  const beside = inReach.length > MAX_CANDIDATES ? [] : inReach.filter((target) => isSamePlace(use, target));
  const meant = misspeltName(
    use.name,
    groupBy(beside, ({ name }) => name),
  );
  return (
    beside.find(({ resource }) => resource.name === use.name) ??
    beside.find(({ name }) => name !== undefined && name === meant) ??
    beside.find((target) => hasOneMoreWord(use.name, target.name ?? '') && hasTheKeys(target)) ??
    inAnotherNamespace(use)
  );
}

/** Another operator may read the Secret from any namespace that it likes, so only a pod's is certain. */
function inAnotherNamespace({ resource: { unit }, name, isInPod }: SecretUse): Target | undefined {
  const namesakes = isInPod ? targetsIn(unit).get(name) : undefined;
  return namesakes?.find(({ resource }) => isWriter(resource));
}

/** Any other mention may be what makes the Secret: a Certificate, a Job's script, a chart's values. */
function onlyReads({ subject, value }: Mention): boolean {
  if (!('type' in subject)) return false;
  // A workload often shares its name with its Secret.
  const isOwnName = textAt(value) === subject.name && /^(?:apps|batch)?$/.test(subject.group);
  return subject.type === EXTERNAL_SECRET || usesByName(subject).has(value) || isOwnName;
}

function renamings({ resource, named, name }: SecretUse, { resource: writer }: Target, written: string): Fix[] {
  return [
    unsafeFix(`Read the Secret ${written}`, set(resource, named.path, written)),
    unsafeFix(
      `Write the Secret as ${name}, which deletes ${written}`,
      set(writer, inSpec(writer, 'target', 'name'), name),
    ),
  ];
}
