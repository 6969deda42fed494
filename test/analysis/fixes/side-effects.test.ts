import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { fixAll } from '../../../server/src/analysis/fixes/fix-all';
import { resolveFix } from '../../../server/src/analysis/fixes/resolve';
import { applyEdits } from '../../../server/src/document/edit/text-edit';
import { remove } from '../../../server/src/rules/fix';
import { archive } from '../../deployment/support';
import {
  analyse,
  application,
  chart,
  EXAMPLE_REPOSITORY,
  externalSecret,
  versions,
  workload,
  yaml,
} from '../../support/repository';

function corrected(files, only: string[], allowsUnsafe = true, traits = {}) {
  const findingsOf = (analysis) =>
    analysis.findings().map((one) => ({ ...one, fixes: one.fixes.map((fix) => ({ ...fix, ...traits })) }));
  return {
    ...files,
    ...Object.fromEntries(
      fixAll(analyse({ ...versions({ argocd: '3.2' }), ...files }, { only }), { findingsOf, allowsUnsafe }).texts,
    ),
  };
}

const withRemovals = (files, only: string[]) => corrected(files, only, true, { needsJudgement: false });

function afterRemoving(files, subjectIn, path) {
  const analysis = analyse(files);
  const subject = analysis.units().map(subjectIn).find(Boolean);
  const { edits } = resolveFix(analysis, { title: 'Remove', safe: true, intents: [remove(subject, path)] });
  return applyEdits(edits, (file) => files[file]);
}

describe('a map that fixes empty', () => {
  it('stays where two of them empty it between them', () => {
    const spec = 'syncPolicy:\n  automated:\n    colour: red\n    # note\n    flavour: mint';
    const after = withRemovals({ 'app.yaml': application('web', { spec }) }, ['schema/unknown-field']);
    expect(parse(after['app.yaml']).spec.syncPolicy).toEqual({ automated: {} });
  });

  it("stays where it is an ExternalSecret's template", () => {
    const template = 'metadata:\n  annotations:\n    argocd.argoproj.io/hoook: PreSync';
    const files = { 'db.yaml': externalSecret('db', { template }) };
    const path = ['spec', 'target', 'template', 'metadata', 'annotations', 'argocd.argoproj.io/hoook'];
    const after = afterRemoving(files, ({ resources }) => resources[0], path);
    expect(parse(after.get('db.yaml')).spec.target).toEqual({ template: {} });
  });

  it("stays in the values of the repository's own chart, which may range over it", () => {
    const template = `{{- range $name, $_ := .Values.apps }}\n---\n${application('{{ $name }}')}{{- end }}\n`;
    const files = {
      'root.yaml': application('apps'),
      ...chart('apps', { 'apps.yaml': template }, 'apps:\n  web:\n    note: old\n  db: {}\n'),
    };
    const after = afterRemoving(files, ({ charts }) => charts[0], ['apps', 'web', 'note']);
    expect(parse(after.get('apps/values.yaml'))).toEqual({ apps: { web: {}, db: {} } });
  });

  it('goes where it held annotations', () => {
    const metadata = 'annotations:\n  argocd.argoproj.io/colour: red';
    const after = withRemovals({ 'app.yaml': application('web', { metadata }) }, ['argocd/unknown-annotation']);
    expect(after['app.yaml']).toBe(application('web'));
  });

  it("leaves no null among a chart's values, which would erase the defaults", () => {
    const source = yaml`
      repoURL: https://argoproj.github.io/argo-helm
      chart: argo-cd
      targetRevision: 8.0.0
      helm:
        valuesObject:
          server:
            replicas: 2
          controller:
            podAnnotations:
              argocd.argoproj.io/colour: red
    `;
    const after = withRemovals({ 'app.yaml': application('argocd', { source }) }, ['argocd/unknown-annotation']);
    expect(parse(after['app.yaml']).spec.source.helm.valuesObject).toEqual({ server: { replicas: 2 } });
  });

  it.each([
    ['is left alone where a template would then drop it', 'with .Values.automated', { colour: 'red' }],
    ['is emptied in the values where the template keeps it', 'if true', {}],
  ])('%s', (_, condition, automated) => {
    const spec = `syncPolicy:\n  {{- ${condition} }}\n  automated:\n    {{- toYaml $.Values.automated | nindent 6 }}\n  {{- end }}`;
    const files = {
      'root.yaml': application('apps'),
      ...chart('apps', { 'web.yaml': application('web', { spec }) }, 'automated:\n  colour: red\n'),
    };
    expect(parse(withRemovals(files, ['schema/unknown-field'])['apps/values.yaml'])).toEqual({ automated });
  });
});

