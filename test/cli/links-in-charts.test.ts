import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { configMap, web } from '../support/builds/helm';
import { inFolder } from '../support/program';
import { findings } from './support';

const BESIDE = { 'helpers/_colour.tpl': '{{ define "colour" }}blue{{ end }}', 'texts/colour.txt': 'blue' };

function rulesWith(action: string, links: Record<string, string>) {
  const folder = inFolder(web(configMap(action), { more: BESIDE }));
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(folder, link));
  return findings(folder).map(({ rule }) => rule);
}

it.each([
  ['{{ include "colour" . }}', { 'web/templates/helpers': '../../helpers' }],
  [
    '{{ (.Files.Glob "files/*.txt").AsConfig | fromYaml | values | first | required "none" }}',
    { 'web/files': '../texts' },
  ],
])('follows a link to a folder for %s', (action, links) => {
  expect(rulesWith(action, {})).toEqual(['helm/template-fails']);
  expect(rulesWith(action, links)).not.toContain('helm/template-fails');
});

it('comes to an end in links that lead back', () => {
  expect(rulesWith('blue', { 'web/again': '.', 'web/up': '..' })).toEqual([]);
});
