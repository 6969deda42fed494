import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ARGO_GLOB, FOLDER_GLOB, matchesGlob, PATH_GLOB, SEPARATED_GLOB } from '../../server/src/util/glob';
import { fuzzing } from '../support/fuzz';

const SEEDED = fuzzing(300);
const DIALECTS = { ARGO_GLOB, SEPARATED_GLOB, PATH_GLOB, FOLDER_GLOB };

it.each([
  ['*.yaml', 'a/b.yaml', 'ARGO_GLOB'],
  ['a/**/c', 'a/b/b/c', 'ARGO_GLOB SEPARATED_GLOB FOLDER_GLOB'],
  ['a/**/c', 'a/c', 'FOLDER_GLOB'],
  ['{a,b}', 'b', 'ARGO_GLOB SEPARATED_GLOB FOLDER_GLOB'],
  ['{a,b', 'b', 'ARGO_GLOB SEPARATED_GLOB'],
  ['[!a]', 'b', 'ARGO_GLOB SEPARATED_GLOB FOLDER_GLOB'],
  ['[^a]', 'b', 'PATH_GLOB FOLDER_GLOB'],
  ['[a', 'a', ''],
])('%s matches %s in: %s', (pattern, text, expected) => {
  const matching = Object.keys(DIALECTS).filter((name) => matchesGlob(pattern, text, DIALECTS[name]));
  expect(matching.join(' ')).toBe(expected);
});

it('matches a list of hundreds of file names', () => {
  const list = `{${Array.from({ length: 500 }, (_, index) => `network-policy-${index}.yaml`).join(',')}}`;
  expect(matchesGlob(list, 'network-policy-499.yaml')).toBe(true);
  expect(matchesGlob(list, 'network-policy-500.yaml')).toBe(false);
});

it('answers patterns that make a backtracking matcher run for ever or run out of stack', () => {
  expect(matchesGlob(`${'*a'.repeat(200)}b`, 'a'.repeat(400))).toBe(false);
  expect(matchesGlob(`${'{a,a}'.repeat(200)}b`, 'a'.repeat(201))).toBe(false);
  expect(matchesGlob('{'.repeat(2000), 'a')).toBe(false);
});

describe.each(Object.entries(DIALECTS))('%s', (_, dialect) => {
  const text = fc.string({ unit: fc.constantFrom(...'ab/'), maxLength: 6 });

  it('agrees with the regular expression that a pattern stands for', () => {
    const any = dialect.stopsAtSlash ? '[^/]' : '.';
    const atom = fc.constantFrom(
      ...['a', 'b', '/'].map((one) => [one, one]),
      ['?', any],
      ['*a', `${any}*a`],
      ['[a-b]', '[ab]'],
      [`[${dialect.negation ?? '!'}a]`, '[^a]'],
      ...(dialect.doubleStar ? [['**b', '.*b']] : []),
    );
    const joined = (parts, between = ['', '']) =>
      between.map((glue, side) => parts.map((part) => part[side]).join(glue));
    const sequence = (item) => fc.array(item, { maxLength: 3 }).map((parts) => joined(parts));
    const choice = fc
      .array(sequence(atom), { minLength: 1, maxLength: 3 })
      .map((parts) => joined(parts, [',', '|']))
      .map(([glob, regex]) => [`{${glob}}`, `(?:${regex})`]);
    fc.assert(
      fc.property(sequence(dialect.braces ? fc.oneof(atom, choice) : atom), text, ([glob, regex], subject) => {
        expect(matchesGlob(glob, subject, dialect)).toBe(new RegExp(`^${regex}$`).test(subject));
      }),
      SEEDED,
    );
  });

  it('matches any text by its escaped self, and nothing longer', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.string(), (some, symbols) => {
        const pattern = (some + symbols).replace(/[*?[\]{}\\]/g, '\\$&');
        expect(matchesGlob(pattern, some + symbols, dialect)).toBe(true);
        expect(matchesGlob(pattern, `${some + symbols}a`, dialect)).toBe(false);
      }),
      SEEDED,
    );
  });

  it('never finds a letter that a malformed pattern does not offer', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'ab/{},]\\') }), text, (pattern, subject) => {
        expect(matchesGlob(pattern, `${subject}z`, dialect)).toBe(false);
      }),
      SEEDED,
    );
  });
});
