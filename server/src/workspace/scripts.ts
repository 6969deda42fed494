import { SKIPPED_FOLDERS } from './inventory';
import { joinPath } from './paths';
import { query, type Snapshot } from './snapshot';

const SCRIPT =
  /\.(?:sh|bash|ps1|md|tf|tofu|tftpl|hcl|j2|nix|py|just)$|(?:^|\/)(?:Makefile|[jJ]ustfile|Taskfile[^/]*|Tiltfile)$/;
const PLAYBOOK = /(?:^|\/)(?:\.github|\.taskfiles|ansible|playbooks?|tasks|terraform|talos)\/.*\.ya?ml$/;

/** What follows a command that creates an object, or a key that names one. */
const NAMING =
  /\bcreate(?:[ \t]|\\\r?\n)+(?:\S+(?:[ \t]|\\\r?\n)+){0,4}\S+|(?:name|namespace|account|secret)["']?[ \t]*[:=][ \t]*\S+/gi;

/** The name of a file that is applied or written. */
const HANDLING = /(?:\b(?:apply|destination|dest|filename)\b| >)[^\n]{0,200}?(?<![\w.-])([\w.-]+\.ya?ml)\b/g;

function namesIn(snapshot: Snapshot, file: string): string[] {
  const bytes = snapshot.bytes(file);
  const text = bytes instanceof Uint8Array ? new TextDecoder().decode(bytes) : '';
  // A page may well show a manifest, which makes nothing.
  const making = text.match(NAMING)?.filter((phrase) => !file.endsWith('.md') || /^create/i.test(phrase));
  const files = [...text.matchAll(HANDLING)].flatMap(([, name]) => name ?? []);
  return [...(making?.join(' ').match(/[a-z0-9][-a-z0-9.]*/g) ?? []), ...files];
}

function scriptsBelow(snapshot: Snapshot, folder: string): string[] {
  return (snapshot.list(folder) ?? []).flatMap(({ name, kind, isLink }) => {
    const path = joinPath(folder, name);
    if (isLink || SKIPPED_FOLDERS.has(name)) return [];
    return kind === 'folder' ? scriptsBelow(snapshot, path) : SCRIPT.test(path) || PLAYBOOK.test(path) ? path : [];
  });
}

const inFile = query((snapshot, file) => new Set(namesIn(snapshot, file)));
const inScripts = query(
  (snapshot, root) => new Set(scriptsBelow(snapshot, root).flatMap((file) => namesIn(snapshot, file))),
);

/** Whether a file that is not parsed may create an object of this name. */
export function isNamedIn(snapshot: Snapshot, file: string, name: string): boolean {
  return snapshot.ask(inFile, file).has(name);
}

/** Whether a script, a playbook, Terraform or a page of instructions may, or applies or writes a file of this name. */
export function isNamedInScripts(snapshot: Snapshot, name: string): boolean {
  return snapshot.ask(inScripts, '').has(name);
}
