import { CHART_FILE } from '../../deployment/helm/chart';
import { isKustomizationFile } from '../../deployment/kustomize/kustomization';
import { RULES_BY_ID } from '../../rules/index';
import { CONFIG_FILE } from '../../workspace/config';
import { memoryReader, SCRATCH } from '../../workspace/files';
import { isYamlPath, SKIPPED_FOLDERS } from '../../workspace/inventory';
import { foldersAbove, joinPath } from '../../workspace/paths';
import { query } from '../../workspace/snapshot';
import { NO_ENVIRONMENT, Workspace } from '../../workspace/workspace';
import { Analysis } from '../analysis';
import type { Finding } from './finding';

const SMALL_REPOSITORY = { entries: 60, bytes: 20_000 };

const sizeOf = query((snapshot, file) => {
  const bytes = snapshot.bytes(file, SCRATCH);
  return bytes instanceof Uint8Array ? bytes.length : 0;
});

/** Whether the whole repository is read about as soon as the open files are. */
export function isSmall({ snapshot, options: { openFiles } }: Analysis): boolean {
  const folders = [''];
  const others: string[] = [];
  let entries = 0;
  for (const folder of folders) {
    for (const { name, kind } of snapshot.list(folder) ?? []) {
      if (++entries > SMALL_REPOSITORY.entries) return false;
      const path = joinPath(folder, name);
      if (kind === 'folder' && !SKIPPED_FOLDERS.has(name)) folders.push(path);
      if (kind === 'file' && (isYamlPath(path) || name.endsWith('.tgz')) && !openFiles?.includes(path))
        others.push(path);
    }
  }
  let bytes = 0;
  return others.every((file) => (bytes += snapshot.ask(sizeOf, file)) <= SMALL_REPOSITORY.bytes);
}

/** One file, with only what says how to read it: for answers while the repository is still being read. */
export function firstLookAt({ snapshot, options }: Analysis, file: string): Analysis {
  const markers = foldersAbove(file).flatMap((folder) =>
    (snapshot.list(folder) ?? [])
      .filter(({ name }) => name === CHART_FILE || isKustomizationFile(name))
      .map(({ name }) => [joinPath(folder, name), ''] as const),
  );
  const texts = [CONFIG_FILE, file].flatMap((path) => {
    const text = snapshot.text(path);
    return text === undefined ? [] : [[path, text] as const];
  });
  const workspace = new Workspace(memoryReader(Object.fromEntries([...markers, ...texts])), NO_ENVIRONMENT);
  return new Analysis(workspace.snapshot(), { catalog: options.catalog, openFiles: [file] });
}

/** The findings that the rest of the repository could not retract. */
export function certainFindingsIn(firstLook: Analysis, file: string): Finding[] {
  return firstLook
    .findingsIn(file)
    .filter(({ rule, severity }) => severity === 'error' && RULES_BY_ID.get(rule)?.isContextFree);
}
