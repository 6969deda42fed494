import { ErrorCodes, type ExecuteCommandParams, type Location, Range } from 'vscode-languageserver';
import { editsSettingVersion } from '../analysis/fixes/set-version';
import { COMPONENTS, parseVersion, whyImpossible } from '../catalog/version';
import { CONFIG_FILE } from '../workspace/config';
import { type FixChoice, proveChoice } from './chosen-fix';
import type { Client } from './client';
import { applyEdit, checkedEdit } from './edits';
import { fetchFor, type FetchPlace } from './fetch';
import { fixRule } from './fix-rule';
import { Refusal } from './messages';
import type { Project } from './project';
import { COMMANDS, DETECTED } from './protocol';
import type { Session } from './session';

const badArgument = (message: string): Refusal => new Refusal(message, ErrorCodes.InvalidParams);

export async function executeCommand(
  session: Session,
  { command, arguments: parameters = [] }: ExecuteCommandParams,
): Promise<unknown> {
  const { client, projects } = session;
  const [first, second, third] = parameters as unknown[];
  if (command === COMMANDS.show) return show(client, first as Partial<Location> | undefined);
  if (command === COMMANDS.showChange) return show(client, first as Partial<Location> | undefined, false);
  if (command === COMMANDS.applyFix) return applyFix(session, first as FixChoice | undefined);
  const project = typeof first === 'string' ? projects.withUri(first) : undefined;
  if (!project) throw badArgument(`${command} needs the URI of an open root as its first argument.`);
  await session.untilChecked(project);
  if (command === COMMANDS.fixRule) return fixRule(session, project, String(second));
  if (command === COMMANDS.fetch) return fetchFor(session, project, parameters.slice(1) as FetchPlace[]);
  if (command === COMMANDS.setVersion) return setVersion(client, project, String(second), String(third));
  throw badArgument(`There is no command ${command}.`);
}

async function show(
  { connection, can }: Client,
  { uri, range }: Partial<Location> = {},
  takeFocus = true,
): Promise<void> {
  if (typeof uri !== 'string') throw badArgument(`${COMMANDS.show} needs a location.`);
  if (!can.showsDocuments) throw new Refusal(`This editor does not open documents for a server. Open ${uri} yourself.`);
  await connection.window.showDocument({ uri, selection: range, takeFocus });
}

async function applyFix(session: Session, choice: FixChoice | undefined): Promise<void> {
  if (!choice || !Range.is(choice.range))
    throw badArgument(`${COMMANDS.applyFix} needs the argument that it was offered with.`);
  const proved = await proveChoice(session, choice);
  const { client } = session;
  const isApplied = proved && (await applyEdit(client, proved.title, proved.edit));
  if (isApplied && proved.elsewhere && client.can.showsDocuments) await show(client, proved.elsewhere, false);
}

export function versionProblem(name: unknown, version: string): string | null {
  const [component, parsed] = [COMPONENTS.find((known) => known === name), parseVersion(version)];
  if (!parsed) return 'The version must look like 1.9 or 1.9.2.';
  return (component && whyImpossible(component, parsed)) ?? null;
}

/** Returns the URI of the configuration file, which the editor then holds unsaved; `null` if nothing had to change. */
async function setVersion(client: Client, project: Project, name: string, version: string): Promise<string | null> {
  const component = COMPONENTS.find((known) => known === name);
  if (!component) throw badArgument(`The component must be one of ${COMPONENTS.join(', ')}.`);
  const parsed = parseVersion(version);
  const problem = version === DETECTED ? null : versionProblem(component, version);
  if (problem) throw badArgument(problem);
  if (!project.isRoot) throw badArgument(`Open a folder to keep versions in its ${CONFIG_FILE}.`);
  const { snapshot } = project.analysis;
  const edits = project.shiftOf(snapshot, CONFIG_FILE)
    ? undefined
    : editsSettingVersion(snapshot, component, parsed && version.trim());
  if (!edits) throw badArgument(`${CONFIG_FILE} cannot be edited; fix its errors first.`);
  if (edits.length === 0) return null;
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
