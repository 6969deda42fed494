import type { Provider } from '../provider';
import { addressesProvider } from './addresses';
import { fieldProvider } from './fields';
import { ignoreEntriesProvider } from './ignore-entries';
import { parametersProvider } from './parameters';
import { projectsProvider } from './projects';
import { renderingProvider } from './rendering';
import { sourcePathsProvider } from './source-paths';

/** What a field means comes first, and then what it comes to in this repository. */
export const applicationProviders: Provider[] = [
  fieldProvider,
  renderingProvider,
  ignoreEntriesProvider,
  projectsProvider,
  sourcePathsProvider,
  parametersProvider,
  addressesProvider,
];
