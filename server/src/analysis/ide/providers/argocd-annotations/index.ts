import type { Guide } from '../provider';
import { appOptionsGuide } from './app-options';
import { finalizersGuide } from './finalizers';
import { metadataGuide } from './metadata';
import { settingsGuide } from './settings';

export const annotationGuides: Guide[] = [metadataGuide, finalizersGuide, appOptionsGuide, settingsGuide];
