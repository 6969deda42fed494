import type { Location as LspLocation } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { textThroughArchives } from '../deployment/helm/archive';
import { LineIndex } from '../document/lines';
import type { Location } from '../document/origin';
import type { Snapshot } from '../workspace/snapshot';
import { placesIn, type Project } from './project';
import type { Projects } from './projects';
import { OUTSIDE_SCHEME, type Settings } from './protocol';
import { uriOfDiskPath } from './uris';

/** Where an editor can open a place, also one in a download, an archive, another revision or another checkout. */
export function linkTo(
  { showsRendered }: Settings,
  project: Project,
  snapshot: Snapshot,
  at: Location,
): LspLocation | undefined {
  if (project.canShow(at)) return project.locationOf(at, snapshot);
  const onDisk = snapshot.kindOf(at.file) === 'file' ? project.roots?.onDisk(at.file) : undefined;
  // An edit to the cache would change what every repository is checked against.
  if (onDisk && (onDisk.isCheckout || !showsRendered))
    return { uri: uriOfDiskPath(onDisk.path), range: placesIn(snapshot).rangeOf(at) };
  const text = showsRendered && at.file !== '' ? textThroughArchives(snapshot, at.file) : undefined;
  if (text === undefined) return undefined;
  const lines = new LineIndex(text);
  const query = JSON.stringify([project.uri, at.file]);
  return {
    uri: URI.from({ scheme: OUTSIDE_SCHEME, path: titleOf(at.file), query }).toString(),
    range: { start: lines.positionAt(at.start), end: lines.positionAt(at.end) },
  };
}

/** A tab shows only the last name of a path, and must not look like the user's own values.yaml. */
function titleOf(file: string): string {
  const [, source = ''] = /([^/]+)\.tgz\/(?!.*\.tgz\/)/.exec(file) ?? /^<(.*?)>/.exec(file) ?? [];
  return `/${file.replace(/^<(.*?)>/, '$1').replace(/(?:\.\w+)?$/, (extension) => ` (${source})${extension}`)}`;
}

/** `undefined` for a URI that is not of `OUTSIDE_SCHEME`. */
export function outsideText(projects: Projects, uri: string): string | undefined {
  const { scheme, query } = URI.parse(uri);
  if (scheme !== OUTSIDE_SCHEME) return undefined;
  const [root = '', file = ''] = JSON.parse(query) as string[];
  const project = projects.withUri(root);
  return (
    (project && textThroughArchives(project.shown.snapshot, file)) ?? '# The repository no longer uses this file.\n'
  );
}
