import { describe, expect, it } from 'vitest';
import { analyse, application, check, type Files, versions } from '../support/repository';

const role = (name: string, version = 'v1beta1') =>
  `apiVersion: rbac.authorization.k8s.io/${version}\nkind: Role\nmetadata: { name: ${name} }\nrules: []\n`;
const roles = (...names: string[]): Files => Object.fromEntries(names.map((name) => [`shop/${name}.yaml`, role(name)]));
const argo = (chart: string): Files => ({
  'apps/argocd.yaml': application('argocd', {
    source: `repoURL: https://argoproj.github.io/argo-helm\nchart: argo-cd\ntargetRevision: ${chart}`,
  }),
});
const removed = (files: Files) => analyse(files, { only: ['schema/unserved-api-version'] }).findings()[0];

describe('what held only before the supported versions', () => {
  it.each<[string, Files]>([
    ['several files are that old', roles('a', 'b', 'c')],
    ['the Argo CD that it installs is that old', { ...roles('a'), ...versions({ argocd: '2.0' }) }],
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
  });
});
