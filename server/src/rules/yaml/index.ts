import type { Rule } from '../rule';
import { notChecked } from './not-checked';
import { repeatedKey } from './repeated-key';
import { syntax } from './syntax';
import { invalidConfig } from './invalid-config';
import { unusedSuppression } from './unused-suppression';

export const yamlRules: Rule[] = [invalidConfig, notChecked, repeatedKey, syntax, unusedSuppression];
