import type { Provider } from '../provider';
import { fieldProvider } from './fields';
import { secretProvider } from './secret';
import { storeProvider } from './stores';
import { templateProvider } from './template';

export const esoProviders: Provider[] = [secretProvider, storeProvider, templateProvider, fieldProvider];
