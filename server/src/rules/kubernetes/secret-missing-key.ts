import type { Resource } from '../../deployment/model';
import { isAppliedServerSide } from '../../deployment/sync/options';
import { at, entryAt, isAbsent, isClosed, textAt, textOr } from '../../document/access';
import { isCertain } from '../../semantic/certainty';
import { fetchedKeysOf } from '../../semantic/eso/keys';
import { SECRET_SOURCE_TYPES, type SecretContent, secretContentOf } from '../../semantic/eso/secret-contents';
import { listed } from '../../semantic/wording';
import { didYouMean } from '../../util/spelling';
import { application, coreObject } from '../examples';
import { type Fix, rename, set } from '../fix';
import type { Rule } from '../rule';

/** By type: what it needs, each need being met by any one of its keys. */
const NEEDS = new Map([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
]);

const TOKEN = 'kubernetes.io/service-account-token';
const ACCOUNT = 'kubernetes.io/service-account.name';

const login = (key: string): string =>
  coreObject('Secret', 'login', { body: `type: kubernetes.io/basic-auth\nstringData:\n  ${key}: shop` });

export const secretMissingKey: Rule = {
  id: 'kubernetes/secret-missing-key',
  severity: 'error',
  types: SECRET_SOURCE_TYPES,
  docs: {
    summary: 'A Secret, or the one that an ExternalSecret writes, lacks a key that its `type` requires.',
    symptoms: ['Secret … is invalid: data[…]: Required value'],
    why: `The API server refuses it with "Required value". An ExternalSecret is admitted all the same, and then never syncs. \`tls\` needs
\`tls.crt\` and \`tls.key\`, \`dockerconfigjson\` and \`dockercfg\` a key of that name with a leading dot, \`basic-auth\` a \`username\` or a
\`password\`, \`ssh-auth\` an \`ssh-privatekey\`, and a ServiceAccount token the annotation that names the account. Under server-side apply
it is a warning, since another manager may supply the key.`,
    fix: 'Renames a key that is a near miss, or keeps the fetched keys with `mergePolicy: Merge`.',
    bad: { 'apps/shop.yaml': application('shop'), 'shop/login.yaml': login('userName') },
    good: { 'shop/login.yaml': login('username') },
    references: ['https://kubernetes.io/docs/concepts/configuration/secret/#secret-types'],
  },

  *checkResource(resource) {
    const content = secretContentOf(resource);
    const written = at(content?.value, 'type');
    const type = textAt(written);
    if (
      !content ||
      !written ||
      type === undefined ||
      written.origin.maybe ||
      resource.maybe ||
      !isCertain(resource, 'fields')
    )
      return;
    const severity = !content.isTemplate && isAppliedServerSide(resource) ? 'warning' : 'error';
    const place = { at: written.origin, severity, restsOnAbsence: true } as const;
    const { known, isOpen } = content.keys;
    const unmet = isOpen ? [] : (NEEDS.get(type) ?? []).filter((keys) => !keys.some((key) => known.has(key)));
    if (unmet.length > 0) {
      const wanted = listed(unmet.map((keys) => keys.join(' or ')));
      yield {
        ...place,
        message: `This type needs the key${unmet.length > 1 ? 's' : ''} ${wanted}, or ${content.refusal}.`,
        fixes: supply(resource, content, unmet),
      };
    }
    const hasOtherSources =
      !isAbsent(content.value, 'templateFrom') || !isClosed(content.value, 'metadata', 'annotations');
    if (type === TOKEN && textOr('', content.value, 'metadata', 'annotations', ACCOUNT) === '' && !hasOtherSources)
      yield { ...place, message: `This type needs the annotation ${ACCOUNT}, or ${content.refusal}.` };
  },
};

function supply(
  resource: Resource,
  { path, value, keys, isTemplate }: SecretContent,
  unmet: readonly string[][],
): Fix[] {
  if (isTemplate && unmet.every((need) => need.some((key) => fetchedKeysOf(resource).known.has(key))))
    return [
      {
        title: 'Keep all fetched keys too, with mergePolicy Merge',
        safe: false,
        intents: [set(resource, [...path, 'mergePolicy'], 'Merge')],
      },
    ];
  const renames = unmet.flatMap((need) =>
    need
      .flatMap((key) => {
        const typo = didYouMean(
          key,
          [...keys.known.keys()].filter((one) => !/^tls\.(?:crt|key)$/.test(one)),
        );
        const map = ['data', 'stringData'].find((field) => typo !== undefined && entryAt(value, field, typo));
        return typo !== undefined && map !== undefined
          ? { typo, key, intent: rename(resource, [...path, map, typo], key) }
          : [];
      })
      .slice(0, 1),
  );
  if (renames.length < unmet.length) return [];
  const title = `Rename ${listed(renames.map(({ typo, key }) => `${typo} to ${key}`))}`;
  return [{ title, safe: false, intents: renames.map(({ intent }) => intent) }];
}
