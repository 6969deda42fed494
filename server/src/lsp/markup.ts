import { type MarkupContent, MarkupKind } from 'vscode-languageserver';

/** The Markdown that hovers are written in. Code spans come first, so that the user's text in them stays as it is. */
const MARKUP = /(`+)(?!`)(.*?[^`])\1(?!`)|\[([^\]`]+)\]\((https?:\S+?)\)|\*\*/g;

export function toMarkup(kind: MarkupKind, markdown: string): MarkupContent {
  return { kind, value: kind === MarkupKind.Markdown ? markdown : markdown.replace(MARKUP, toPlain) };
}

function toPlain(_: string, _fence?: string, code?: string, text?: string, url?: string): string {
  if (code !== undefined) return code.replace(/^ (.*) $/, '$1');
  return url === undefined ? '' : `${text}: ${url}`;
}
