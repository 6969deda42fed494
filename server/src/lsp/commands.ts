import { ErrorCodes, type ExecuteCommandParams, type Location, Range } from 'vscode-languageserver';
import { editsSettingVersion } from '../analysis/fixes/set-version';
import { COMPONENTS, parseVersion } from '../catalog/version';
import { CONFIG_FILE } from '../workspace/config';
import { type FixChoice, proveChoice } from './chosen-fix';
import type { Client } from './client';
import { applyEdit, checkedEdit } from './edits';
import { fixRule } from './fix-rule';
import { Refusal } from './messages';
import type { Project } from './project';
import type { Projects } from './projects';
import { COMMANDS } from './protocol';

const badArgument = (message: string): Refusal => new Refusal(message, ErrorCodes.InvalidParams);

export async function executeCommand(
  client: Client,
  projects: Projects,
  { command, arguments: parameters = [] }: ExecuteCommandParams,
): Promise<unknown> {
  const [first, second, third] = parameters as unknown[];
  if (command === COMMANDS.show) return show(client, first as Partial<Location> | undefined);
  if (command === COMMANDS.applyFix) return applyFix(client, projects, first as FixChoice | undefined);
  const project = typeof first === 'string' ? projects.withUri(first) : undefined;
  if (!project) throw badArgument(`${command} needs the URI of an open root as its first argument.`);
  if (command === COMMANDS.fixRule) return fixRule(client, projects, project, String(second));
  if (command === COMMANDS.setVersion) return setVersion(client, project, String(second), String(third));
  throw badArgument(`There is no command ${command}.`);
}

async function show({ connection, can }: Client, { uri, range }: Partial<Location> = {}): Promise<void> {
  if (typeof uri !== 'string') throw badArgument(`${COMMANDS.show} needs a location.`);
  if (!can.showsDocuments) throw new Refusal(`This editor does not open documents for a server. Open ${uri} yourself.`);
  await connection.window.showDocument({ uri, selection: range, takeFocus: true });
}

async function applyFix(client: Client, projects: Projects, choice: FixChoice | undefined): Promise<void> {
  if (!choice || !Range.is(choice.range))
    throw badArgument(`${COMMANDS.applyFix} needs the argument that it was offered with.`);
  const proved = await proveChoice(client, projects, choice);
  if (proved) await applyEdit(client, proved.title, proved.edit);
}

/** Returns the URI of the configuration file, which the editor then holds unsaved. */
async function setVersion(client: Client, project: Project, name: string, version: string): Promise<string> {
  const component = COMPONENTS.find((known) => known === name);
  if (!component) throw badArgument(`The component must be one of ${COMPONENTS.join(', ')}.`);
  if (!parseVersion(version)) throw badArgument('The version must look like 1.9 or 1.9.2.');
  if (!project.isRoot) throw badArgument(`Open a folder to keep versions in its ${CONFIG_FILE}.`);
  const { snapshot } = project.analysis;
  const edits = editsSettingVersion(snapshot, component, version.trim());
  if (!edits) throw badArgument(`${CONFIG_FILE} cannot be edited; fix its errors first.`);
  const uri = project.uriOf(CONFIG_FILE);
  const edit = checkedEdit(client, project, edits);
  if (!snapshot.file(CONFIG_FILE)) {
    if (!client.can.createsFiles)
      throw new Refusal(`This editor does not create files for a server. Create an empty ${CONFIG_FILE} first.`);
    edit.documentChanges?.unshift({ kind: 'create', uri, options: { ignoreIfExists: true } });
  }
  if (!(await applyEdit(client, `Set versions.${component}`, edit)))
    throw new Refusal(`The editor did not change ${CONFIG_FILE}.`);
  return uri;
}
