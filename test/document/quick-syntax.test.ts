import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { composeSyntax } from '../../server/src/document/compose';
import { quickSyntax } from '../../server/src/document/quick-syntax';
import { ALL_RULES } from '../../server/src/rules/index';
import { fuzzing } from '../support/fuzz';

/** Returns whether the quick reader took the text. */
function expectAgreement(text, dialect) {
  const quick = quickSyntax(text, dialect);
  if (quick) expect(quick).toStrictEqual(composeSyntax(text, dialect));
  return quick !== undefined;
}

describe('the quick reader', () => {
  it.each([
    'a: 1\nb:\n  c: yes\n  d: ~\n  e:\nf: x:y#z\n',
    '\n# top\na: b # beside\n  # below\nc:   # none\n\n',
    'a:\n- b\n-\n- - c\n  -   d: e\n      f: g\nh: i',
    '"a b": \'it\'\'s\'\nc: "\\n\\u00e9"\n',
    'a: one\n  two\n\n  three\nb: "four\n  five"\nc:\n  six\n',
    'a: |\n  one\n\n    two\n\nb: >-\n  three\n  four\nc: |+ # kept\n  five\n\nd: |\n  six',
    'a: []\nb: { c: [1, "d", e f], "g": {} }\n',
    'a:\r\n  - b: |\r\n      c\r\n    d: e\r\n',
    'a: &x 1\nb: &y\n  c: *x\nd:\n  <<: [*y, { e: f }]\n  c: 2\n',
    'a: 1\nb:\n  c : 2\n  c : 3\na: 4\n',
    '{\n  "a":1,\n  "b": [\n    true,\n  ]\n}\n',
    '  on: 1.10\n  0x1f: é\n',
  ])('reads %j as the full parser does', (text) => {
    for (const dialect of ['kubectl', 'kustomize', 'fromYaml']) expect(expectAgreement(text, dialect)).toBe(true);
  });

  it.each([
    'a: *x\n',
    '- &x a: b\n',
    '<<: a\n',
    'a: !!str 1\n',
    'a: [b,\nc]\n',
    'a: b: c\n',
    'a: b\n c: d\n',
    'a:\n    b: c\n  d: e\n',
    'a:\n\tb: c\n',
    'a: "b\n',
    'a: "\\q"\n',
    'a: |-2\n   b\n',
    'text',
    `${'- '.repeat(300)}a`,
  ])('leaves %j to the full parser', (text) => {
    expect(quickSyntax(text, 'kubectl')).toBeUndefined();
  });

  it("agrees on the rules' examples, and takes most of them", () => {
    const texts = ALL_RULES.flatMap(({ docs }) => Object.values(docs.bad)).flatMap((text) => text.split(/^---/m));
    expect(texts.filter((text) => expectAgreement(text, 'kubectl')).length).toBeGreaterThan(texts.length * 0.8);
  });

  it('agrees on any lines that it takes', () => {
    const word = fc.constantFrom(
      ...['', '', 'a', 'b c', '1', 'yes', '~', '-x', '-', 'a:b', 'a#b', 'a: b', ': x', 'é', '\uFDD0', '<<'],
      ...['"q"', "'s''t'", '"e\\n"', '"\\x"', '"u', 'v"', "'w", "x'"],
      ...['[]', '{}', '[a, "b" ,[c]]', '{a: b, "c": [d]}', '{a : b}', '[a:b, -1]', '[a#b]'],
      ...['|', '|2', ':1', '|-', '|+', '>', '>-', '>+', '| # c', '# c', '#'],
      ...[
        '\t',
        'x\ty',
        '\u00a0',
        '\u2028',
        '...',
        '---',
        '%',
        '&a',
        '&a b',
        '*a',
        '[',
        '{',
        '}',
        '1,',
        '"k":1',
        '!t',
        '?',
        ',',
        ']',
        '@',
        '\\',
      ],
    );
    const line = fc.record({
      indent: fc.constantFrom(0, 0, 0, 2, 2, 1, 4),
      dash: fc.constantFrom('', '', '', '- ', '-  ', '- - '),
      colon: fc.constantFrom(': ', ': ', ': ', ':', undefined),
      word,
      end: fc.constantFrom('\n', '\n', '\n', '\r\n', ' \n', ' # c\n', '\n\n', '\n   \n', ''),
    });
    const written = ({ indent, dash, colon, word, end }, index) =>
      ' '.repeat(indent) + dash + (colon ? `k${index}${colon}` : '') + word + end;
    let taken = 0;
    fc.assert(
      fc.property(fc.array(line, { maxLength: 5 }), fc.constantFrom('kubectl', 'kustomize'), (lines, dialect) => {
        if (expectAgreement(lines.map(written).join(''), dialect)) taken++;
      }),
      fuzzing(10_000),
    );
    expect(taken).toBeGreaterThan(0);
  });
});
