import { commands, type Disposable, MarkdownString, StatusBarAlignment, Uri, window, workspace } from 'vscode';
import {
  COMMANDS,
  DETECTED,
  REPOSITORIES,
  type Repository,
  STATUS,
  type Status,
  VERSION_PROBLEM,
} from '../../server/src/lsp/protocol';
import type { Server } from './server';

type Component = Status['components'][number];

const SHORT_NAMES: Readonly<Record<string, string>> = { argocd: 'Argo CD', eso: 'ESO', kubernetes: 'K8s' };
const ANOTHER = 'Another version…';
const BY_DETECTION = 'Detected: go by what the repository installs';

/** A status item with the versions in use. A click states one in the configuration file. */
export function showVersions(server: Server): Disposable[] {
  const item = window.createStatusBarItem('synclint.versions', StatusBarAlignment.Right, 50);
  item.name = 'Synclint versions';
  item.command = 'synclint.setVersions';
  const refresh = async (): Promise<void> => {
    const [status, repositories] = await Promise.all([statusOf(server, activeUri()), repositoriesOf(server)]);
    if (!status && repositories.length === 0) return item.hide();
    const known = status?.components.filter(({ found }) => found.length > 0) ?? [];
    const names = known.map((component) => `${SHORT_NAMES[component.id] ?? component.name} ${versionsOf(component)}`);
    item.text = `$(versions) ${withoutIcons(status?.name ?? 'Synclint')}: ${names.join(' · ') || 'set versions'}`;
    item.tooltip = status ? tooltipOf(status) : 'Click to choose a repository, and set a version in it.';
    item.show();
  };
  return [
    item,
    server.onDidAnalyse(refresh),
    window.tabGroups.onDidChangeTabs(
      ({ changed, opened, closed }) => [...changed, ...opened, ...closed].some(({ isActive }) => isActive) && refresh(),
    ),
    window.tabGroups.onDidChangeTabGroups(refresh),
    commands.registerCommand('synclint.setVersions', (id?: string, version?: string) =>
      setVersion(server, id, version),
    ),
  ];
}

/** The document in front, in whatever kind of editor. A web view, such as Markdown's preview, does not tell its own. */
function activeUri(): string | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input as { uri?: Uri; modified?: Uri } | undefined;
  const uri = input?.uri ?? input?.modified;
  return (uri?.scheme === 'git' ? Uri.file(uri.fsPath) : uri)?.toString();
}

function statusOf(server: Server, uri: string | undefined): Promise<Status | null | undefined> {
  return server.ask<Status | null>(STATUS, { uri });
}

async function repositoriesOf(server: Server): Promise<Repository[]> {
  return (await server.ask<Repository[]>(REPOSITORIES)) ?? [];
}

const withoutIcons = (text: string): string => text.replaceAll('$(', '\\$(');

/** `appendText` would make every space unbreakable. */
const asMarkdown = (text: string): string => text.replace(/[^\p{L}\d ]/gu, (sign) => `&#${sign.codePointAt(0)};`);

function versionsOf({ found }: Component): string {
  return [...new Set(found.map(({ version }) => version))].join(', ');
}

function sourcesOf({ found }: Component): string[] {
  return found.map(({ version, evidence, place }) => {
    const source = place.startsWith(`${evidence}:`) ? place : [evidence, place && `(${place})`].join(' ');
    return `${version}, from ${source.trim()}`;
  });
}

function tooltipOf({ name, components }: Status): MarkdownString {
  const tooltip = new MarkdownString(`Synclint judges **${asMarkdown(name)}** by these versions. Click to set one.\n`);
  for (const component of components) {
    for (const source of component.found.length > 0 ? sourcesOf(component) : ['not known']) {
      tooltip.appendMarkdown(`\n- **${component.name}** ${asMarkdown(source)}`);
    }
  }
  return tooltip;
}

async function setVersion(server: Server, id?: string, given?: string): Promise<void> {
  const status = (await statusOf(server, activeUri())) ?? (await pickRepository(server));
  if (!status) return;
  const component = status.components.find((one) => one.id === id) ?? (await pickComponent(status));
  const version = component && (given ?? (await pickVersion(server, status, component)));
  if (!component || !version) return;
  const edited = await commands.executeCommand<string | null>(COMMANDS.setVersion, status.root, component.id, version);
  if (edited) await (await workspace.openTextDocument(Uri.parse(edited))).save();
}

async function pickRepository(server: Server): Promise<Status | null | undefined> {
  const items = (await repositoriesOf(server)).map(({ name, root }) => ({ label: withoutIcons(name), root }));
  if (items.length === 0)
    return void window.showInformationMessage('Synclint has found nothing here that depends on a version.');
  const picked = await window.showQuickPick(items, { title: 'Set a version in which repository?' });
  return picked && statusOf(server, picked.root);
}

async function pickComponent({ name, components }: Status): Promise<Component | undefined> {
  const items = components.map((component) => ({
    label: component.name,
    description: sourcesOf(component).join('; ') || 'not known',
    component,
  }));
  return (await window.showQuickPick(items, { title: `Set a version in ${name}/.synclint.yaml` }))?.component;
}

async function pickVersion(
  server: Server,
  repository: Repository,
  { id, name, supported, isStated }: Component,
): Promise<string | undefined> {
  const title = `The ${name} version that ${repository.name} uses`;
  const picked = await window.showQuickPick([...(isStated ? [BY_DETECTION] : []), ...supported, ANOTHER], { title });
  if (picked === BY_DETECTION) return DETECTED;
  if (picked !== ANOTHER) return picked;
  return window.showInputBox({
    title,
    validateInput: (version) => server.ask<string | null>(VERSION_PROBLEM, { component: id, version }),
  });
}
