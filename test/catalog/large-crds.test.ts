import { describe, expect, it } from 'vitest';
import { largeCrdsOf, oversizedCrds } from '../../server/src/catalog/large-crds';
import { fromPlain, mapping, record, unknown } from '../../server/src/document/value';

const OPTIONS = 'argocd.argoproj.io/sync-options';
const STORES = ['clustersecretstores', 'secretstores'];

const plurals = (names) => names.map((name) => name.split('.')[0]);
const oversized = (chart, version, values = {}, skipsCrds = false) =>
  plurals(oversizedCrds(chart, version, fromPlain(values), skipsCrds));

describe('largeCrdsOf', () => {
  it.each([
    ['external-secrets', '0.18.2', '0.19.0'],
    ['argo-cd', '9.3.7', '9.4.0'],
  ])('knows that %s fits in %s and not in %s', (chart, fits, tooLarge) => {
    expect(largeCrdsOf(chart, fits)).toBeUndefined();
    expect(largeCrdsOf(chart, tooLarge)?.isAssumed).toBe(false);
  });

  it.each([
    ['cert-manager', '1.21.0'],
    ['contour', '1.33.0'],
    ['kube-prometheus-stack', '12.0.0'],
    ['constructor', '1.0.0'],
  ])('has nothing for %s %s', (chart, version) => {
    expect(largeCrdsOf(chart, version)).toBeUndefined();
  });

  it('takes a later version to be like the last, and says so', () => {
    expect(largeCrdsOf('external-secrets', '8.0.0')?.isAssumed).toBe(true);
  });
});

describe('oversizedCrds', () => {
  it.each([
    [{}, STORES],
    [{ installCRDs: false }, []],
    [{ installCRDs: null }, []],
    [{ installCRDs: '${INSTALL}' }, []],
    [{ crds: { createClusterSecretStore: false } }, ['secretstores']],
    [{ crds: { createSecretStore: false } }, STORES],
    [{ crds: { annotations: { [OPTIONS]: 'Prune=false, Replace=true' } } }, []],
    [{ crds: { annotations: { [OPTIONS]: 'Prune=false' } } }, STORES],
    [{ crds: { annotations: { [OPTIONS]: '${OPTIONS}' } } }, []],
  ])('follows the values %j of External Secrets', (values, expected) => {
    expect(oversized('external-secrets', '2.4.0', values)).toEqual(expected);
  });

  it("honours the chart's own sync option, unless the values take it away", () => {
    expect(oversized('argo-cd', '9.4.11')).toEqual(['applicationsets']);
    expect(oversized('argo-cd', '9.4.12')).toEqual([]);
    expect(oversized('argo-cd', '9.4.12', { crds: { annotations: { team: 'platform' } } })).toEqual([]);
    for (const annotations of [null, { [OPTIONS]: null }, { [OPTIONS]: 'Delete=false' }]) {
      expect(oversized('argo-cd', '9.4.12', { crds: { annotations } })).toEqual(['applicationsets']);
    }
  });

  it('lets skipCrds leave out only a crds folder', () => {
    expect(oversized('kube-prometheus-stack', '70.0.0')).toContain('prometheuses');
    expect(oversized('kube-prometheus-stack', '70.0.0', {}, true)).toEqual([]);
    expect(oversized('kube-prometheus-stack', '70.0.0', { crds: { enabled: false } })).toEqual([]);
    expect(oversized('external-secrets', '1.0.0', {}, true)).toEqual(STORES);
  });

  it('is certain of nothing where the values are not known', () => {
    for (const values of [
      mapping([], undefined, true),
      record({ installCRDs: unknown() }),
      record({ crds: unknown() }),
    ]) {
      expect(oversizedCrds('external-secrets', '1.0.0', values, false)).toEqual([]);
    }
  });
});
