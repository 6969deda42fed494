import { remoteChartApp } from '../../deployment/support';
import { application, chart, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const withEnv = (...lines: string[]) => workload('Deployment', 'web', { container: ['env:', ...lines].join('\n  ') });
const templated = (template: string, values: string) => ({
  'apps/web.yaml': application('web'),
  ...chart('web', { 'web.yaml': template }, values),
});
const loop = (name: string) =>
  `{{- range $name, $value := .Values.env }}\n  - name: ${name}\n    value: {{ $value }}\n  {{- end }}`;
const updater = (version: string, name: string) => ({
  'apps/updater.yaml': remoteChartApp(
    'updater',
    'argocd-image-updater',
    version,
    `helm:\n  valuesObject:\n    extraEnv:\n      - name: ${name}\n        value: "true"`,
  ),
});

testRule('kubernetes/repeated-env', {
  hits: [
    {
      name: 'a variable that is written twice',
      files: { 'web/web.yaml': withEnv('- { name: TZ, value: UTC }', '- { name: «TZ», value: CET }') },
      severity: 'warning',
      fixes: [
        { title: 'Remove the first', lacks: { 'web/web.yaml': 'UTC' } },
        { title: 'Remove the second', lacks: { 'web/web.yaml': 'CET' } },
      ],
    },
    ...[
      ['client-side', [], 'info'],
      ['server-side', ['ServerSideApply=true'], 'error'],
    ].map(([side, syncOptions, severity]) => ({
      name: `one in a Job under ${side} apply`,
      files: {
        'apps/web.yaml': application('web', { syncOptions }),
        'web/job.yaml': workload('Job', 'setup', {
          container: 'env: [{ name: TZ, value: UTC }, { name: «TZ», value: CET }]',
        }),
      },
      severity,
    })),
    {
      name: 'one under server-side apply',
      files: {
        'apps/web.yaml': application('web', { syncOptions: ['ServerSideApply=true'] }),
        'web/web.yaml': withEnv('- { name: TZ, value: UTC }', '- { name: «TZ», value: UTC }'),
      },
      severity: 'error',
    },
    {
      name: 'values that repeat what the template sets, in the values',
      files: templated(withEnv('- { name: TZ, value: UTC }', loop('{{ $name }}')), 'env:\n  «TZ»: CET\n  LANG: C\n'),
    },
    {
      name: 'a template that prints the same values twice, once and in the template',
      files: templated(withEnv(loop('{{ $name }}'), loop('«{{ $name }}»')), 'env: { LANG: C, MODE: live, TZ: CET }'),
      message: /^LANG and 2 more reach this container twice/,
      fixes: [],
    },
    {
      name: 'a variable that a known chart sets itself',
      files: updater('0.12.0', '«ARGOCD_GRPC_WEB»'),
      message: /sets ARGOCD_GRPC_WEB itself/,
    },
  ],
  misses: [
    {
      name: 'names that differ in case',
      files: { 'web/web.yaml': withEnv('- { name: TZ, value: UTC }', '- { name: tz, value: CET }') },
    },
    {
      name: 'one under an unknown condition',
      files: templated(
        withEnv('- { name: TZ, value: UTC }', '{{- if randAlpha 1 }}', '- { name: TZ, value: CET }', '{{- end }}'),
        '',
      ),
    },
    { name: 'a chart version that no longer sets it', files: updater('1.0.0', 'ARGOCD_GRPC_WEB') },
  ],
});
