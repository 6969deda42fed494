import { application, chart, EXAMPLE_REPOSITORY } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { app, DATA, manifest, secret, store } from './manifests';

const blankKey = (key, before = '', after = '') =>
  chart(
    'shop',
    { 'a.yaml': before + secret(`dataFrom:\n  - extract:\n      ${key}: {{ .Values.key }}`) + after },
    'key: ""\n',
  );
const OWNER = { 'apps/shop.yaml': application('shop') };
const imageless = (metadata, key = 'name') =>
  `apiVersion: batch/v1\nkind: Job\nmetadata: { ${metadata} }\nspec:\n  template:\n    spec:\n      restartPolicy: Never\n      containers:\n        - ${key}: load\n`;

testRule('schema/missing-field', {
  hits: [
    { name: 'a named Job with no image', files: { 'a.yaml': imageless('name: load', '«name»') } },
    {
      name: 'a Job with a generated name and no image, which an app deploys',
      files: { ...OWNER, 'shop/a.yaml': imageless('generateName: load-', '«name»') },
    },
    {
      name: 'a field that is left out',
      files: { 'a.yaml': secret('data:\n  - secretKey: token\n    «remoteRef»: { property: token }') },
      severity: 'error',
      message: '"remoteRef" needs a value for "key", or the API server refuses this ExternalSecret',
    },
    { name: 'a key with no value', files: { 'a.yaml': app().replace('project: default', '«project»:') } },
    { name: 'a top-level field', files: { 'a.yaml': manifest('longhorn.io/v1beta2', '«Setting»', '') } },
    {
      name: 'two fields of one item at once',
      files: { 'a.yaml': secret('data:\n  - «sourceRef»: { storeRef: { name: vault } }') },
      message: 'An item of "data" needs a value for "remoteRef" and "secretKey"',
    },
    {
      name: 'a field beside an unrelated unknown one',
      files: { 'a.yaml': secret('dataFrom:\n  - «extract»: { colour: red }') },
    },
    {
      name: "a value that an Application's values leave blank",
      files: { ...OWNER, ...blankKey('«key»') },
      severity: 'error',
      message: 'the template prints nothing',
    },
    {
      name: 'one blank value that several lines print, once',
      files: {
        ...OWNER,
        ...chart('shop', {
          'a.yaml': secret(
            'dataFrom:\n  - extract:\n      «key»: {{ .Values.id }}\n  - extract:\n      key: {{ .Values.id }}',
          ),
        }),
      },
    },
    {
      name: 'a field that no values could supply, in a chart that nothing deploys',
      files: chart(
        'shop',
        { 'a.yaml': secret('dataFrom:\n  - «extract»:\n      property: {{ .Values.key }}') },
        'key: a\n',
      ),
    },
  ],
  misses: [
    { name: 'a Job that a script completes', files: { 'jobs/a.yaml': imageless('generateName: load-') } },
    {
      name: 'a blank that an unread values file may fill',
      files: {
        'apps/shop.yaml': application('shop', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\nhelm:\n  valueFiles: ['https://values.example.com/shop.yaml']`,
        }),
        ...blankKey('key'),
      },
    },
    {
      name: 'a required field with a default',
      files: { 'a.yaml': store('provider:\n  vault: { server: x, auth: { kubernetes: { role: shop } } }') },
    },
    { name: 'a misspelt field', files: { 'a.yaml': secret(DATA.replace('secretKey', 'secretKy')) } },
    { name: 'a value that a chart leaves for its users to give', files: blankKey('key') },
    {
      name: 'a blank value in a manifest that may not be rendered',
      files: { ...OWNER, ...blankKey('key', '{{- if urlParse "a" }}\n', '{{- end }}\n') },
    },
    {
      name: "a block that a chart's defaults leave out",
      files: chart('shop', {
        'a.yaml': secret(
          'dataFrom:\n  - extract:\n      property: a\n{{- with .Values.key }}\n      key: {{ . }}\n{{- end }}',
        ),
      }),
    },
    {
      name: 'an unknown block of a template',
      files: {
        'a.yaml': secret('dataFrom:\n  - extract:\n      property: a\n      {{- include "key" . | nindent 8 }}'),
      },
    },
    {
      name: 'a patch to a remote base',
      files: {
        'shop/kustomization.yaml': 'resources: [https://git.example.com/base.yaml]\npatches: [{ path: a.yaml }]\n',
        'shop/a.yaml': manifest('argoproj.io/v1alpha1', 'Application', 'spec:\n  source: { targetRevision: main }'),
      },
    },
  ],
});
