import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { toPlain } from '../../../server/src/document/value';
import { nested } from '../../../server/src/rules/examples';
import {
  analyse,
  application,
  chart,
  check,
  EXAMPLE_REPOSITORY,
  externalSecret,
  type Files,
  versions,
  workload,
  yaml,
} from '../../support/repository';

function fixed(files: Files, allowsUnsafe = false): Files {
  const { texts } = fixAll(analyse(files), { findingsOf: (analysis) => analysis.findings(), allowsUnsafe });
  return { ...files, ...Object.fromEntries(texts) };
}

const rendered = (files: Files, app: string) =>
  analyse(files)
    .units()
    .find(({ name }) => name === app)
    .resources.map(({ value }) => toPlain(value));

const fixesOf = (files: Files, rule: string) =>
  check(files)
    .filter((finding) => finding.rule === rule)
    .flatMap(({ fixes }) => fixes.map(({ title, safe }) => [title, safe]));

const configMap = (name: string, metadata: string) =>
  `apiVersion: v1\nkind: ConfigMap\n${nested('metadata', `name: ${name}\n${metadata}`)}\n`;
const LABELLED = configMap('web', 'labels:\n  {{- toYaml .Values.labels | nindent 4 }}');
const service = (spec: string) => `apiVersion: v1\nkind: Service\nmetadata: { name: web }\n${nested('spec', spec)}\n`;
const web = (templates: Files, values: string) => ({
  'web.yaml': application('web'),
  ...chart('web', templates, values),
});
const QUOTING = 'kubernetes/metadata-not-a-string';

describe('quoting a value of a chart', () => {
  const typed = (condition: string) => service(`type: {{ if ${condition} }}LoadBalancer{{ else }}ClusterIP{{ end }}`);

  it.each([
    ['is a condition', typed('.Values.labels.public'), 'labels: { public: false }', 'spec.type'],
    ['is a condition under an alias', typed('.Values.open'), 'labels: { a: &a false }\nopen: *a', 'spec.type'],
  ])('is unsafe, says why and is never applied in bulk if it %s', (_, template, values, path) => {
    const files = web({ 'a.yaml': LABELLED, 'b.yaml': template }, values);
    expect(fixesOf(files, QUOTING)).toEqual([
      [expect.stringContaining(`also changes ${path} of Service web in the app web)`), false],
    ]);
    expect(fixed(files, true)).toEqual(files);
  });

  it.each(['1.20', '20260101', '012345678'])('is not offered for %s, which Helm prints otherwise', (number) => {
    const files = web({ 'a.yaml': configMap('web', 'annotations:\n  build: {{ .Values.build }}') }, `build: ${number}`);
    expect(check(files).map(({ message, fixes }) => [message, fixes])).toEqual([
      [expect.stringContaining('both in the values and in the template'), []],
    ]);
  });

  it('is safe where two apps print different values', () => {
    const template = (action: string) => configMap('web', `labels:\n  port: ${action}`);
    const source = `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm: { valuesObject: { port: 8080 } }`;
    const files = {
      ...web({ 'a.yaml': template('{{ .Values.port }}') }, 'port: 80'),
      'b.yaml': application('b', { source }),
    };
    const labels = (app: string) => rendered(fixed(files), app)[0].metadata.labels;
    expect(['web', 'b'].map(labels)).toEqual([{ port: '80' }, { port: '8080' }]);
  });

  it('is withheld if it is a port under an alias, which the API server would then refuse', () => {
    const templates = { 'a.yaml': LABELLED, 'b.yaml': service('ports: {{ toJson .Values.ports }}') };
    const files = web(templates, 'labels: { a: &a 80 }\nports: [{ port: *a }]');
    expect(check(files)).toMatchObject([{ rule: QUOTING, fixes: [] }]);
  });

  it('is safe if it ends the same finding in another resource', () => {
    const files = web({ 'a.yaml': LABELLED, 'b.yaml': LABELLED.replace('web', 'db') }, 'labels: { a: 1 }');
    expect(fixed(files)['web/values.yaml']).toBe('labels: { a: "1" }');
  });

  it('goes to the one place that needs it where the value has other uses', () => {
    const label = configMap('web', 'labels:\n  open: {{ toJson .Values.open }}');
    const after = fixed(web({ 'a.yaml': label, 'b.yaml': typed('.Values.open') }, 'open: false'));
    expect(after['web/templates/a.yaml']).toContain('open: {{ quote .Values.open }}');
    expect(rendered(after, 'web')).toMatchObject([
      { metadata: { labels: { open: 'false' } } },
      { spec: { type: 'ClusterIP' } },
    ]);
  });

  it('is not done for two values that do harm only together', () => {
    const condition = 'has false (values .Values.labels)';
    const after = fixed(web({ 'a.yaml': LABELLED, 'b.yaml': typed(condition) }, 'labels: { a: false, b: false }'));
    expect(parse(after['web/values.yaml']).labels).toEqual({ a: 'false', b: false });
  });

  it('is tried in the last of many apps', () => {
    const source = (n: number) => `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm: { valuesObject: { number: ${n} } }`;
    const apps = Array.from({ length: 30 }, (_, n) => application(`web${n}`, { source: source(n) }));
    const templates = { 'a.yaml': LABELLED, 'b.yaml': typed('and .Values.labels.a (eq (int .Values.number) 29)') };
    const files = { ...web(templates, 'labels: { a: false }'), 'web.yaml': apps.join('---\n') };
    expect(fixesOf(files, QUOTING)).toEqual([[expect.stringContaining('in the app web29'), false]]);
  });

  it('is unsafe if a chart that is not rendered gets the value too', () => {
    const dependency = 'dependencies: [{ name: cache, version: 1.0.0, repository: https://charts.example.com }]';
    const values = 'labels: { a: &a false }\ncache: { public: *a }';
    const files = { ...web({}, ''), ...chart('web', { 'a.yaml': LABELLED }, values, dependency) };
    expect(fixesOf(files, QUOTING)).toEqual([[expect.stringContaining('public of the values of cache'), false]]);
  });
});

