import type { Guide } from '../provider';
import { chartValueGuide } from './chart-values';
import { fieldGuide } from './fields';
import { jobGuide } from './jobs';
import { parameterGuide } from './parameters';
import { referenceGuide } from './references';
import { settingGuide } from './settings';

export const longhornGuides: Guide[] = [
  settingGuide,
  chartValueGuide,
  fieldGuide,
  parameterGuide,
  jobGuide,
  referenceGuide,
];
