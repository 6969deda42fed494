import type { Provider } from '../provider';
import { chartValueProvider } from './chart-values';
import { fieldProvider } from './fields';
import { jobProvider } from './jobs';
import { parameterProvider } from './parameters';
import { referenceProvider } from './references';
import { settingProvider } from './settings';

export const longhornProviders: Provider[] = [
  settingProvider,
  chartValueProvider,
  fieldProvider,
  parameterProvider,
  jobProvider,
  referenceProvider,
];
