import { withoutCommentLines } from '../document/lines';
import { decode, SCRATCH } from './files';
import { filesOf, isIgnoredByGit, SKIPPED_FOLDERS } from './inventory';
import { joinPath } from './paths';
import { type Query, query, type Snapshot } from './snapshot';

const SCRIPT =
  /\.(?:sh|bash|ps1|md|tf|tofu|tftpl|hcl|j2|nix|py|just)$|(?:^|\/)(?:Makefile|[jJ]ustfile|Taskfile[^/]*|Tiltfile)$/;
const PLAYBOOK = /(?:^|\/)(?:\.github|\.taskfiles|ansible|playbooks?|tasks|terraform|talos)\/.*\.ya?ml$/;

/** What follows a command that creates an object, or a key that names one. */
const NAMING =
  /\bcreate(?:[ \t]|\\\r?\n)+(?:\S+(?:[ \t]|\\\r?\n)+){0,4}\S+|(?:name|namespace|account|secret)["']?[ \t]*[:=][ \t]*\S+/gi;

/** The end of a path, from its last variable or `../` on. One in a URL is not of this repository. */
const PATH = String.raw`(?![^\n]{0,200}?:\/\/)[^\n]{0,200}?(?<![\w.$-])((?:\w[\w.-]*\/){0,9}[\w.-]+\.ya?ml)\b`;

const HANDLING = {
  applies: new RegExp(String.raw`\bapply\b${PATH}`, 'g'),
  writes: new RegExp(String.raw`(?:\b(?:destination|dest|filename)\b| >)${PATH}`, 'g'),
};

function textOf(snapshot: Snapshot, file: string): string {
  const bytes = snapshot.bytes(file);
  return bytes instanceof Uint8Array ? new TextDecoder().decode(bytes) : '';
}

function namesIn(snapshot: Snapshot, file: string): string[] {
  const phrases = textOf(snapshot, file).match(NAMING);
  // A page may well show a manifest, which makes nothing.
  const making = phrases?.filter((phrase) => !file.endsWith('.md') || /^create/i.test(phrase));
  return making?.join(' ').match(/[a-z0-9][-a-z0-9.]*/g) ?? [];
}

function filesBelow(snapshot: Snapshot, folder: string): string[] {
  return (snapshot.list(folder) ?? []).flatMap(({ name, kind, isLink }) => {
    const path = joinPath(folder, name);
    if (isLink || SKIPPED_FOLDERS.has(name)) return [];
    return kind === 'folder' ? filesBelow(snapshot, path) : path;
  });
}

const scriptsBelow = (snapshot: Snapshot, folder: string): string[] =>
  filesBelow(snapshot, folder).filter((path) => SCRIPT.test(path) || PLAYBOOK.test(path));

const PROSE =
  /\.(?:md|mdx|rst|adoc|svg|drawio|excalidraw|lock|log)$|(?:^|\/)(?:LICENSE|NOTES\.txt|CODEOWNERS|\.\w+ignore)$/;

/** The files of any language that hold a word, with their comments blanked. Prose is left out. */
export function textsHolding(snapshot: Snapshot, word: string): { file: string; text: string }[] {
  return filesBelow(snapshot, '').flatMap((file) => {
    const bytes = PROSE.test(file) ? undefined : snapshot.bytes(file, SCRATCH);
    const text = bytes instanceof Uint8Array ? decode(bytes).text : '';
    if (!text.includes(word) || text.includes('\0') || isIgnoredByGit(snapshot, file)) return [];
    return { file, text: text.replace(COMMENT, (comment) => ' '.repeat(comment.length)) };
  });
}

/** After code, a `#` with a quote behind it may be inside a string. */
const COMMENT = /^[ \t]*(?:#|\/\/).*| # [^"'\r\n]{0,500}$/gm;

const inFile = query((snapshot, file) => new Set(namesIn(snapshot, file)));
const inScripts = query(
  (snapshot, root) => new Set(scriptsBelow(snapshot, root).flatMap((file) => namesIn(snapshot, file))),
);

/** Whether a file that is not parsed may create an object of this name. */
export function isNamedIn(snapshot: Snapshot, file: string, name: string): boolean {
  return snapshot.ask(inFile, file).has(name);
}

/** Whether a script, a playbook, Terraform or a page of instructions may. */
export function isNamedInScripts(snapshot: Snapshot, name: string): boolean {
  return snapshot.ask(inScripts, '').has(name);
}

const handledPaths = query((snapshot, how) =>
  scriptsBelow(snapshot, '').flatMap((script) =>
    [...textOf(snapshot, script).matchAll(HANDLING[how as keyof typeof HANDLING])].map(([, path]) => `/${path}`),
  ),
);

/** Whether one of those applies or writes a file. Where it is run from is not known, so either path may be the longer. */
export function isHandledByScript(snapshot: Snapshot, how: keyof typeof HANDLING, file: string): boolean {
  return snapshot.ask(handledPaths, how).some((path) => `/${file}`.endsWith(path) || path.endsWith(`/${file}`));
}

const mentionIn: Query<readonly [file: string, pattern: string], boolean> = {
  key: (argument) => argument.join('\0'),
  compute(snapshot, [file, pattern]) {
    const bytes = snapshot.bytes(file, SCRATCH);
    const text = bytes instanceof Uint8Array ? decode(bytes).text : '';
    return new RegExp(pattern).test(text) && new RegExp(pattern).test(withoutCommentLines(text));
  },
};

const mention = query((snapshot, pattern) =>
  [...filesOf(snapshot), ...scriptsBelow(snapshot, '')].some((file) => snapshot.ask(mentionIn, [file, pattern])),
);

/** Whether a manifest, Terraform, a script or a page of instructions matches a pattern outside comments. Slow, so ask it last. */
export function isMentioned(snapshot: Snapshot, pattern: string): boolean {
  return snapshot.ask(mention, pattern);
}
