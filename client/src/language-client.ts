import { type ExtensionContext, extensions, type LogOutputChannel, Uri, workspace } from 'vscode';
import {
  CancellationToken,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { RENDERED_SCHEME, type Settings } from '../../server/src/lsp/protocol';
import { withLabelsShown } from './fix-preview';
import { showRendered } from './rendered-apps';
import { isRulePage, showRulePage } from './rule-pages';

const RED_HAT_YAML = 'redhat.vscode-yaml';

const DOCUMENTS = [
  ...['yaml', 'helm'].flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
  // Other extensions claim some YAML files for languages of their own; helpers and JSON manifests are read too.
  { scheme: 'file', pattern: '**/*.{yaml,yml,tpl,tmpl,gotmpl}' },
  { scheme: 'file', language: 'json' },
];

function currentSettings(): Partial<Settings> {
  const own = workspace.getConfiguration('synclint');
  return {
    baseRevision: own.get('baseRevision'),
    chartFolders: own.get('chartFolders'),
    codeLens: own.get('codeLens'),
    diagnostics: own.get('diagnostics'),
    besideYamlServer:
      extensions.getExtension(RED_HAT_YAML) !== undefined && workspace.getConfiguration('yaml').get('validate', true),
    trusted: workspace.isTrusted,
    showsRendered: true,
  };
}

export function createClient(context: ExtensionContext, outputChannel: LogOutputChannel): LanguageClient {
  const client = new LanguageClient(
    'synclint',
    'Synclint',
    { module: context.asAbsolutePath('dist/synclint.js'), args: ['lsp'], transport: TransportKind.ipc },
    {
      documentSelector: DOCUMENTS,
      outputChannel,
      // A command that fails shows its own reason; this would add a message without one.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: currentSettings,
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(currentSettings),
          handleApplyEdit: (parameters, next) =>
            parameters.edit.changeAnnotations
              ? withLabelsShown(() => next(parameters, CancellationToken.None))
              : next(parameters, CancellationToken.None),
        },
        window: {
          async showDocument(parameters, token, next) {
            const uri = Uri.parse(parameters.uri);
            if (isRulePage(context, uri)) await showRulePage(uri);
            else if (uri.scheme === RENDERED_SCHEME) await showRendered(uri);
            else return next(parameters, token);
            return { success: true };
          },
        },
      },
    },
  );
  const resend = async (): Promise<void> => {
    if (client.isRunning()) await client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  };
  context.subscriptions.push(
    extensions.onDidChange(resend),
    workspace.onDidGrantWorkspaceTrust(resend),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('yaml.validate') && resend()),
  );
  return client;
}
