import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { walk } from '../../server/src/document/access';
import { commentsIn } from '../../server/src/document/edit/block-extent';
import { applyChanges } from '../../server/src/document/edit/change';
import { planEdits } from '../../server/src/document/edit/plan';
import { applyEdits, combineEdits } from '../../server/src/document/edit/text-edit';
import { withLineFeeds } from '../../server/src/document/lines';
import { sameValue, toPlain } from '../../server/src/document/value';
import { read } from './support';

/** The text after the changes; `undefined` if they are withheld. */
function edited(text: string, ...changes) {
  const planned = planEdits(
    read(text)[0].value,
    changes,
    () => text,
    (path) => path[0] === 'a',
  );
  const edits = planned && combineEdits(planned);
  return edits && applyEdits(edits, () => text).get('a.yaml');
}

const set = (path: string, value) => ({ op: 'set', path: path.split('.'), value });
const append = (path: string, value) => ({ op: 'append', path: path.split('.'), value });
const move = (path: string, to: string) => ({ op: 'move', path: path.split('.'), to: to.split('.') });
const remove = (...path) => ({ op: 'remove', path });

describe("an edit keeps the author's style", () => {
  it.each([
    ['quotes', "a: 'x' # note\n", set('a', 'y'), "a: 'y' # note\n"],
    ['quotes where they are needed', 'a: x\n', set('a', 'yes'), 'a: "yes"\n'],
    ['quotes that spare escapes', 'a: "2"\n', set('a', '{"b":"2"}'), `a: '{"b":"2"}'\n`],
    ['four spaces', 'a:\n    b: 1\n', set('c.d', 2), 'a:\n    b: 1\nc:\n    d: 2\n'],
    ['lists that are not indented', 'a:\n- 1\n', append('b', 2), 'a:\n- 1\nb:\n- 2\n'],
    ['CRLF', 'a:\r\n  b: 1\r\n', set('a.c.d', 2), 'a:\r\n  b: 1\r\n  c:\r\n    d: 2\r\n'],
    ['no last line break', 'a: 1', set('b', 2), 'a: 1\nb: 2'],
    ['flow style', 'a: {b: 1}\n', set('a.c', ['x,y']), 'a: {b: 1, c: ["x,y"]}\n'],
    ['JSON', '{\n  "a": 1\n}\n', set('b', { c: 'd' }), '{\n  "a": 1,\n  "b": {"c": "d"}\n}\n'],
    ['the comments of what is removed', 'a: 1\n# above\nb: 2 # beside\n', remove('b'), 'a: 1\n# above\n# beside\n'],
    ['one blank line between entries', 'a: 1\n\nb: 2\n\nc: 3\n', remove('b'), 'a: 1\n\nc: 3\n'],
    ['a merge key', 'x: &x\n  b: 1\na:\n  <<: *x\n', set('a.c', 2), 'x: &x\n  b: 1\na:\n  <<: *x\n  c: 2\n'],
    [
      'a merge that is written in place',
      'a:\n  <<: { b: 1 }\n  c: 1\n',
      set('a.d', 2),
      'a:\n  <<: { b: 1 }\n  c: 1\n  d: 2\n',
    ],
    [
      'text of several lines',
      'a:\n  b: x # note\n',
      set('a.b', 'one\n\n  two\n'),
      'a:\n  b: | # note\n    one\n\n      two\n',
    ],
    ['an anchor', 'a: &a\n  b: 1\n', set('a.c', 2), 'a: &a\n  b: 1\n  c: 2\n'],
    [
      'a value as it is written, when moved',
      'a:\n  b: |\n    text\n  c: 1\n',
      { op: 'move', path: ['a', 'b'], to: ['b'] },
      'a:\n  c: 1\nb: |\n  text\n',
    ],
  ])('%s', (_, text, change, expected) => expect(edited(text, change)).toBe(expected));

  it.each([
    ['goes if it may', 'a:\n  b: 1\nc: 2\n', remove('a', 'b'), 'c: 2\n'],
    ['takes along what held only it', 'a:\n  b:\n    d: 1\nc: 2\n', remove('a', 'b', 'd'), 'c: 2\n'],
    ['stays otherwise', 'k:\n  b: 1\nc: 2\n', remove('k', 'b'), 'k: {}\nc: 2\n'],
    ['stays as an item', 'a:\n  - c: 1\n  - b: 1\n', remove('a', 1, 'b'), 'a:\n  - c: 1\n  - {}\n'],
    [
      'leaves a moved comment in one place',
      'a: # outer\n  b: 1 # inner\nc:\n  d: 2\n',
      { op: 'move', path: ['a', 'b'], to: ['c', 'b'] },
      '# outer\nc:\n  d: 2\n  b: 1 # inner\n',
    ],
  ])('and a map that it empties %s', (_, text, change, expected) => expect(edited(text, change)).toBe(expected));

  it("and may take the place of a file's only key", () => {
    expect(edited('a:\n  b: 1\n', { op: 'move', path: ['a', 'b'], to: ['c', 'b'] })).toBe('c:\n  b: 1\n');
  });

  it.each([
    ['a comment', 'l:\n  - g: v1\n    # why\n    j: 1\n', ['g'], 'l:\n  # why\n  - j: 1\n'],
    ['its own comment', 'l:\r\n- g: v1 # old\r\n  j: 1\r\n', ['g'], 'l:\r\n# old\r\n- j: 1\r\n'],
    ['another that goes', 'l:\n  - g: v1\n    h: |\n      # text\n    j: 1\n', ['g', 'h'], 'l:\n  - j: 1\n'],
  ])('and leaves no bare dash where the first entry of an item goes, before %s', (_, text, keys, expected) =>
    expect(edited(text, ...keys.map((key) => remove('l', 0, key)))).toBe(expected),
  );

  it.each([
    [
      'that are about a moved entry go with it',
      'k:\n  x: 1\n  # above\n  b:\n    y: 1\n    # z: 2\n  # next\n  w: 1\nc:\n  d: 2\n',
      [move('k.b', 'c.b')],
      'k:\n  x: 1\n  # next\n  w: 1\nc:\n  d: 2\n  # above\n  b:\n    y: 1\n    # z: 2\n',
    ],
    [
      'that head a part keep their blank line',
      'c:\n  d: 2\nx: 1\n\n# part\nb: 1\n',
      [move('b', 'c.b')],
      'c:\n  d: 2\n\n  # part\n  b: 1\nx: 1\n',
    ],
    [
      'further out than a moved entry go with it',
      'k:\n  c:\n    d: 2\n  # on b\n    b: 1\n  e: 3\n',
      [move('k.c.b', 'k.b')],
      'k:\n  c:\n    d: 2\n  e: 3\n  # on b\n  b: 1\n',
    ],
    ['that open the file stay', '# top\nb: 1\nc:\n  d: 2\n', [move('b', 'c.b')], '# top\nc:\n  d: 2\n  b: 1\n'],
    ['that end a map stay in it', 'k:\n  b: 1\n  # c: 2\n', [set('d', 3)], 'k:\n  b: 1\n  # c: 2\nd: 3\n'],
    [
      'and blank lines stay in place where a level is taken out',
      'x: 1\n\na: # all\n  b:\n    y: 1\n    # z: 2\n\n# aside\n  # on c\n  c: |\n    text\n  # last\nw: 1\n',
      [move('a.b', 'b'), move('a.c', 'c')],
      'x: 1\n\n# all\nb:\n  y: 1\n  # z: 2\n\n# aside\n# on c\nc: |\n  text\n# last\nw: 1\n',
    ],
  ])('and comments %s', (_, text, changes, expected) => expect(edited(text, ...changes)).toBe(expected));

  it('and is withheld where it would lose a comment', () => {
    expect(edited('a:\n  b: 1 # note\n  c: 2\n', set('a', 1))).toBeUndefined();
  });
});

