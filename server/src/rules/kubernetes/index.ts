export { immutableFieldChanged } from './immutable-field-changed';
export { metadataNotAString } from './metadata-not-a-string';
export { repeatedEnv } from './repeated-env';
export { secretInvalidData } from './secret-invalid-data';
export { secretMissingKey } from './secret-missing-key';
export { secretMisspeltType } from './secret-misspelt-type';
export { tooLargeForClientSideApply } from './too-large-for-client-side-apply';
