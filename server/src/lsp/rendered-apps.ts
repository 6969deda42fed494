import { URI } from 'vscode-uri';
import { renderApp } from '../analysis/apps/render';
import { appsOf } from '../analysis/ide/sync-plan';
import { type App, lineageOf } from '../deployment/model';
import type { Project } from './project';
import type { Projects } from './projects';
import { RENDERED_SCHEME } from './protocol';

/** The URI of a read-only document with an app's manifests. Its path is only what the editor shows on the tab. */
export function renderedUri(project: Project, key: string, name = 'app'): string {
  const path = `/${name.replace(/[^\w.-]/g, '_')} (rendered).yaml`;
  return URI.from({ scheme: RENDERED_SCHEME, path, query: JSON.stringify([project.uri, key]) }).toString();
}

/** What a URI from `renderedUri` stands for. The app may have gone since. */
export function renderedApp(projects: Projects, uri: string): { project?: Project; app?: App } {
  const { scheme, query } = URI.parse(uri);
  if (scheme !== RENDERED_SCHEME) return {};
  const [root = '', key] = JSON.parse(query) as string[];
  const project = projects.withUri(root);
  if (!project?.finished) return { project };
  return { project, app: appsOf(project.shown).find((one) => one.key === key)?.app };
}

export function renderedText(projects: Projects, uri: string): string {
  const { project, app } = renderedApp(projects, uri);
  if (!app) return '# This Application is no longer in the repository.\n';
  const { held = [], breakage } = project?.recovery ?? {};
  const broken = held.find((file) => breakage && lineageOf(app).some(({ files }) => files.has(file)));
  if (broken === undefined) return renderApp(app);
  // In the first line, so that the text does not jump while the user types.
  const note = `# As it was before the error in ${broken.replace(/\p{Cc}/gu, ' ')}.`;
  return renderApp(app).replace(/^(?:---|#)?/, (start) => (start === '---' ? `--- ${note}` : note));
}
