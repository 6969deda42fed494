import { describe, expect, it } from 'vitest';
import { choicesOf, FINALIZERS, METADATA_KEYS, syncOptionsAt } from '../../../server/src/catalog/argocd-annotations';
import { complete, completionLabels, hover } from '../../support/cursor';
import { application, versions, workload, yaml } from '../../support/repository';

const A = 'argocd.argoproj.io/';
const job = (line, field = 'annotations') => ({
  'job.yaml': workload('Job', 'seed', { metadata: `${field}:\n  ${line}` }),
});
const app = (options) => ({ 'app.yaml': application('web', options) });
const LINK = '(https://argo-cd.readthedocs.io/en/stable/';

describe('hovers', () => {
  it.each(Object.entries(METADATA_KEYS))('explain all %s and their values, with a link', (field, keys) => {
    for (const known of keys) {
      const key = known.key + (known.example ?? '');
      const onKey = hover(job(`‸${key}: x`, field));
      expect(onKey).toContain(known.text);
      expect(onKey).toContain(LINK);
      for (const { value, text } of choicesOf(known)) {
        const onValue = hover(job(`${key}: "‸${value}"`, field));
        expect(onValue).toContain(text);
        expect(onValue).toContain(LINK);
      }
    }
  });

  it('explain every finalizer and every option of an app', () => {
    for (const { value, text } of FINALIZERS)
      expect(hover(app({ metadata: `finalizers:\n  - ‸${value}` }))).toContain(text);
    for (const { value, text } of syncOptionsAt('app'))
      expect(hover(app({ syncOptions: [`‸${value}`] }))).toContain(text);
  });

  it('explain the item under the cursor', () => {
    expect(hover(job(`${A}sync-options: Repl‸ace=true, Force=true`))).toMatch(/^\*\*`Replace=true`/);
    expect(hover(job(`${A}sync-options: "Replace=true, For‸ce=true"`))).toMatch(/^\*\*`Force=true`/);
  });

  it('list the values where the item is not one of them', () => {
    expect(hover(job(`${A}hook: pre‸sync`))).toContain('Values: `PreSync`');
  });

  it('say when an option is at the wrong level, too new, or the default', () => {
    expect(hover(job(`${A}sync-options: ‸CreateNamespace=true`))).toContain('does nothing here');
    const old = { ...versions({ argocd: '3.1' }), ...app({ syncOptions: ['‸Prune=false'] }) };
    expect(hover(old)).toContain('Needs Argo CD 3.4; 3.1 is in use');
    expect(hover(app({ syncOptions: ['‸Prune=true'] }))).toContain('does not turn pruning on');
  });

  it("work in a chart's values", () => {
    const source = `repoURL: https://charts.example.com\nchart: web\ntargetRevision: 1.0.0\nhelm:\n  valuesObject:\n    jobAnnotations:\n      ${A}hook: Post‸Sync`;
    expect(hover(app({ source }))).toContain('applied and healthy');
  });

  it('say nothing of other annotations', () => {
    expect(hover(job('example.com/ho‸ok: PreSync'))).toBeUndefined();
  });
});

describe('completion', () => {
  it('offers the keys that work on the kind, and not those already there', () => {
    const onJob = completionLabels(job(`${A}hook: Sync\n  argo‸`));
    expect(onJob).toContain(`${A}sync-wave`);
    for (const key of ['hook', 'manifest-generate-paths', 'tracking-id']) expect(onJob).not.toContain(A + key);
    expect(completionLabels(app({ metadata: 'annotations:\n  ‸' }))).toContain(`${A}manifest-generate-paths`);
  });

  it('offers no wave in a pod template', () => {
    const text = workload('Deployment', 'web').replace(
      '    metadata:\n',
      '    metadata:\n      annotations:\n        argo‸\n',
    );
    expect(completionLabels({ 'web.yaml': text })).toContain(`${A}ignore-resource-updates`);
    expect(completionLabels({ 'web.yaml': text })).not.toContain(`${A}sync-wave`);
  });

  it('offers the values of the version in use', () => {
    const phases = (argocd) => completionLabels({ ...versions({ argocd }), ...job(`${A}hook: ‸`) });
    expect(phases('2.9')).toEqual(['PreSync', 'Sync', 'PostSync', 'SyncFail', 'Skip']);
    expect(phases('3.3')).toContain('PreDelete');
  });

  it('offers the options of the level and version', () => {
    const ofApp = (argocd) =>
      completionLabels({ ...versions({ argocd }), ...app({ syncOptions: ['Validate=false', '‸'] }) });
    expect(ofApp('3.4')).toEqual(expect.arrayContaining(['Prune=false', 'CreateNamespace=true']));
    for (const option of ['Prune=false', 'Force=true', 'Validate=false']) expect(ofApp('3.3')).not.toContain(option);
    const ofResource = completionLabels(job(`${A}sync-options: ‸`));
    expect(ofResource).toContain('Force=true');
    expect(ofResource).not.toContain('CreateNamespace=true');
  });

  it('replaces one item of a list, and quotes a boolean', () => {
    expect(complete(job(`${A}sync-options: Replace=true,Fo‸`), 'Force=true')).toContain(': Replace=true,Force=true\n');
    expect(complete(job(`${A}sync-options: "Replace=true, ‸"`), 'Force=true')).toContain(
      '"Replace=true, Force=true"\n',
    );
    expect(complete(job(`${A}ignore-healthcheck: ‸`), 'true')).toContain(': "true"\n');
  });

  it("treats an ApplicationSet's template as an Application", () => {
    const set = yaml`
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata:
        name: sites
      spec:
        template:
          metadata:
            finalizers:
              - ‸
    `;
    expect(completionLabels({ 'set.yaml': set })).toContain('resources-finalizer.argocd.argoproj.io/background');
  });
});
