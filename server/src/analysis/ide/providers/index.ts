import { annotationGuides } from './argocd-annotations/index';
import { applicationGuides } from './argocd-applications/index';
import { esoGuides } from './eso/index';
import type { Guide } from './provider';
import { longhornGuides } from './longhorn/index';
import { schemaGuide } from './schema';

/** The schema's bare facts come last, under what the others say. */
export const ALL_GUIDES: readonly Guide[] = [
  ...annotationGuides,
  ...applicationGuides,
  ...esoGuides,
  ...longhornGuides,
  schemaGuide,
];
