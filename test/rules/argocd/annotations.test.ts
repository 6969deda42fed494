import { chart, externalSecret, versions, workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import {
  A,
  annotated,
  annotations,
  applicationSet,
  edited,
  flux,
  JOB_FILE,
  kustomization,
  labelled,
  manifest,
  migrationJob,
  remoteChart,
  web,
} from './sync-fixtures';

const SETTINGS = 'web/settings.yaml';
const keyed = (key, value = key.endsWith('sync-option') ? 'Prune=false' : '"1"') => annotated({ [`«${key}»`]: value });

testRule('argocd/unknown-annotation', {
  hits: [
    ...[
      [`${A}sync-waves`, `${A}sync-wave`],
      [`${A}syncWave`, `${A}sync-wave`],
      [`${A}hook-weight`, `${A}sync-wave`],
      [`${A}sync-option`, `${A}sync-options`],
      ['argoproj.io/sync-wave', `${A}sync-wave`],
      ['argocd.agroproj.io/sync-wave', `${A}sync-wave`],
      ['notification.argoproj.io/subscribe.slack', 'notifications.argoproj.io/subscribe.slack'],
      ['notifications.argoproj.io/subscibe.on-deployed.slack', 'notifications.argoproj.io/subscribe.on-deployed.slack'],
    ].map(([key, meant]) => ({
      name: key,
      files: keyed(key),
      severity: 'warning',
      fixes: [{ title: meant, safe: false, has: { [SETTINGS]: `    ${meant}: ` } }],
    })),
    {
      name: 'an invented key',
      files: keyed(`${A}auto-sync`),
      message: 'prefix of your own',
      fixes: [{ title: 'Remove' }],
    },
    {
      name: 'a key that a newer version may have',
      files: { ...versions({ argocd: '4.2' }), ...keyed(`${A}auto-sync`) },
      severity: 'info',
    },
    {
      name: 'a typo beside the real key',
      files: annotated({ 'sync-wave': '"2"', [`«${A}hook-weight»`]: '"1"' }),
      fixes: [{ title: 'Remove', has: { [SETTINGS]: 'sync-wave: "2"' } }],
    },
    { name: 'a misspelt label', files: labelled(`«${A}secrettype»: repository`), message: `${A}secret-type?` },
    {
      name: "a key in a remote chart's values",
      files: remoteChart(`job:\n  annotations:\n    «${A}hooks»: Sync`),
      fixes: [{ title: `${A}hook,` }],
    },
  ],
  misses: [
    {
      name: 'real keys',
      files: annotated({
        'sync-wave': '"1"',
        'tracking-id': 'x',
        'link.argocd.argoproj.io/docs': 'https://example.com',
      }),
    },
    {
      name: 'other Argo projects',
      files: annotated({
        'workflows.argoproj.io/title': 'x',
        'rollout.argoproj.io/revision': '"1"',
        'argocd-image-updater.argoproj.io/image-list': 'x',
        'kargo.akuity.io/hook': 'x',
      }),
    },
    { name: "an extension's prefix", files: annotated({ 'sync.argocd.argoproj.io/owner': 'x' }) },
    { name: "the operator's label", files: labelled(`${A}managed-by: gitops`, 'Namespace') },
    { name: 'a label for selectors', files: labelled(`${A}environment: production`) },
    { name: 'parameters on a cluster Secret', files: annotated({ region: 'north' }, 'Secret') },
    { name: 'a Flux repository', isOutOfScope: true, files: { ...flux, ...migrationJob({ 'sync-waves': '"1"' }) } },
  ],
});

const inPod = (line, metadata = '') => ({
  'web/deployment.yaml': workload('Deployment', 'web', { metadata }).replace(
    '    metadata:\n',
    `    metadata:\n      annotations:\n        ${line}\n`,
  ),
});
const BY_MAIL = 'notifications.argoproj.io/subscribe.on-deployed.smtp';
const PATHS = `${A}manifest-generate-paths`;

testRule('argocd/misplaced-annotation', {
  hits: [
    {
      name: 'a wave among the labels',
      files: labelled(`«${A}sync-wave»: "1"`),
      fixes: [{ title: 'metadata.annotations', has: { 'web/repo.yaml': `annotations:\n    ${A}sync-wave: "1"` } }],
    },
    {
      name: 'secret-type as an annotation',
      files: annotated({ [`«${A}secret-type»`]: 'repository' }, 'Secret'),
      message: 'never finds',
    },
    {
      name: "secret-type as an annotation of an ExternalSecret's template",
      files: {
        'web/repo.yaml': `${externalSecret('repo')}  target:\n    template:\n      metadata:\n        annotations:\n          «${A}secret-type»: repository\n`,
      },
      fixes: [{ title: 'spec.target.template.metadata.labels' }],
    },
    {
      name: 'a wave in a pod template',
      files: inPod(`«${A}sync-wave»: "1"`),
      message: 'in its template',
      fixes: [{ title: 'Move' }],
    },
    {
      name: 'a wave straight under metadata',
      files: { ...web(), [SETTINGS]: manifest('v1', 'ConfigMap', 'x', `«${A}sync-wave»: "1"`) },
      fixes: [{ title: 'Move' }],
    },
    {
      name: "an Application's annotation on a ConfigMap",
      files: keyed(PATHS, '.'),
      message: 'only on an Application',
      fixes: [],
    },
    {
      name: "an Application's annotation on its set",
      files: applicationSet({ metadata: annotations({ [`«${PATHS}»`]: '.' }) }),
      fixes: [{ title: 'spec.template.metadata.annotations' }],
    },
    {
      name: "a wave in a set's template",
      files: applicationSet({ template: annotations({ [`«${A}sync-wave»`]: '"1"' }) }),
      severity: 'warning',
      message: 'all at once',
    },
    {
      name: 'waves in the templates of sets that are applied together, once',
      files: {
        ...applicationSet({ template: annotations({ [`«${A}sync-wave»`]: '"1"' }) }),
        'apps/tools.yaml': applicationSet({ template: annotations({ 'sync-wave': '"2"' }) })['apps/set.yaml'].replace(
          'name: sites',
          'name: tools',
        ),
      },
    },
    {
      name: 'a wave in the template of a set that has its own',
      files: applicationSet({
        metadata: annotations({ 'sync-wave': '"1"' }),
        template: annotations({ [`«${A}sync-wave»`]: '"1"' }),
      }),
      severity: 'info',
    },
    {
      name: 'a refresh request that a parent deploys',
      files: {
        'root.yaml': web()['apps/web.yaml'].replaceAll('web', 'apps'),
        ...web({ metadata: annotations({ [`«${A}refresh»`]: 'hard' }) }),
      },
      message: 'OutOfSync',
    },
  ],
  misses: [
    { name: 'a wave in both places', files: inPod(`${A}sync-wave: "1"`, annotations({ 'sync-wave': '"1"' })) },
    { name: 'keys that are read from pods', files: inPod(`${A}ignore-resource-updates: "true"`) },
    { name: 'pods kept from counting as leftovers', files: inPod(`${A}compare-options: IgnoreExtraneous`) },
    {
      name: 'a label that an ExternalSecret passes on',
      files: { 'web/repo.yaml': externalSecret('repo', { metadata: `labels:\n  ${A}secret-type: repository` }) },
    },
    {
      name: 'a subscription on a Rollout',
      files: {
        [SETTINGS]: manifest(
          'argoproj.io/v1alpha1',
          'Rollout',
          'x',
          annotations({ 'notifications.argoproj.io/subscribe.slack': 'ops' }),
        ),
      },
    },
    { name: 'a refresh request that is applied by hand', files: web({ metadata: annotations({ refresh: 'hard' }) }) },
    {
      name: 'a common annotation that reaches an Application too',
      files: {
        ...annotated({}),
        'web/app.yaml': web()['apps/web.yaml'].replace('path: web', 'path: other'),
        ...kustomization(`resources: [settings.yaml, app.yaml]\ncommonAnnotations:\n  ${PATHS}: .\n`),
      },
    },
  ],
});

const job = (key, value) => ({ ...web(), ...migrationJob({ [key]: `«${value}»` }) });
const ofApp = (key, value) => web({ metadata: annotations({ [key]: value }) });

testRule('argocd/invalid-annotation', {
  hits: [
    ...[
      ['hook', 'presync', 'PreSync', 'never applies'],
      ['hook', 'post-install', 'PostSync', 'never applies'],
      ['hook', 'PreSync;PostSync', 'PreSync,PostSync', 'never applies'],
      ['hook', 'Sync, Post Sync', 'Sync,PostSync', 'ignores it'],
      ['hook-delete-policy', 'hook-succeeded', 'HookSucceeded', 'ignores it'],
      ['hook-delete-policy', 'HookSucceeded HookFailed', 'HookSucceeded,HookFailed', 'ignores it'],
      ['compare-options', 'IgnoreExtraneous=true', 'IgnoreExtraneous', 'ignores it'],
      ['sync-wave', '" 2"', '"2"', 'whole number'],
      ['ignore-healthcheck', '"True"', '"true"', 'exactly'],
      ['helm.sh/hook', 'preinstall', 'pre-install', 'never applies'],
    ].map(([key, value, meant, message]) => ({
      name: `${key}: ${value}`,
      files: job(key, value),
      severity: 'warning',
      message,
      fixes: [{ title: 'Write', safe: false, has: { [JOB_FILE]: `${key}: ${meant}\n` } }],
    })),
    { name: 'an empty hook', files: job('hook', '""'), message: 'never applies', fixes: [] },
    { name: 'a wave with no plain meaning', files: job('sync-wave', '"1.5"'), fixes: [] },
    {
      name: 'a misspelling of the default policy',
      files: job('hook-delete-policy', 'before-hook-creation'),
      severity: 'info',
    },
    {
      name: 'a sync option among the compare options',
      files: job('compare-options', 'Prune=false'),
      message: 'It is a sync option',
    },
    {
      name: 'ServerSideDiff on a resource',
      files: job('compare-options', 'ServerSideDiff=true'),
      message: 'only on an Application',
    },
    {
      name: 'a secret type',
      files: labelled(`${A}secret-type: «repo-cred»`),
      message: 'never finds',
      fixes: [{ title: 'repo-creds' }],
    },
    {
      name: 'an unknown type of a repository',
      files: edited(labelled(`${A}secret-type: «git»`), /»\n$/, '»\nstringData: { url: x }\n'),
      severity: 'warning',
    },
    { name: "a type of the user's own", files: labelled(`${A}secret-type: «notifications»`), severity: 'info' },
    { name: 'yes for true', files: ofApp('skip-reconcile', '«"yes"»'), fixes: [{ title: '"true"' }] },
    { name: 'paths with commas', files: ofApp(PATHS, '«.,../base»'), fixes: [{ title: '".;../base"' }] },
    {
      name: 'paths with spaces before 3.4',
      files: { ...versions({ argocd: '3.3' }), ...ofApp(PATHS, '«.; ../base»') },
    },
    {
      name: 'recipients with commas',
      files: ofApp('notifications.argoproj.io/subscribe.slack', '«ops, dev»'),
      fixes: [{ title: '"ops;dev"' }],
    },
    {
      name: 'email addresses with commas before 2.10',
      files: { ...versions({ argocd: '2.9' }), ...ofApp(BY_MAIL, '«a@example.com,b@example.com»') },
      severity: 'warning',
    },
    { name: 'chat handles with commas', files: ofApp('notifications.argoproj.io/subscribe.chat', '«"@ana,@bo"»') },
    {
      name: 'a value from a values file',
      files: {
        ...web(),
        ...chart('web', { 'job.yaml': migrationJob({ hook: '{{ .Values.phase }}' })[JOB_FILE] }, 'phase: «Presync»\n'),
      },
      fixes: [{ title: 'PreSync', has: { 'web/values.yaml': 'phase: PreSync' } }],
    },
    {
      name: "a remote chart's values",
      files: remoteChart(`annotations:\n  job:\n    seed:\n      ${A}hook: «postsync»`),
    },
  ],
  misses: [
    {
      name: 'valid spellings',
      files: migrationJob({ hook: 'PreSync , PostSync,', 'sync-wave': '"+007"', 'ignore-resource-updates': '"T"' }),
    },
    { name: 'placeholders', files: migrationJob({ hook: '${PHASE}', 'sync-wave': '<WAVE>' }) },
    { name: 'an empty wave', files: migrationJob({ 'sync-wave': '""' }) },
    { name: 'False where anything but true is false', files: migrationJob({ 'ignore-healthcheck': '"False"' }) },
    {
      name: 'Helm tests',
      files: { ...web(), ...migrationJob({ 'helm.sh/hook': 'test', 'helm.sh/resource-policy': 'delete' }) },
    },
    { name: 'a Helm hook that no app deploys', files: migrationJob({ 'helm.sh/hook': 'preinstall' }) },
    { name: 'paths with spaces from 3.4', files: { ...versions({ argocd: '3.4' }), ...ofApp(PATHS, '.; ../base') } },
    {
      name: 'email addresses with commas from 2.10',
      files: { ...versions({ argocd: '2.10' }), ...ofApp(BY_MAIL, 'a@example.com, b@example.com') },
    },
    { name: 'ServerSideDiff on an Application', files: ofApp('compare-options', 'ServerSideDiff=true') },
    { name: 'a notice in capitals', files: ofApp('notice.argocd.argoproj.io/severity', 'Warning') },
  ],
});

const on = (argocd, files) => ({ ...versions({ argocd }), ...files });

testRule('argocd/too-new', {
  hits: [
    {
      name: 'Prune=false on an app',
      files: on('3.3', web({ syncOptions: ['«Prune=false»'] })),
      message: /needs Argo CD 3.4.*prunes regardless/,
    },
    {
      name: 'the same with no version known',
      files: web({ spec: 'syncPolicy:\n  automated: { prune: true }\n  syncOptions: [«Prune=false»]' }),
      severity: 'warning',
      message: 'This holds for Argo CD before 3.4',
    },
    {
      name: 'the same on an app that never prunes by itself',
      files: web({ syncOptions: ['«Prune=false»'] }),
      severity: 'info',
    },
    {
      name: 'a harmless option with no version known',
      files: web({ syncOptions: ['«ClientSideApplyMigration=false»'] }),
      severity: 'info',
    },
    { name: 'Force on a resource', files: on('2.11', job('sync-options', 'Force=true,Replace=true')), message: '2.12' },
    { name: 'a PreDelete hook', files: on('3.2', job('hook', 'PreDelete')), message: 'does not run it' },
    { name: 'a delete hook in a list', files: on('3.3.2', job('hook', 'PostDelete,Sync')), message: '3.3.3' },
    {
      name: 'an annotation',
      files: on('2.13', edited(annotated({ 'ignore-healthcheck': '"true"' }), `${A}ignore-healthcheck`)),
    },
    { name: "a chart's delete hook", files: on('3.2', job('helm.sh/hook', 'pre-delete')), severity: 'info' },
  ],
  misses: [
    { name: 'the version that brought it', files: on('3.4', web({ syncOptions: ['Prune=false'] })) },
    { name: 'the same option on a resource', files: on('2.8', migrationJob({ 'sync-options': 'Prune=false' })) },
    {
      name: 'what most versions have, with none known',
      files: migrationJob({ hook: 'PostDelete', 'sync-options': 'Force=true' }),
    },
  ],
});

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const finalized = (name) => `finalizers:\n  - ${name}`;
const project = (name) => ({ 'project.yaml': manifest('argoproj.io/v1alpha1', 'AppProject', 'shop', finalized(name)) });

testRule('argocd/stuck-finalizer', {
  hits: [
    {
      name: 'a misspelt name',
      files: web({ metadata: finalized('«resource-finalizer.argocd.argoproj.io/background»') }),
      fixes: [{ title: `${FINALIZER}/background, so that deleting the app deletes`, safe: false }, { title: 'Remove' }],
    },
    {
      name: 'a policy that does not exist',
      files: web({ metadata: finalized(`«${FINALIZER}/orphan»`) }),
      fixes: [{ title: 'Remove' }],
    },
    {
      name: 'two in one item, after a lost dash',
      files: web({ metadata: `finalizers:\n  - «${FINALIZER}\n    example.com/backup»` }),
      fixes: [{ title: 'item of its own', safe: false }],
    },
    ...[
      ['the name', FINALIZER.replace('.argoproj', '. argoproj'), FINALIZER],
      ['the policy', `${FINALIZER} /background`, `${FINALIZER}/background`],
    ].map(([part, written, meant]) => ({
      name: `a space in ${part}`,
      files: web({ metadata: finalized(`«${written}»`) }),
      message: `Write ${meant}.`,
    })),
    { name: 'a policy on a project', files: project(`«${FINALIZER}/foreground»`), message: `Write ${FINALIZER}.` },
    {
      name: 'another kind',
      files: { ...web(), [SETTINGS]: manifest('v1', 'Namespace', 'web', finalized(`«${FINALIZER}»`)) },
      fixes: [{ title: 'Remove' }],
    },
    { name: 'a set before 2.10', files: on('2.9', applicationSet({ metadata: finalized(`«${FINALIZER}»`) })) },
  ],
  misses: [
    {
      name: 'real finalizers',
      files: { ...web({ metadata: finalized(`${FINALIZER}/background`) }), ...project(FINALIZER) },
    },
    { name: 'a set', files: applicationSet({ metadata: finalized(FINALIZER), template: finalized(FINALIZER) }) },
    {
      name: "other controllers' finalizers",
      files: web({
        metadata: 'finalizers: [foregroundDeletion, argoproj.io/finalizer, post-delete-finalizer.argocd.argoproj.io]',
      }),
    },
  ],
});
