import {
  type Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
} from 'vscode';
import { COMMANDS, type PlanNode } from '../../server/src/lsp/protocol';
import { ChangesFilter, withChange } from './changes';
import { PlanRows } from './plan-rows';
import type { Server } from './server';

const ICONS: Readonly<Record<PlanNode['kind'], string>> = {
  root: 'repo',
  profile: 'settings',
  app: 'package',
  step: 'layers',
  resource: 'symbol-object',
  doubt: 'question',
  remedy: 'lightbulb',
  download: 'cloud-download',
};

export function showSyncPlan(server: Server): Disposable[] {
  const changed = new EventEmitter<undefined>();
  const rows = new PlanRows(server, () => filter.isOn);
  const update = async (): Promise<void> => {
    if (await rows.update(view.visible)) changed.fire(undefined);
  };
  const filter: ChangesFilter = new ChangesFilter(update);
  const view = window.createTreeView<PlanNode>('synclint.plan', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => rows.below(node?.id),
      getTreeItem: (node) => toTreeItem(server, node),
    },
  });
  const refresh = server.onDidAnalyse(({ broken: [file] }) => {
    view.description = file && `before the error in ${file.split('/').at(-1)}`;
    return update();
  });
  return [view, changed, filter, refresh];
}

function toTreeItem({ client }: Server, node: PlanNode): TreeItem {
  const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
  const item = new TreeItem(
    node.label,
    !node.hasChildren ? None : ['step', 'doubt'].includes(node.kind) ? Expanded : Collapsed,
  );
  const problems = [counted(node.errors, 'error'), counted(node.warnings, 'warning')].filter(Boolean).join(', ');
  const colour = node.errors > 0 ? 'problemsErrorIcon.foreground' : 'problemsWarningIcon.foreground';
  item.id = node.id;
  item.contextValue = node.values ? `${node.kind} values` : node.kind;
  item.description = [problems, node.description].filter(Boolean).join(' · ');
  item.tooltip = [node.label, item.description, node.detail].filter(Boolean).join('\n');
  item.iconPath = new ThemeIcon(ICONS[node.kind], problems ? new ThemeColor(colour) : undefined);
  if (node.kind === 'download') {
    item.label = 'Download…';
    item.command = { title: 'Download', command: COMMANDS.fetch, arguments: node.download };
  } else if (node.location) {
    const { uri, range } = client.protocol2CodeConverter.asLocation(node.location);
    item.command = { title: 'Open', command: 'vscode.open', arguments: [uri, { selection: range, preview: true }] };
  }
  return withChange(item, node);
}

function counted(count: number, noun: string): string {
  return count === 0 ? '' : `${count} ${noun}${count === 1 ? '' : 's'}`;
}
