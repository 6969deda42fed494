export { invalidChart } from './invalid-chart';
export { refusedValues } from './refused-values';
export { templateFails } from './template-fails';
export { unreadValue } from './unread-value';
