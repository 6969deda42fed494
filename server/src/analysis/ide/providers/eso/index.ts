import type { Guide } from '../provider';
import { fieldGuide } from './fields';
import { secretGuide } from './secret';
import { storeGuide } from './stores';
import { templateGuide } from './template';

export const esoGuides: Guide[] = [secretGuide, storeGuide, templateGuide, fieldGuide];