describe('a fix in a kustomize base', () => {
  const old = (name: string) => externalSecret(name).replace('io/v1', 'io/v1beta1');
  const layered = (base: string, overlay: string, more: Files = {}, syncOptions = []) => ({
    ...versions({ eso: '0.19.2', argocd: '2.14' }),
    'apps.yaml': ['dev', 'prod'].map((name) => application(name, { syncOptions })).join('---\n'),
    'base/kustomization.yaml': 'resources: [all.yaml]\n',
    'base/all.yaml': base,
    'dev/kustomization.yaml': 'resources: [../base]\n',
    'prod/kustomization.yaml': `resources: [../base]\n${overlay}`,
    ...more,
  });
  const replacing = (target: string, path: string) => yaml`
    patches:
      - target: { ${target} }
        patch: |
          - { op: replace, path: ${path}, value: prod }
  `;
  const KEY = '/spec/data/0/remoteRef/key';
  const gist = (files: Files) =>
    rendered(files, 'prod').map(({ apiVersion, spec }) => [apiVersion, spec.data[0].remoteRef.key]);
  const V1 = 'external-secrets.io/v1';

  it('takes a patch with it to the new API version', () => {
    const after = fixed(
      layered(old('db'), 'patches: [{ path: db.yaml }]', { 'prod/db.yaml': old('db').replace('key: db', 'key: prod') }),
    );
    expect(gist(after)).toEqual([[V1, 'prod']]);
    expect(after['prod/db.yaml']).not.toContain('v1beta1');
  });

  it("takes a patch's target with it", () => {
    const after = fixed(layered(old('db'), replacing('version: v1beta1, name: db', KEY)));
    expect(gist(after)).toEqual([[V1, 'prod']]);
    expect(after['prod/kustomization.yaml']).toContain('version: v1,');
  });

  it('keeps a target matching all the manifests that share it', () => {
    const files = layered(`${old('db')}---\n${old('mail')}`, replacing('version: v1beta1, kind: ExternalSecret', KEY));
    for (const { fixes } of check(files)) expect(gist(fixes[0].files).map(([, key]) => key)).toEqual(['prod', 'prod']);
    expect(gist(fixed(files))).toEqual([
      [V1, 'prod'],
      [V1, 'prod'],
    ]);
  });

  it('also ends the finding that it brings to light', () => {
    const files = layered(
      ['db', 'mail'].map((name) => externalSecret(name).replace('ExternalSecret', 'Externalsecret')).join('---\n'),
      '',
      {},
      ['ServerSideApply=true'],
    );
    const title = `Change to "ExternalSecret" (and then: Write the defaults out)`;
    expect(fixesOf(files, 'schema/unknown-kind')).toEqual([
      [title, true],
      [title, true],
    ]);
    expect(check(check(files)[0].fixes[0].files)).toHaveLength(1);
    expect(check(fixed(files))).toEqual([]);
  });

  it('keeps secrets out of the title of the fix that follows it', () => {
    const item = '- { secretKey: hunter2hunter2, remoteRef: { key: db } }';
    const keys = externalSecret('db', { fetches: nested('data', `${item}\n${item}`) });
    const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: a }\nstringData: { a: hunter2hunter2 }\n';
    const files = layered(`${keys.replace('ExternalSecret', 'Externalsecret')}---\n${secret}`, '');
    expect(fixesOf(files, 'schema/unknown-kind')).toEqual([
      ['Change to "ExternalSecret" (and then: Remove the earlier (hidden))', true],
    ]);
  });

  it("is not safe if it only reorders an overlay's items, of which the later wins", () => {
    const items = ['user', 'db', 'db', 'user'].map((key) => `- { secretKey: ${key}, remoteRef: { key: ${key} } }`);
    const base = externalSecret('db', { fetches: nested('data', items.join('\n')) });
    const files = layered(base, replacing('name: db', '/spec/data/1/remoteRef/key'));
    const fetched = (files: Files) =>
      Object.fromEntries(rendered(files, 'prod')[0].spec.data.map((item) => [item.secretKey, item.remoteRef.key]));
    expect(fetched(files)).toEqual({ user: 'user', db: 'db' });
    expect(fetched(fixed(files))).toEqual(fetched(files));
    expect(fixesOf(files, 'eso/duplicate-secret-key')).toContainEqual([
      expect.stringMatching(/^Remove the earlier user \(also changes spec\.data .* in the app prod\)$/),
      false,
    ]);
  });

  it('is not safe if it shifts the item that an overlay patches by index', () => {
    const items = ['user', 'user', 'db', 'api'].map((key) => `- { secretKey: ${key}, remoteRef: { key: ${key} } }`);
    const base = externalSecret('db', { fetches: nested('data', items.join('\n')) });
    const files = layered(base, replacing('name: db', '/spec/data/2/remoteRef/key'));
    expect(fixed(files, true)).toEqual(files);
    expect(fixed(layered(base, ''))['base/all.yaml']).not.toBe(base);
  });

  it("does not give an overlay the base's value by renaming only the base's key", () => {
    const files = layered(
      externalSecret('db').replace('key: db', 'kye: dev'),
      replacing('name: db', KEY.replace('key', 'kye')),
    );
    expect(gist(fixed(files, true))[0][1]).not.toBe('dev');
  });

  it('is not safe if a replacement that is not carried out reads the value', () => {
    const replacement = yaml`
      replacements:
        - source: { name: web, fieldPath: metadata.labels.open, options: { delimiter: . } }
          targets: [{ select: { name: db }, fieldPaths: [metadata.labels.open] }]
    `;
    const files = layered(
      `${configMap('web', 'labels: { open: 1 }')}---\n${configMap('db', 'labels: { open: x }')}`,
      replacement,
    );
    expect(fixesOf(files, QUOTING)).toEqual([[expect.stringContaining('of ConfigMap db in the app prod'), false]]);
  });
});

