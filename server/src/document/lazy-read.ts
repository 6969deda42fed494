import { lazy } from '../util/memoize';
import { NOWHERE } from './origin';
import { type Entry, mapping, unknown, type Value } from './value';

/** A shorter block is parsed whole. */
const LARGE_BLOCK = 2048;
const KEY_ALONE = /^ *([A-Za-z][\w.-]*):[ \t]*\r?\n/;

/**
 * Reads YAML in block style, leaving each large member unparsed until it is looked at: a resource uses few of its CRD's
 * fields. The values have no origins. A part that does not parse by itself, as with an alias to another part, is unknown.
 */
export function readLazily(text: string, parse: (text: string) => Value | undefined): Value {
  const [, indent = '', opening = ''] = /^( *)(?!---)([^\s#].*)/m.exec(text) ?? [];
  if (text.length < LARGE_BLOCK || !/^(?:- |[\w.-]+:(?:\s|$))/.test(opening)) return parse(text) ?? unknown();
  if (opening.startsWith('- ')) {
    const items = text.split(new RegExp(`^${indent}- `, 'm')).slice(1);
    return {
      kind: 'list',
      items: items.map((item) => readLazily(`${indent}  ${item}`, parse)),
      open: false,
      origin: NOWHERE,
    };
  }
  const small: string[] = [];
  const large: Entry[] = [];
  for (const member of text.split(new RegExp(`^(?=${indent}[^\\s#-])`, 'm'))) {
    const [head, key] = (member.length >= LARGE_BLOCK && KEY_ALONE.exec(member)) || [];
    if (head === undefined || key === undefined) small.push(member);
    else {
      const read = lazy(() => readLazily(member.slice(head.length), parse));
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
