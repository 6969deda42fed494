import type { Rule } from '../rule';
import { appsetDialect } from './appset-dialect';
import { appsetInvalidGenerator } from './appset-invalid-generator';
import { appsetInvalidTemplate } from './appset-invalid-template';
import { appsetPatternMatchesNothing } from './appset-pattern-matches-nothing';
import { appsetUnknownParameter } from './appset-unknown-parameter';
import { changedDefault } from './changed-default';
import { conflictingOptions } from './conflicting-options';
import { crdFieldDrift } from './crd-field-drift';
import { deletePolicyWithoutHook } from './delete-policy-without-hook';
import { duplicateAppName } from './duplicate-app-name';
import { duplicateResource } from './duplicate-resource';
import { excludedResource } from './excluded-resource';
import { fieldRewrittenByController } from './field-rewritten-by-controller';
import { frozenList } from './frozen-list';
import { generateName } from './generate-name';
import { helmSyntaxOutsideChart } from './helm-syntax-outside-chart';
import { hookLeftBehind } from './hook-left-behind';
import { hookRemoved } from './hook-removed';
import { ignoreMatchesNothing } from './ignore-matches-nothing';
import { ignoredChartValue } from './ignored-chart-value';
import { ignoredFieldNeverUpdated } from './ignored-field-never-updated';
import { ignoredFieldOverwritten } from './ignored-field-overwritten';
import { ignoredPathSelectsNothing } from './ignored-path-selects-nothing';
import { ignoredSourceField } from './ignored-source-field';
import { ignoredSyncOption } from './ignored-sync-option';
import { ineffectiveDirectoryFilter } from './ineffective-directory-filter';
import { ineffectiveRolePolicy } from './ineffective-role-policy';
import { invalidAnnotation } from './invalid-annotation';
import { invalidAppName } from './invalid-app-name';
import { invalidConfigValue } from './invalid-config-value';
import { invalidCustomization } from './invalid-customization';
import { invalidDestination } from './invalid-destination';
import { invalidJq } from './invalid-jq';
import { invalidSource } from './invalid-source';
import { invalidSyncWindow } from './invalid-sync-window';
import { invalidValuesRef } from './invalid-values-ref';
import { jobTtl } from './job-ttl';
import { lastingHook } from './lasting-hook';
import { lateCrd } from './late-crd';
import { lateDependency } from './late-dependency';
import { misplacedAnnotation } from './misplaced-annotation';
import { missingPath } from './missing-path';
import { onlyHooks } from './only-hooks';
import { projectEntryMatchesNothing } from './project-entry-matches-nothing';
import { projectForbidsDestination } from './project-forbids-destination';
import { projectForbidsKind } from './project-forbids-kind';
import { projectForbidsSource } from './project-forbids-source';
import { recreatedData } from './recreated-data';
import { releaseNameChanged } from './release-name-changed';
import { removalDeletesData } from './removal-deletes-data';
import { removedAppCascades } from './removed-app-cascades';
import { removedConfigKey } from './removed-config-key';
import { replacedClaim } from './replaced-claim';
import { replicasFightAutoscaler } from './replicas-fight-autoscaler';
import { resourceOwnedTwice } from './resource-owned-twice';
import { schemaOlderThanCluster } from './schema-older-than-cluster';
import { strippedField } from './stripped-field';
import { stuckFinalizer } from './stuck-finalizer';
import { tooNew } from './too-new';
import { unchangeableJob } from './unchangeable-job';
import { undeployedManifest } from './undeployed-manifest';
import { unknownAnnotation } from './unknown-annotation';
import { unknownConfigKey } from './unknown-config-key';
import { unknownProject } from './unknown-project';
import { wavesWithoutHealthCheck } from './waves-without-health-check';
import { wrongSourceTool } from './wrong-source-tool';

export const argocdRules: Rule[] = [
  appsetDialect,
  appsetInvalidGenerator,
  appsetInvalidTemplate,
  appsetPatternMatchesNothing,
  appsetUnknownParameter,
  changedDefault,
  conflictingOptions,
  crdFieldDrift,
  deletePolicyWithoutHook,
  duplicateAppName,
  duplicateResource,
  excludedResource,
  fieldRewrittenByController,
  frozenList,
  generateName,
  helmSyntaxOutsideChart,
  hookLeftBehind,
  hookRemoved,
  ignoreMatchesNothing,
  ignoredChartValue,
  ignoredFieldNeverUpdated,
  ignoredFieldOverwritten,
  ignoredPathSelectsNothing,
  ignoredSourceField,
  ignoredSyncOption,
  ineffectiveDirectoryFilter,
  ineffectiveRolePolicy,
  invalidAnnotation,
  invalidAppName,
  invalidConfigValue,
  invalidCustomization,
  invalidDestination,
  invalidJq,
  invalidSource,
  invalidSyncWindow,
  invalidValuesRef,
  jobTtl,
  lastingHook,
  lateCrd,
  lateDependency,
  misplacedAnnotation,
  missingPath,
  onlyHooks,
  projectEntryMatchesNothing,
  projectForbidsDestination,
  projectForbidsKind,
  projectForbidsSource,
  recreatedData,
  releaseNameChanged,
  removalDeletesData,
  removedAppCascades,
  removedConfigKey,
  replacedClaim,
  replicasFightAutoscaler,
  resourceOwnedTwice,
  schemaOlderThanCluster,
  strippedField,
  stuckFinalizer,
  tooNew,
  unchangeableJob,
  undeployedManifest,
  unknownAnnotation,
  unknownConfigKey,
  unknownProject,
  wavesWithoutHealthCheck,
  wrongSourceTool,
];
