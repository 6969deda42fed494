import { URI } from 'vscode-uri';
import { formatResolved } from '../catalog/floating';
import { COMPONENT_NAMES, COMPONENTS, formatVersion, supportedMinors } from '../catalog/version';
import { isApp } from '../deployment/model';
import { configOf } from '../workspace/config';
import { placesIn, type Project } from './project';
import type { Projects } from './projects';
import type { Repository, Status } from './protocol';
import { renderedApp } from './rendered-apps';

export function repositories(projects: Projects): Repository[] {
  return projects.viewable.filter(({ isRoot }) => isRoot).map((project) => describe(projects, project));
}

function describe(projects: Projects, project: Project): Repository {
  const stepsOf = ({ uri }: Project): string[] => URI.parse(uri).path.split('/');
  const end = (one: Project, length: number): string => stepsOf(one).slice(-length).join('/');
  const others = projects.all.filter((one) => one !== project && one.isRoot);
  let length = 1;
  while (length < stepsOf(project).length && others.some((one) => end(one, length) === end(project, length))) length++;
  return { root: project.uri, name: end(project, length) };
}

/** The versions that a document will meet. Another repository never answers for it, since versions are saved there. */
export function status(projects: Projects, uri: string | undefined): Status | null {
  const rendered = uri === undefined ? {} : renderedApp(projects, uri);
  const home = rendered.project ?? (uri === undefined ? undefined : projects.containing(uri));
  const roots = projects.all.filter(({ isRoot, isRelevant, isIndexing }) => isRoot && (isRelevant || isIndexing));
  const project = home?.isRoot || home?.isRelevant ? home : roots.length === 1 ? roots[0] : undefined;
  if (!project || !projects.viewable.includes(project)) return null;
  const analysis = project.shown;
  const placed = uri === undefined ? undefined : projects.find(uri);
  const owner = project === placed?.project ? analysis.unitsConcerning(placed.file).find(isApp) : rendered.app;
  const { versions } = owner ?? analysis.model;
  return {
    ...describe(projects, project),
    components: COMPONENTS.map((id) => ({
      id,
      name: COMPONENT_NAMES[id],
      found: versions.sourcesOf(id).map(({ evidence, at, ...version }) => ({
        version: formatResolved(version),
        evidence,
        place: project.canShow(at) ? `${at.file}:${placesIn(analysis.snapshot).lineOf(at)}` : '',
      })),
      isStated: configOf(analysis.snapshot).versions.some(({ component }) => component === id),
      supported: supportedMinors(id).map(formatVersion).toReversed(),
    })),
  };
}
