import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { hoverAt } from '../../server/src/analysis/ide/hover';
import { lensesIn } from '../../server/src/analysis/ide/lenses';
import { definitionsAt } from '../../server/src/analysis/ide/navigation';
import { commentsIn } from '../../server/src/document/edit/block-extent';
import { fuzzing } from '../support/fuzz';
import { mutated, mutation } from '../support/mutations';
import { analyse, check, type Files } from '../support/repository';
import { completionsAt } from '../support/cursor';
import { FIXTURES } from './fixtures';

const fixture = fc.oneof(fc.constant(FIXTURES[0]), { weight: 4, arbitrary: fc.constantFrom(...FIXTURES) });

const pick = (files: Files, index: number) => Object.keys(files)[index % Object.keys(files).length];

describe('any prefix or mutation of a fixture', () => {
  it('is analysed, fixed and asked about without a throw', () => {
    const property = fc.property(
      fixture,
      fc.nat(),
      fc.array(mutation, { minLength: 1, maxLength: 3 }),
      fc.nat(),
      ({ files, base }, index, mutations, place) => {
        const file = pick(files, index);
        const text = mutations.reduce(mutated, files[file]);
        const changed = { ...files, [file]: text };
        for (const { at } of check(changed, { base })) expect(at.end).toBeLessThanOrEqual(changed[at.file].length);
        const analysis = analyse(changed);
        for (const ask of [hoverAt, completionsAt, definitionsAt, lensesIn])
          ask(analysis, file, place % (text.length + 1));
      },
    );
    fc.assert(property, fuzzing(500));
  });
});

const isPlain = (file: string, text: string) =>
  !/templates\/|\.json$/.test(file) && parseAllDocuments(text).every(({ errors }) => errors.length === 0);
const rewritten = (options) => (text: string) =>
  parseAllDocuments(text, { version: '1.1' })
    .map((document) => stringify(document.toJS(), { version: '1.1', lineWidth: 0, ...options }))
    .join('---\n');

/** The ways in which people save the same YAML. */
const STYLES = {
  'as written': (text: string) => text,
  'with CRLF': (text: string) => text.replaceAll('\n', '\r\n'),
  'with no last line break': (text: string) => (/[|>]-?\n/.test(text) ? text : text.trimEnd()),
  'with comments': (text: string) =>
    /[|>]-?\n/.test(text)
      ? text
      : `# Überblick 😀\n${text.replace(/^(?!---).*\S$/gm, (line, at) => `${line} # note ${at}`)}`,
  'with four spaces': rewritten({ indent: 4 }),
  'with lists not indented': rewritten({ indentSeq: false }),
  'in flow style': rewritten({ collectionStyle: 'flow' }),
  'with all strings quoted': rewritten({ defaultStringType: 'QUOTE_DOUBLE' }),
};

describe.each(Object.entries(STYLES))('a fixture saved %s', (_, style) => {
  // These rules are about how the text is written.
  const aboutText = /^yaml\/|trailing-newline/;

  it.each(FIXTURES.filter(({ name }) => !aboutText.test(name)))(
    'gets the same findings and sound fixes: $name',
    ({ files, base }) => {
      const styled = Object.fromEntries(
        Object.entries(files).map(([file, text]) => [file, isPlain(file, text) ? style(text) : text]),
      );
      const findings = check(styled, { base });
      const gist = (all) => all.map(({ rule, severity, file, fixes }) => [file, rule, severity, fixes.length]).sort();
      expect(gist(findings)).toEqual(gist(check(files, { base })));
      for (const { rule, fixes } of findings) {
        for (const { title, edits, files: corrected } of fixes) {
          const count = (all, id) => all.filter((finding) => finding.rule === id).length;
          const left = analyse(corrected, { base }).findings();
          expect(count(left, rule), title).toBeLessThan(count(findings, rule));
          expect(count(left, 'yaml/syntax'), title).toBe(0);
          for (const file of new Set(edits.map((edit) => edit.file))) {
            for (const comment of commentsIn(styled[file])) expect(corrected[file], title).toContain(comment);
            if (styled[file].includes('\r\n')) expect(corrected[file], title).not.toMatch(/[^\r]\n/);
          }
        }
      }
    },
  );
});
