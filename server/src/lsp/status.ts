import { COMPONENT_NAMES, COMPONENTS, formatRelease, supportedMinors } from '../catalog/releases';
import { isApp } from '../deployment/model';
import { placesIn } from './project';
import type { Projects } from './projects';
import type { Status } from './protocol';

/** The releases that a document, or else the workspace, will meet. */
export function status(projects: Projects, uri: string | undefined): Status | null {
  const placed = uri === undefined ? undefined : projects.find(uri);
  const shown = projects.viewable;
  const project = shown.find((one) => one === placed?.project) ?? shown[0];
  if (!project) return null;
  const { analysis } = project;
  const owner = project === placed?.project ? analysis.unitsConcerning(placed.file).find(isApp) : undefined;
  const { versions } = owner ?? analysis.deployment;
  return {
    root: project.uri,
    components: COMPONENTS.map((id) => ({
      id,
      name: COMPONENT_NAMES[id],
      found: versions.sourcesOf(id).map(({ release, evidence, at }) => ({
        version: formatRelease(release),
        evidence,
        place: project.canShow(at) ? `${at.file}:${placesIn(analysis.snapshot).lineOf(at)}` : '',
      })),
      supported: supportedMinors(id).map(formatRelease).toReversed(),
    })),
  };
}
