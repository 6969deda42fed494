import { application, APP, applicationSet, HERE, testRule, WEB } from './support';

const HEADER = 'apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n';
const RESOURCES = 'resources: [web.yaml]\n';
const holding = (name: string, text: string, path = 'path') => ({
  ...WEB,
  [APP]: application('web').replace('path:', `${path}:`),
  [`web/${name}`]: text,
});

testRule('argocd/wrong-source-tool', {
  hits: [
    {
      name: 'Kustomization.yaml',
      files: holding('Kustomization.yaml', HEADER + RESOURCES, '«path»'),
      severity: 'error',
    },
    {
      name: 'kustomize.yaml without a kind',
      files: holding('kustomize.yaml', RESOURCES, '«path»'),
      severity: 'warning',
    },
    {
      name: 'Chart.yml',
      files: holding('Chart.yml', 'apiVersion: v2\nname: web\nversion: 1.0.0\n', '«path»'),
      severity: 'warning',
    },
  ],
  misses: [
    { name: "a generator's parameters in chart.yaml", files: holding('chart.yaml', 'name: redis\nversion: 1.0.0\n') },
    {
      name: 'a file that is skipped on purpose',
      files: holding('kustomize.yaml', `# +argocd:skip-file-rendering\n${HEADER}${RESOURCES}`),
    },
    { name: 'kustomization.yml', files: holding('kustomization.yml', HEADER + RESOURCES) },
    {
      name: 'a manifest in chart.yaml',
      files: holding(
        'chart.yaml',
        'apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: { name: a }\nspec: { version: 1.0.0 }\n',
      ),
    },
    {
      name: 'a file that a plugin may discover',
      files: { ...holding('kustomize.yaml', RESOURCES), 'plugin.yaml': 'kind: ConfigManagementPlugin\n' },
    },
  ],
});

const generating = (generator: string) => applicationSet({ generators: `- ${generator}`, name: 'web' });
const filtered = (pattern: string) =>
  generating(`pullRequest:\n    github: { owner: acme, repo: web }\n    filters: [{ branchMatch: ${pattern} }]`);

testRule('argocd/appset-invalid-generator', {
  hits: [
    { name: 'a glob as a filter', files: filtered('«"*-preview"»') },
    { name: 'a git generator that selects nothing', files: generating(`«git»:\n    ${HERE}\n    revision: HEAD`) },
    { name: 'an scmProvider without a provider', files: generating('«scmProvider»: { cloneProtocol: ssh }') },
    { name: 'a pullRequest with only filters', files: generating('«pullRequest»: { filters: [{ branchMatch: a }] }') },
  ],
  misses: [
    { name: 'a regular expression as a filter', files: filtered('".*-preview"') },
    { name: 'an scmProvider with a provider', files: generating('scmProvider: { gitea: { owner: a, api: b } }') },
    { name: 'a misspelt provider', files: generating('pullRequest: { githb: { owner: a, repo: b } }') },
    {
      name: 'misspelt directories',
      files: generating(`git:\n    ${HERE}\n    revision: HEAD\n    directory: [{ path: a }]`),
    },
  ],
});
