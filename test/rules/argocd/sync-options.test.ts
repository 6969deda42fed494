import { application, chart, versions } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  A,
  annotations,
  applicationSet,
  argoSetting,
  claim,
  edited,
  JOB_FILE,
  manifest,
  migrationJob,
  remoteChart,
  web,
} from './sync-fixtures';

const APP = 'apps/web.yaml';
const app = (...syncOptions) => web({ syncOptions });
const job = (options, ...ofApp) => ({ ...app(...ofApp), ...migrationJob({ 'sync-options': options }) });
const automated = (settings, option) =>
  web({ spec: `syncPolicy:\n  automated: ${settings}\n  syncOptions:\n    - ${option}` });

testRule('argocd/ignored-sync-option', {
  hits: [
    ...[
      ['CreateNamespace=True', 'CreateNamespace=true'],
      ['CreateNamespace', 'CreateNamespace=true'],
      ['DisableClientSideApplyMigration=true', 'ClientSideApplyMigration=false'],
      ['CreateNameSpace = true', 'CreateNamespace=true'],
      ['ServersideApply=true', 'ServerSideApply=true'],
      ['PrunePropagationPolicy=Orphan', 'PrunePropagationPolicy=orphan'],
      ['CreateNamespace=true,PruneLast=true', 'CreateNamespace=true\n      - PruneLast=true'],
    ].map(([option, meant]) => ({
      name: `${option} on an app`,
      files: app(`«${option}»`),
      severity: 'warning',
      fixes: [{ title: 'takes effect', safe: false, has: { [APP]: `- ${meant}\n` } }],
    })),
    {
      name: 'a protection in the wrong case',
      files: job('«Prune=False, Validate=false»'),
      message: 'protects nothing',
      fixes: [{ title: 'Prune=false', safe: false, has: { [JOB_FILE]: 'Prune=false,Validate=false' } }],
    },
    { name: 'semicolons', files: job('«Force=true;Replace=true»'), fixes: [{ title: 'Force=true,Replace=true' }] },
    {
      name: 'a default in the wrong case, without turning it round',
      files: job('«Prune=True»'),
      severity: 'info',
      fixes: [{ title: 'Write Prune=true' }],
    },
    {
      name: 'an invented option',
      files: app('«SkipHooks=true»'),
      message: 'has no sync option',
      fixes: [{ title: 'Remove' }],
    },
    { name: 'an invented value', files: job('«Prune=never»'), message: 'Prune=false or Prune=confirm' },
    { name: 'a field of the policy', files: app('«SelfHeal=true»'), message: 'automated.selfHeal' },
    { name: "a field of Helm's", files: app('«SkipCrds=true»'), message: 'spec.source.helm.skipCrds' },
    {
      name: "a field of a set's policy",
      files: app('«preserveResourcesOnDeletion=true»'),
      message: 'spec.syncPolicy.preserveResourcesOnDeletion of an ApplicationSet',
    },
    {
      name: 'another word for a protection',
      files: job('«SkipPrune=true»'),
      message: 'protects nothing',
      fixes: [{ title: 'Write Prune=false', has: { [JOB_FILE]: 'Prune=false' } }],
    },
    {
      name: 'a compare option',
      files: app('«ServerSideDiff=true»', 'PruneLast=true'),
      fixes: [
        {
          title: 'compare-options',
          has: { [APP]: `${A}compare-options: ServerSideDiff=true` },
          lacks: { [APP]: '- ServerSideDiff' },
        },
      ],
    },
    { name: 'Force on an app', files: app('«Force=true»'), message: "only from a resource's" },
    {
      name: "an app's option on a resource",
      files: job('«CreateNamespace=true»'),
      fixes: [
        { title: 'the app web', has: { [APP]: '- CreateNamespace=true' }, lacks: { [JOB_FILE]: 'CreateNamespace' } },
      ],
    },
    {
      name: 'the same where the app has it',
      files: job('«CreateNamespace=true»', 'CreateNamespace=true'),
      severity: 'info',
    },
    {
      name: "an app's option in its own annotation",
      files: web({ metadata: annotations({ 'sync-options': '«CreateNamespace=true»' }) }),
      fixes: [{ title: 'Move', has: { [APP]: '- CreateNamespace=true' } }],
    },
    {
      name: 'Prune=true for pruning',
      files: automated('{ selfHeal: true }', '«Prune=true»'),
      fixes: [{ title: 'automated.prune', has: { [APP]: 'prune: true' } }],
    },
    { name: "a set's template, once", files: applicationSet({ spec: 'syncPolicy:\n  syncOptions: [«Retry=true»]' }) },
    {
      name: 'a set with unknown clusters',
      files: applicationSet({ generator: '- clusters: {}', spec: 'syncPolicy:\n  syncOptions: [«Retry=true»]' }),
    },
    {
      name: "a remote chart's values",
      files: remoteChart('applications:\n  shop:\n    syncPolicy:\n      syncOptions: [«createNamespace=true»]'),
    },
    {
      name: 'the values of an app of apps',
      files: chart(
        'root',
        {
          'app.yaml': application('web', {
            spec: 'syncPolicy:\n  syncOptions: {{ toYaml .Values.options | nindent 6 }}',
          }),
        },
        'options:\n  - «PruneLast=yes»\n',
      ),
      fixes: [{ title: 'PruneLast=true', has: { 'root/values.yaml': '- PruneLast=true' } }],
    },
  ],
  misses: [
    { name: 'real options', files: job('Prune=false , Delete=confirm', 'CreateNamespace=true', 'Validate=false') },
    { name: 'restated defaults', files: job('Validate=true', 'CreateNamespace=false', 'ServerSideApply=false') },
    { name: 'Prune=true on an app that prunes', files: automated('{ prune: true }', 'Prune=true') },
    { name: 'a placeholder', files: app('CreateNamespace=${CREATE}') },
  ],
});

