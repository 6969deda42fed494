import {
  ErrorCodes,
  type ExecuteCommandParams,
  type Location,
  ResponseError,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { fixAll } from '../analysis/fixes/fix-all';
import { editsSettingVersion } from '../analysis/fixes/set-version';
import { COMPONENTS, parseRelease } from '../catalog/releases';
import { CONFIG_FILE } from '../workspace/config';
import type { Client } from './client';
import { editsTowards, toWorkspaceEdit } from './edits';
import { withProgress } from './progress';
import type { Project } from './project';
import type { Projects } from './projects';
import { COMMANDS } from './protocol';

const refusal = (message: string): ResponseError => new ResponseError(ErrorCodes.InvalidParams, message);

export async function executeCommand(
  client: Client,
  projects: Projects,
  { command, arguments: parameters = [] }: ExecuteCommandParams,
): Promise<unknown> {
  const [first, second, third] = parameters as unknown[];
  if (command === COMMANDS.show) return show(client, first as Partial<Location> | undefined);
  const project = typeof first === 'string' ? projects.withUri(first) : undefined;
  if (!project) throw refusal(`${command} needs the URI of an open root as its first argument.`);
  if (command === COMMANDS.mendRule) return mendRule(client, projects, project, String(second));
  if (command === COMMANDS.setVersion) return setVersion(client, project, String(second), String(third));
  throw refusal(`There is no command ${command}.`);
}

async function show({ connection }: Client, { uri, range }: Partial<Location> = {}): Promise<void> {
  if (typeof uri !== 'string') throw refusal(`${COMMANDS.show} needs a location.`);
  await connection.window.showDocument({ uri, selection: range, takeFocus: true });
}

async function mendRule(client: Client, projects: Projects, project: Project, rule: string): Promise<void> {
  const { texts } = await withProgress(client, `mending ${rule}`, () =>
    fixAll(project.analysis, {
      allowsUnsafe: true,
      findingsOf: (analysis) =>
        analysis.findings().filter((finding) => finding.rule === rule && projects.claim(project, finding.at.file)),
    }),
  );
  const edits = editsTowards(project.analysis.snapshot, texts);
  const label = `Mend ${rule}`;
  if (edits.length === 0) throw refusal(`No finding of ${rule} has a fix that can be made.`);
  await client.connection.workspace.applyEdit({ label, edit: toWorkspaceEdit(client, project, edits, label) });
}

/** Returns the URI of the configuration file, which the editor then holds unsaved. */
async function setVersion(client: Client, project: Project, name: string, version: string): Promise<string> {
  const component = COMPONENTS.find((known) => known === name);
  if (!component) throw refusal(`The component must be one of ${COMPONENTS.join(', ')}.`);
  if (!parseRelease(version)) throw refusal('The version must be a release such as 1.9 or 1.9.2.');
  if (!project.isRoot) throw refusal(`Open a folder to keep versions in its ${CONFIG_FILE}.`);
  const { snapshot } = project.analysis;
  const edits = editsSettingVersion(snapshot, component, version.trim());
  if (!edits) throw refusal(`${CONFIG_FILE} cannot be edited; mend its errors first.`);
  const uri = project.uriOf(CONFIG_FILE);
  const edit: WorkspaceEdit = toWorkspaceEdit(client, project, edits);
  if (!snapshot.file(CONFIG_FILE))
    edit.documentChanges?.unshift({ kind: 'create', uri, options: { ignoreIfExists: true } });
  const { applied } = await client.connection.workspace.applyEdit({ label: `Set versions.${component}`, edit });
  if (!applied) throw refusal(`The editor did not change ${CONFIG_FILE}.`);
  return uri;
}
