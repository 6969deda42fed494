import type { Guide } from '../provider';
import { fieldGuide } from './fields';
import { ignoreEntriesGuide } from './ignore-entries';
import { parametersGuide } from './parameters';
import { projectsGuide } from './projects';
import { renderingGuide } from './rendering';
import { sourcePathsGuide } from './source-paths';

/** What a field means comes first, and then what it comes to in this repository. */
export const applicationGuides: Guide[] = [
  fieldGuide,
  renderingGuide,
  ignoreEntriesGuide,
  projectsGuide,
  sourcePathsGuide,
  parametersGuide,
];
