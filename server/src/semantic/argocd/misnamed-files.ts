import { filesIn } from '../../deployment/directory';
import { CHART_FILE } from '../../deployment/helm/chart';
import { isPresent } from '../../document/access';
import { documentsOf } from '../../workspace/documents';
import { nameOf } from '../../workspace/paths';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';

/** A file that is meant for a tool, under a name by which Argo CD does not detect that. */
export interface MisnamedFile {
  readonly file: string;
  readonly tool: string;
  readonly meant: string;
}

/** Each near name, and the keys that such a file has. */
const NEAR_NAMES = [
  [/^kusto\w*\.ya?ml$/i, ['resources'], 'Kustomize', 'kustomization.yaml'],
  [/^charts?\.ya?ml$/i, ['apiVersion', 'name', 'version'], 'Helm', CHART_FILE],
] as const;

const misnamed = query(
  (snapshot, folder): MisnamedFile[] =>
    filesIn(snapshot, folder, false).flatMap((file) =>
      NEAR_NAMES.flatMap(([pattern, keys, tool, meant]) => {
        const content = pattern.test(nameOf(file)) ? documentsOf(snapshot, file)?.[0]?.value : undefined;
        return keys.every((key) => isPresent(content, key)) ? { file, tool, meant } : [];
      }),
    ),
  sameJson,
);

/** For a folder that is read as a plain directory, and so holds no file with the right name. */
export function misnamedFilesIn(snapshot: Snapshot, folder: string): readonly MisnamedFile[] {
  return snapshot.ask(misnamed, folder);
}
