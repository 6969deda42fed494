import { describe, expect, it } from 'vitest';
import { BUILD_CASES, KUSTOMIZATION_CASES, kustomized } from '../../support/builds/kustomize';
import { analyse, application, check, EXAMPLE_REPOSITORY } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

testRule('kustomize/invalid-kustomization', KUSTOMIZATION_CASES);
testRule('kustomize/build-fails', BUILD_CASES);

const settings = (data: string) => ({
  'argocd/cm.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n  ${data}\n`,
});
const DEFAULTS = settings('url: https://argocd.example.com');
const OUTSIDE = { 'common/a.yaml': 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n' };
const outside = (more = {}) => kustomized('  - ../common/a.yaml', { ...OUTSIDE, ...more });

testRule('kustomize/missing-build-option', {
  hits: [
    {
      name: 'a file outside the folder',
      files: kustomized('  - «../common/a.yaml»', { ...OUTSIDE, ...DEFAULTS }),
      severity: 'error',
    },
    {
      name: 'charts',
      files: kustomized('«helmCharts»: [{ name: a }]', settings('kustomize.buildOptions: --enable-exec')),
    },
  ],
  misses: [
    {
      name: 'a folder outside it',
      files: kustomized('  - ../common', {
        ...OUTSIDE,
        ...DEFAULTS,
        'common/kustomization.yaml': 'resources: [a.yaml]',
      }),
    },
    {
      name: 'a lifted restriction',
      files: outside(settings('kustomize.buildOptions: --load-restrictor=LoadRestrictionsNone')),
    },
    { name: 'a configuration that is not in the repository', files: outside() },
    {
      name: 'a plugin that runs kustomize, with options of its own',
      files: outside({
        ...DEFAULTS,
        '.synclint.yaml': 'plugins: { build: kustomize }',
        'apps/web.yaml': application('web', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nplugin: { name: build }`,
        }),
      }),
    },
    {
      name: 'options that Terraform sets',
      files: outside({ ...DEFAULTS, 'main.tf': '"kustomize.buildOptions" = "--load-restrictor LoadRestrictionsNone"' }),
    },
  ],
});

describe('a kustomization that fails', () => {
  it('is no removal of what it listed', () => {
    const claim =
      'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  accessModes: [ReadWriteOnce]\n  resources: { requests: { storage: 1Gi } }\n';
    const withList = (key: string) =>
      kustomized('  - db', { 'web/db/claim.yaml': claim, 'web/db/kustomization.yaml': key });
    const rules = (list: string) =>
      check(withList(list), { base: withList('resources: [claim.yaml]') }).map(({ rule }) => rule);
    expect(rules('resources: []')).toContain('argocd/removal-deletes-data');
    expect(rules('resource: [claim.yaml]')).not.toContain('argocd/removal-deletes-data');
  });

  it('makes no object of a patch or generator that matches nothing', () => {
    const files = kustomized('configMapGenerator: [{ name: b, behavior: merge }]\npatches: [{ path: p.yaml }]', {
      'web/p.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n',
    });
    const [app] = analyse(files).model.trees[0].apps;
    expect(app.resources.map(({ name }) => name)).toEqual(['web']);
  });

  it('does not show a literal that lacks its key', () => {
    const findings = check(kustomized('secretGenerator:\n  - { name: a, literals: [sunshine, 12345678] }'));
    expect(findings.length).toBeGreaterThan(0);
    expect(JSON.stringify(findings.map(({ message, fixes }) => [message, fixes.length]))).not.toMatch(
      /sunshine|12345678/,
    );
  });
});
