import { styleText } from 'node:util';
import { hideCredentials } from '../semantic/sensitivity/credentials';

/** Users' text with control and direction characters made visible, so that it cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === '\t' ? ' ' : '\uFFFD',
  );
}

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'blue' | 'green' | 'cyan';

function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : process.stdout.isTTY && TERM !== 'dumb';
}

/** Printable text for standard output, in colour where that is wanted. */
export function styled(style: Style, text: string): string {
  return usesColour() ? styleText(style, printable(text), { validateStream: false }) : printable(text);
}

/** One line on standard error, so that it never mixes with a report. */
export function note(text: string): void {
  process.stderr.write(`synclint: ${printable(hideCredentials(text))}\n`);
}

/** JSON escapes most control characters itself, but not those that `printable` also guards against. */
export function toJson(data: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(data, undefined, 2).replace(/[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g, escape)}\n`;
}
