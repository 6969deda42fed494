export { embeddedSyntax } from './embedded-syntax';
export { invalidConfig } from './invalid-config';
export { notChecked } from './not-checked';
export { repeatedKey } from './repeated-key';
export { syntax } from './syntax';
export { unusedSuppression } from './unused-suppression';