const on = (argocd, files) => ({ ...versions({ argocd }), ...files });
const comparing = (options) => web({ metadata: annotations({ 'compare-options': options }) });

testRule('argocd/conflicting-options', {
  hits: [
    {
      name: 'Force under server-side apply',
      files: on('3.2', job('«Force=true»', 'ServerSideApply=true')),
      severity: 'error',
      message: '--force cannot be used with --server-side',
      fixes: [{ title: 'Remove' }, { title: 'Add Replace=true', has: { [JOB_FILE]: 'Force=true,Replace=true' } }],
    },
    {
      name: 'the same where it is merely unused',
      files: on('3.1.3', job('«Force=true»', 'ServerSideApply=true')),
      severity: 'warning',
    },
    {
      name: "opting out of an app's Replace",
      files: job('«Replace=false»', 'Replace=true'),
      message: "The app's Replace=true beats",
    },
    { name: 'both values of an option', files: app('«CreateNamespace=false»', 'CreateNamespace=true') },
    { name: 'Replace with server-side apply', files: app('Replace=true', '«ServerSideApply=true»'), severity: 'info' },
    {
      name: 'Skip beside a phase',
      files: migrationJob({ hook: '«Skip,PostSync»' }),
      fixes: [{ title: 'Remove Skip', has: { [JOB_FILE]: 'hook: PostSync' } }],
    },
    { name: 'both diff strategies', files: comparing('«ServerSideDiff=true,ServerSideDiff=false»') },
    {
      name: 'webhooks without server-side diff',
      files: { ...argoSetting('cm', 'url: https://example.com'), ...comparing('«IncludeMutationWebhook=true»') },
      fixes: [{ title: 'Turn on ServerSideDiff' }],
    },
  ],
  misses: [
    { name: 'Force with Replace', files: on('3.2', job('Force=true,Replace=true', 'ServerSideApply=true')) },
    {
      name: 'Force on a resource that opts out',
      files: on('3.2', job('Force=true,ServerSideApply=false', 'ServerSideApply=true')),
    },
    { name: 'one replaced resource in a server-side app', files: job('Replace=true', 'ServerSideApply=true') },
    {
      name: 'webhooks beside a ServerSideDiff that the version lacks',
      files: on('2.7', {
        ...argoSetting('cm', 'url: https://example.com'),
        ...comparing('ServerSideDiff=true,IncludeMutationWebhook=true'),
      }),
    },
    { name: 'webhooks where the configuration is elsewhere', files: comparing('IncludeMutationWebhook=true') },
    {
      name: 'webhooks with the global flag',
      files: {
        ...argoSetting('params', 'controller.diff.server.side: true'),
        ...comparing('IncludeMutationWebhook=true'),
      },
    },
  ],
});

