import { type Identifier, parse } from 'luaparse';

/** The parser's words start with a position, and end with the text that it met, which may be a secret. */
const PLACE_AND_QUOTES = /^\S+ |(?: near|(?<=string|identifier|number)) '[^]*/g;

interface Reading {
  readonly mistake?: { readonly start: number; readonly reason: string };
  /** The first use of each. */
  readonly globals: readonly { readonly name: string; readonly start: number }[];
}

/** Argo CD's Lua is 5.1 with `goto`, so either version may take a script. The one that reads further has the mistake. */
export function readLua(script: string): Reading {
  // Argo CD takes any escape, and 5.2 does not. A bracket may end a long string.
  const plain = script.replace(/\\[^\]\r\n]/g, '\\n');
  const older = readAs('5.1', plain);
  const newer = older.mistake ? readAs('5.2', plain) : older;
  return (newer.mistake?.start ?? Infinity) > (older.mistake?.start ?? Infinity) ? newer : older;
}

function readAs(luaVersion: '5.1' | '5.2', script: string): Reading {
  try {
    const chunk: object = parse(script, { luaVersion, comments: false, scope: true, ranges: true });
    const { globals } = chunk as { globals: (Identifier & { range: [number, number] })[] };
    return { globals: globals.map(({ name, range: [start] }) => ({ name, start })) };
  } catch (error) {
    // Anything else is the parser's own limit, such as its depth.
    if (!(error instanceof SyntaxError)) return { globals: [] };
    const { index, message } = error as SyntaxError & { index: number };
    const reason = script.startsWith('!=', index) ? 'write ~= for !=' : message.replace(PLACE_AND_QUOTES, '');
    return { mistake: { start: index, reason }, globals: [] };
  }
}
