import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { commentsIn } from '../../server/src/document/edit/block-extent';
import { RULES_BY_ID } from '../../server/src/rules/index';
import { analyse, check, type Files } from './repository';

interface Case {
  name: string;
  files: Files;
  /** For a rule that judges changes: the whole repository at the base revision. */
  base?: Files;
}

interface Miss extends Case {
  /** The files are loaded, and the point is that the rule is given none of them: they are of another kind, say. */
  isOutOfScope?: boolean;
}

interface ExpectedFix {
  title: RegExp | string;
  safe?: boolean;
  /** By file: text that it must hold afterwards, and text that it must not. */
  has?: Record<string, string | string[]>;
  lacks?: Record<string, string | string[]>;
}

interface Hit extends Case {
  /** Of the first finding. */
  severity?: string;
  message?: RegExp | string;
  /** Every fix of the first finding, in order. */
  fixes?: ExpectedFix[];
}

/**
 * Tests a rule through text in, findings out. In a hit, «…» marks the exact range of each finding, whose message is snapshotted.
 * Every fix that is offered must leave YAML that parses, fewer findings of the rule, and all comments.
 */
export function testRule(id: string, { hits, misses }: { hits: Hit[]; misses: Miss[] }) {
  describe(id, () => {
    it('is registered, and has hits and near misses that all differ', () => {
      expect(RULES_BY_ID.has(id)).toBe(true);
      expect(Math.min(hits.length, misses.length)).toBeGreaterThan(0);
      const repositories = [...hits, ...misses].map(({ files, base }) => JSON.stringify([unmarked(files), base]));
      expect(new Set(repositories).size).toBe(repositories.length);
    });
    for (const hit of hits) it(`reports ${hit.name}`, () => expectHit(id, hit));
    for (const miss of misses) it(`is quiet on ${miss.name}`, () => expectMiss(id, miss));
  });
}

/** A near miss that does not parse, or that the rule is never given, would pass for the wrong reason. */
function expectMiss(id: string, { files, base, isOutOfScope = false }: Miss) {
  const rule = RULES_BY_ID.get(id);
  const checks = Object.keys(rule).filter((key) => typeof rule[key] === 'function');
  const spies = checks.map((key) => vi.spyOn(rule, key));
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
  const analysis = analyse(files, { only: [id, 'yaml/syntax'], base });
  expect(analysis.findings().map(({ message }) => message)).toEqual([]);
  expect([...analysis.crashes]).toEqual([]);
  // The rules about comments and the configuration have no check of their own.
  if (checks.length === 0) return;
  expect(analysis.units().length, 'units loaded').toBeGreaterThan(0);
  const hasRun = spies.some((spy) => spy.mock.calls.length > 0);
  expect(hasRun, `whether ${id} ran`).toBe(!isOutOfScope);
}

function unmarked(files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replace(/[«»]/g, '')]));
}

function markedRanges(files: Files) {
  return Object.keys(files)
    .sort()
    .flatMap((file) =>
      [...files[file].matchAll(/«([^»]*)»/g)].map(({ 1: text, index }, count) => ({
        file,
        start: index - 2 * count,
        text,
      })),
    );
}

function expectHit(id: string, { files: marked, base, severity, message, fixes }: Hit) {
  const files = unmarked(marked);
  const findings = check(files, { only: [id], base });
  expect(findings.map(({ file, at, text }) => ({ file, start: at.start, text }))).toEqual(markedRanges(marked));
  expect(findings.length).toBeGreaterThan(0);
  expect(findings.map((finding) => `${finding.severity}: ${finding.message}`).join('\n')).toMatchSnapshot();
  const [first] = findings;
  if (severity) expect(first.severity).toBe(severity);
  if (message) expect(first.message).toMatch(message);
  if (fixes) expect(first.fixes.map(({ title }) => title)).toHaveLength(fixes.length);
  for (const [index, { title, safe, has = {}, lacks = {} }] of (fixes ?? []).entries()) {
    const fix = first.fixes[index];
    expect(fix.title).toMatch(title);
    if (safe !== undefined) expect(fix.safe).toBe(safe);
    for (const [file, parts] of Object.entries(has))
      for (const part of [parts].flat()) expect(fix.files[file]).toContain(part);
    for (const [file, parts] of Object.entries(lacks))
      for (const part of [parts].flat()) expect(fix.files[file]).not.toContain(part);
  }
  for (const fix of findings.flatMap((finding) => finding.fixes)) {
    const left = check(fix.files, { only: [id, 'yaml/syntax'], base });
    expect(
      left.filter(({ rule }) => rule !== id),
      fix.title,
    ).toEqual([]);
    expect(left.length, `${fix.title} leaves the finding`).toBeLessThan(findings.length);
    for (const [file, text] of Object.entries(files)) {
      for (const comment of commentsIn(text))
        if (!comment.includes('synclint-ignore')) expect(fix.files[file], fix.title).toContain(comment);
    }
  }
}