const uploads = (options, ...ofApp) => ({
  ...app(...ofApp),
  'web/claim.yaml': claim('uploads', { metadata: options && annotations({ 'sync-options': options }) }),
});
const pinned = (files) => edited(files, '  accessModes', '  volumeName: nas\n  accessModes');

testRule('argocd/replaced-claim', {
  hits: [
    {
      name: "the claim's own option",
      files: uploads('«Replace=true,Prune=false»'),
      fixes: [{ title: 'Remove', has: { 'web/claim.yaml': ': Prune=false' } }],
    },
    {
      name: "the app's option",
      files: uploads('', '«Replace=true»'),
      message: 'PersistentVolumeClaim uploads',
      fixes: [{ title: 'from the app' }],
    },
    {
      name: 'an app that applies only changes',
      files: uploads('', '«Replace=true»', 'ApplyOutOfSyncOnly=true'),
      message: 'any change',
    },
  ],
  misses: [
    { name: 'a claim that names its volume', files: pinned(uploads('Replace=true')) },
    { name: 'a forced claim', files: uploads('Replace=true,Force=true') },
    { name: 'a patched claim', files: uploads('', 'ServerSideApply=true') },
  ],
});

const FORCED = annotations({ 'sync-options': '«Force=true,Replace=true»' });

testRule('argocd/recreated-data', {
  hits: [
    {
      name: 'a claim',
      files: on('3.1', uploads('«Force=true,Replace=true,Prune=false»')),
      message: /every sync.*losing its volume/,
      fixes: [{ title: /^Stop recreating it$/, has: { 'web/claim.yaml': ': Prune=false' } }],
    },
    {
      name: 'a version that reads the live annotation',
      files: on('3.3', uploads('«Replace=true,Force=true»')),
      fixes: [{ title: 'live object' }],
    },
    { name: 'Force alone', files: uploads('«Force=true»'), message: 'cannot patch' },
    { name: 'a database', files: { 'db.yaml': manifest('postgresql.cnpg.io/v1', 'Cluster', 'db', FORCED) } },
    {
      name: 'an app that cascades',
      files: web({ metadata: `${FORCED}\nfinalizers: [resources-finalizer.argocd.argoproj.io]` }),
      message: 'everything',
    },
  ],
  misses: [
    { name: 'a Job', files: job('Force=true,Replace=true') },
    {
      name: 'an app with a finalizer that Argo CD does not act on',
      files: web({
        metadata: `${FORCED.replace(/[«»]/g, '')}\nfinalizers: [resources-finalizer.argocd.argoproj.io/orphan]`,
      }),
    },
    { name: 'a version without Force', files: on('2.11', uploads('Force=true,Replace=true')) },
    { name: 'a claim that names its volume', files: pinned(uploads('Force=true,Replace=true')) },
    {
      name: 'a StatefulSet that keeps its claims',
      files: { 'db.yaml': manifest('apps/v1', 'StatefulSet', 'db', FORCED.replace(/[«»]/g, '')) },
    },
  ],
});
