import { CompletionItemKind, type ExtensionContext, extensions, type LogOutputChannel, Uri, workspace } from 'vscode';
import {
  CancellationToken,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import { RENDERED_SCHEME, type Settings } from '../../server/src/lsp/protocol';
import { withLabelsShown } from './fix-preview';
import { showBeside } from './places';
import { showRendered } from './rendered-apps';
import { isRulePage, showRulePage, withRenderedPage } from './rule-pages';

const RED_HAT_YAML = 'redhat.vscode-yaml';

/** With `auto`, no box opens where there is nothing to suggest. */
const SUGGEST_VALUES = { title: 'Suggest', command: 'editor.action.triggerSuggest', arguments: [{ auto: true }] };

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
    repositories: own.get('repositories'),
    codeLens: own.get('codeLens'),
    diagnostics: own.get('diagnostics'),
    besideYamlServer:
      extensions.getExtension(RED_HAT_YAML) !== undefined && workspace.getConfiguration('yaml').get('validate', true),
    trusted: workspace.isTrusted,
    showsRendered: true,
  };
}

export function createClient(context: ExtensionContext, outputChannel: LogOutputChannel): LanguageClient {
  const client: LanguageClient = new LanguageClient(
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
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(withRenderedPage)),
        async provideCompletionItem(document, position, trigger, token, next) {
          const found = await next(document, position, trigger, token);
          for (const item of (Array.isArray(found) ? found : found?.items) ?? [])
            if (item.kind === CompletionItemKind.Property) item.command = SUGGEST_VALUES;
          return found;
        },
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
            else if (!parameters.takeFocus)
              await showBeside(uri, client.protocol2CodeConverter.asRange(parameters.selection));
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
