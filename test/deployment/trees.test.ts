import { describe, expect, it } from 'vitest';
import { messagesOf } from '../../server/src/deployment/gaps';
import { application, chart, check, EXAMPLE_REPOSITORY, externalSecret, yaml } from '../support/repository';
import { appOf, configMap, deploy, kindsAndNames } from './support';

const HOOKED = externalSecret('keys', { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' });
const appsByTree = ({ model }) => model.trees.map(({ profile, apps }) => [profile, ...apps.map(({ name }) => name)]);

describe('a plain directory', () => {
  const files = {
    'shop/a.yaml': configMap('a'),
    'shop/b.json': '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}',
    'shop/c.txt': configMap('c'),
    'shop/notes.yaml': 'not: a manifest: at all',
    'shop/skipped.yaml': `# +argocd:skip-file-rendering\n${configMap('skipped')}`,
    'shop/sub/d.yml': configMap('d'),
  };

  it.each([
    ['', ['a', 'b']],
    ['directory: { recurse: true }', ['a', 'b', 'd']],
    ['directory: { recurse: true, include: "*.y*ml" }', ['a', 'd']],
    ['directory: { recurse: true, include: "{a.yaml,sub/*}", exclude: "sub/*" }', ['a']],
  ])('deploys the files that %j selects', (block, names) => {
    const shop = deploy({ ...files, 'apps/shop.yaml': appOf('shop', 'shop', block) }).app('shop');
    expect(shop.resources.map(({ name }) => name)).toEqual(names);
    expect(shop.incomplete).toEqual([]);
  });

  it("gives a namespaced resource the destination's namespace", () => {
    const own = `${configMap('a')}---\n${configMap('b\n  namespace: other')}---\napiVersion: v1\nkind: Namespace\nmetadata: { name: c }`;
    const shop = deploy({ 'apps/shop.yaml': application('shop'), 'shop/a.yaml': own }).app('shop');
    expect(shop.resources.map(({ namespace }) => namespace)).toEqual(['shop', 'other', '']);
  });
});

describe('the tool of a source', () => {
  const both = { ...chart('shop', {}), 'shop/kustomization.yaml': 'resources: []' };

  it.each([
    ['', both, 'kustomize'],
    ['', chart('shop', {}), 'helm'],
    ['helm: { releaseName: store }', both, 'helm'],
    ['directory: { recurse: true }', both, 'directory'],
    ['directory: { recurse: false }', both, 'kustomize'],
    ['plugin: { name: vault }', both, 'plugin'],
  ])('is chosen as Argo CD does (%#)', (block, files, tool) => {
    expect(deploy({ ...files, 'apps/shop.yaml': appOf('shop', 'shop', block) }).app('shop').sources[0].tool).toBe(tool);
  });
});

it('takes an empty block for a choice of tool only among several sources', () => {
  const spec = `sources: [{ repoURL: "${EXAMPLE_REPOSITORY}", path: shop, directory: { recurse: false } }]`;
  const files = { 'apps/shop.yaml': application('shop', { spec }), 'shop/kustomization.yaml': 'resources: []' };
  expect(deploy(files).app('shop').sources[0].tool).toBe('directory');
});

describe('a repoURL', () => {
  const isLocal = (url: string, path: string, more = {}) =>
    deploy({
      'apps/shop.yaml': application('shop', { source: `repoURL: ${url}\npath: ${path}` }),
      'shop/a.yaml': configMap('a'),
      ...more,
    }).app('shop').sources[0].location.kind === 'checkout';

  it('means this repository in any spelling of a remote, or if configured', () => {
    expect(isLocal('git@git.example.com:Acme/gitops', 'missing')).toBe(true);
    expect(isLocal('https://example.org/a.git', 'missing')).toBe(false);
    expect(
      isLocal('https://example.org/a.git', 'missing', { '.synclint.yaml': 'repositories: [https://example.org/a]' }),
    ).toBe(true);
  });

  it("means this repository if it is a mirror whose paths are here, but not if it is someone else's", () => {
    expect(isLocal('http://gitea.gitea.svc:3000/acme/mirror.git', 'shop')).toBe(true);
    expect(isLocal('https://github.com/acme/other.git', 'shop')).toBe(false);
    expect(isLocal('https://git.example.com/platform/addons.git', 'shop')).toBe(false);
  });
});

describe('an app of apps', () => {
  it('is followed from its root, to any depth', () => {
    const result = deploy({
      'bootstrap/root.yaml': appOf('root', 'teams'),
      'teams/retail.yaml': appOf('retail', 'retail'),
      'retail/shop.yaml': application('shop'),
      'shop/a.yaml': configMap('a'),
    });
    expect(appsByTree(result)).toEqual([[undefined, 'root', 'retail', 'shop']]);
    expect(result.app('shop').resources[0].owner.parent).toBe(result.app('retail'));
  });

  it('may manage itself', () => {
    const result = deploy({
      'apps/root.yaml': appOf('root', 'apps'),
      'apps/shop.yaml': application('shop'),
      'shop/a.yaml': configMap('a'),
    });
    expect(appsByTree(result)).toEqual([[undefined, 'root', 'shop']]);
    expect(result.model.trees[0].resources).toHaveLength(3);
  });

  it('may be a cycle', () => {
    const result = deploy({ 'a/b.yaml': appOf('b', 'b'), 'b/a.yaml': appOf('a', 'a') });
    expect(result.model.trees).toHaveLength(1);
    expect(result.names.toSorted()).toEqual(['a', 'b']);
  });

  it('keeps clusters with roots of their own apart', () => {
    const files = {
      'east/shop.yaml': application('shop'),
      'west/shop.yaml': application('shop'),
      'shop/a.yaml': configMap('a'),
    };
    expect(deploy(files).model.trees.map((tree) => tree.ofType('ConfigMap').length)).toEqual([1, 1]);
  });

  it('says why an app cannot be followed', () => {
    const { app } = deploy({
      'apps/a.yaml': application('lost'),
      'apps/b.yaml': application('foreign', { source: 'repoURL: https://github.com/acme/other.git\npath: deploy' }),
      'apps/c.yaml': appOf('jsonnet', 'jsonnet'),
      'jsonnet/main.jsonnet': '{}',
    });
    expect(['lost', 'foreign', 'jsonnet'].flatMap((name) => messagesOf(app(name).incomplete))).toEqual([
      'lost does not exist',
      'deploy is in https://github.com/acme/other.git',
      'jsonnet/main.jsonnet is Jsonnet, which is not evaluated',
    ]);
  });

  it('reports a finding once, naming the apps in which it holds', () => {
    const files = {
      'apps/a.yaml': appOf('east', 'shop'),
      'apps/b.yaml': appOf('west', 'shop'),
      'shop/keys.yaml': HOOKED,
    };
    expect(check(files, { only: ['argocd/lasting-hook'] })).toMatchObject([
      { message: expect.stringContaining('in the apps east and west') },
    ]);
  });
});

describe('a chart of Applications', () => {
  const template = `{{- range $name, $app := .Values.apps }}\n---\n${appOf('{{ $name }}', '{{ $app.path }}')}{{- end }}`;
  const files = {
    ...chart('root', { 'apps.yaml': template }, 'apps:\n  web: { path: web }\n'),
    'root/values-small.yaml': 'apps:\n  cache: { path: web }\n',
    'root/values-large.yaml': 'apps:\n  shop: { path: shop }\n',
    'web/a.yaml': configMap('a'),
    'shop/keys.yaml': HOOKED,
  };

  it('is tried with each values file beside it, and with none', () => {
    expect(appsByTree(deploy(files))).toEqual([
      ['values-large.yaml', 'shop', 'web'],
      ['values-small.yaml', 'cache', 'web'],
      ['values.yaml', 'web'],
    ]);
  });

  it('names the profiles in which a finding holds', () => {
    expect(check(files, { only: ['argocd/lasting-hook'] })).toMatchObject([
      { message: expect.stringContaining('Holds with values-large.yaml') },
    ]);
  });

  it('does not guess at a values file that an Application names', () => {
    const root = appOf('root', 'root', 'helm: { valueFiles: [values-small.yaml] }');
    expect(appsByTree(deploy({ ...files, 'bootstrap/root.yaml': root })).toSorted()).toEqual([
      [undefined, 'root', 'cache', 'web'],
      ['values-large.yaml', 'shop', 'web'],
    ]);
  });

  it('has only the roots that the configuration states', () => {
    const result = deploy({
      ...files,
      '.synclint.yaml': 'roots:\n  - { path: root, valueFiles: [values-small.yaml] }',
    });
    expect(appsByTree(result)).toEqual([[undefined, 'cache', 'web']]);
    expect(result.model.trees[0].top.assumptions).toEqual([]);
  });

  it('lets each app stand at its entry in the values', () => {
    const { app, written } = deploy(files);
    expect(written(app('shop').origin)).toBe('root/values-large.yaml: shop');
  });
});

describe('a file that nothing deploys', () => {
  it('is checked without an owner', () => {
    const [resource] = deploy({ 'loose/keys.yaml': HOOKED }).model.ofType('external-secrets.io/ExternalSecret');
    expect(resource).toMatchObject({ owner: undefined, maybe: false, namespace: undefined });
  });

  it("has its literal parts checked if it is a template, also in a branch that today's values do not take", () => {
    const guarded = `{{- if .Values.enabled }}\n${HOOKED}{{- end }}\n`;
    const inChart = {
      'apps/shop.yaml': application('shop'),
      ...chart('shop', { 'keys.yaml': guarded }, 'enabled: false'),
    };
    expect(kindsAndNames(deploy(inChart).app('shop'))).toEqual([]);
    expect(check(inChart, { only: ['argocd/lasting-hook'] })).toMatchObject([{ file: 'shop/templates/keys.yaml' }]);
    expect(check({ 'program/keys.yaml': guarded }, { only: ['argocd/lasting-hook', 'yaml/syntax'] })).toMatchObject([
      { rule: 'argocd/lasting-hook' },
    ]);
  });
});

describe('a fix to a generated Application', () => {
  const DRIFT = { only: ['eso/list-defaults-drift'] };
  const apps = { 'shop/keys.yaml': externalSecret('keys'), 'web/a.yaml': configMap('a') };
  const ignoring = (files) => check(files, DRIFT)[0].fixes.find(({ title }) => /ignore/i.test(title));
  const looped = (spec: string) =>
    `{{- range $name, $app := .Values.apps }}\n---\n${application('{{ $name }}', { spec, syncOptions: ['ServerSideApply=true'] })}{{- end }}`;
  const rooted = (template: string) => ({
    ...apps,
    'bootstrap/root.yaml': appOf('root', 'root'),
    ...chart('root', { 'apps.yaml': template }, 'apps:\n  shop:\n    tier: a # ours\n  web:\n    tier: b\n'),
  });
  const READS = '{{- with $app.ignored }}\nignoreDifferences:\n  {{- toYaml . | nindent 4 }}\n{{- end }}';

  it("goes into that app's entry, under the key that the template reads", () => {
    const files = rooted(looped(READS));
    const fix = ignoring(files);
    expect(fix.edits.map(({ file }) => file)).toEqual(['root/values.yaml']);
    expect(fix.files['root/values.yaml']).toMatch(
      /shop:\n {4}tier: a # ours\n {4}ignored:\n[^]*\n {2}web:\n {4}tier: b\n$/,
    );
    expect(check(fix.files, DRIFT)).toEqual([]);
  });

  it('shows in its title what else the template then adds', () => {
    const prunesLast = '      {{- if $app.ignored }}\n      - PruneLast=true\n      {{- end }}\n{{- end }}';
    expect(ignoring(rooted(looped(READS).replace(/\{\{- end \}\}$/, prunesLast))).title).toMatch(
      /also adds .*PruneLast/,
    );
  });

  it('says how many apps change where only the template can carry it', () => {
    const fix = ignoring(rooted(looped('')));
    expect([fix.title, fix.edits[0].file]).toEqual([
      expect.stringContaining('changes 2 apps'),
      'root/templates/apps.yaml',
    ]);
  });

  it('says how many apps change where only the ApplicationSet can carry it', () => {
    const set = yaml`
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: { name: all }
      spec:
        generators:
          - list: { elements: [{ name: shop }, { name: web }] }
        template:
          metadata: { name: "{{name}}" }
          spec:
            project: default
            source: { repoURL: "${EXAMPLE_REPOSITORY}", path: "{{name}}" }
            destination: { name: in-cluster }
            syncPolicy: { syncOptions: [ServerSideApply=true] }
    `;
    const fix = ignoring({ ...apps, 'apps/all.yaml': set });
    expect(fix.title).toContain('changes 2 apps');
    expect(check(fix.files, DRIFT)).toEqual([]);
  });
});
