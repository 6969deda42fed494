import { describe, expect, it } from 'vitest';
import { fixAll } from '../../server/src/analysis/fixes/fix-all';
import { ALL_RULES } from '../../server/src/rules/index';
import { configMap, remoteChartApp } from '../deployment/support';
import { analyse, application, check, externalSecret, type Files, versions } from '../support/repository';

const DOUBT = "newer than Synclint's data";

function judged(rule: string, files: Files) {
  const only = [rule];
  const [finding, ...others] = check(files, { only });
  expect(others).toEqual([]);
  const { texts } = fixAll(analyse(files, { only }), { findingsOf: (one) => one.findings(), allowsUnsafe: true });
  return { severity: finding.severity, isHedged: finding.message.includes(DOUBT), isFixedInBulk: texts.size > 0 };
}

const installing = (chart: string, version: string, more = '') => ({
  'apps/install.yaml': remoteChartApp('install', chart, `"${version}"`, more),
});
const setting = (name: string, value: string) => ({
  'a.yaml': `apiVersion: longhorn.io/v1beta2\nkind: Setting\nmetadata: { name: ${name} }\nvalue: "${value}"\n`,
});
const argoKey = (key: string) => ({ 'a.yaml': configMap('argocd-cm', `{ ${key}: "true", url: x }`) });
const syncOption = (option: string) => ({ 'a.yaml': application('a', { syncOptions: [option] }) });

it('doubts a setting that resembles none only on a newer version, and never removes it in bulk', () => {
  const on = (version: string) =>
    judged('argocd/unknown-config-key', { ...argoKey('server.some.later.feature'), ...installing('argo-cd', version) });
  expect(on('8.0.0')).toMatchObject({ isHedged: false, isFixedInBulk: false });
  expect(on('99.0.0')).toMatchObject({ isHedged: true, isFixedInBulk: false });
});

describe.each([
  ['argocd/unknown-config-key', 'argo-cd', '8.0.0', argoKey('exec.enable')],
  ['argocd/ignored-sync-option', 'argo-cd', '8.0.0', syncOption('CreateNamespaces=true')],
  [
    'argocd/unknown-annotation',
    'argo-cd',
    '8.0.0',
    { 'a.yaml': application('a', { metadata: 'annotations: { argocd.argoproj.io/sync-waves: "1" }' }) },
  ],
  ['longhorn/unknown-setting', 'longhorn', '1.9.2', setting('default-replica-counts', '2')],
  ['longhorn/invalid-setting', 'longhorn', '1.9.2', setting('default-data-locality', 'best-efforts')],
  [
    'schema/unknown-field',
    'external-secrets',
    '0.19.2',
    { 'a.yaml': externalSecret('a', { spec: 'refreshIntervals: 1h' }) },
  ],
  [
    'schema/invalid-value',
    'external-secrets',
    '0.19.2',
    { 'a.yaml': externalSecret('a', { remoteRef: 'decodingStrategy: Base65' }) },
  ],
])('%s (%#)', (rule, chart, known, files) => {
  it('is firm on a known version', () => {
    expect(judged(rule, { ...files, ...installing(chart, known) })).toMatchObject({
      isHedged: false,
      isFixedInBulk: true,
    });
  });

  it.each([chart === 'argo-cd' ? '99.0.0' : '2.99.0', '*'])(
    'admits the doubt, and changes nothing, on %s',
    (version) => {
      expect(judged(rule, { ...files, ...installing(chart, version) })).toEqual({
        severity: expect.stringMatching(/warning|info/),
        isHedged: true,
        isFixedInBulk: false,
      });
    },
  );
});

it('doubts names on a later patch, but not behaviour', () => {
  const patch = versions({ longhorn: '1.9.99' });
  expect(judged('longhorn/unknown-setting', { ...patch, ...setting('later', '2') }).isHedged).toBe(true);
  expect(judged('longhorn/invalid-setting', { ...patch, ...setting('default-replica-count', 'x') })).toMatchObject({
    severity: 'error',
    isHedged: false,
  });
});

it('still corrects the case of a name', () => {
  const files = { ...syncOption('CreateNamespace=True'), ...installing('argo-cd', '*') };
  expect(judged('argocd/ignored-sync-option', files).isFixedInBulk).toBe(true);
});

it('keeps an error that no version could fix', () => {
  const files = {
    'apps/a.yaml': application('gone'),
    'apps/b.yaml': application('apps'),
    ...installing('argo-cd', '*'),
  };
  expect(judged('argocd/missing-path', files)).toMatchObject({ severity: 'error', isHedged: false });
});

it('removes no unknown name in bulk where no version is found', () => {
  expect(judged('argocd/unknown-config-key', argoKey('server.some.later.feature'))).toEqual({
    severity: 'warning',
    isHedged: false,
    isFixedInBulk: false,
  });
});

it.each([
  ['argocd/ignored-chart-value', 'argo-cd', '8.0.0', '99.0.0', 'helm: { valuesObject: { server: { replica: 2 } } }'],
  ['kubernetes/too-large-for-client-side-apply', 'external-secrets', '0.19.2', '*', ''],
])('%s goes by the version of the chart itself', (rule, chart, known, later, more) => {
  const stated = versions({ argocd: '3.0', eso: '0.19' });
  expect(judged(rule, { ...stated, ...installing(chart, known, more) }).isHedged).toBe(false);
  expect(judged(rule, { ...stated, ...installing(chart, later, more) })).toMatchObject({
    severity: 'warning',
    isHedged: true,
  });
});

it.each([
  ['a known version', installing('argo-cd', '8.0.0'), false],
  ['a floating version', installing('argo-cd', '*'), true],
  ['no version', {}, true],
])('says when drift ends, unless it need not: %s', (_, argo, namesTheEnd) => {
  const { bad } = ALL_RULES.find(({ id }) => id === 'eso/list-defaults-drift')!.docs;
  const findings = check({ ...bad, ...argo }, { only: ['eso/list-defaults-drift'] });
  expect(findings.map(({ message }) => message.includes('holds for Argo CD before 3.6'))).toEqual([namesTheEnd]);
});
