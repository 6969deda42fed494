import type { Provider } from '../provider';
import { appOptionsProvider } from './app-options';
import { finalizersProvider } from './finalizers';
import { metadataProvider } from './metadata';
import { settingsProvider } from './settings';

export const annotationProviders: Provider[] = [
  metadataProvider,
  finalizersProvider,
  appOptionsProvider,
  settingsProvider,
];
