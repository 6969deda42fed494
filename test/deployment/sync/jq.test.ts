import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EACH, jqTo, pathsOfPointer } from '../../../server/src/deployment/sync/field-paths';
import { pointerTo } from '../../../server/src/document/pointer';
import { jqError, pathsOfJq } from '../../../server/src/deployment/sync/jq-parser';
import { fuzzing } from '../../support/fuzz';

const SEEDED = fuzzing(300);

const stepsOf = (expression: string) => pathsOfJq(expression)?.map(({ steps }) => steps);

describe('jq', () => {
  // Each verdict is that of gojq on del(…) around the expression.
  it.each([
    '.a."b-c"["d"].[0][]?',
    '.a[1:] , .b[:-1]',
    '.a | select(.b == "x\\(.c)y" and (.d | not)) // empty',
    '. as {a: [$x], $b} | .[$x]',
    'def f($a; g): g | a; f(1; .)',
    'reduce .a[] as $x (.; .[$x]) | try .b catch .',
    'if .a then .b elif .c then .d end',
    'label $out | .a, break $out',
    '{a, "b": 1, (.c): 2, if: -1,} | @base64 "\\(.)"',
    '.a # a comment\n',
    '.a-1',
  ])('compiles %j', (expression) => expect(jqError(expression)).toBeUndefined());

  it.each([
    ['spec.replicas', 'function not defined: spec'],
    ['.a.foo-bar', 'function not defined: bar'],
    ['.[$name]', 'variable not defined: $name'],
    ['/spec', 'unexpected token "/"'],
    ['.a[*]', 'unexpected token "*"'],
    [".['a']", `unexpected token "'"`],
    ['.a.', 'unexpected token ")"'],
    ['.a # a comment', 'unexpected EOF'],
    ['."a\\.b"', 'invalid escape'],
    ['."a', 'unterminated'],
    ['', 'unexpected token ")"'],
  ])('refuses %j', (expression, error) => expect(jqError(expression)).toContain(error));

  it('finds the fields that an expression selects', () => {
    expect(stepsOf('.a[] | (.b, .c[0])')).toEqual([
      ['a', EACH, 'b'],
      ['a', EACH, 'c', 0],
    ]);
    expect(stepsOf('.a, .b | .c')).toEqual([
      ['a', 'c'],
      ['b', 'c'],
    ]);
    expect(pathsOfJq('.a[] | select(.b == ")") | .c')).toMatchObject([{ steps: ['a', EACH, 'c'], isFiltered: true }]);
  });

  it.each(['.', '..', '.a[-1]', '.a[.b]', '.a // .b', '.a | keys', '."\\(.b)"', '.a) | del(.b'])(
    'does not guess at %j',
    (expression) => expect(pathsOfJq(expression)).toBeUndefined(),
  );

  it.each([
    ['deep', `${'('.repeat(4000)}.a${')'.repeat(4000)}`],
    ['long', '.a'.repeat(100_000)],
    ['explosive', Array(200).fill('(.a, .b)').join('|')],
  ])('gives up on a %s expression without blaming it', (_, expression) => {
    expect([jqError(expression), pathsOfJq(expression)]).toEqual([undefined, undefined]);
  });
});

describe('for any path', () => {
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('a', 'and', 'a-b', 'a.b/c', '~1', '\\(', '0'));
  const path = fc.array(fc.oneof(key, fc.nat(), fc.constant(EACH)), { minLength: 1, maxLength: 6 });

  it('the jq that is written for it compiles and reads back', () => {
    fc.assert(
      fc.property(path, (steps) => {
        expect(jqError(jqTo(steps))).toBeUndefined();
        expect(stepsOf(jqTo(steps))).toEqual([steps]);
      }),
      SEEDED,
    );
  });

  it('a pipe joins it to another and a comma sets it beside another', () => {
    fc.assert(
      fc.property(path, path, (a, b) => {
        expect(stepsOf(`${jqTo(a)} | ${jqTo(b)}`)).toEqual([[...a, ...b]]);
        expect(stepsOf(`(${jqTo(a)}), ${jqTo(b)}`)).toEqual([a, b]);
      }),
      SEEDED,
    );
  });

  it('the pointer that is written for it reads back', () => {
    fc.assert(
      fc.property(fc.array(key, { minLength: 1 }), (steps) => {
        expect(pathsOfPointer(pointerTo(steps)).map((one) => one.steps)).toEqual([steps]);
      }),
      SEEDED,
    );
  });
});

it('answers for any text, and finds paths only in what compiles', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ...'.a . .. [ ] [] ( ) { } ? | , : ; " \\( \\ $x - 1 select( as if then end def f #'.split(' '),
      ' ',
    ),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      // The line break ends a comment, which would otherwise swallow the bracket of del.
      const expression = `${pieces.join('')}\n`;
      expect(jqError(expression) !== undefined && pathsOfJq(expression) !== undefined).toBe(false);
    }),
    SEEDED,
  );
});
