import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { ALL_RULES } from '../../server/src/rules/index';
import { check } from '../support/repository';

describe.each(ALL_RULES.map((rule) => [rule.id, rule]))('the documentation of %s', (id, { docs }) => {
  const { base } = docs;

  it('has a bad example that gets the finding, with a fix only if one is described', () => {
    const findings = check({ ...base, ...docs.bad }, { base }).filter(({ rule }) => rule === id);
    expect(findings).not.toEqual([]);
    if (findings.some(({ fixes }) => fixes.length > 0)) expect(docs.fix).toBeTruthy();
  });

  it('has a good example that does not get it, nor any other warning or error', () => {
    const findings = check({ ...base, ...docs.bad, ...docs.good }, { base });
    const unwanted = findings.filter(
      ({ rule, severity }) => rule === id || severity === 'warning' || severity === 'error',
    );
    expect(unwanted.map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
  });
});

it('every rule has an id of its own, which is its file', () => {
  const folder = fileURLToPath(new URL('../../server/src/rules', import.meta.url));
  const declared = readdirSync(folder, { recursive: true })
    .map((path) => String(path).replaceAll('\\', '/'))
    .filter(
      (path) => path.endsWith('.ts') && /^export const \w+: Rule = /m.test(readFileSync(join(folder, path), 'utf8')),
    )
    .map((path) => path.replace(/\/.*\//, '/'));
  expect(ALL_RULES.map(({ id }) => `${id}.ts`).sort()).toEqual(declared.sort());
});
