import { type CodeLens, Range } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Analysis } from '../analysis/analysis';
import { type DiffTarget, effectOfFile, type Side, sideOf } from '../analysis/diff/views';
import type { Client } from './client';
import type { Project } from './project';
import type { Projects } from './projects';
import { type ManifestDiff, RENDERED_SCHEME, SHOW_DIFF } from './protocol';

/** Two read-only documents, with manifests as the base revision renders them and as the editor's text does. */
export function manifestDiff(project: Project, { label, app, resource }: DiffTarget): ManifestDiff {
  const uriOf = (side: Side): string =>
    URI.from({
      scheme: RENDERED_SCHEME,
      path: `/${label.replace(/[^\w.-]/g, '_')} (${side}).yaml`,
      query: JSON.stringify([project.uri, app, side, resource]),
    }).toString();
  return { label, before: uriOf('before'), after: uriOf('after') };
}

/** `undefined` for a URI that is not from `manifestDiff`. */
export function diffText(projects: Projects, uri: string): string | undefined {
  const { scheme, query } = URI.parse(uri);
  const [root, app, side, resource] = (scheme === RENDERED_SCHEME ? JSON.parse(query) : []) as [
    string,
    string,
    Side?,
    string?,
  ];
  if (!side) return undefined;
  const project = projects.withUri(root);
  return project?.finished ? sideOf(project.shown, side, app, resource ?? undefined) : '';
}

export function changeLens({ settings }: Client, project: Project, analysis: Analysis, file: string): CodeLens[] {
  const effect = effectOfFile(analysis, file);
  if (!effect) return [];
  const diffs = settings.showsRendered ? effect.targets.map((target) => manifestDiff(project, target)) : [];
  const command = { title: effect.title, command: diffs.length > 0 ? SHOW_DIFF : '', arguments: [diffs] };
  return [{ range: Range.create(0, 0, 0, 0), command }];
}
