import type { Rule } from '../rule';
import { chartDrift } from './chart-drift';
import { conflictingSettings } from './conflicting-settings';
import { defaultDisk } from './default-disk';
import { deletionAllowed } from './deletion-allowed';
import { ignoredJobLabel } from './ignored-job-label';
import { ignoredValue } from './ignored-value';
import { impossibleVolume } from './impossible-volume';
import { invalidBackingImage } from './invalid-backing-image';
import { invalidBackupTarget } from './invalid-backup-target';
import { invalidJob } from './invalid-job';
import { invalidNode } from './invalid-node';
import { invalidParameter } from './invalid-parameter';
import { invalidSetting } from './invalid-setting';
import { invalidVolume } from './invalid-volume';
import { maintenanceDrainPolicy } from './maintenance-drain-policy';
import { misnestedValues } from './misnested-values';
import { oneSidedToleration } from './one-sided-toleration';
import { preUpgradeJob } from './pre-upgrade-job';
import { removalRefused } from './removal-refused';
import { replicaCountChanged } from './replica-count-changed';
import { reservedClass } from './reserved-class';
import { restrictedNamespace } from './restricted-namespace';
import { rewrittenValue } from './rewritten-value';
import { runtimeResource } from './runtime-resource';
import { setTwice } from './set-twice';
import { alsoUnderFlux } from './support/across-versions';
import { twoDefaultClasses } from './two-default-classes';
import { unknownParameter } from './unknown-parameter';
import { unknownSetting } from './unknown-setting';
import { unmatchedTag } from './unmatched-tag';
import { unprunable } from './unprunable';
import { unservedJobGroup } from './unserved-job-group';
import { unsuitableClass } from './unsuitable-class';
import { unusableCredentials } from './unusable-credentials';
import { versionChangeRefused } from './version-change-refused';
import { wrongNamespace } from './wrong-namespace';

export const longhornRules: Rule[] = [
  chartDrift,
  conflictingSettings,
  defaultDisk,
  deletionAllowed,
  ignoredJobLabel,
  alsoUnderFlux(ignoredValue),
  impossibleVolume,
  invalidBackingImage,
  alsoUnderFlux(invalidBackupTarget),
  invalidJob,
  invalidNode,
  invalidParameter,
  alsoUnderFlux(invalidSetting),
  invalidVolume,
  maintenanceDrainPolicy,
  alsoUnderFlux(misnestedValues),
  oneSidedToleration,
  preUpgradeJob,
  removalRefused,
  replicaCountChanged,
  reservedClass,
  restrictedNamespace,
  rewrittenValue,
  runtimeResource,
  setTwice,
  twoDefaultClasses,
  unknownParameter,
  unknownSetting,
  unmatchedTag,
  unprunable,
  unservedJobGroup,
  unsuitableClass,
  unusableCredentials,
  versionChangeRefused,
  wrongNamespace,
];
