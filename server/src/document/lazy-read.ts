import { lazy, memoizeText } from '../util/memoize';
import { entryAt } from './access';
import { NOWHERE } from './origin';
import { type Entry, mapping, unknown, type Value } from './value';

/** A shorter block is parsed whole. */
const LARGE_BLOCK = 512;
const KEY_ALONE = /^ *([A-Za-z][\w.-]*):[ \t]*\r?\n/;
/** Most of a schema's text, and hardly ever looked at. */
const DESCRIPTION = /^ *(description): /;

/**
 * Reads YAML in block style, leaving the members of a large block unparsed until they are looked at: a resource uses few of its CRD's
 * fields. The values have no origins. A part that does not parse by itself, as with an alias to another part, is unknown.
 */
export function readLazily(text: string, parse: (text: string) => Value | undefined): Value {
  const [, indent = '', opening = ''] = /^( *)(?!---)([^\s#].*)/m.exec(text) ?? [];
  if (text.length < LARGE_BLOCK || !/^(?:- |[\w.-]+:(?:\s|$))/.test(opening)) return parse(text) ?? unknown();
  if (opening.startsWith('- ')) {
    const items = `\n${text}`.split(`\n${indent}- `).slice(1);
    return {
      kind: 'list',
      items: items.map((item) => readLazily(`${indent}  ${item}\n`, parse)),
      open: false,
      origin: NOWHERE,
    };
  }
  const small: string[] = [];
  const large: Entry[] = [];
  for (const member of membersOf(text, indent)) {
    const [head, key] = KEY_ALONE.exec(member) ?? DESCRIPTION.exec(member) ?? [];
    if (head === undefined || key === undefined) small.push(member);
    else {
      const read = lazy(() =>
        member.length < LARGE_BLOCK || !head.endsWith('\n')
          ? (entryAt(parse(member), key)?.value ?? unknown())
          : readLazily(member.slice(head.length), parse),
      );
      large.push({
        key,
        keyOrigin: NOWHERE,
        get value(): Value {
          return read();
        },
      });
    }
  }
  const rest = small.some((member) => /^ *(?!---)[^\s#]/m.test(member)) ? parse(small.join('')) : mapping();
  return rest?.kind === 'map' ? mapping([...rest.entries.values(), ...large], NOWHERE, rest.open) : unknown();
}

const memberStartAt = memoizeText((indent) => new RegExp(`\\n${indent}[^\\s#-]`, 'g'));

function membersOf(text: string, indent: string): string[] {
  const starts = [0, ...[...text.matchAll(memberStartAt(indent))].map(({ index }) => index + 1)];
  return starts.map((start, at) => text.slice(start, starts[at + 1]));
}
