import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { configMap, web } from '../support/builds/helm';
import { inFolder } from '../support/program';
import { application, chart } from '../support/repository';
import { findings, synclint } from './support';

const BESIDE = { 'helpers/_colour.tpl': '{{ define "colour" }}blue{{ end }}', 'texts/colour.txt': 'blue' };

function rulesWith(action: string, links: Record<string, string>, more = {}) {
  const folder = inFolder(web(configMap(action), { more: { ...BESIDE, ...more } }));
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

const IN_DOCS = { 'web/docs/a.txt': '' };

it.each([
  ['beside its templates', 'web/LICENSE', {}],
  ['among them', 'web/templates/a.yaml', {}],
  ['that .helmignore names', 'web/LICENSE', { 'web/.helmignore': 'LICENSE' }],
  ['in a folder', 'web/docs/LICENSE', IN_DOCS],
])("reports a chart's link to nothing %s", (_, link, more) => {
  expect(rulesWith('blue', { [link]: '../gone' }, more)).toEqual(['helm/invalid-chart']);
});

it.each([
  ['to a file', 'web/LICENSE', '../texts/colour.txt', {}],
  ['in a folder that .helmignore names', 'web/docs/LICENSE', '../gone', { ...IN_DOCS, 'web/.helmignore': 'docs/' }],
  ['that Git ignores', 'web/result', '../gone', { '.gitignore': 'result' }],
  ['into a submodule', 'web/LICENSE', '../lib/LICENSE', { '.gitmodules': '[submodule "lib"]\n  path = lib\n' }],
  ['outside the chart', 'texts/LICENSE', '../gone', {}],
  ['in a plain directory, which Argo CD skips', 'apps/old.yaml', '../gone', { 'root.yaml': application('apps') }],
])('says nothing of a link %s', (_, link, target, more) => {
  expect(rulesWith('blue', { [link]: target }, more)).toEqual([]);
});

it('comes to an end in links that lead back', () => {
  expect(rulesWith('blue', { 'web/again': '.', 'web/up': '..' })).toEqual([]);
});

it.each([
  ['a folder among its templates', 'templates/common', '../../common'],
  ['its folder of templates', 'templates', '../common'],
  ['a template', 'templates/env.yaml', '../../common/env.yaml'],
])('proves a fix on every chart that links to %s', (_, link, target) => {
  const fixedWith = (other: string) => {
    const templates = link === 'templates' ? {} : { '_none.tpl': '' };
    const folder = inFolder({
      'apps/web.yaml': application('web'),
      'apps/api.yaml': application('api'),
      ...chart('web', templates, 'size: 1\n'),
      ...chart('api', templates, `size: ${other}\n`),
      'common/env.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: env\ndata:\n  size: {{ .Values.size }}\n',
    });
    for (const name of ['web', 'api']) symlinkSync(target, join(folder, name, link));
    const { stderr } = synclint(folder, ['check', '--fix']);
    return { stderr, isQuoted: readFileSync(join(folder, 'common/env.yaml'), 'utf8').includes('| quote') };
  };
  expect(fixedWith(`'"2"'`)).toEqual({ stderr: expect.stringContaining('in the app api'), isQuoted: false });
  for (const other of ['large', '2'])
    expect(fixedWith(other)).toEqual({ stderr: expect.not.stringMatching(/left out|not fixed/), isQuoted: true });
});
