import type { Rule } from '../rule';
import { appsetDialect } from './appsets/appset-dialect';
import { appsetInvalidGenerator } from './appsets/appset-invalid-generator';
import { appsetInvalidTemplate } from './appsets/appset-invalid-template';
import { appsetPatternMatchesNothing } from './appsets/appset-pattern-matches-nothing';
import { appsetUnknownParameter } from './appsets/appset-unknown-parameter';
import { changedDefault } from './settings/changed-default';
import { conflictingOptions } from './annotations/conflicting-options';
import { crdFieldDrift } from './drift/crd-field-drift';
import { deletePolicyWithoutHook } from './hooks/delete-policy-without-hook';
import { duplicateAppName } from './apps/duplicate-app-name';
import { duplicateResource } from './apps/duplicate-resource';
import { excludedResource } from './settings/excluded-resource';
import { fieldRewrittenByController } from './drift/field-rewritten-by-controller';
import { frozenList } from './drift/frozen-list';
import { generateName } from './hooks/generate-name';
import { helmSyntaxOutsideChart } from './sources/helm-syntax-outside-chart';
import { hookLeftBehind } from './hooks/hook-left-behind';
import { hookRemoved } from './changes/hook-removed';
import { ignoreMatchesNothing } from './drift/ignore-matches-nothing';
import { ignoredChartValue } from './settings/ignored-chart-value';
import { ignoredFieldNeverUpdated } from './drift/ignored-field-never-updated';
import { ignoredFieldOverwritten } from './drift/ignored-field-overwritten';
import { ignoredPathSelectsNothing } from './drift/ignored-path-selects-nothing';
import { ignoredSourceField } from './sources/ignored-source-field';
import { ignoredSyncOption } from './annotations/ignored-sync-option';
import { ineffectiveDirectoryFilter } from './sources/ineffective-directory-filter';
import { ineffectiveRolePolicy } from './projects/ineffective-role-policy';
import { invalidAnnotation } from './annotations/invalid-annotation';
import { invalidAppName } from './apps/invalid-app-name';
import { invalidConfigValue } from './settings/invalid-config-value';
import { invalidCustomization } from './settings/invalid-customization';
import { invalidDestination } from './apps/invalid-destination';
import { invalidJq } from './drift/invalid-jq';
import { invalidSource } from './sources/invalid-source';
import { invalidSyncWindow } from './projects/invalid-sync-window';
import { invalidValuesRef } from './sources/invalid-values-ref';
import { jobTtl } from './hooks/job-ttl';
import { lastingHook } from './hooks/lasting-hook';
import { lateCrd } from './order/late-crd';
import { lateDependency } from './order/late-dependency';
import { misplacedAnnotation } from './annotations/misplaced-annotation';
import { missingPath } from './sources/missing-path';
import { onlyHooks } from './hooks/only-hooks';
import { projectEntryMatchesNothing } from './projects/project-entry-matches-nothing';
import { projectForbidsDestination } from './projects/project-forbids-destination';
import { projectForbidsKind } from './projects/project-forbids-kind';
import { projectForbidsSource } from './projects/project-forbids-source';
import { recreatedData } from './changes/recreated-data';
import { releaseNameChanged } from './changes/release-name-changed';
import { removalDeletesData } from './changes/removal-deletes-data';
import { removedAppCascades } from './changes/removed-app-cascades';
import { removedConfigKey } from './settings/removed-config-key';
import { replacedClaim } from './changes/replaced-claim';
import { replicasFightAutoscaler } from './drift/replicas-fight-autoscaler';
import { resourceOwnedTwice } from './apps/resource-owned-twice';
import { schemaOlderThanCluster } from './drift/schema-older-than-cluster';
import { strippedField } from './drift/stripped-field';
import { stuckFinalizer } from './annotations/stuck-finalizer';
import { tooNew } from './annotations/too-new';
import { unchangeableJob } from './hooks/unchangeable-job';
import { undeployedManifest } from './sources/undeployed-manifest';
import { unknownAnnotation } from './annotations/unknown-annotation';
import { unknownConfigKey } from './settings/unknown-config-key';
import { unknownProject } from './projects/unknown-project';
import { wavesWithoutHealthCheck } from './order/waves-without-health-check';
import { wrongSourceTool } from './sources/wrong-source-tool';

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
