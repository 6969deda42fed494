import { describe, expect, it } from 'vitest';
import { syncStepsOf } from '../../../server/src/deployment/sync/order';
import { annotations } from '../../../server/src/rules/argocd/support/examples/resources';
import { manifest } from '../../../server/src/rules/examples';
import { analyse, application } from '../../support/repository';

function plan(...manifests) {
  const { model } = analyse({ 'apps/web.yaml': application('web'), 'web/all.yaml': manifests.join('---\n') });
  const [app] = model.trees.flatMap(({ apps }) => apps);
  return syncStepsOf(app).map(
    ({ phase, wave, resources }) => `${phase} ${wave}: ${resources.map(({ name }) => name).join(' ')}`,
  );
}

const core = (kind, name, values = {}) => manifest('v1', kind, name, annotations(values));

describe('the steps of a sync', () => {
  it('go by phase, wave, kind and name', () => {
    expect(
      plan(
        core('Pod', 'check', { hook: 'PostSync,PreSync', 'sync-wave': '"5"' }),
        core('Service', 'a-service'),
        core('ConfigMap', 'ab'),
        core('ConfigMap', 'a-c'),
        core('ConfigMap', 'early', { 'sync-wave': 'first', 'helm.sh/hook-weight': '"-2"' }),
        core('ConfigMap', 'dropped', { hook: 'presync' }),
      ),
    ).toEqual(['PreSync 5: check', 'Sync -2: early', 'Sync 0: a-c ab a-service', 'PostSync 5: check']);
  });

  it('bring a Namespace and a CRD forward to their first use', () => {
    const body = 'spec:\n  group: example.com\n  names: { kind: Widget }';
    expect(
      plan(
        core('Namespace', 'web'),
        core('Namespace', 'unused'),
        manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets', '', body),
        manifest('example.com/v1', 'Widget', 'w', annotations({ 'sync-wave': '"-1"' })),
        core('Pod', 'check', { hook: 'PreSync' }),
      ),
    ).toEqual(['PreSync 0: web check', 'Sync -1: widgets w', 'Sync 0: unused']);
  });
});
