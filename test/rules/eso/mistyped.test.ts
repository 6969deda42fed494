import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fuzzing } from '../../support/fuzz';
import { mistyped } from '../../support/mistyped';
import { check } from '../../support/repository';
import * as esoRules from '../../../server/src/rules/eso/index';
import { fetching, inChart, inShop, secretFrom } from './support';

const ONLY = [...Object.values(esoRules).map(({ id }) => id), 'yaml/syntax'];
const TEMPLATE = '{{ .user }}:{{ .api-token | trim }}{{ if .tls.crt }}{{ index $ "user" }}{{ end }}{{ `{{ .user }}` }}';
const TYPOS = [...'.-"`$()| ', '{{', '}}', '{{-', ' end ', '1'];

it.each([
  ['a directory', inShop, TEMPLATE],
  ['a chart', inChart, '{{ .user | upper }}:{{ `{{ .api-token }}{{ usr }}` }}'],
])('survives a half-typed template in %s, and offers no fix that breaks the file', (_, deploy, template) => {
  const syntaxErrors = (findings) => findings.filter(({ rule }) => rule === 'yaml/syntax').length;
  const property = fc.property(mistyped(template, TYPOS), (text) => {
    const manifest = secretFrom('db', { template: `data:\n  url: 'x${text}'`, fetches: fetching('user', 'api-token') });
    const findings = check(deploy(manifest), { only: ONLY });
    for (const fix of findings.flatMap(({ fixes }) => fixes))
      expect(syntaxErrors(check(fix.files, { only: ONLY })), fix.title).toBeLessThanOrEqual(syntaxErrors(findings));
  });
  fc.assert(property, fuzzing(60));
});
