import { setting } from '../../../server/src/rules/examples';
import { application, chart, versions, yaml } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { DATA, manifest, secret } from './manifests';

const BETA = 'external-secrets.io/v1beta1';
const old = (spec = DATA) => ({ 'a.yaml': secret(spec, `«${BETA}»`) });
const several = Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.yaml`, old()['a.yaml']]));
const oldAndServed = { 'a.yaml': secret(DATA, BETA) };
const push = (apiVersion) => ({ 'a.yaml': manifest(apiVersion, 'PushSecret', '') });
const operator = (version, helm = '') => ({
  'apps/eso.yaml': application('eso', {
    source: `repoURL: https://charts.external-secrets.io\nchart: external-secrets\ntargetRevision: ${version}\n${helm}`,
  }),
});
const terraform = (version) => ({
  'eso.tf': `resource "helm_release" "eso" {\n  repository = "https://charts.external-secrets.io"\n  chart = "external-secrets"\n  version = "${version}"\n}\n`,
});
const SWITCH = 'helm:\n  valuesObject: { crds: { unsafeServeV1Beta1: true } }';

testRule('schema/unserved-api-version', {
  hits: [
    { name: 'v1beta1 throughout, as a note', files: several, severity: 'info' },
    { name: 'v1beta1 left behind by a move to v1', files: { ...several, 'd.yaml': secret(DATA) }, severity: 'warning' },
    { name: 'v1beta1 throughout on a known operator', files: { ...operator('0.17.0'), ...several }, severity: 'error' },
    {
      name: 'v1beta1 where Terraform pins a newer chart',
      files: { ...old(), ...terraform('0.19.0') },
      severity: 'warning',
    },
    {
      name: 'v1beta1 on a known operator, whatever Terraform once pinned',
      files: { ...operator('0.17.0'), ...old(), ...terraform('0.10.3') },
      severity: 'error',
    },
    {
      name: 'v1beta1 on the first operator without it',
      files: { ...operator('0.17.0'), ...old() },
      severity: 'error',
      message: /only before 0.17.0, so on External Secrets 0.17.0 applying it fails with "no matches for kind"/,
      fixes: [{ title: 'Change', safe: true, has: { 'a.yaml': 'apiVersion: external-secrets.io/v1\n' } }],
    },
    {
      name: 'v1beta1 with no version found',
      files: old(),
      severity: 'warning',
      fixes: [{ title: 'which needs External Secrets 0.16.0', safe: false }],
    },
    {
      name: 'a manifest that needs more than a new apiVersion',
      files: { ...versions({ eso: '1.0' }), ...old('target:\n  template: { engineVersion: v1 }') },
      message: 'Migrate it to',
      fixes: [],
    },
    {
      name: 'v1alpha1, whose template engine would change',
      files: { ...versions({ eso: '1.0' }), 'a.yaml': secret(DATA, '«external-secrets.io/v1alpha1»') },
      fixes: [],
    },
    {
      name: 'the switch before the chart had it',
      files: { ...operator('1.2.1', SWITCH), ...old() },
      severity: 'error',
    },
    {
      name: 'only a warning if unread values may hold the switch',
      files: { ...operator('2.0.0', "helm:\n  valueFiles: ['https://values.example.com/eso.yaml']"), ...old() },
      severity: 'warning',
    },
    {
      name: 'v1 before there was one',
      files: { ...versions({ eso: '0.15' }), 'a.yaml': secret(DATA, '«external-secrets.io/v1»') },
      fixes: [{ title: 'v1beta1' }],
    },
    {
      name: 'a PushSecret that was migrated with the rest',
      files: push('«external-secrets.io/v1»'),
      severity: 'error',
      fixes: [{ title: 'v1alpha1', safe: true }],
    },
    {
      name: 'a kind that the version does not have yet',
      files: {
        ...versions({ eso: '0.14' }),
        'a.yaml': manifest('«external-secrets.io/v1alpha1»', 'ClusterPushSecret', ''),
      },
      message: 'only from 0.15.0',
      fixes: [],
    },
    {
      name: "Longhorn's v1beta1",
      files: {
        ...versions({ longhorn: '1.9' }),
        'a.yaml': setting('replica-replenishment-wait-interval', '"1"').replace(
          'longhorn.io/v1beta2',
          '«longhorn.io/v1beta1»',
        ),
      },
      fixes: [{ title: 'longhorn.io/v1beta2', safe: true }],
    },
    { name: 'a version that never was', files: { 'a.yaml': manifest('«argoproj.io/v1»', 'AppProject', 'spec: {}') } },
  ],
  misses: [
    { name: 'v1beta1 where Terraform pins a chart that serves it', files: { ...oldAndServed, ...terraform('0.10.3') } },
    {
      name: 'v1beta1 where a catalogue of add-ons does',
      files: {
        ...oldAndServed,
        'addons.yaml':
          'dns:\n  defaultVersion: 1.2.0\neso:\n  chartName: external-secrets\n  defaultVersion: "0.10.3"\n  chartRepository: https://charts.external-secrets.io\n',
      },
    },
    { name: 'the last version with v1beta1', files: { ...operator('0.16.2'), ...oldAndServed } },
    { name: 'the switch', files: { ...operator('1.3.1', SWITCH), ...oldAndServed } },
    { name: 'v1 with no version found', files: { 'a.yaml': secret(DATA) } },
    {
      name: 'a PushSecret on v1alpha1',
      files: { ...versions({ eso: '2.9' }), ...push('external-secrets.io/v1alpha1') },
    },
    { name: "Argo Rollouts' versions", files: { 'a.yaml': manifest('argoproj.io/v1beta1', 'Rollout', '') } },
    {
      name: 'a CRD of the repository that serves it',
      files: {
        ...versions({ eso: '1.0' }),
        'apps/shop.yaml': application('shop'),
        'shop/a.yaml': secret(DATA, BETA),
        'shop/crd.yaml': manifest(
          'apiextensions.k8s.io/v1',
          'CustomResourceDefinition',
          yaml`
            spec:
              group: external-secrets.io
              names: { kind: ExternalSecret }
              versions: [{ name: v1beta1, served: true }]
          `,
        ),
      },
    },
    {
      name: 'a branch for older operators',
      files: {
        ...versions({ eso: '1.0' }),
        ...chart('shop', {
          'a.yaml': secret(DATA).replace(
            /.*\n/,
            (v1) => `{{- if .Values.legacy }}\napiVersion: ${BETA}\n{{- else }}\n${v1}{{- end }}\n`,
          ),
        }),
      },
    },
    {
      name: 'a version chosen by what the cluster serves',
      isOutOfScope: true,
      files: {
        ...versions({ eso: '1.0' }),
        ...chart('shop', {
          'a.yaml': secret(
            DATA,
            `external-secrets.io/{{ if .Capabilities.APIVersions.Has "external-secrets.io/v1" }}v1{{ else }}v1beta1{{ end }}`,
          ),
        }),
      },
    },
  ],
});
