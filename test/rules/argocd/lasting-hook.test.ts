import { describe, expect, it } from 'vitest';
import { application, chart, check, externalSecret, versions, workload, yaml } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const KEYS = 'media/keys.yaml';
const APP = { 'apps/media.yaml': application('media') };
const SERVER_SIDE = { 'apps/media.yaml': application('media', { syncOptions: ['ServerSideApply=true'] }) };
const WAVE = 'argocd.argoproj.io/sync-wave';

const annotated = (...lines: string[]) => ['annotations:', ...lines].join('\n  ');
const keys = (...lines: string[]) => externalSecret('keys', { metadata: annotated(...lines) });
const hook = (phase = 'PreSync') => `«argocd.argoproj.io/hook»: ${phase}`;
const user = (kind: 'Job' | 'Deployment', ...lines: string[]) =>
  workload(kind, 'user', {
    metadata: lines.length > 0 ? annotated(...lines) : '',
    container: 'envFrom:\n  - secretRef: { name: keys }',
  });
const passingSecret = (line: string) => yaml`
  apiVersion: v1
  kind: Secret
  metadata:
    name: keys
    ${annotated(line, 'argocd.argoproj.io/hook-delete-policy: HookSucceeded')}
`;

testRule('argocd/lasting-hook', {
  hits: [
    {
      name: 'a Secret that is deleted although a Deployment uses it',
      files: { ...APP, [KEYS]: passingSecret(hook()), 'media/user.yaml': user('Deployment') },
      severity: 'warning',
    },
    {
      name: 'a hooked ExternalSecret, whose fix keeps the wave and drops the delete policy',
      files: {
        ...APP,
        [KEYS]: keys(hook(), 'argocd.argoproj.io/hook-delete-policy: BeforeHookCreation', '# Early.', `${WAVE}: "-5"`),
      },
      severity: 'warning',
      message: /Healthy after it and its Secret are gone/,
      fixes: [
        {
          title: /^Remove the hook, then sync once by hand$/,
          safe: false,
          has: { [KEYS]: `${WAVE}: "-5"` },
          lacks: { [KEYS]: 'hook' },
        },
      ],
    },
    {
      name: 'one with no wave, which gets one before its users',
      files: { ...APP, [KEYS]: keys(hook()), 'media/user.yaml': user('Deployment', `${WAVE}: "-3"`) },
      fixes: [{ title: /Remove the hook/, has: { [KEYS]: `${WAVE}: "-4"` } }],
    },
    {
      name: 'a PostSync hook, which gets a wave after the rest',
      files: { ...APP, [KEYS]: keys(hook('PostSync')), 'media/user.yaml': user('Deployment', `${WAVE}: "2"`) },
      fixes: [{ title: /Remove the hook/, has: { [KEYS]: `${WAVE}: "3"` } }],
    },
    {
      name: 'one that would drift, whose fix ends both',
      files: { ...SERVER_SIDE, ...versions({ eso: '0.19.2' }), [KEYS]: keys(hook()) },
      fixes: [{ title: /write out the CRD defaults/, has: { [KEYS]: 'decodingStrategy: None' } }],
    },
    {
      name: 'one whose owner is not known, with a warning in the title',
      files: { [KEYS]: keys(hook()) },
      fixes: [{ title: /warning: under ServerSideApply/ }, { title: /write out the CRD defaults/ }],
    },
    {
      name: 'one that a PreSync Job and a Deployment need, with no fix',
      files: {
        ...APP,
        [KEYS]: keys(hook()),
        'media/job.yaml': user('Job', 'argocd.argoproj.io/hook: PreSync'),
        'media/user.yaml': user('Deployment'),
      },
      severity: 'warning',
      message: /Job user needs it before the Sync phase/,
      fixes: [],
    },
    {
      name: 'one that only a PreSync Job needs, as info',
      files: { ...APP, [KEYS]: keys(hook()), 'media/job.yaml': user('Job', 'argocd.argoproj.io/hook: PreSync') },
      severity: 'info',
      fixes: [],
    },
    {
      name: 'one that only a PostSync Job needs',
      files: { ...APP, [KEYS]: keys(hook()), 'media/job.yaml': user('Job', 'argocd.argoproj.io/hook: PostSync') },
      severity: 'warning',
      fixes: [{ title: /Remove the hook/ }],
    },
    {
      name: 'a Helm hook that a Deployment uses',
      files: {
        ...APP,
        ...chart('media', { 'keys.yaml': keys('«helm.sh/hook»: pre-install'), 'user.yaml': user('Deployment') }),
      },
      fixes: [{ title: /Remove the hook/, lacks: { 'media/templates/keys.yaml': 'helm.sh' } }],
    },
    {
      name: 'a claim in a branch that the values do not take',
      files: chart('media', {
        'claim.yaml': yaml`
          {{- if .Values.persistent }}
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata:
            name: {{ .Release.Name }}-data
            annotations:
              ${hook('Sync')}
          {{- end }}
        `,
      }),
      message: /this PersistentVolumeClaim/,
    },
  ],
  misses: [
    {
      name: 'a claim that is deleted after the sync that it tests',
      files: {
        ...APP,
        [KEYS]: passingSecret('argocd.argoproj.io/hook: PostSync').replace('Secret', 'PersistentVolumeClaim'),
      },
    },
    {
      name: 'a Secret that is deleted once the hooks are done',
      files: { ...APP, [KEYS]: passingSecret('argocd.argoproj.io/hook: PreSync') },
    },
    { name: 'a wave alone', files: { ...APP, [KEYS]: keys(`${WAVE}: "-1"`) } },
    {
      name: 'a hooked Job',
      isOutOfScope: true,
      files: { ...APP, 'media/job.yaml': user('Job', 'argocd.argoproj.io/hook: PreSync') },
    },
    { name: 'Skip', files: { ...APP, [KEYS]: keys('argocd.argoproj.io/hook: Skip') } },
    { name: 'a PostDelete hook', files: { ...APP, [KEYS]: keys('argocd.argoproj.io/hook: PostDelete') } },
    {
      name: 'a Helm hook that nothing lasting uses',
      files: { ...APP, ...chart('media', { 'keys.yaml': keys('helm.sh/hook: pre-install') }) },
    },
    {
      name: 'a phase that is not known',
      files: chart('media', { 'keys.yaml': keys('argocd.argoproj.io/hook: {{ .Values.phase }}') }),
    },
  ],
});

describe('un-hooking under server-side apply', () => {
  it('leaves no drift behind', () => {
    const files = { ...SERVER_SIDE, ...versions({ eso: '2.4.0' }), [KEYS]: keys('argocd.argoproj.io/hook: PreSync') };
    const only = ['argocd/lasting-hook', 'eso/list-defaults-drift'];
    const [{ fixes }] = check(files, { only });
    expect(fixes.map((fix) => check(fix.files, { only }).length)).toEqual([0]);
  });
});
