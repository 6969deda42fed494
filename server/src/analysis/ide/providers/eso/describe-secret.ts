import { esoPage } from '../../../../catalog/eso-fields';
import type { Resource } from '../../../../deployment/model';
import { at, entryAt, itemsAt, textAt, textOr } from '../../../../document/access';
import type { Value } from '../../../../document/value';
import { fetchedKeysOf, writtenKeysOf } from '../../../../semantic/eso/keys';
import { creationPolicyOf, specAt, templateAt } from '../../../../semantic/eso/kinds';
import { storeUsesOf } from '../../../../semantic/eso/stores';
import { targetsOf } from '../../../../semantic/eso/targets';
import { listed } from '../../../../semantic/wording';
import { parseDuration } from '../../../../util/duration';
import { codeList, sentences } from '../phrases';
import { code, type Explanation } from '../provider';

const MAX_KEYS = 20;

const LIFETIMES = new Map([
  ['Owner', 'It is deleted with the ExternalSecret, whatever `deletionPolicy` says.'],
  ['Orphan', 'It outlives the ExternalSecret.'],
  ['Merge', 'It must exist already, and keeps its other keys.'],
  ['CreateOrMerge', 'It keeps its other keys, and outlives the ExternalSecret.'],
]);

/** The Secret that an ExternalSecret writes. Keys and where they come from are shown, and never a template's text. */
export function describeSecret(resource: Resource): Explanation | undefined {
  const targets = targetsOf(resource);
  const [target] = targets;
  if (!target) return undefined;
  const namespaces = targets.flatMap(({ namespace }) =>
    namespace ? code(namespace) : resource.namespace === '' ? 'each selected namespace' : [],
  );
  const type = textAt(templateAt(resource, 'type'));
  const stores = storeUsesOf(resource).flatMap(({ name, isInUse }) => (isInUse ? code(name) : []));
  const summary = [
    `Written by ${resource.kind}${resource.name ? ` ${code(resource.name)}` : ''}`,
    type && ` with the type ${code(type)}`,
    stores.length > 0 && `, from ${listed(stores)}`,
  ];
  const { known, isOpen } = writtenKeysOf(resource);
  const keys = [...known.keys()].map((key) => `- ${code(key)}: ${sourceOfKey(resource, key)}`);
  const rest = [
    keys.length > MAX_KEYS && `- and ${keys.length - MAX_KEYS} more`,
    isOpen && `- ${keys.length > 0 ? 'and perhaps others, which' : 'Its keys'} cannot be known offline`,
  ];
  const leftOut = isOpen ? [] : [...fetchedKeysOf(resource).known.keys()].filter((key) => !known.has(key));
  return {
    title: `Secret${target.name ? ` ${code(target.name)}` : ''}${namespaces.length > 0 ? ` in ${listed(namespaces)}` : ''}`,
    paragraphs: [
      `${summary.filter(Boolean).join('')}.`,
      [...keys.slice(0, MAX_KEYS), ...rest].filter(Boolean).join('\n'),
      leftOut.length > 0 ? `Only for the template, and not in the Secret: ${codeList(leftOut)}.` : '',
      sentences(refreshOf(resource), LIFETIMES.get(creationPolicyOf(resource) ?? '')),
    ],
    link: esoPage('api/externalsecret'),
  };
}

function sourceOfKey(resource: Resource, key: string): string {
  return entryAt(templateAt(resource), 'data', key) || !fetchedKeysOf(resource).known.has(key)
    ? 'from the template'
    : sourceOfFetchedKey(resource, key);
}

/** Where a fetched key comes from. */
export function sourceOfFetchedKey(resource: Resource, key: string): string {
  const item: Value | undefined = itemsAt(specAt(resource, 'data')).findLast((one) => textAt(one, 'secretKey') === key);
  if (!item) return 'from a generator';
  const [remote, property] = ['key', 'property'].map((field) => textAt(at(item, 'remoteRef'), field));
  return remote === undefined ? 'fetched' : `${property ? `${code(property)} of` : 'from'} ${code(remote)}`;
}

function refreshOf(resource: Resource): string | undefined {
  const policy = textOr('Periodic', specAt(resource, 'refreshPolicy'));
  if (policy === 'CreatedOnce') return 'It is fetched once.';
  if (policy === 'OnChange') return 'It is fetched again when the ExternalSecret is edited.';
  const interval = policy === 'Periodic' ? textOr('1h', specAt(resource, 'refreshInterval')) : undefined;
  const seconds = interval === undefined ? undefined : parseDuration(interval);
  if (interval === undefined || seconds === undefined) return undefined;
  return seconds > 0 ? `It is refreshed every ${code(interval)}.` : 'It is fetched once, since the interval is zero.';
}
