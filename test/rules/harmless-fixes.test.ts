import { describe, expect, it } from 'vitest';
import { didYouMean } from '../../server/src/util/spelling';
import { analyse, application, chart, check } from '../support/repository';
import { inShop, object } from './references/support';

const pod = (container, spec = '') =>
  object('v1', 'Pod', 'web', `spec:\n${spec}  containers:\n    - name: web\n      image: web:1\n      ${container}`);
const withEnv = (value) => pod(`env:\n        - name: ID\n          value: ${value}`);
const inChart = (templates, values) => ({ 'apps/shop.yaml': application('shop'), ...chart('shop', templates, values) });
const fetching = (spec) =>
  object('external-secrets.io/v1', 'ExternalSecret', 'db', `spec:\n  secretStoreRef: { name: vault }\n  ${spec}`);

/** The fixes of the only finding of a rule, and when each is applied. */
function offers(files, rule) {
  const [finding, ...others] = analyse(files, { only: [rule] }).findings();
  expect(others).toEqual([]);
  return finding.fixes.map(
    ({ title, safe, needsJudgement }) => `${needsJudgement ? 'by hand' : safe ? 'safe' : 'unsafe'}: ${title}`,
  );
}

describe('quoting what a template prints', () => {
  const fixed = (files, file = 'shop/templates/web.yaml') => {
    const [finding] = check(files, { only: ['schema/wrong-type'] });
    return finding.fixes.map((fix) => fix.files[file]);
  };

  it.each([
    ['{{ .Values.id }}', '{{ .Values.id | quote }}'],
    ['{{.Values.id}} # the id', '{{.Values.id | quote}} # the id'],
    ['{{ .Values.id | default 5 -}}', '{{ .Values.id | default 5 | quote -}}'],
  ])('pipes %s to quote', (before, after) => {
    expect(fixed(inChart({ 'web.yaml': withEnv(before) }, 'id: 1\n'))).toEqual([expect.stringContaining(after)]);
  });

  it.each([
    '{{ .Values.id }}{{ .Values.suffix }}',
    '{{ .Values.suffix }}{{ .Values.id }}',
    '{{ .Values.id }}{{ if .Values.udp }}/udp{{ end }}',
    '{{ include "id" . }}',
  ])('leaves %s alone, as other values or callers would get the quotes too', (value) => {
    const templates = { 'web.yaml': withEnv(value), '_id.tpl': '{{- define "id" -}}\n{{ .Values.id }}\n{{- end }}\n' };
    expect(fixed(inChart(templates, 'id: 1\nsuffix: ""\n'))).toEqual([]);
  });

  it('quotes in the values, as it was spelt, what toYaml writes', () => {
    const templates = { 'web.yaml': pod('env: {{- toYaml .Values.env | nindent 8 }}') };
    const files = inChart(templates, 'env:\n  - name: VERSION\n    value: 1.10\n');
    expect(fixed(files, 'shop/values.yaml')).toEqual([expect.stringContaining('value: "1.10"')]);
  });
});

describe('a name with the opposite meaning', () => {
  it.each([
    ['unprivileged', 'privileged'],
    ['disallowPrivilegeEscalation', 'allowPrivilegeEscalation'],
    ['disableServiceLinks', 'enableServiceLinks'],
    ['enable-revision-counter', 'disable-revision-counter'],
    ['storage-maximal-available-percentage', 'storage-minimal-available-percentage'],
    ['maxReadySeconds', 'minReadySeconds'],
    ['db_ro_password', 'db_rw_password'],
    ['noCreateNamespace', 'CreateNamespace'],
    ['excludeSelectors', 'includeSelectors'],
  ])('does not take %s for a typo of %s, or the reverse', (one, other) => {
    expect([didYouMean(one, [other]), didYouMean(other, [one])]).toEqual([undefined, undefined]);
  });

  it.each([
    ['initContaers', 'initContainers'],
    ['nsecure', 'insecure'],
    ['mixReadySeconds', 'minReadySeconds'],
    ['enableservicelinks', 'enableServiceLinks'],
  ])('takes %s for a typo of %s', (typo, meant) => {
    expect(didYouMean(typo, [meant])).toBe(meant);
  });

  it('makes no container privileged', () => {
    const files = inShop(pod('securityContext: { unprivileged: true }'));
    expect(offers(files, 'schema/unknown-field')).toEqual(['by hand: Remove "unprivileged"']);
  });
});

describe('making a list', () => {
  it.each([
    ['args: --verbose', ['safe: Make it a list of one item']],
    ['args: -v', ['safe: Make it a list of one item']],
    [`args: '["--port=80"]'`, []],
    ['args: "[]"', []],
    ['command:\n        -/bin/app', ['by hand: Put a space after the dash']],
  ])('of %s', (field, expected) => {
    expect(offers(inShop(pod(field)), 'schema/wrong-type')).toEqual(expected);
  });

  it('drops none of several items that lack their dashes', () => {
    const item = (name) => `\n    secretKey: ${name}\n    remoteRef: { key: ${name} }`;
    expect(offers(inShop(fetching(`data:${item('a')}`)), 'schema/wrong-type')).toHaveLength(1);
    expect(offers(inShop(fetching(`data:${item('a')}${item('b')}`)), 'schema/wrong-type')).toEqual([]);
  });
});

describe('a guess is left to a person', () => {
  const autoscaler = (key) =>
    object(
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      'web',
      `spec:\n  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }\n  ${key}: 2`,
    );

  it('for a required field whose name only overlaps', () => {
    const rule = 'schema/unknown-field';
    expect(offers(inShop(autoscaler('replicas')), rule)).toEqual(['by hand: Rename to "maxReplicas"']);
    expect(offers(inShop(autoscaler('maxReplica')), rule)).toEqual(['safe: Rename to "maxReplicas"']);
    const volume = pod('args: []', '  volumes:\n    - { name: data, persistentVolumeClaim: { name: data } }\n');
    expect(offers(inShop(volume), rule)).toEqual(['by hand: Rename to "claimName"']);
  });

  it('for a key whose like is read already', () => {
    const reading = (text) =>
      inShop(
        fetching(
          `data: [{ secretKey: token1, remoteRef: { key: a } }]\n  target: { template: { data: { a: "${text}" } } }`,
        ),
      );
    const rule = 'eso/template-undefined-key';
    expect(offers(reading('{{ .token2 }} {{ .token1 }}'), rule)).toEqual(['by hand: Change to token1']);
    expect(offers(reading('{{ .token2 }}'), rule)).toEqual(['unsafe: Change to token1']);
  });
});
