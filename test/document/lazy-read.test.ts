import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { at } from '../../server/src/document/access';
import { readLazily } from '../../server/src/document/lazy-read';
import { readDocuments } from '../../server/src/document/read';
import { tracedFrom } from '../../server/src/document/traced-text';
import { toPlain } from '../../server/src/document/value';

const parse = (text) => readDocuments(tracedFrom(text), 'kubectl', undefined)[0]?.value;

const schema = (depth) =>
  depth === 0
    ? { type: 'string', description: 'One line.\n- not: an item\n\n# no comment\n'.repeat(8) }
    : {
        type: 'object',
        description: 'Folded words, '.repeat(depth * 90).trim(),
        required: ['a', 'b'],
        properties: { a: schema(depth - 1), b: schema(depth - 1), description: schema(0), 'x y': schema(depth - 1) },
      };
const CRD = { spec: { versions: ['v1', 'v2'].map((name) => ({ schema: schema(3), name })) } };

describe('reading lazily', () => {
  it.each([
    ['indented lists', stringify(CRD)],
    ["lists at their key's column", stringify(CRD, { indentSeq: false })],
    ['a separator, comments and CRLF', `---\n# top\n${stringify(CRD)}# end\n`.replaceAll('\n', '\r\n')],
    ['JSON', JSON.stringify(CRD, undefined, 2)],
  ])('gives what a whole parse gives, with %s', (_, text) => {
    expect(toPlain(readLazily(text, parse))).toEqual(CRD);
  });

  it('parses little more than what is looked at', () => {
    const text = stringify(CRD);
    let parsed = 0;
    const value = readLazily(text, (part) => ((parsed += part.length), parse(part)));
    expect(toPlain(at(value, 'spec', 'versions', 1, 'schema', 'properties', 'a', 'type'))).toBe('object');
    expect(parsed).toBeLessThan(text.length / 3);
  });

  it('takes a part that needs an anchor of another part for unknown', () => {
    const value = readLazily(`a: &shared 1\nb:\n  c: *shared\n  d: ${'x'.repeat(3000)}\n`, parse);
    expect(at(value, 'b')?.kind).toBe('unknown');
  });
});
