export { buildFails } from './build-fails';
export { invalidKustomization } from './invalid-kustomization';
export { missingBuildOption } from './missing-build-option';
export { unmatchedName } from './unmatched-name';
