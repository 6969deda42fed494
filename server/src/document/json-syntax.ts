// `JSON.parse` gives no place for some mistakes, and quotes the text, which may be secret.

/** Where a text stops being what it should be. */
export interface Mistake {
  readonly start: number;
  readonly end: number;
  readonly reason: string;
}

type Expected = 'value' | 'key' | ':' | ',';

const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[{}[\]:,]|[^\s{}[\]:,"]+/g;
const NEEDS: Readonly<Record<Expected, string>> = {
  value: 'a value is needed here, and text takes double quotes',
  key: 'a key in double quotes is needed here',
  ':': 'a colon is missing before this',
  ',': 'a comma or a closing bracket is missing before this',
};

/**
 * The first comma after a last member, and the first other mistake, past which nothing can be read.
 * Several values in a row count as sound, as streams of them are common.
 */
export function jsonMistakesIn(text: string): Mistake[] {
  const commas: Mistake[] = [];
  const closers: string[] = [];
  let expected: Expected = 'value';
  let last = { token: '', start: 0, end: 0 };
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const here = { token, start, end: start + token.length };
    if (token === closers.at(-1) && (expected === ',' || /^[{[,]$/.test(last.token))) {
      if (last.token === ',') commas[0] ??= { ...last, reason: 'a comma follows the last member' };
      closers.pop();
      expected = closers.length > 0 ? ',' : 'value';
    } else if ((token === ':' || token === ',') && token === expected) {
      expected = token === ',' && closers.at(-1) === '}' ? 'key' : 'value';
    } else if (expected === 'value' && (token === '{' || token === '[')) {
      closers.push(token === '{' ? '}' : ']');
      expected = token === '{' ? 'key' : 'value';
    } else if (expected === ':' || expected === ',' || !isJson(token) || (expected === 'key' && token[0] !== '"')) {
      const isBadString = token[0] === '"' && (expected === 'key' || expected === 'value');
      const isLeftOver = closers.length === 0 && last.token !== '';
      const reason = isLeftOver ? 'this comes after its end' : NEEDS[expected];
      return [
        ...commas,
        { ...here, reason: isBadString ? 'this string is not closed, or has a tab or a bad escape' : reason },
      ];
    } else {
      expected = expected === 'key' ? ':' : closers.length > 0 ? ',' : 'value';
    }
    last = here;
  }
  return closers.length > 0 ? [...commas, { ...last, reason: `it ends without a closing ${closers.at(-1)}` }] : commas;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The text, at the same length, with the inside of each string blanked. */
export function withoutJsonStrings(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"/g, (string) => `"${' '.repeat(string.length - 2)}"`);
}