const BLOCK = `# top
kind: Sample
metadata:
  name: "née 😀" # beside
  # above
  empty: {}
  blank:
spec:
  none: []
  script: |
    # not a comment
    echo
  items:
    - name: one
      args:
        - a
        - 'b'

    - name: two
      port: 80
  last: true
`;
const DATA = toPlain(read(BLOCK)[0].value);

const STYLES = {
  block: BLOCK,
  CRLF: BLOCK.replaceAll('\n', '\r\n'),
  CR: BLOCK.replaceAll('\n', '\r'),
  'no last line break': BLOCK.trimEnd(),
  'an indented document': BLOCK.replace(/^(?=.)/gm, '   '),
  'lists that are not indented': BLOCK.replace(/^ {8}- /gm, '      - ').replace(
    /^ {2}(?= {2}- name| {4}(?:args|port|- ))/gm,
    '',
  ),
  'wide dashes': BLOCK.replace(/^ {6}/gm, '        ').replace(/- name/g, '-   name'),
  'dashes on lines of their own': BLOCK.replace(/- name/g, '-\n      name'),
  'spaces before colons and at line ends': BLOCK.replace(/^( *(?:- )?\w+):(.*)/gm, '$1 :$2  '),
  'quoted keys': BLOCK.replace(/^( *(?:- )?)(\w+):/gm, '$1"$2":'),
  'anchors and tags': BLOCK.replace('spec:', 'spec: &spec')
    .replace('args:', 'args: !!seq')
    .replace('port: 80', 'port: &port 80'),
  flow: `kind: Sample\nmetadata: { name: née 😀, empty: {}, blank: }\nspec: {\n  none: [], script: "a",\n  items: [{name: one, args: [a, 'b',]}, {name: two, port: 80}], # beside\n  last: true,\n}\n`,
  'flow over many lines': stringify(DATA, { collectionStyle: 'flow', lineWidth: 20 }),
  JSON: JSON.stringify(DATA, undefined, '\t'),
  'compact JSON': JSON.stringify(DATA),
};

