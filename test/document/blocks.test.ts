import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { at, search, walk } from '../../server/src/document/access';
import { contentIdOf } from '../../server/src/document/content-id';
import { readDocuments } from '../../server/src/document/read';
import { fileText, TextBuilder } from '../../server/src/document/traced-text';
import { UNKNOWN_MARK } from '../../server/src/document/value';
import { ContentCache } from '../../server/src/util/content-cache';
import { fuzzing } from '../support/fuzz';
import { read, shown } from './support';

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    note: >
      Folded
      text

    empty:
spec:
  # The only one.
  containers:
  - name: web
    args: [a, b]
    command:
      - sh
      - |
        key: value
    env:
      - name: A
        value: "1"
      - name: B
        value: yes
    resources:
      limits:
        memory: 1Gi
  volumes:
    - name: data
      emptyDir: {}
`;

/** All that was read, with every origin. */
const inFull = (documents) =>
  JSON.stringify(documents, (key, value) =>
    key === 'entries' ? [...value.values()] : key === 'trace' ? value?.() : value,
  );

const after = (earlier, text, reader = 'kubectl') => {
  const cache = new ContentCache();
  return [read(earlier, reader, cache), read(text, reader, cache)];
};

const SLIPS = [
  ...['  $&', '# $&', '$&\n$&', '$& "', '$& [', '$& |', '$&\r', '$&\n\n', '$&\n\t', ''].map((to) => [/.*/, to]),
  ...[':', ':  # why', ': &a', ': &a {b: c}', ': *a', ': "', ': !!str 1', ': >+'].map((to) => [/:.*/, to]),
  ...['<<: *a', '<<:', '- $&', '? $&', '-', '- ', ']', '|', UNKNOWN_MARK, '_: _', '- _'].map((to) => [/\S.*/, to]),
  [/^ {1,2}/, ''],
  [/ /, '\t'],
  [/ /, '\u00a0'],
  [/:.*/, ':\n\t'],
  ['- ', '  '],
];

describe('a document with blocks that were parsed before', () => {
  it('shares the content of what it repeats, and not of what differs', () => {
    const [[first], [second]] = after(POD, `# Moved.\n${POD.replace('name: web', 'name: other')}`);
    const idsAt = (...path) => [first, second].map(({ value }) => contentIdOf(at(value, ...path)));
    expect(new Set(idsAt('spec', 'containers', 0, 'resources')).size).toBe(1);
    expect(new Set(idsAt('metadata')).size).toBe(2);
  });

  it.each([
    ['a quoted string', 'text: "one\n  name: web\n  two"\n', { text: 'one name: web two' }],
    ['a flow map', 'text: {\n  name: web\n  }\n', { text: { name: 'web' } }],
    ['a block scalar', 'text: | # kept\n  name: web\n', { text: 'name: web\n' }],
  ])('does not take the lines of %s for a block', (_, text, expected) => {
    expect(shown(after(POD, text)[1][0].value)).toEqual(expected);
  });

  it.each([
    ['a line that starts with a no-break space', 'a: 1\n\u00a0b: 2\n', 'a: 1\n\u00a0b: 2\nc: 3\n'],
    ['a tab that only the next line makes a mistake', 'a:\n  b:\n\t\nc: 1\n', 'a:\n  b:\n\t\n  d: 1\nc: 1\n'],
  ])('keeps %s', (_, earlier, text) => {
    expect(inFull(after(earlier, text)[1])).toBe(inFull(read(text)));
  });

  it('reads an alias by the anchor of its own document', () => {
    const [, [document]] = after('a: &x 1\nb:\n  c: *x\n', 'a: &x 2\nb:\n  c: *x\n');
    expect(shown(document.value)).toEqual({ a: 2, b: { c: 2 } });
  });

  it('reads as it does alone, after any slips', () => {
    const lines = POD.split('\n');
    const slipped = fc
      .array(fc.tuple(fc.nat(lines.length - 1), fc.constantFrom(...SLIPS)), { maxLength: 3 })
      .map((slips) =>
        slips.reduce((all, [line, slip]) => all.with(line, all[line].replace(...slip)), lines).join('\n'),
      );
    const cache = new ContentCache();
    fc.assert(
      fc.property(slipped, fc.constantFrom('kubectl', 'kustomize'), (text, reader) => {
        expect(inFull(read(text, reader, cache))).toBe(inFull(read(text, reader)));
      }),
      fuzzing(1500),
    );
  });

  it('shares no content that stands under a condition', () => {
    const cache = new ContentCache();
    const text = 'a:\n  b: 1\nc:\n  d: 2\n';
    const { origin } = fileText('a.yaml', text).pieces[0];
    const doubtful = new TextBuilder()
      .write('a:\n  b: 1\nc:\n', { origin })
      .write('  d: 2\n', { origin, condition: { parent: undefined } });
    const values = [read(text, 'kubectl', cache), readDocuments(doubtful.build(), 'kubectl', cache)];
    const idsAt = (...path) => new Set(values.map(([{ value }]) => contentIdOf(at(value, ...path))));
    expect([idsAt('a').size, idsAt('c').size, idsAt().size]).toEqual([1, 2, 2]);
  });

  it('is searched with the origins of a walk', () => {
    const [, [{ value }]] = after(POD, `# Moved.\n${POD}`);
    const isName = (path) => path.at(-1) === 'name';
    const found = search(value, (_, path) => isName(path));
    expect(found).toHaveLength(5);
    expect(found).toEqual(walk(value).filter(({ path }) => isName(path)));
  });
});
