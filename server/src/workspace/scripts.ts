import { SKIPPED_FOLDERS } from './inventory';
import { joinPath } from './paths';
import { query, type Snapshot } from './snapshot';

const SCRIPT =
  /\.(?:sh|bash|ps1|md|tf|tofu|tftpl|hcl|j2|nix|py|just)$|(?:^|\/)(?:Makefile|[jJ]ustfile|Taskfile[^/]*|Tiltfile)$/;
const PLAYBOOK = /(?:^|\/)(?:\.github|\.taskfiles|ansible|playbooks?|tasks|terraform|talos)\/.*\.ya?ml$/;

/** What follows a command that creates an object, or a key that names one. */
const NAMING =
  /\bcreate(?:[ \t]|\\\r?\n)+(?:\S+(?:[ \t]|\\\r?\n)+){0,4}\S+|\b\w*(?:name|namespace|account|secret)["']?[ \t]*[:=][ \t]*\S+/gi;

const namesBelow = query((snapshot, folder): ReadonlySet<string> => {
  const names = new Set<string>();
  const search = (parent: string): void => {
    for (const { name, kind, isLink } of snapshot.list(parent) ?? []) {
      const path = joinPath(parent, name);
      if (isLink || SKIPPED_FOLDERS.has(name)) continue;
      if (kind === 'folder') search(path);
      else if (SCRIPT.test(path) || PLAYBOOK.test(path)) {
        const bytes = snapshot.bytes(path);
        const phrases = bytes instanceof Uint8Array ? new TextDecoder().decode(bytes).match(NAMING) : [];
        // A page may well show a manifest, which makes nothing.
        const making = phrases?.filter((phrase) => !path.endsWith('.md') || /^create/i.test(phrase));
        for (const word of making?.join(' ').match(/[a-z0-9][-a-z0-9.]*/g) ?? []) names.add(word);
      }
    }
  };
  search(folder);
  return names;
});

/** Whether a script, a playbook, Terraform or a page of instructions may create an object of this name. */
export function isNamedInScripts(snapshot: Snapshot, name: string): boolean {
  return snapshot.ask(namesBelow, '').has(name);
}
