import { describe, expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { application, catalog, chart, check, externalSecret, workspaceOf } from '../support/repository';
import { archive, deploy, kindsAndNames, plainAt, UNKNOWN } from './support';

const HOOKED = externalSecret('keys', { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' });
const HOOK = { only: ['argocd/lasting-hook'] };
const APP = { 'apps/shop.yaml': application('shop') };
const alarms = (files) => check(files).filter(({ severity }) => severity === 'error' || severity === 'warning');

describe('a vendored chart', () => {
  const FILE = 'shop/charts/vault/templates/keys.yaml';
  const vendored = { ...APP, ...chart('shop', {}), ...chart('shop/charts/vault', { 'keys.yaml': HOOKED }) };

  it('counts as evidence, and is not linted', () => {
    expect(kindsAndNames(deploy(vendored).app('shop'))).toEqual(['ExternalSecret keys']);
    expect(check(vendored, HOOK)).toEqual([]);
    expect(
      check(
        {
          ...APP,
          ...chart('shop', {}),
          'shop/charts/vault-0.1.0.tgz': archive(chart('vault', { 'keys.yaml': HOOKED })),
        },
        HOOK,
      ),
    ).toEqual([]);
  });

  describe('with a mistake that stops the sync', () => {
    const BROKEN = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: keys\n    namespace: shop\n';
    const REFUSED = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: keys\ndata:\n  port: 80\n';

    it.each([
      ['yaml/syntax', BROKEN, 4],
      ['schema/wrong-type', REFUSED, 6],
    ])('gets %s on its line, with no fix', (rule, text, line) => {
      expect(check({ ...vendored, [FILE]: text })).toMatchObject([{ rule, file: FILE, line, fixes: [] }]);
    });

    it('gets it at the app if it is packed or listed as vendored', () => {
      const packed = { 'shop/charts/vault-0.1.0.tgz': archive(chart('vault', { 'keys.yaml': REFUSED })) };
      const listed = { 'shop/keys.yaml': REFUSED, '.synclint.yaml': 'vendored: [shop]' };
      for (const files of [{ ...chart('shop', {}), ...packed }, listed])
        expect(check({ ...APP, ...files })).toMatchObject([
          { file: 'apps/shop.yaml', severity: 'error', message: expect.stringMatching(/^In shop\/.*keys.yaml: /) },
        ]);
    });

    it('gets nothing if it is excluded, or nothing deploys it', () => {
      expect(check({ ...vendored, [FILE]: BROKEN, '.synclint.yaml': 'exclude: [shop/charts]' })).toEqual([]);
      expect(check({ 'other/keys.yaml': REFUSED, '.synclint.yaml': 'vendored: [other]' })).toEqual([]);
    });
  });

  it('is linted while it is open', () => {
    const analysis = new Analysis(workspaceOf(vendored).snapshot(), { catalog, ...HOOK, openFiles: [FILE] });
    expect(analysis.findings()).toMatchObject([{ at: { file: FILE } }]);
  });

  it('is one in any other place only if configured so', () => {
    const elsewhere = chart('charts/vault', { 'keys.yaml': HOOKED });
    expect(check(elsewhere, HOOK)).toHaveLength(1);
    expect(check({ ...elsewhere, '.synclint.yaml': 'vendored: [charts/vault]' }, HOOK)).toEqual([]);
  });

  it("does not hide a mistake in the user's own values for it", () => {
    const template = externalSecret('keys', { metadata: 'annotations: {{- toYaml .Values.annotations | nindent 4 }}' });
    const files = {
      ...vendored,
      [FILE]: template,
      'shop/values.yaml': 'vault:\n  annotations:\n    argocd.argoproj.io/hook: PreSync\n',
    };
    expect(check(files, HOOK)).toMatchObject([{ file: 'shop/values.yaml' }]);
  });
});

describe('a SOPS file', () => {
  const encrypted = `${HOOKED.replace('kind: ClusterSecretStore', 'kind: ENC[AES256_GCM,data:AAAA,type:str]')}sops:\n  mac: ENC[AES256_GCM,data:AAAA,type:str]\n`;
  const files = { ...APP, 'shop/keys.yaml': encrypted };

  it('has unknown values, and no block of its own', () => {
    const [keys] = deploy(files).app('shop').resources;
    expect([plainAt(keys, 'spec.secretStoreRef.kind'), plainAt(keys, 'sops')]).toEqual([UNKNOWN, undefined]);
  });

  it('gets findings on its plain parts, and is never edited', () => {
    expect(alarms(files)).toMatchObject([{ rule: 'argocd/lasting-hook', fixes: [] }]);
    expect(check({ ...APP, 'shop/keys.yaml': HOOKED }, HOOK)[0].fixes).not.toEqual([]);
  });
});

describe('a placeholder', () => {
  const withKind = (kind: string) => ({
    ...APP,
    'shop/keys.yaml': externalSecret('keys').replace('ClusterSecretStore', kind),
  });

  it.each([
    '<STORE_KIND>',
    '${store_kind}',
    '${KIND:=SecretStore}',
    '$(KIND)',
    '$KIND',
    '__KIND__',
    '<path:secret/data/a#kind>',
    'CHANGEME',
  ])('gets no finding: %s', (token) => expect(alarms(withKind(token))).toEqual([]));

  it('is told from a mistake', () => {
    expect(alarms(withKind('Store'))).not.toEqual([]);
  });

  it.each(['<MORE_ANNOTATIONS>', '${annotations}', '__ANNOTATIONS__'])(
    'on a line of its own stands for unknown lines: %s',
    (token) => {
      const files = {
        ...APP,
        'shop/keys.yaml': HOOKED.replace('PreSync', `PreSync\n    ${token}`).replace(
          'argocd.argoproj.io/hook: PreSync',
          'argocd.argoproj.io/hook: "PreSync"',
        ),
      };
      expect(alarms(files)).toMatchObject([{ rule: 'argocd/lasting-hook' }]);
    },
  );
});

describe('a Flux repository', () => {
  const flux = {
    'flux/sync.yaml':
      'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: { name: shop }\nspec: { path: ./shop }\n',
  };

  it('gets no Argo CD findings, and still those of the other rules', () => {
    expect(alarms({ ...flux, 'shop/keys.yaml': HOOKED })).toEqual([]);
    expect(alarms({ ...flux, 'shop/keys.yaml': HOOKED.replace('secretKey', 'secretkey') })).toMatchObject([
      { rule: 'schema/unknown-field' },
    ]);
  });

  it('is not one once it has an Application too', () => {
    expect(check({ ...flux, ...APP, 'shop/keys.yaml': HOOKED }, HOOK)).toHaveLength(1);
  });
});
