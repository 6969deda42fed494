import { expect, it } from 'vitest';
import { check } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { EXTRACT, fetching, secretFrom } from '../eso/support';
import { APP, installed, on, secret, setting, storageClass, withSpec, writes } from './support';

const target = (spec: string, name = 'default') => withSpec('BackupTarget', name, spec);
const store = (lines: string, ...manifests: string[]) =>
  installed(`defaultBackupStore:\n  ${lines}`, undefined, ...manifests);

testRule('longhorn/invalid-backup-target', {
  hits: [
    ...['nfs://nas:volume1/backups', 's3://b@us east/', String.raw`s3://b@r/\n`, 's3://b@r/100%', 's3://b@r/a%2Cb'].map(
      (url) => ({ name: `the URL ${url}`, files: on('1.9', target(`backupTargetURL: «"${url}"»`)), severity: 'error' }),
    ),
    {
      name: 'another scheme',
      files: on('1.9', target('backupTargetURL: «https://minio.example.com/b»')),
      severity: 'error',
      message: 'AWS_ENDPOINTS',
    },
    {
      name: 'only the target itself before 1.8',
      files: on('1.7', target('backupTargetURL: s3://b@r/a,b').replace('BackupTarget', '«BackupTarget»')),
      severity: 'warning',
    },
    { name: 'no region', files: on('1.9', target('backupTargetURL: «s3://backups/»')), severity: 'warning' },
    { name: 'an interval without a unit', files: on('1.9', target('pollInterval: «"300"»')), fixes: writes('5m0s') },
    {
      name: 'one store twice',
      files: on(
        '1.9',
        target('backupTargetURL: nfs://nas:/b'),
        target('backupTargetURL: «nfs://NAS:/b/?nfsOptions=soft»', 'offsite'),
      ),
      message: 'default has the same URL',
    },
    {
      name: 'a version that writes the target itself',
      files: on('1.7', target('pollInterval: 0s').replace('BackupTarget', '«BackupTarget»')),
      severity: 'warning',
    },
    {
      name: "the chart's scheme",
      files: store('backupTarget: «smb://nas/b»\n  backupTargetCredentialSecret: nas'),
      fixes: writes('cifs://nas/b', APP),
    },
    { name: "the chart's interval with a unit", files: store('pollInterval: «5m»'), fixes: writes('300', APP) },
  ],
  misses: [
    ...[
      'nfs://nas:2049/b',
      'nfs://${NAS}:${SHARE}',
      'nfs://{{ nas }}:/b',
      'nfs://nas:<path>',
      'nfs://[fd00::1]:/b',
      'nfs://[fd00::a]/b',
      'cifs://user:word@nas/a b',
      'nfs://nas:/b#a,b',
    ].map((url) => ({ name: `the URL ${url}`, files: on('1.9', target(`backupTargetURL: "${url}"`)) })),
    {
      name: 'an empty URL, twice',
      files: on('1.9', target('backupTargetURL: ""'), target('backupTargetURL: ""', 'offsite')),
    },
    {
      name: 'two folders of a bucket',
      files: on('1.9', target('backupTargetURL: s3://b@r/a/'), target('backupTargetURL: s3://b@r/c/', 'offsite')),
    },
    { name: 'an unknown version', files: on(undefined, target('backupTargetURL: nfs://nas:/b')) },
    { name: 'seconds in the chart', files: store('backupTarget: s3://b@r/\n  pollInterval: 300') },
  ],
});

const s3 = (name: string) => target(`backupTargetURL: s3://b@r/\ncredentialSecret: ${name}`);
const KEYS = 'stringData:\n  AWS_ACCESS_KEY_ID: a\n  AWS_SECRET_ACCESS_KEY: b';

const fetched = (options = {}) =>
  secretFrom('keys', { metadata: 'namespace: longhorn-system', fetches: fetching('AWS_ACCESS_KEY_ID'), ...options });
