import { expect, it } from 'vitest';
import { analyse, application, chart, versions } from '../support/repository';

function choosing(kind: string, ...apis: string[]) {
  const choices = apis.map(
    (api) => `{{- if .Capabilities.APIVersions.Has "${api}/${kind}" }}{{ $api = "${api}" }}{{ end }}\n`,
  );
  const template = `{{- $api := "example.com/v1alpha1" }}\n${choices.join('')}apiVersion: {{ $api }}\nkind: ${kind}\nmetadata:\n  name: shop\n`;
  const app = analyse({ 'shop.yaml': application('shop'), ...chart('shop', { 'a.yaml': template }) })
    .units()
    .find(({ role }) => role === 'app');
  return { gaps: app.incomplete.length, made: app.resources.map(({ apiVersion, maybe }) => [apiVersion, maybe]) };
}

it('keeps, in doubt, a custom resource whose version depends on the cluster', () => {
  expect(choosing('Route', 'example.com/v1', 'example.com/v2beta1', 'example.com/v1beta1')).toEqual({
    gaps: 0,
    made: [['example.com/v1', true]],
  });
});

it.each([
  ['Route', ['example.com/v1', 'example.org/v1']],
  ['ExternalSecret', ['external-secrets.io/v1']],
])('does not guess the version of a %s from %j', (kind, apis) => {
  expect(choosing(kind, ...apis)).toEqual({ gaps: 1, made: [] });
});

it.each([
  ['policy/v1beta1/PodSecurityPolicy', 'warning', false],
  ['monitoring.coreos.com/v1', 'warning', true],
  ['policy/v1beta1', 'error', true],
  ['extensions/v1beta1', 'error', true],
])('on Kubernetes 1.31, broken YAML under Has %s is a %s', (api, severity, isIncomplete) => {
  const template = `{{- if .Capabilities.APIVersions.Has "${api}" }}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n labels: {}\n{{- end }}\n`;
  const files = { 'shop.yaml': application('shop'), ...chart('shop', { 'a.yaml': template }) };
  const analysis = analyse({ ...files, ...versions({ kubernetes: '1.31' }) });
  expect(analysis.findings()).toMatchObject([{ rule: 'yaml/syntax', severity }]);
  expect(analysis.units().find(({ role }) => role === 'app').incomplete.length > 0).toBe(isIncomplete);
});
