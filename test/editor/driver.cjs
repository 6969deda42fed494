const { execFileSync } = require('node:child_process');
const { setTimeout: sleep } = require('node:timers/promises');
const { commands, languages, Position, Range, Uri, window, workspace, WorkspaceEdit } = require('vscode');

/** How many of the listed actions VS Code resolves. */
const RESOLVED = 10;

const uriOf = (path) => Uri.joinPath(workspace.workspaceFolders[0].uri, path);

/** Tries a check until it passes, since the server answers in its own time. */
async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const diagnosticsIn = (uri) => languages.getDiagnostics(uri).filter(({ source }) => source === 'synclint');
const rulesIn = (uri) => diagnosticsIn(uri).map(({ code }) => code.value);

async function open(path) {
  return (await window.showTextDocument(uriOf(path), { preview: false })).document;
}

/** One character into the first occurrence of a text. */
function positionOf(document, text) {
  const offset = document.getText().indexOf(text);
  if (offset < 0) throw new Error(`${document.uri} lacks ${text}`);
  return document.positionAt(offset + 1);
}

async function replace(document, before, after) {
  const start = positionOf(document, before).translate(0, -1);
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(start, document.positionAt(document.offsetAt(start) + before.length)), after);
  await workspace.applyEdit(edit);
}

async function actionsAt(document, text, kind) {
  const position = text === undefined ? new Position(0, 0) : positionOf(document, text);
  return commands.executeCommand(
    'vscode.executeCodeActionProvider',
    document.uri,
    new Range(position, position),
    kind,
    RESOLVED,
  );
}

async function applyAction(document, text, title, kind) {
  const action = await eventually(async () => {
    const actions = await actionsAt(document, text, kind);
    const found = actions.find((one) => title.test(one.title));
    if (!found) throw new Error(`No action ${title} among ${actions.map((one) => one.title).join('; ')}`);
    return found;
  });
  if (action.edit && !(await workspace.applyEdit(action.edit))) throw new Error(`${action.title} was refused`);
  if (action.command) await commands.executeCommand(action.command.command, ...action.command.arguments);
}

function git(...command) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  execFileSync('git', [...identity, ...command], { cwd: uriOf('').fsPath, stdio: 'pipe' });
}

async function discardEdits() {
  for (const document of workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await window.showTextDocument(document);
    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await commands.executeCommand('workbench.action.closeAllEditors');
}

module.exports = {
  applyAction,
  diagnosticsIn,
  discardEdits,
  eventually,
  git,
  open,
  positionOf,
  replace,
  rulesIn,
  uriOf,
};
