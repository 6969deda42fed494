// usage: keep-bytecode.mjs FOLDER cli|server
// Runs a bundle of FOLDER on examples/, and keeps the bytecode that this needed for the launcher.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { createProtocolConnection } from 'vscode-languageserver/node';

const [node, , folder, name] = process.argv;
const examples = fileURLToPath(new URL('../examples', import.meta.url));
const filename = join(folder, `${name}.js`);
const script = new Script(readFileSync(filename, 'latin1'), { filename });
process.on('exit', () => writeFileSync(join(folder, `${name}.cache`), script.createCachedData()));

function run(...parameters) {
  const require = createRequire(filename);
  process.argv = [node, filename, ...parameters];
  // Bytecode is refused by a V8 whose flags differ from those that it was kept with.
  script.runInThisContext()((id) => (id === 'node:v8' ? { setFlagsFromString() {} } : require(id)), folder);
}

/** Opens a file and edits it, as an editor does. */
async function edit() {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  Object.defineProperties(process, { stdin: { value: stdin }, stdout: { value: stdout } });
  run('lsp');
  const editor = createProtocolConnection(stdout, stdin);
  const analysed = () => new Promise((resolve) => editor.onNotification('synclint/analysed', resolve));
  editor.listen();
  await editor.sendRequest('initialize', { processId: null, rootUri: pathToFileURL(examples).href, capabilities: {} });
  await editor.sendNotification('initialized', {});
  const path = join(examples, 'media/database.yaml');
  const [uri, text] = [pathToFileURL(path).href, readFileSync(path, 'utf8')];
  await editor.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'yaml', version: 1, text },
  });
  await analysed();
  const contentChanges = [{ text: `\n${text}` }];
  await editor.sendNotification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges });
  await analysed();
  process.exit();
}

if (name === 'server') await edit();
else run('check', '--fail-on', 'never', examples);
