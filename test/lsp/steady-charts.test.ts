import { expect, it } from 'vitest';
import { application, EXAMPLE_REPOSITORY, externalSecret } from '../../server/src/rules/examples';
import { chart } from '../support/repository';
import { opened } from './editor';
import { DRIFT } from './repository';

const UNREAD = 'helm/unread-value';
const APP = 'apps/shop.yaml';
const TEMPLATE = 'shop/templates/settings.yaml';
const HELPERS = 'shop/templates/_helpers.tpl';
const KEYS = 'shop/templates/keys.yaml';
const DEFAULTS = 'shop/values.yaml';
const OWN = 'shop/values-prod.yaml';

const SETTINGS = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}
data:
  theme: {{ .Values.theme.colour }}
  {{- range .Values.hosts }}
  {{ required "a host needs a name" .name }}: {{ .tls.mode | upper }}
  {{- end }}
`;
const SCHEMA = {
  additionalProperties: false,
  properties: { theme: { type: 'object' }, hosts: { type: 'array' }, size: { enum: ['small', 'large'] } },
};
const FILES = {
  [APP]: application('shop', {
    syncOptions: ['ServerSideApply=true'],
    source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\nhelm:\n  valueFiles: [values-prod.yaml]\n  valuesObject:\n    theme: { shade: deep, colour: blue }`,
  }),
  ...chart(
    'shop',
    {
      'settings.yaml': SETTINGS,
      'keys.yaml': externalSecret('keys'),
      '_helpers.tpl': '{{- define "shop.name" }}settings{{ end }}\n',
    },
    'theme:\n  colour: red\n',
  ),
  'shop/values.schema.json': JSON.stringify(SCHEMA),
  [OWN]: 'hosts:\n  - name: one\n    tls:\n      mode: strict\n',
};

async function viewsOf(editor) {
  const [{ rendered, description }] = await editor.plan();
  const preview = await editor.request('synclint/render', { uri: rendered });
  return {
    elsewhere: [...editor.rules(APP).filter((rule) => rule === UNREAD), ...editor.rules(KEYS)],
    description,
    plan: (await editor.plan('shop')).map(({ label }) => label),
    resources: (await editor.plan('shop', 'Sync, wave 0')).map(({ label }) => label),
    preview: preview.match(/^kind: .*/gm),
  };
}

it.each([
  ['a function and a field of nothing', TEMPLATE, '\ndata:', '\n  tone: {{ .Values.theme.colour | quote }}'],
  ['a block', TEMPLATE, '\ndata:', '\n  {{- with .Values.theme }}\n  tone: {{ .colour }}\n  {{- end }}'],
  ['a definition', HELPERS, '{{ end }}', '\n{{- define "shop.tone" }}dark{{ end }}'],
  ['an item that a template requires more of', OWN, 'strict', '\n  - name: two\n    tls:\n      mode: lax'],
  ['a key and a choice that the schema refuses at first', OWN, 'strict', '\nsize: large'],
  ["the chart's own defaults", DEFAULTS, 'red', '\nsize: small'],
  ['inline values', APP, 'blue }', '\n        size: large'],
  ['Chart.yaml', 'shop/Chart.yaml', 'name: shop', '\ntype: application'],
])('typing %s leaves the findings, the plan and the preview of a chart', async (_, path, after, keys) => {
  const editor = await opened(FILES, path);
  const before = await viewsOf(editor);
  expect(before).toMatchObject({
    elsewhere: [UNREAD, DRIFT],
    resources: ['ConfigMap settings', 'ExternalSecret keys'],
  });
  await editor.type(path, after, keys, async (typed) => expect(await viewsOf(editor), typed).toEqual(before));
  expect(editor.shown).toEqual({ [APP]: [UNREAD], [KEYS]: [DRIFT] });
});

it.each([
  [TEMPLATE, '.Values.theme.colour', '.Values.them.colour', 'helm/template-fails'],
  [HELPERS, 'shop.name', 'shop.nam', 'helm/template-fails'],
  [OWN, 'tls:', 'tl:', 'helm/template-fails'],
  [OWN, 'hosts:', 'host:', 'helm/refused-values'],
])('an edit of %s that makes the build fail adds its error, and takes nothing away', async (path, from, to, rule) => {
  const editor = await opened(FILES, path);
  const before = await viewsOf(editor);
  await editor.replace(path, from, to);
  expect(Object.values(editor.shown).flat().sort()).toEqual([UNREAD, DRIFT, rule].sort());
  expect(await viewsOf(editor)).toEqual(before);
  await editor.replace(path, to, from);
  expect(editor.shown).toEqual({ [APP]: [UNREAD], [KEYS]: [DRIFT] });
});

it.each([
  ['a call that may fail', '\n  tone: {{ include "shop.name" . }}', 'tone: {{ include "shop.', 'x'],
  ['a document that may not parse', '\n  tone: {{ .Values.stage.tone }}', 'colour }}\n', '  '],
])(
  'holds back %s with guessed values while it is typed, and takes it once it is saved',
  async (_, line, after, keys) => {
    const { [APP]: app, ...others } = FILES;
    const edited = { [TEMPLATE]: SETTINGS.replace('colour }}', `colour }}${line}`) };
    const editor = await opened({ ...others, ...edited, ...chart('root', { 'shop.yaml': app }) }, TEMPLATE);
    const before = await viewsOf(editor);
    expect(before.resources).toHaveLength(2);
    await editor.type(TEMPLATE, after, keys, async (typed) => expect(await viewsOf(editor), typed).toEqual(before));
    await editor.settled(() =>
      editor.notify('textDocument/didSave', { textDocument: { uri: editor.uriOf(TEMPLATE) } }),
    );
    expect(await viewsOf(editor)).toMatchObject({
      description: 'not fully rendered',
      resources: ['ExternalSecret keys'],
    });
  },
);
