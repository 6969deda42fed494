import { describe, expect, it } from 'vitest';
import { analyse, application, check, type Files, versions } from '../support/repository';

const role = (name: string, version = 'v1beta1') =>
  `apiVersion: rbac.authorization.k8s.io/${version}\nkind: Role\nmetadata: { name: ${name} }\nrules: []\n`;
const roles = (...names: string[]): Files => Object.fromEntries(names.map((name) => [`shop/${name}.yaml`, role(name)]));
const INGRESS = 'apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: { name: web }\n';
const budgets = (...names: string[]): Files => ({
  'shop/budgets.yaml': names
    .map((name) => `apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: { name: ${name} }\n`)
    .join('---\n'),
});
const argo = (chart: string): Files => ({
  'apps/argocd.yaml': application('argocd', {
    source: `repoURL: https://argoproj.github.io/argo-helm\nchart: argo-cd\ntargetRevision: ${chart}`,
  }),
});
const removed = (files: Files) => analyse(files, { only: ['schema/unserved-api-version'] }).findings()[0];

describe('what held only before the supported versions', () => {
  it.each<[string, Files]>([
    ['several files are that old', roles('a', 'b', 'c')],
    ['so is its Argo CD', { ...roles('a', 'b', 'c'), ...versions({ argocd: '2.0' }) }],
    ['one is that old, and Argo CD is of the same time', { ...roles('a'), ...versions({ argocd: '2.1' }) }],
    ['an app deploys them', { ...roles('a', 'b', 'c'), 'apps/shop.yaml': application('shop') }],
    [
      'no app deploys them, and nothing that apps deploy is newer',
      { ...roles('a', 'b', 'c'), 'apps/web.yaml': application('web'), 'web/role.yaml': role('web', 'v1') },
    ],
    ['one file holds several such objects', { 'shop/roles.yaml': Object.values(roles('a', 'b', 'c')).join('---\n') }],
    ['one is that old, and others were dropped later', { ...roles('a'), ...budgets('b', 'c') }],
    ['its Argo CD floats', { ...roles('a', 'b', 'c'), ...argo('"*"'), 'apps/shop.yaml': application('shop') }],
    [
      'an app deploys them beside an Ingress in v1, which Kubernetes 1.21 serves too',
      { ...roles('a', 'b', 'c'), 'shop/ingress.yaml': INGRESS, 'apps/shop.yaml': application('shop') },
    ],
    [
      'no app deploys the oldest, but one deploys several that were dropped later',
      { 'a/role.yaml': role('a'), ...budgets('a', 'b', 'c'), 'apps/shop.yaml': application('shop') },
    ],
  ])('is a warning that names the version, with no safe fix, where %s', (_, files) => {
    expect(removed(files)).toMatchObject({
      severity: 'warning',
      message: expect.stringContaining('This holds for Kubernetes from 1.22'),
      fixes: [{ safe: false, needsJudgement: true }],
    });
  });

  it.each<[string, Files]>([
    ['two files were left behind', { ...roles('a', 'b'), 'shop/c.yaml': role('c', 'v1') }],
    ['the repository installs a supported Argo CD', { ...roles('a', 'b', 'c'), ...argo('7.7.11') }],
    ['it installs one that is newer than our data', { ...roles('a', 'b', 'c'), ...argo('99.0.0') }],
    ['it installs one that floats above a supported one', { ...roles('a', 'b', 'c'), ...argo('">=7.7.11"') }],
    [
      'two apps deploy the same two objects',
      {
        ...roles('a', 'b'),
        'apps/shop.yaml': application('shop'),
        'apps/copy.yaml': application('copy').replace('path: copy', 'path: shop'),
      },
    ],
    [
      'an app deploys them beside what only a later cluster serves',
      {
        ...roles('a', 'b', 'c'),
        'shop/scale.yaml': 'apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: { name: web }\n',
        'apps/shop.yaml': application('shop'),
      },
    ],
    ['one is left beside an Argo CD that is only somewhat old', { ...roles('a'), ...versions({ argocd: '2.2' }) }],
    ['one is left beside an Argo CD that floats', { ...roles('a'), ...argo('"*"') }],
    ['only an operator is old', { ...roles('a'), ...versions({ eso: '0.8' }) }],
    [
      'apps deploy an Ingress in v1, and only one of the old files',
      {
        ...roles('a', 'b', 'c'),
        'apps/web.yaml': application('web'),
        'web/role.yaml': role('web'),
        'web/ingress.yaml': INGRESS,
      },
    ],
    ['an Ingress is in v1', { ...roles('a', 'b', 'c'), 'web/ingress.yaml': INGRESS }],
    [
      'an Application has several sources',
      {
        ...roles('a', 'b', 'c'),
        'apps/shop.yaml': application('shop').replace('source:\n    ', 'sources:\n  - '),
      },
    ],
    ['the version is stated', { ...roles('a', 'b', 'c'), ...versions({ argocd: '2.0', kubernetes: '1.30' }) }],
  ])('is an error with a safe fix where %s', (_, files) => {
    expect(removed(files)).toMatchObject({ severity: 'error', fixes: [{ safe: true }] });
  });

  it('is in doubt for the other products too', () => {
    const files = { 'apps/web.yaml': application('web'), 'web/kustomization.yaml': 'kind: Kustomization\n' };
    const severities = (more: Files) =>
      check({ ...files, ...more }, { only: ['kustomize/invalid-kustomization'] }).map(({ severity }) => severity);
    expect(severities({})).toEqual(['error']);
    expect(severities(roles('a', 'b', 'c'))).toEqual(['warning']);
    expect(severities(budgets('a', 'b', 'c'))).toEqual(['error']);
  });

  it.each([
    ['name: web', roles('a', 'b', 'c'), 'warning'],
    ['name: web', {}, 'error'],
    ['apiVersion: v2\nname: web', roles('a', 'b', 'c'), 'error'],
    ['version: 1.0.0', roles('a', 'b', 'c'), 'error'],
  ])('lowers only what Helm 2 accepted in a Chart.yaml: %j', (text, more, severity) => {
    const files = { 'web/Chart.yaml': `${text}\n`, ...more };
    expect(check(files, { only: ['helm/invalid-chart'] })).toMatchObject([{ severity }]);
  });
});
