import { parameterIn, parameterNamesIn, PARAMETERS, PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import { isNewerThanKnown, type Version } from '../../catalog/version';
import type { KubernetesObject } from '../../deployment/model';
import { entriesAt, entryAt, isAbsent } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import { STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { isLonghornClass } from '../../semantic/longhorn/volume-specs';
import { didYouMean } from '../../util/spelling';
import { storageClass } from '../examples';
import { move, rename, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { acrossVersions } from './support/across-versions';

/** Keys with a prefix, and a few old ones without, are read by Kubernetes' CSI sidecars or by other tools. */
const READ_BY_OTHERS = /\/|^fstype$|^csi\w+Secret(?:Name|Namespace)$/i;
const CLASS_FIELDS = [
  'allowVolumeExpansion',
  'allowedTopologies',
  'mountOptions',
  'reclaimPolicy',
  'volumeBindingMode',
];

export const unknownParameter: Rule = {
  id: 'longhorn/unknown-parameter',
  severity: 'warning',
  types: [STORAGE_CLASS],
  docs: {
    summary: 'A Longhorn StorageClass has a parameter that nothing reads.',
    why: `Nothing checks a class's parameters, so a misspelt one is silently ignored, and volumes lack their jobs, tags or encryption.
\`backingImageName\` and \`freezeFSForSnapshot\` do nothing although Longhorn's own reference shows them, and most fields of a Volume are
no parameters. Keys with a prefix, such as \`csi.storage.k8s.io/\`, are left alone.`,
    fix: 'Renames or moves the key. Parameters are immutable, so a class that exists must be recreated; its volumes do not change.',
    bad: { 'storage/class.yaml': storageClass('numberOfReplica: "2"') },
    good: { 'storage/class.yaml': storageClass('numberOfReplicas: "2"') },
    references: [PARAMETERS_REFERENCE],
  },

  checkManifest: (resource, { versions }) =>
    isLonghornClass(resource) ? acrossVersions(versions, (version) => unreadIn(resource, version), 'names') : [],
};

function* unreadIn(resource: KubernetesObject, version: Version): Generator<Problem> {
  for (const { key, keyOrigin: at } of entriesAt(resource.value, 'parameters')) {
    if (parameterIn(version, key) || READ_BY_OTHERS.test(key) || isPlaceholder(key)) continue;
    const path = ['parameters', key];
    const since = PARAMETERS.get(key)?.since;
    const meant = meantParameter(key, version);
    if (since) {
      yield { at, message: `Longhorn reads the parameter ${key} only from ${since}, so here it is silently ignored.` };
    } else if (CLASS_FIELDS.includes(key)) {
      const fix = unsafeFix(`Move ${key} out of parameters`, move(resource, path, [key]));
      yield {
        at,
        message: `${key} is a field of the StorageClass itself. Among the parameters it does nothing.`,
        restsOn: 'nothing',
        fixes: isAbsent(resource.value, key) ? [fix] : [],
      };
    } else if (key === 'recurringJobs') {
      yield {
        at,
        message:
          'Longhorn no longer reads recurringJobs, so these jobs never run. Declare RecurringJobs, and name them in recurringJobSelector.',
      };
    } else if (meant) {
      const fix = unsafeFix(`Rename it to ${meant}`, rename(resource, path, meant));
      yield {
        at,
        message: `Longhorn silently ignores the unknown parameter ${key}. Did you mean ${meant}?`,
        fixes: entryAt(resource.value, 'parameters', meant) ? [] : [fix],
      };
    } else if (!isNewerThanKnown('longhorn', version)) {
      yield {
        at,
        message: `Longhorn silently ignores the unknown parameter ${key}. Remove it, or set it on each Volume or as a Setting if it is one of theirs.`,
      };
    }
  }
}

function meantParameter(key: string, version: Version): string | undefined {
  const names = parameterNamesIn(version);
  return names.find((name) => PARAMETERS.get(name)?.formerly?.includes(key)) ?? didYouMean(key, names);
}
