export { invalidCombination } from './invalid-combination';
export { invalidValue } from './invalid-value';
export { missingField } from './missing-field';
export { unknownField } from './unknown-field';
export { unknownKind } from './unknown-kind';
export { unservedApiVersion } from './unserved-api-version';
export { wrongType } from './wrong-type';