describe('a fix that would leave a new warning or error', () => {
  const withPolicy = (policy: string) => ({ 'web.yaml': application('web', { spec: `syncPolcy: { ${policy} }` }) });

  it('is withheld if it would displace what works today', () => {
    const source = `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nsources: [{ repoURL: ${EXAMPLE_REPOSITORY}, path: web }]`;
    const files = { 'web.yaml': application('web', { source }), 'web/a.yaml': configMap('a', '') };
    expect(check(files)).toMatchObject([{ rule: 'schema/unknown-field', fixes: [] }]);
  });

  it('is withheld, even in a run for one rule', () => {
    const only = ['schema/unknown-field'];
    expect(check(withPolicy('syncOptions: [CreateNamespace=true]'), { only })[0].fixes).toHaveLength(1);
    expect(check(withPolicy('syncOptions: [CreateNamespce=true]'), { only })[0].fixes).toEqual([]);
  });

  it('is withheld, even if it ends as many of the same rule elsewhere', () => {
    const tolerating = 'longhornManager:\n  tolerations: [{ key: storage, operator: Exists, effect: NoSchedule }]\n';
    const overlay = (name: string, values: string) => ({
      [`${name}/own.yaml`]: values,
      [`${name}/kustomization.yaml`]: yaml`
        helmCharts:
          - name: longhorn
            repo: https://charts.longhorn.io
            version: 1.8.1
            namespace: longhorn-system
            valuesFile: ../values.yaml
            additionalValuesFiles: [own.yaml]
      `,
    });
    const files = {
      'values.yaml': 'defaultSettings:\n  defaultReplicaCount: 2\n',
      ...overlay('staging', tolerating),
      ...overlay('testing', tolerating),
    };
    expect(fixed(files, true)['values.yaml']).toContain('taintToleration');
    const withProduction = { ...files, ...overlay('production', 'persistence: { defaultFsType: xfs }\n') };
    expect(fixed(withProduction, true)).toEqual(withProduction);
  });
});

