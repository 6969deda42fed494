import { UNKNOWN_MARK } from './value';

const PLACEHOLDER = new RegExp(
  [
    /\$\{[^}\n]{1,200}\}/, // envsubst, Flux, Terraform
    /\$\([A-Za-z_][\w.-]*\)/, // kustomize vars
    /^\$[A-Z][A-Z0-9_]*$|\$ARGOCD_|^\$[A-Z][A-Z_]{2,}[-.]|[-.]\$[A-Z][A-Z_]{2,}(?:$|[-.])/,
    /\{\{|\{%|<%|\[\[-? ?\.\w/, // another program's template
    /<[A-Za-z][^<>\n]{0,200}>/, // <CLUSTER_NAME>, <path:secret#key>
    /< {0,9}[._]?[A-Za-z][\w:/#.-]{0,200} {0,9}(?:\|[^<>\n]{0,200})?>/, // argocd-vault-plugin's < key | base64encode >
    /__[A-Z][A-Z0-9_]*__|%%\w+%%|@@\w+@@|%[A-Z][A-Z_]{2,}%|@[A-Z][A-Z_]{2,}@|(?:^|[-.])\{[A-Z][A-Z_]{2,}\}|#\{\w+\}#?/,
    /<<[^<>\s]{1,200}>>|~\w+:[^~\s]{1,200}~/, // <<__name__>>, ~vault:path:key~
    /^ENC\[|^ref\+\w+:\/\/|^(?:>>)?(?:vault|bao):[\w/.-]{1,200}#/, // SOPS, vals, Bank-Vaults
    /^(?:change|replace|patch|set)[-_]?me$|^(?:placeholder|tbd|todo)$|^x{4,}$/,
    /(?:^|\/)(?:CHANGE|REPLACE|PATCH|SET)[-_]?ME|^(?:PLACEHOLDER|TBD|TODO|OVERRIDE)\b|^REPLACE_|(?:^|[-./@])YOUR_|\bREDACTED\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

const PLACEHOLDER_LINE =
  /^( *)(<[A-Za-z][\w. -]{0,200}>|\$\{[^}\n]{1,200}\}|\$[A-Z]\w*|__\w+__|%%\w+%%|@@\w+@@)(?= *\r?$)/gm;

/** The text, at the same length, with an unknown mark for each line that holds nothing but a placeholder. */
export function markPlaceholderLines(text: string): string {
  // A tag that is closed belongs to a file inside the YAML, such as Fluentd's or Apache's.
  const closed = new Set(Array.from(text.matchAll(/<\/(\w+)>/g), ([, name]) => name));
  return text.replace(PLACEHOLDER_LINE, (line: string, indent: string, token: string) =>
    closed.has(/^<(\w+)/.exec(token)?.[1] ?? '') ? line : indent + UNKNOWN_MARK.padEnd(token.length),
  );
}

/** Whether the text waits for something else to fill it in, so that what is deployed cannot be known. */
export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** A sentence in place of a name tells its reader what to fill in. In another script than Latin, any sentence may. */
export function isInstruction(text: string): boolean {
  // Not a placeholder, since a patch can select the name as it stands.
  if (/PLACEHOLDER|_HERE$/.test(text)) return true;
  return (
    text.indexOf(' ') < text.lastIndexOf(' ') &&
    /(?!\p{Script=Latin})\p{L}|\b(?:enter|your|here|fill|insert)\b/iu.test(text)
  );
}