const encrypted = (name: string) =>
  storageClass(
    `encrypted: "true"\ncsi.storage.k8s.io/node-stage-secret-name: ${name}\ncsi.storage.k8s.io/node-stage-secret-namespace: longhorn-system`,
  );

testRule('longhorn/unusable-credentials', {
  hits: [
    { name: 'no Secret', files: store('backupTarget: «s3://b@r/»'), message: 'names no credential Secret' },
    {
      name: 'a missing key of an ExternalSecret',
      files: store('backupTarget: s3://b@r/\n  backupTargetCredentialSecret: «keys»', fetched()),
      message: 'no AWS_SECRET_ACCESS_KEY',
    },
    {
      name: 'the endpoint in the singular',
      files: on('1.9', s3('«keys»'), secret('keys', `${KEYS}\n  AWS_ENDPOINT: x`)),
      message: 'Call it AWS_ENDPOINTS',
    },
    {
      name: 'a line break inside base64',
      files: on('1.9', s3('«keys»'), secret('keys', `${KEYS}\ndata:\n  AWS_ENDPOINTS: eAo=`)),
      message: 'line break',
    },
    {
      name: 'a Secret in another namespace',
      files: on('1.9', s3('«keys»'), secret('keys', KEYS, 'default')),
      message: 'deployed to default',
    },
    {
      name: 'the Settings of an old version',
      files: on(
        '1.7',
        setting('backup-target', 'cifs://nas/b'),
        setting('backup-target-credential-secret', '«keys»'),
        secret('keys', KEYS),
      ),
      message: 'CIFS_USERNAME',
    },
    {
      name: 'no passphrase',
      files: on('1.9', encrypted('«key»'), secret('key', 'stringData:\n  passphrase: x')),
      message: 'CRYPTO_KEY_VALUE',
    },
  ],
  misses: [
    { name: 'NFS', files: store('backupTarget: nfs://nas:/b') },
    { name: 'a Secret that is not in Git', files: on('1.9', s3('keys')) },
    { name: 'a role', files: on('1.9', s3('keys'), secret('keys', 'stringData:\n  AWS_IAM_ROLE_ARN: x')) },
    {
      name: 'keys that cannot be listed',
      files: on('1.9', s3('keys'), fetched({ fetches: EXTRACT })),
    },
    ...['Merge', 'CreateOrMerge'].map((policy) => ({
      name: `an ExternalSecret that adds its keys to others, with ${policy}`,
      files: on('1.9', s3('keys'), fetched({ target: `creationPolicy: ${policy}` })),
    })),
    {
      name: 'a Secret that a label gets copied',
      files: on('1.9', s3('keys'), secret('keys', KEYS, 'default\n  labels:\n    allow-clone: "true"')),
    },
    { name: 'a Secret that something else fills', files: on('1.9', s3('keys'), secret('keys', 'type: Opaque')) },
    {
      name: 'a Secret that is copied',
      files: on(
        '1.9',
        s3('keys'),
        secret('keys', KEYS, 'default\n  annotations:\n    replicator.v1.mittwald.de/replicate-to: longhorn-system'),
      ),
    },
    { name: 'a Secret that the BackupTarget names', files: store('backupTarget: s3://b@r/', s3('keys')) },
  ],
});

it('repeats neither a password in a URL nor the data of a Secret', () => {
  const files = on(
    '1.9',
    target('backupTargetURL: smb://me:hunter2@nas/b', 'offsite'),
    s3('keys'),
    secret('keys', `${KEYS}\n  AWS_CERT: |\n    hunter2`),
  );
  const findings = check(files, { only: ['longhorn/invalid-backup-target', 'longhorn/unusable-credentials'] });
  expect(findings).toHaveLength(2);
  expect(findings.flatMap(({ message, fixes }) => [message, ...fixes.map(({ title }) => title)]).join()).not.toContain(
    'hunter2',
  );
});
