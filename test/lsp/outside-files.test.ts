import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { application } from '../../server/src/rules/examples';
import { inFolder } from '../support/program';
import { chart } from '../support/repository';
import { configMap, packedChart } from '../support/servers';
import { editorOn, opened } from './editor';

const DEFAULTS = 'replicas: 1\n# The look.\ntheme: dark\n';
const TEMPLATE = `${configMap('look')}data:\n  theme: {{ .Values.theme }}\n`;
const APP = application('web', {
  source:
    'repoURL: https://charts.example.com\nchart: web\ntargetRevision: 1.0.0\nhelm:\n  valuesObject:\n    theme: light',
});

async function withPulledChart(settings: object) {
  const charts = inFolder({
    'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    'web/values.yaml': DEFAULTS,
    'web/templates/look.yaml': TEMPLATE,
  });
  const editor = await opened({ 'web.yaml': APP }, 'web.yaml', { settings: { chartFolders: [charts], ...settings } });
  return { charts, editor };
}

it("opens a value's default and a resource's template in a remote chart, for reading", async () => {
  const { editor } = await withPulledChart({ showsRendered: true });
  const [{ uri, range }] = await editor.ask('definition', 'web.yaml', 'theme');
  expect([uri.split(':')[0], range.start]).toEqual(['synclint-outside', { line: 2, character: 0 }]);
  expect(await editor.request('synclint/render', { uri })).toBe(DEFAULTS);
  const [{ location }] = await editor.plan('web', 'Sync, wave 0');
  expect(await editor.request('synclint/render', location)).toBe(TEMPLATE);
});

it('gives other editors the file on disk', async () => {
  const { charts, editor } = await withPulledChart({ showsRendered: false });
  expect(await editor.ask('definition', 'web.yaml', 'theme')).toMatchObject([
    { uri: pathToFileURL(join(charts, 'web/values.yaml')).href, range: { start: { line: 2 } } },
  ]);
});

it('opens the values and named templates of a packed dependency', async () => {
  const helpers = '\n{{- define "web.name" }}site{{ end }}\n';
  const editor = await editorOn(
    {
      'site.yaml': application('site'),
      ...chart('site', { 'own.yaml': configMap('{{ include "web.name" . }}') }, 'web:\n  theme: light\n'),
      'site/charts/web-1.0.0.tgz': packedChart('web', '1.0.0', {
        'values.yaml': DEFAULTS,
        'templates/look.yaml': TEMPLATE,
        'templates/_helpers.tpl': helpers,
      }),
    },
    { settings: { showsRendered: true } },
  );
  for (const [path, text, wanted, line] of [
    ['site/values.yaml', 'theme', DEFAULTS, 2],
    ['site/templates/own.yaml', 'web.name', helpers, 1],
  ] as const) {
    await editor.open(path);
    const [{ uri, range }] = await editor.ask('definition', path, text);
    expect([await editor.request('synclint/render', { uri }), range.start.line]).toEqual([wanted, line]);
    expect(decodeURIComponent(uri)).toMatch(/ \(web-1\.0\.0\)\.(?:yaml|tpl)\?/);
  }
});

it('lists the calls of a named template, from its definition or from one of them', async () => {
  const call = configMap('{{ include "site.name" . }}');
  const templates = {
    '_helpers.tpl': '{{- define "site.name" }}site{{ end }}{{ define "site.names" }}{{ end }}',
    'a.yaml': call,
    'b.yaml': call.replace('ConfigMap', 'ServiceAccount'),
    'c.yaml': '{{ include "site.names" . }}',
  };
  const editor = await editorOn({ 'site.yaml': application('site'), ...chart('site', templates) });
  for (const path of ['site/templates/_helpers.tpl', 'site/templates/a.yaml']) {
    await editor.open(path);
    const found = await editor.ask('references', path, 'site.name', { context: { includeDeclaration: false } });
    expect(found.map(({ uri }) => editor.pathOf(uri))).toEqual(['site/templates/a.yaml', 'site/templates/b.yaml']);
  }
});