describe('a key that one fix would add', () => {
  const RULES = ['eso/list-defaults-drift', 'schema/unknown-field'];
  const remoteRefAfter = (remoteRef: string, allowsUnsafe: boolean) => {
    const files = {
      ...versions({ argocd: '2.14', eso: '0.19' }),
      'app.yaml': application('shop', { syncOptions: ['ServerSideApply=true'] }),
      'shop/db.yaml': externalSecret('db', { remoteRef }),
    };
    return parse(corrected(files, RULES, allowsUnsafe)['shop/db.yaml']).spec.data[0].remoteRef;
  };

  it('goes to the misspelt key that wants it', () => {
    const after = remoteRefAfter('decodingStratgy: Base64\nproperty: token', true);
    expect(after).toMatchObject({ decodingStrategy: 'Base64', conversionStrategy: 'Default' });
    expect(after).not.toHaveProperty('decodingStratgy');
  });

  it('is kept free while the rename is not allowed', () => {
    expect(remoteRefAfter('decodingStratgy: Base64', false)).not.toHaveProperty('decodingStrategy');
  });

  it('is added where the misspelt key wants another', () => {
    expect(remoteRefAfter('proprety: token', false)).toHaveProperty('decodingStrategy', 'None');
  });
});

describe('a value for a chart', () => {
  const RULE = ['longhorn/pre-upgrade-job'];
  const setOf = (source: string, ...names: string[]) => yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata: { name: base, namespace: argocd }
    spec:
      generators:
        - list:
            elements: [${names.map((name) => `{ name: ${name} }`).join(', ')}]
      template:
        metadata: { name: "{{name}}" }
        spec:
          project: default
          source:
            ${source}
          destination: { name: "{{name}}", namespace: longhorn-system }
  `;
  const remote = (name: string) => `repoURL: https://charts.longhorn.io\nchart: ${name}\ntargetRevision: 1.9.1`;

  it("goes into an ApplicationSet's template if all its apps install that chart", () => {
    const after = corrected({ 'set.yaml': setOf(remote('longhorn'), 'east', 'west') }, RULE);
    expect(after['set.yaml']).toContain('jobEnabled: false');
  });

  it('does not if they install others too', () => {
    const files = { 'set.yaml': setOf(remote('"{{name}}"'), 'longhorn', 'cache') };
    expect(analyse(files, { only: RULE }).findings()).toHaveLength(1);
    expect(corrected(files, RULE)).toEqual(files);
  });

  it("overrides a packed subchart's default in the values of the chart around it", () => {
    const job = `{{- if .Values.preUpgradeChecker.jobEnabled }}\n${workload('Job', 'longhorn-pre-upgrade')}{{- end }}\n`;
    const defaults =
      'preUpgradeChecker: { jobEnabled: true }\nimage: { longhorn: { manager: { repository: manager } } }\nui: { replicas: 3 }\n';
    const packed = chart('longhorn', { 'job.yaml': job }, defaults);
    packed['longhorn/Chart.yaml'] = 'apiVersion: v2\nname: longhorn\nversion: 1.9.1\n';
    const dependency = 'dependencies: [{ name: longhorn, version: 1.9.1, repository: https://charts.longhorn.io }]';
    const files = {
      'set.yaml': setOf(`repoURL: ${EXAMPLE_REPOSITORY}\npath: "{{name}}"`, 'storage', 'web'),
      ...chart('web', {}),
      ...chart('storage', {}, 'longhorn:\n  ui: { replicas: 2 }\n', dependency),
      'storage/charts/longhorn-1.9.1.tgz': archive(packed),
    };
    const values = 'longhorn:\n  ui: { replicas: 2 }\n  preUpgradeChecker:\n    jobEnabled: false\n';
    expect(corrected(files, RULE)).toEqual({ ...files, 'storage/values.yaml': values });
  });
});
