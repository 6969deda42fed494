import type { Rule } from '../rule';
import { conflictingPolicies } from './conflicting-policies';
import { copiedTracking } from './copied-tracking';
import { duplicateSecretKey } from './duplicate-secret-key';
import { fieldCombination } from './field-combination';
import { forbiddenTemplate } from './forbidden-template';
import { generatorNotFound } from './generator-not-found';
import { invalidDuration } from './invalid-duration';
import { invalidProviderSetting } from './invalid-provider-setting';
import { invalidRegexp } from './invalid-regexp';
import { keyNotProduced } from './key-not-produced';
import { listDefaultsDrift } from './list-defaults-drift';
import { noEffect } from './no-effect';
import { regeneratedSecret } from './regenerated-secret';
import { respeltInterval } from './respelt-interval';
import { secretAlsoInGit } from './secret-also-in-git';
import { secretNotProduced } from './secret-not-produced';
import { storeCredentialsNotFound } from './store-credentials-not-found';
import { storeDeniesNamespace } from './store-denies-namespace';
import { storeNotFound } from './store-not-found';
import { storeReferenceNamespace } from './store-reference-namespace';
import { templateConsumedByHelm } from './template-consumed-by-helm';
import { templateDropsKeys } from './template-drops-keys';
import { templateDropsMetadata } from './template-drops-metadata';
import { templateKeyNeedsIndex } from './template-key-needs-index';
import { templateSourceNotFound } from './template-source-not-found';
import { templateSyntax } from './template-syntax';
import { templateUndefinedKey } from './template-undefined-key';
import { templateUnrenderedHelm } from './template-unrendered-helm';
import { trailingNewline } from './trailing-newline';
import { twoWriters } from './two-writers';
import { vaultPath } from './vault-path';

export const esoRules: Rule[] = [
  conflictingPolicies,
  copiedTracking,
  duplicateSecretKey,
  fieldCombination,
  forbiddenTemplate,
  generatorNotFound,
  invalidDuration,
  invalidProviderSetting,
  invalidRegexp,
  keyNotProduced,
  listDefaultsDrift,
  noEffect,
  regeneratedSecret,
  respeltInterval,
  secretAlsoInGit,
  secretNotProduced,
  storeCredentialsNotFound,
  storeDeniesNamespace,
  storeNotFound,
  storeReferenceNamespace,
  templateConsumedByHelm,
  templateDropsKeys,
  templateDropsMetadata,
  templateKeyNeedsIndex,
  templateSourceNotFound,
  templateSyntax,
  templateUndefinedKey,
  templateUnrenderedHelm,
  trailingNewline,
  twoWriters,
  vaultPath,
];
