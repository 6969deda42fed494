import type { Rule } from '../rule';
import { immutableFieldChanged } from './immutable-field-changed';
import { metadataNotAString } from './metadata-not-a-string';
import { repeatedEnv } from './repeated-env';
import { secretInvalidData } from './secret-invalid-data';
import { secretMissingKey } from './secret-missing-key';
import { secretMisspeltType } from './secret-misspelt-type';
import { tooLargeForClientSideApply } from './too-large-for-client-side-apply';

export const kubernetesRules: Rule[] = [
  immutableFieldChanged,
  metadataNotAString,
  repeatedEnv,
  secretInvalidData,
  secretMissingKey,
  secretMisspeltType,
  tooLargeForClientSideApply,
];
