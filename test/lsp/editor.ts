import { spawn, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import {
  CancellationToken,
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
  WorkDoneProgress,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { inFolder, PROGRAM } from '../support/program';

/** As VS Code has them. */
const CAPABILITIES = {
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create'], changeAnnotationSupport: {} },
  },
  window: { showDocument: { support: true }, showMessage: {}, workDoneProgress: true },
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    completion: { completionItem: { snippetSupport: true, documentationFormat: ['markdown', 'plaintext'] } },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: [] } },
      dataSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
  },
};

/** The options for an editor that lacks the capabilities with these names. */
export function lacking(...names: string[]) {
  const text = JSON.stringify(CAPABILITIES, (key, value) => (names.includes(key) ? undefined : value));
  return { capabilities: JSON.parse(text) };
}

/** The server's clock moves a millisecond each time it is read, so that the machine's speed does not matter. */
const CLOCK = 'let now = 0; performance.now = () => now++';
export const TICKING = { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(CLOCK)}` } };

export const [CREATED, CHANGED, DELETED] = [1, 2, 3];

/** An editor on the other end of the real server's standard input and output. Paths are relative to `folder`. */
export class Editor {
  settings = {};
  /** Every request and notification from the server. */
  readonly heard = [];
  readonly progress = [];
  /** The button that the user presses on a message; none closes it. */
  answer: (message: string) => string | undefined | Promise<string> = () => undefined;
  /** Whether the user ticks an edit in a preview. */
  ticks: (label: string) => boolean = () => true;
  private readonly documents = new Map<string, TextDocument>();
  private readonly published = new Map();
  private readonly connection;
  private onAnalysed = () => {};

  constructor(
    readonly folder: string,
    options: SpawnOptions = {},
  ) {
    const server = spawn(process.execPath, [PROGRAM, 'lsp', '--stdio'], {
      ...options,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.connection = createProtocolConnection(
      new StreamMessageReader(server.stdout),
      new StreamMessageWriter(server.stdin),
    );
    this.connection.onNotification((method, params) => {
      this.heard.push({ method, params });
      if (method === 'textDocument/publishDiagnostics') this.published.set(this.pathOf(params.uri), params.diagnostics);
      if (method === 'synclint/analysed') this.onAnalysed();
    });
    this.connection.onRequest((method, params) => {
      this.heard.push({ method, params });
      if (method === 'window/workDoneProgress/create')
        this.connection.onProgress(WorkDoneProgress.type, params.token, (step) => this.progress.push(step));
      if (method === 'workspace/configuration') return [this.settings];
      if (method === 'workspace/applyEdit') return this.apply(params.edit).then((applied) => ({ applied }));
      if (method === 'window/showMessageRequest')
        return Promise.resolve(this.answer(params.message)).then((title) => (title ? { title } : null));
      return null;
    });
    this.connection.listen();
    onTestFinished(() => {
      this.connection.dispose();
      server.kill();
    });
  }

  async initialize({ folders = [''], settings = {}, capabilities = CAPABILITIES as object } = {}) {
    this.settings = settings;
    const workspaceFolders = folders.map((path) => ({ uri: this.uriOf(path), name: path }));
    await this.request('initialize', {
      processId: null,
      workspaceFolders,
      capabilities,
      initializationOptions: settings,
    });
    const initialized = () => this.notify('initialized', {});
    await (folders.length > 0 ? this.settled(initialized) : initialized());
    return this;
  }

  uriOf(path: string) {
    return path.includes(':') ? path : pathToFileURL(join(this.folder, path)).href;
  }

  pathOf(uri: string) {
    return uri.startsWith('file:') ? relative(this.folder, fileURLToPath(uri)).replaceAll('\\', '/') : uri;
  }

  request(method: string, params: object = {}, token = CancellationToken.None) {
    return this.connection.sendRequest(method, params, token);
  }

  notify(method: string, params: object) {
    return this.connection.sendNotification(method, params);
  }

  /** Does something, and waits for the analysis that it starts. */
  async settled(act: () => unknown) {
    const analysed = new Promise<void>((resolve) => (this.onAnalysed = resolve));
    await act();
    await analysed;
  }

  textOf(path: string) {
    return this.documents.get(path)?.getText() ?? readFileSync(join(this.folder, path), 'utf8');
  }

  open(path: string, text = this.textOf(path), { languageId = 'yaml', uri = this.uriOf(path) } = {}) {
    this.documents.set(path, TextDocument.create(uri, languageId, 1, text));
    return this.settled(() =>
      this.notify('textDocument/didOpen', { textDocument: { uri, languageId, version: 1, text } }),
    );
  }

  close(path: string) {
    const { uri } = this.documents.get(path);
    this.documents.delete(path);
    return this.settled(() => this.notify('textDocument/didClose', { textDocument: { uri } }));
  }

  replace(path: string, before: string, text: string) {
    const document = this.documents.get(path);
    const start = document.getText().indexOf(before);
    if (start < 0) throw new Error(`${path} lacks ${before}`);
    const range = { start: document.positionAt(start), end: document.positionAt(start + before.length) };
    return this.change(path, [{ range, text }]);
  }

  /** Types after a text, a key at a time, and calls `look` with what has been typed after each. */
  async type(path: string, after: string, keys: string, look: (typed: string) => unknown = () => {}) {
    const document = this.documents.get(path);
    const start = document.getText().indexOf(after) + after.length;
    for (const [index, text] of [...keys].entries()) {
      const position = document.positionAt(start + index);
      await this.change(path, [{ range: { start: position, end: position }, text }]);
      await look(keys.slice(0, index + 1));
    }
  }

  /** The rows of the Sync Plan below those with these labels. */
  async plan(...labels: string[]) {
    let rows = await this.request('synclint/plan');
    for (const label of labels)
      rows = await this.request('synclint/plan', { parent: rows.find((row) => row.label === label).id });
    return rows;
  }

  async lenses(path: string) {
    return (await this.request('textDocument/codeLens', { textDocument: { uri: this.uriOf(path) } })).map(
      ({ range, command }) => ({ line: range.start.line, ...command }),
    );
  }

  onDisk(paths: string | string[], type: number) {
    return this.settled(() => this.tell(paths, type));
  }

  /** Sends file events, and does not wait for what comes of them. */
  tell(paths: string | string[], type: number) {
    const changes = [paths].flat().map((path) => ({ uri: this.uriOf(path), type }));
    return this.notify('workspace/didChangeWatchedFiles', { changes });
  }

  configure(settings: object) {
    this.settings = settings;
    return this.settled(() => this.notify('workspace/didChangeConfiguration', { settings: null }));
  }

  diagnostics(path: string) {
    return this.published.get(path) ?? [];
  }

  rules(path: string) {
    return this.diagnostics(path).map(({ code }) => code);
  }

  /** The rules of each file that has findings. */
  get shown() {
    const paths = [...this.published.keys()].filter((path) => this.diagnostics(path).length > 0);
    return Object.fromEntries(paths.map((path) => [path, this.rules(path)]));
  }

  said(method: string) {
    return this.heard.filter((message) => message.method === method).map(({ params }) => params);
  }

  /** Asks about the place one character into a text or, where the text has one, at its ‸. */
  ask(feature: string, path: string, text: string, more = {}, token?: CancellationToken) {
    const document = this.documents.get(path);
    const start = document.getText().indexOf(text.replace('‸', ''));
    if (start < 0) throw new Error(`${path} lacks ${text}`);
    const position = document.positionAt(start + (text.includes('‸') ? text.indexOf('‸') : 1));
    const range = { start: position, end: position };
    return this.request(
      `textDocument/${feature}`,
      { textDocument: { uri: document.uri }, position, range, ...more },
      token,
    );
  }

  actions(path: string, text: string, only?: string[]) {
    return this.ask('codeAction', path, text, { context: { diagnostics: [], only } });
  }

  async act(path: string, text: string, title: RegExp, only?: string[]) {
    return this.choose(await this.action(path, text, title, only));
  }

  async action(path: string, text: string, title: RegExp, only?: string[]) {
    const actions = await this.actions(path, text, only);
    const action = actions.find((one) => title.test(one.title));
    if (!action) throw new Error(`No action ${title} among ${actions.map((one) => one.title).join('; ')}`);
    return action;
  }

  /** Does what an editor does with an entry of its menu, and returns the entry as resolved. */
  async choose(listed) {
    const action = listed.data && !listed.edit ? await this.request('codeAction/resolve', listed) : listed;
    const command = typeof action.command === 'string' ? action : action.command;
    if (action.edit) await this.apply(action.edit);
    if (command) await this.request('workspace/executeCommand', command);
    return action;
  }

  async apply({ documentChanges, changes, changeAnnotations }) {
    const isTaken = ({ annotationId }) =>
      annotationId === undefined || this.ticks(changeAnnotations[annotationId].label);
    const all = documentChanges ?? Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
    for (const { kind, uri, textDocument, edits } of all) {
      const path = this.pathOf(uri ?? textDocument.uri);
      if (!this.documents.has(path)) await this.open(path, kind === 'create' ? '' : undefined);
      if (edits)
        await this.change(path, [{ text: TextDocument.applyEdits(this.documents.get(path), edits.filter(isTaken)) }]);
    }
    return all.some(({ edits }) => edits?.some(isTaken));
  }

  private change(path: string, contentChanges) {
    const document = this.documents.get(path);
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.settled(() =>
      this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges }),
    );
  }
}

export async function opened(
  files: Record<string, string>,
  path: string,
  options?: Parameters<Editor['initialize']>[0],
) {
  const editor = await editorOn(files, options);
  await editor.open(path);
  return editor;
}

export function editorOn(files: Record<string, string | Uint8Array>, options?: Parameters<Editor['initialize']>[0]) {
  return new Editor(inFolder(files)).initialize(options);
}
