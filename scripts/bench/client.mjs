import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  LSPErrorCodes,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

const PATIENCE_MS = 60_000;
const CAPABILITIES = {
  workspace: { configuration: true },
  textDocument: {
    hover: { contentFormat: ['markdown'] },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: [] } },
      dataSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
  },
};

/** A language server under measurement, with one open document. */
export class Client {
  #waiters = new Set();
  #connection;
  #document;

  constructor(parameters, settings = {}) {
    this.server = spawn(process.execPath, [...parameters, '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
    const { stdout, stdin } = this.server;
    // A server that runs out of memory is a result.
    stdin.on('error', () => {});
    this.#connection = createProtocolConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.#connection.onRequest((method, parameters) =>
      method === 'workspace/configuration' ? parameters.items.map(({ section }) => settings[section] ?? {}) : null,
    );
    this.#connection.onNotification((method, parameters) => {
      for (const waiter of this.#waiters) waiter(method, parameters);
    });
    this.#connection.listen();
  }

  async open(root, path, text) {
    const rootUri = pathToFileURL(root).href;
    const workspaceFolders = [{ uri: rootUri, name: 'bench' }];
    await this.#connection.sendRequest('initialize', {
      processId: null,
      rootUri,
      workspaceFolders,
      capabilities: CAPABILITIES,
    });
    const { uri } = (this.#document = TextDocument.create(pathToFileURL(path).href, 'yaml', 1, text));
    void this.#connection.sendNotification('initialized', {});
    void this.#connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version: 1, text },
    });
  }

  replace(offset, length, text) {
    const document = this.#document;
    const contentChanges = [
      { range: { start: document.positionAt(offset), end: document.positionAt(offset + length) }, text },
    ];
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    this.#connection
      .sendNotification('textDocument/didChange', { textDocument: { uri, version }, contentChanges })
      .catch(() => {});
  }

  /** On the first occurrence of a text. */
  hover(text) {
    const { uri } = this.#document;
    const position = this.#document.positionAt(this.#document.getText().indexOf(text) + 1);
    return this.#connection.sendRequest('textDocument/hover', { textDocument: { uri }, position });
  }

  /** The server may drop a request that later typing has outdated. */
  async codeActions(offset) {
    const position = this.#document.positionAt(offset);
    const range = { start: position, end: position };
    const parameters = { textDocument: { uri: this.#document.uri }, range, context: { diagnostics: [] } };
    return this.#connection.sendRequest('textDocument/codeAction', parameters).catch((error) => {
      if (error.code !== LSPErrorCodes.ContentModified) throw error;
    });
  }

  /** Waits for the end of the analysis of the text as it is now. */
  async caughtUp(patienceMs) {
    const { uri, version } = this.#document;
    let isPublished = false;
    this.#waiters.add((_, parameters) => (isPublished ||= parameters?.uri === uri && parameters.version === version));
    await this.next('synclint/analysed', () => isPublished, patienceMs);
  }

  /** What some work gives, or `otherwise` if the server ends first. */
  unlessItDies(work, otherwise) {
    const died = once(this.server, 'exit').then(() => otherwise);
    // The connection may fail a moment before the exit is seen.
    const done = work.catch((error) => sleep(1000).then(() => Promise.reject(error)));
    return Promise.race([done, died]);
  }

  /** The next notification that fits. */
  next(wanted, fits = () => true, patienceMs = PATIENCE_MS) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`The server sent no fitting ${wanted}.`)), patienceMs).unref();
      const waiter = (method, parameters) => {
        if (method !== wanted || !fits(parameters)) return;
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        resolve(parameters);
      };
      this.#waiters.add(waiter);
    });
  }

  /** The next diagnostics of the open document or, with `elsewhere`, of another. */
  async diagnostics({ elsewhere = false } = {}) {
    const fits = ({ uri }) => (uri === this.#document.uri) !== elsewhere;
    return (await this.next('textDocument/publishDiagnostics', fits)).diagnostics;
  }

  stop() {
    this.#connection.dispose();
    this.server.kill();
  }
}
