import { annotationProviders } from './argocd-annotations/index';
import { applicationProviders } from './argocd-applications/index';
import { valuesProvider } from './chart-values';
import { esoProviders } from './eso/index';
import { longhornProviders } from './longhorn/index';
import type { Provider } from './provider';
import { referenceProvider } from './references';
import { schemaProvider } from './schema';
import { storageClassProvider } from './storage-class';
import { toolFileProvider } from './tool-files';

/** The schema's bare facts come last, under what the others say. */
export const ALL_PROVIDERS: readonly Provider[] = [
  ...annotationProviders,
  ...applicationProviders,
  ...esoProviders,
  ...longhornProviders,
  referenceProvider,
  valuesProvider,
  toolFileProvider,
  storageClassProvider,
  schemaProvider,
];