describe('a fix that removes the last sync option', () => {
  const web = (options: string) =>
    application('web', { spec: `syncPolicy:\n  automated: {}\n  syncOptions: [${options}]` });

  it('leaves no empty list, which Argo CD would drop', () => {
    const { spec } = parse(fixed({ ...versions({ argocd: '3.1' }), 'web.yaml': web('Hurry=true') }, true)['web.yaml']);
    expect(spec.syncPolicy).toEqual({ automated: {} });
  });

  it('does not bring back the options that a patch replaces', () => {
    const files = {
      ...versions({ argocd: '3.1' }),
      'root.yaml': application('apps'),
      'apps/kustomization.yaml': 'resources: [web.yaml]\npatches: [{ path: patch.yaml }]\n',
      'apps/web.yaml': web('Replace=true'),
      'apps/patch.yaml': web('Hurry=true'),
    };
    expect(check(files)).toContainEqual(expect.objectContaining({ rule: 'argocd/ignored-sync-option' }));
    expect(fixed(files, true)['apps/patch.yaml']).toContain('syncOptions');
  });
});

describe('a fix for one app of a chart of apps', () => {
  const APP = yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata:
      name: {{ .name }}
      namespace: argocd
      {{- with .compareOptions }}
      annotations:
        argocd.argoproj.io/compare-options: {{ join "," . }}
      {{- end }}
    spec:
      project: default
      source: { repoURL: https://charts.external-secrets.io, chart: {{ .name }}, targetRevision: 0.19.2 }
      destination: { name: in-cluster, namespace: {{ .name }} }
      syncPolicy:
        syncOptions:
          - CreateNamespace=true
          {{- range .syncOptions }}
          - {{ . }}
          {{- end }}
  `;
  const loop = (body: string) => `{{- range .Values.apps }}\n---\n${body}{{- end }}\n`;

  it.each([
    ['a template', { 'apps.yaml': loop(APP) }],
    [
      'a helper',
      { 'apps.yaml': loop('{{ include "app" . }}\n'), '_app.tpl': `{{- define "app" -}}\n${APP}{{- end }}` },
    ],
  ])('puts each of its changes into the entry that %s reads', (_, templates) => {
    const files = {
      ...versions({ argocd: '2.13', kubernetes: '1.35' }),
      'root.yaml': application('apps'),
      ...chart('apps', templates, 'apps:\n  - name: web\n  - name: external-secrets\n'),
    };
    const after = fixed(files, true);
    expect({ ...after, 'apps/values.yaml': parse(after['apps/values.yaml']).apps }).toEqual({
      ...files,
      'apps/values.yaml': [
        { name: 'web' },
        { name: 'external-secrets', syncOptions: ['ServerSideApply=true'], compareOptions: ['ServerSideDiff=true'] },
      ],
    });
  });
});

describe('a name that is wrong in one overlay', () => {
  const overlay = (name: string, secret: string) => ({
    [`apps/${name}.yaml`]: application(name),
    [`${name}/kustomization.yaml`]: 'resources: [../base, db.yaml]\n',
    [`${name}/db.yaml`]: externalSecret('shop-db', { target: `name: ${secret}` }),
  });
  const base = {
    'base/kustomization.yaml': 'resources: [web.yaml]\n',
    'base/web.yaml': workload('Deployment', 'web', { container: 'envFrom: [{ secretRef: { name: shop-db } }]' }),
  };

  it('is not changed in the base, where another overlay needs it', () => {
    const files = { ...base, ...overlay('dev', 'shop-db-dev'), ...overlay('prod', 'shop-db') };
    expect(fixesOf(files, 'eso/secret-not-produced')).toContainEqual([
      expect.stringContaining('in the app prod'),
      false,
    ]);
    expect(fixed(files, true)['base/web.yaml']).toBe(base['base/web.yaml']);
  });

  it('is changed there if every overlay wants the same', () => {
    const files = { ...base, ...overlay('dev', 'shop-db-main'), ...overlay('prod', 'shop-db-main') };
    expect(fixed(files, true)['base/web.yaml']).toContain('shop-db-main');
  });
});
