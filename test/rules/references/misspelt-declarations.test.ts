import { describe, expect, it } from 'vitest';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { readingKey, secretFrom, store } from '../../../server/src/rules/eso/support/examples';
import { application, coreObject, storageClass, workload } from '../../../server/src/rules/examples';
import { node, recurringJob } from '../../../server/src/rules/longhorn/support/examples';
import { analyse, check } from '../../support/repository';

const reading = (secret, key) => (name) => workload('Deployment', name, { container: readingKey(secret, key) });
const fetchingFrom = (storeName) => (name) =>
  secretFrom(name, { store: `secretStoreRef: { kind: ClusterSecretStore, name: ${storeName} }` });

/** The rule, the right word, its typo, and the declaration and a user with a given spelling. */
const NAMES = [
  ['eso/store-not-found', 'vault', 'vualt', (word) => store('ClusterSecretStore', word), fetchingFrom],
  [
    'eso/generator-not-found',
    'db-password',
    'db-pasword',
    (word) => `apiVersion: generators.external-secrets.io/v1alpha1\nkind: UUID\nmetadata:\n  name: ${word}\n`,
    (word) => (name) =>
      secretFrom(name, { fetches: `dataFrom:\n  - sourceRef:\n      generatorRef: { kind: UUID, name: ${word} }` }),
  ],
  [
    'eso/secret-not-produced',
    'database',
    'databse',
    (word) => secretFrom('db', { target: `name: ${word}` }),
    (word) => reading(word, 'password'),
  ],
  [
    'eso/key-not-produced',
    'password',
    'pasword',
    (word) => secretFrom('db').replace('secretKey: password', `secretKey: ${word}`),
    (word) => reading('db', word),
  ],
  [
    'eso/store-credentials-not-found',
    'token',
    'tokne',
    (word) => coreObject('Secret', 'login', { body: `stringData: { ${word}: abc }` }),
    (word) => (name) => store('SecretStore', name, { auth: `tokenSecretRef: { name: login, key: ${word} }` }),
  ],
  [
    'eso/template-source-not-found',
    'layouts',
    'layuots',
    (word) => coreObject('ConfigMap', word, { body: 'data: { a: b }' }),
    (word) => (name) =>
      secretFrom(name, { template: `templateFrom:\n  - configMap: { name: ${word}, items: [{ key: a }] }` }),
  ],
  [
    'longhorn/unsuitable-class',
    'replicated',
    'replciated',
    (word) => storageClass('numberOfReplicas: "3"', { name: word }),
    (word) => (name) => coreObject('PersistentVolumeClaim', name, { body: `spec: { storageClassName: ${word} }` }),
  ],
] as const;

// The parameters of a class that is not recreated are never changed in bulk.
const metadata = 'annotations: { argocd.argoproj.io/sync-options: "Replace=true,Force=true" }';

const LONGHORN = [
  [
    'longhorn/unmatched-tag',
    'nvme',
    'nvem',
    (word) => node(`tags: [${word}]`),
    (word) => (name) => storageClass(`nodeSelector: ${word}`, { name, metadata }),
  ],
  [
    'longhorn/unserved-job-group',
    'databases',
    'databses',
    (word) => recurringJob(`groups: [${word}]`),
    (word) => (name) => storageClass(`recurringJobSelector: '[{"name":"${word}","isGroup":true}]'`, { name, metadata }),
  ],
] as const;

const repository = (declaration, users) => ({
  'apps/shop.yaml': application('shop'),
  'shop/declared.yaml': declaration,
  ...Object.fromEntries(users.map((user, index) => [`shop/user${index}.yaml`, user(`user${index}`)])),
});

const fixedInBulk = (files, rule) => [
  ...fixAll(analyse(files, { only: [rule] }), { allowsUnsafe: true, findingsOf: (one) => one.findings() }).texts.keys(),
];

describe.each([...NAMES, ...LONGHORN])('%s', (rule, word, typo, declare, use) => {
  it('copies no typo of a declaration into its references', () => {
    const files = repository(declare(typo), [use(word), use(word), use(word)]);
    expect(check(files, { only: [rule] })).not.toEqual([]);
    expect(fixedInBulk(files, rule)).toEqual([]);
  });

  it('still corrects references that are not the majority', () => {
    const files = repository(declare(word), [use(typo), use(typo), use(word)]);
    expect(fixedInBulk(files, rule).sort()).toEqual(['shop/user0.yaml', 'shop/user1.yaml']);
  });
});

it.each(NAMES)('%s offers to correct the declaration', (rule, word, typo, declare, use) => {
  const [first] = check(repository(declare(typo), [use(word), use(word)]), { only: [rule] });
  expect(first.message).toContain(`2 references say ${word} and none says ${typo}`);
  expect(first.related.map(({ at }) => at.file)).toContain('shop/declared.yaml');
  expect(first.fixes[0].files['shop/declared.yaml']).toBe(declare(word));
});

it('counts a reference that two apps deploy once', () => {
  const files = {
    ...repository(store('ClusterSecretStore', 'vault'), [fetchingFrom('vualt')]),
    'apps/copy.yaml': application('copy').replace('path: copy', 'path: shop'),
  };
  expect(fixedInBulk(files, 'eso/store-not-found')).toEqual(['shop/user0.yaml']);
});
