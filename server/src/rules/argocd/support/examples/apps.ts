import { application, EXAMPLE_REPOSITORY, nested, workload, yaml } from '../../../examples';
import type { Example } from '../../../rule';

// Applications, ApplicationSets and AppProjects for the rules' examples.

export const WEB: Example = { 'web/web.yaml': workload('Deployment', 'web') };

/** The app "web" with its Deployment, for an example to add to. */
export function webApp(syncOptions: readonly string[] = []): Example {
  return { 'apps/web.yaml': application('web', { syncOptions }), 'web/deployment.yaml': workload('Deployment', 'web') };
}

/** The app `web`, with one `ignoreDifferences` entry. */
export function ignoring(entry: string, syncOptions: readonly string[] = []): Example {
  const spec = nested('ignoreDifferences', `- ${entry.replaceAll('\n', '\n  ')}`);
  return { 'apps/web.yaml': application('web', { spec, syncOptions }) };
}

/** The app `web`, whose source is this repository with these further lines. */
export function sourcedFrom(lines: string): Example {
  return { 'apps/web.yaml': application('web', { source: `repoURL: ${EXAMPLE_REPOSITORY}\n${lines}` }) };
}

/** The app `web`, with a remote chart that takes a values file, and this repository under a `ref`. */
export function chartWithValues(valueFile: string, ref = 'values'): Example {
  const sources = yaml`
    - repoURL: https://charts.example.com
      chart: web
      targetRevision: 1.0.0
      helm:
        valueFiles:
          - ${valueFile}
    - repoURL: ${EXAMPLE_REPOSITORY}
      ref: ${ref}
  `;
  return { 'apps/web.yaml': application('web', { source: sources }).replace('source:', 'sources:') };
}

/** The project `shop`, and the app `web` in it. `more` is further lines of its spec. */
export function inProject({ repository = EXAMPLE_REPOSITORY, namespace = 'web', more = '' } = {}): Example {
  const project = yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: AppProject
    metadata:
      name: shop
      namespace: argocd
    spec:
      sourceRepos:
        - ${repository}
      destinations:
        - server: https://kubernetes.default.svc
          namespace: ${namespace}
      ${more}
  `;
  return {
    'apps/shop.yaml': project,
    'apps/web.yaml': application('web').replace('project: default', 'project: shop'),
  };
}

/** An ApplicationSet that deploys a remote chart; `spec` and `source` are more lines for those maps. */
export function applicationSet({
  generators = '- list:\n    elements:\n      - site: blog\n      - site: wiki',
  name = '"{{ .site }}"',
  spec = 'goTemplate: true',
  source = '',
} = {}): Example {
  const set = yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata:
      name: sites
      namespace: argocd
    spec:
      ${spec}
      generators:
        ${generators}
      template:
        metadata:
          name: ${name}
        spec:
          project: default
          source:
            repoURL: https://charts.example.com
            chart: site
            targetRevision: 1.0.0
            ${source}
          destination:
            server: https://kubernetes.default.svc
            namespace: sites
  `;
  return { 'apps/sites.yaml': set };
}

