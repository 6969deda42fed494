import { oncePer } from '../deployment/lazy';
import { outlineAt, type OutlinedDocument } from './outline';

const HARMLESS_LINE = /^(?:(?:apiVersion|kind|type|immutable):|\w+:\s*$|---|\s*$)/;
const CREDENTIAL = /(?:password|passphrase|token|(?:private|access|api)_?key)["']?:[ \t]+[^\s#{]/i;

const mentionsSecret = oncePer(({ text }: OutlinedDocument) => /\bkind"?: *["']?Secret\b/.test(text));

/** Whether the line at an offset may hold a Secret's data, a generator's literal or a credential among values. */
export function mayHoldSecret(text: string, offset: number): boolean {
  const { line, keys, document } = outlineAt(text, offset);
  if (CREDENTIAL.test(line) || (keys.includes('secretGenerator') && line.includes('='))) return true;
  if (!mentionsSecret(document)) return false;
  const { kind } = document;
  const hasInlineData = /\b(?:data|stringData)\\?"?:\s*\S/.test(line);
  // A Secret inside something else: a patch, a list or a chart's extra objects.
  if (!/^["']?Secret\b/.test(kind ?? '')) return hasInlineData || keys.some((key) => /^(?:string)?data$/i.test(key));
  // Misspelt or misindented data is the likeliest thing to be flagged, so only what is surely harmless is shown.
  const isHarmless = keys.includes('metadata') || HARMLESS_LINE.test(line);
  return !isHarmless || hasInlineData;
}

/** The line at an offset, with only its key if the rest may be secret. */
export function showableLine(text: string, offset: number): string {
  const { line } = outlineAt(text, offset);
  return mayHoldSecret(text, offset) ? `${/^\s*(?:"?[\w.-]+"?:(?=\s))?/.exec(line)?.[0] ?? ''} (hidden)` : line;
}
