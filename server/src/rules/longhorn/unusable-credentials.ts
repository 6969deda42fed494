import { LONGHORN_DOCS } from '../../catalog/longhorn-settings';
import type { RenderUnit } from '../../deployment/model';
import type { Origin } from '../../document/origin';
import {
  BACKUP_TARGET,
  hasOwnTargets,
  partOfChart,
  partOfTarget,
  STORE_PARTS,
} from '../../semantic/longhorn/backup-stores';
import { parseBackupUrl } from '../../semantic/longhorn/backup-url';
import { STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { fieldAt } from '../../semantic/longhorn/fields';
import { clusterAround, hasAllItsValues } from '../../semantic/longhorn/installation';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { namespaceOfChart } from '../../semantic/longhorn/namespace';
import { contentsOfSecret, secretInOtherNamespace } from '../../semantic/longhorn/secrets';
import { SETTING } from '../../semantic/longhorn/settings';
import { declarationsOf } from '../../semantic/longhorn/settings-in-effect';
import { isLonghornClass } from '../../semantic/longhorn/volume-specs';
import { MAX_CANDIDATES } from '../../semantic/many-names';
import { listed } from '../../semantic/wording';
import { didYouMean } from '../../util/spelling';
import type { Problem, Rule } from '../rule';
import { forLonghornChart } from './support/across-versions';
import { withSpec } from './support/examples';

interface Needs {
  readonly required: readonly string[];
  readonly optional: readonly string[];
  /** A key that makes the required ones needless. */
  readonly unless?: string;
}

const PROXY = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'];
const NEEDS = new Map<string, Needs>([
  [
    's3',
    {
      required: ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'],
      optional: ['AWS_ENDPOINTS', 'AWS_CERT', 'VIRTUAL_HOSTED_STYLE', ...PROXY],
      unless: 'AWS_IAM_ROLE_ARN',
    },
  ],
  ['cifs', { required: ['CIFS_USERNAME', 'CIFS_PASSWORD'], optional: [] }],
  [
    'azblob',
    { required: ['AZBLOB_ACCOUNT_NAME', 'AZBLOB_ACCOUNT_KEY'], optional: ['AZBLOB_ENDPOINT', 'AZBLOB_CERT', ...PROXY] },
  ],
]);
const PASSPHRASE: Needs = { required: ['CRYPTO_KEY_VALUE'], optional: [] };

const target = (more: string): string =>
  withSpec('BackupTarget', 'default', `backupTargetURL: s3://backups@eu-west-1/\n${more}`);

export const unusableCredentials: Rule = {
  id: 'longhorn/unusable-credentials',
  severity: 'warning',
  restsOn: { component: 'longhorn', facts: 'behaviour' },
  types: [BACKUP_TARGET, SETTING, STORAGE_CLASS],
  docs: {
    summary: "A backup target names no Secret, or its Secret or an encrypted class's lacks a key that Longhorn needs.",
    why: `S3, Azure and CIFS targets need a Secret in Longhorn's namespace, with keys of fixed names: \`AWS_ENDPOINTS\` is a plural. Longhorn
refuses a value with a space or line break around it, which a \`|\` block leaves. Argo CD has no health check for a BackupTarget, so the app
stays green while no backup is made. Secrets are followed to their manifests and ExternalSecrets; one that is not found is not reported.`,
    bad: { 'storage/target.yaml': target('') },
    good: { 'storage/target.yaml': target('credentialSecret: backup-keys') },
    references: [`${LONGHORN_DOCS}/snapshots-and-backups/backup-and-restore/set-backup-target/`],
  },

  *checkResource(resource) {
    const { type, unit, namespace, name } = resource;
    if (type === BACKUP_TARGET) {
      const [url, secret] = [partOfTarget(resource, 'url'), partOfTarget(resource, 'secret')];
      const mayHaveOne =
        resource.maybe ||
        (name === 'default' &&
          clusterAround(unit).charts.some((chart) =>
            fieldAt(chart, 'defaultBackupStore', 'backupTargetCredentialSecret'),
          ));
      if (secret || !mayHaveOne) yield* storeProblems(url, secret, unit, namespace);
    } else if (type === SETTING && name === STORE_PARTS.secret.setting) {
      const [url] = declarationsOf(unit, STORE_PARTS.url.setting);
      if (url)
        yield* storeProblems({ text: url.text, origin: resource.origin }, fieldAt(resource, 'value'), unit, namespace);
    } else if (isLonghornClass(resource) && parseBool(fieldAt(resource, 'parameters', 'encrypted')?.text ?? '')) {
      const [secret, home] = ['name', 'namespace'].map((part) =>
        fieldAt(resource, 'parameters', `csi.storage.k8s.io/node-stage-secret-${part}`),
      );
      if (secret)
        yield* secretProblems(secret, PASSPHRASE, unit, home?.text, 'no pod can mount a volume of this class');
    }
  },

  checkChart: forLonghornChart((chart, version) => {
    const { unit } = chart;
    const secret = partOfChart(chart, 'secret', version);
    const others = hasOwnTargets(version)
      ? clusterAround(unit).ofType(BACKUP_TARGET)
      : declarationsOf(unit, STORE_PARTS.secret.setting);
    const mayHaveOne = others.length > 0 || !hasAllItsValues(chart);
    return secret || !mayHaveOne
      ? storeProblems(partOfChart(chart, 'url', version), secret, unit, namespaceOfChart(chart))
      : [];
  }),
};

interface Written {
  readonly text: string | undefined;
  readonly origin: Origin;
}

function* storeProblems(
  url: Written | undefined,
  secret: Written | undefined,
  unit: RenderUnit,
  namespace: string | undefined,
): Generator<Problem> {
  const { scheme } = parseBackupUrl(url?.text ?? '');
  const needs = NEEDS.get(scheme);
  if (!url || !needs) return;
  if (secret && secret.text !== '') yield* secretProblems(secret, needs, unit, namespace, 'backups fail');
  else
    yield {
      at: url.origin,
      restsOnAbsence: true,
      message: `This ${scheme} target names no credential Secret, so backups fail. Name one that has ${listed(needs.required)}${needs.unless ? `, or ${needs.unless}` : ''}.`,
    };
}

function* secretProblems(
  { text: name, origin: at }: Written,
  needs: Needs,
  unit: RenderUnit,
  namespace: string | undefined,
  harm: string,
): Generator<Problem> {
  if (name === undefined || namespace === undefined) return;
  const contents = contentsOfSecret(unit, namespace, name);
  if (!contents) {
    const unexpected = secretInOtherNamespace(unit, namespace, name);
    if (unexpected)
      yield {
        at,
        restsOnAbsence: true,
        message: `Longhorn looks for the Secret ${name} in ${namespace}, but it is deployed to ${unexpected.namespace}, so ${harm}.`,
        related: [{ at: unexpected.origin, message: 'The Secret is made here' }],
      };
    return;
  }
  const { keys, origin, padded } = contents;
  const read = [...needs.required, ...needs.optional];
  const missing =
    keys.isOpen || keys.known.has(needs.unless ?? '') ? [] : needs.required.filter((key) => !keys.known.has(key));
  if (missing.length > 0)
    yield {
      at,
      restsOnAbsence: true,
      message: `The Secret ${name} has no ${listed(missing, 4, 'or')}, so ${harm}.`,
      related: [{ at: origin, message: 'The Secret is made here' }],
    };
  for (const [key, place] of keys.isOpen || keys.known.size > MAX_CANDIDATES ? [] : keys.known) {
    const meant = read.includes(key) ? undefined : didYouMean(key.replace(/_URL$/, ''), needs.optional);
    if (meant && !keys.known.has(meant) && !PROXY.includes(meant))
      yield {
        at,
        message: `Longhorn does not read the key ${key} of the Secret ${name}. Call it ${meant}.`,
        related: [{ at: place, message: 'The key is named here' }],
      };
  }
  for (const [key, place] of needs === PASSPHRASE ? [] : padded) {
    if (read.includes(key))
      yield {
        at,
        message: `${key} in the Secret ${name} starts or ends with a space or line break, so Longhorn refuses the target. Write it without: |- for a block, and no line break inside base64.`,
        related: [{ at: place, message: 'The value is written here' }],
      };
  }
}
