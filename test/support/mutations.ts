import fc from 'fast-check';

const SCRAPS = [
  '',
  '\n',
  ' ',
  '- ',
  ': ',
  '"',
  '[',
  '{',
  '}',
  '{{ ',
  ' }}',
  '&a ',
  '*a',
  '<<: ',
  '|\n',
  '\t',
  '#',
  '\n---\n',
  '😀',
  '\0',
];
const VALUES = [
  '',
  'null',
  '[]',
  '{}',
  '0',
  '-1',
  'true',
  '""',
  '[[]]',
  '[null]',
  '{a: b}',
  '"*"',
  '..',
  '<TOKEN>',
  '"{{ .x }}"',
  '__proto__',
  'constructor',
];

/** A function from a text to one that was cut short, typed into, or had a line or a value changed. */
export const mutation = fc.tuple(
  fc.nat(3),
  fc.nat(),
  fc.nat(12),
  fc.constantFrom(...SCRAPS),
  fc.constantFrom(...VALUES),
);
export function mutated(text: string, [kind, place, length, scrap, value]) {
  const offset = place % (text.length + 1);
  if (kind === 0) return text.slice(0, offset);
  if (kind === 1) return text.slice(0, offset) + scrap + text.slice(offset + length);
  const lines = text.split('\n');
  const index = place % lines.length;
  if (kind === 2) return lines.toSpliced(index, 1).join('\n');
  const [head = ''] = /^\s*(?:- )?(?:[\w./-]+:)?/.exec(lines[index]);
  const below = lines.slice(index + 1).findIndex((line) => line.search(/\S/) <= head.search(/[^\s-]/));
  return lines.toSpliced(index, 1 + Math.max(0, below), `${head} ${value}`).join('\n');
}