function everyChangeTo(root) {
  return [...walk(root)]
    .flatMap(({ path, value }) => [
      ...(value.kind === 'map' ? [{ op: 'set', path: [...path, 'new', 'deep'], value: ['a: b', { c: 1 }] }] : []),
      ...(value.kind === 'list' ? [{ op: 'append', path, value: { c: 'x', d: ['1'] } }] : []),
      ...(value.kind === 'scalar'
        ? ['text', 'one\ntwo', { c: [1] }].map((to) => ({ op: 'set', path, value: to }))
        : []),
      ...(path.length > 0 ? [{ op: 'remove', path }] : []),
      ...(value.kind === 'map' && value.entries.size > 0
        ? [
            [
              ...[...value.entries.keys()].map((key) => remove(...path, key)),
              { op: 'set', path: [...path, 'only'], value: 1 },
            ],
          ]
        : []),
      ...(typeof path.at(-1) === 'string'
        ? [
            { op: 'rename', path, key: 'renamed' },
            { op: 'move', path, to: path[0] === 'spec' ? ['metadata', 'moved'] : ['spec', 'moved'] },
          ]
        : []),
    ])
    .map((changes) => [changes].flat());
}

describe('every change to every place is made rightly or withheld, and few are withheld', () => {
  it.each(Object.entries(STYLES))('in %s', (_, text) => {
    const root = read(text)[0].value;
    const outcomes = everyChangeTo(root).map((change) => ({ change, after: edited(text, ...change) }));
    const made = outcomes.filter(({ after }) => after !== undefined);
    const wrong = made.filter(({ change, after }) => {
      const [{ value }] = read(after);
      const isRight = sameValue(value, applyChanges(root, change));
      const keepsLineEnds = !text.includes('\r') || !/(?<!\r)\n/.test(after);
      return (
        !isRight || !keepsLineEnds || commentsIn(withLineFeeds(text)).some((comment) => !after.includes(comment.trim()))
      );
    });
    expect(wrong.map(({ change, after }) => `${JSON.stringify(change)} ${JSON.stringify(after)}`)).toEqual([]);
    expect(made.length / outcomes.length).toBeGreaterThan(0.9);
  });
});
