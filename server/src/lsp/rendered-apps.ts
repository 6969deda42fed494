import { URI } from 'vscode-uri';
import { renderApp } from '../analysis/overview';
import { appsOf } from '../analysis/sync-plan';
import type { Project } from './project';
import type { Projects } from './projects';
import { RENDERED_SCHEME } from './protocol';

/** The URI of a read-only document with an app's manifests. Its path is only what the editor shows on the tab. */
export function renderedUri(project: Project, key: string, name = 'app'): string {
  const path = `/${name.replace(/[^\w.-]/g, '_')} (rendered).yaml`;
  return URI.from({ scheme: RENDERED_SCHEME, path, query: JSON.stringify([project.uri, key]) }).toString();
}

export function renderedText(projects: Projects, uri: string): string {
  const [root = '', key] = JSON.parse(URI.parse(uri).query) as string[];
  const project = projects.withUri(root);
  const found = project && appsOf(project.analysis).find((one) => one.key === key);
  return found ? renderApp(found.app) : '# This Application is no longer in the repository.\n';
}
