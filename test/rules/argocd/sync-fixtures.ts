import { annotations } from '../../../server/src/rules/argocd/support/examples/resources';
import { manifest } from '../../../server/src/rules/examples';
import { application, EXAMPLE_REPOSITORY, yaml } from '../../support/repository';

export { webApp } from '../../../server/src/rules/argocd/support/examples/apps';
export * from '../../../server/src/rules/argocd/support/examples/resources';
export * from '../../../server/src/rules/argocd/support/examples/settings';
export { claim, manifest } from '../../../server/src/rules/examples';

export const A = 'argocd.argoproj.io/';
export const JOB_FILE = 'web/migrate.yaml';

export const web = (options = {}) => ({ 'apps/web.yaml': application('web', options) });

export const annotated = (values, kind = 'ConfigMap', name = 'settings') => ({
  ...web(),
  [`web/${name}.yaml`]: manifest('v1', kind, name, annotations(values)),
});

export const labelled = (line, kind = 'Secret') => ({
  ...web(),
  'web/repo.yaml': manifest('v1', kind, 'repo', `labels:\n  ${line}`),
});

/** An app that gives values to a chart that is not in the repository. */
export const remoteChart = (values) =>
  web({
    source: yaml`
      repoURL: https://charts.example.com
      chart: web
      targetRevision: 1.0.0
      helm:
        valuesObject:
          ${values}
    `,
  });

export const kustomization = (text) => ({ 'web/kustomization.yaml': text });

export const flux = {
  'clusters/apps.yaml': manifest('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps', '', 'spec:\n  path: ./web'),
};

export const applicationSet = ({
  metadata = '',
  template = '',
  spec = '',
  generator = '- list:\n    elements: [{ name: a }, { name: b }]',
}) => ({
  'apps/set.yaml': yaml`
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    metadata:
      name: sites
      ${metadata}
    spec:
      generators:
        ${generator}
      template:
        metadata:
          name: "{{name}}"
          ${template}
        spec:
          project: default
          source: { repoURL: "${EXAMPLE_REPOSITORY}", path: "{{name}}" }
          destination: { name: in-cluster, namespace: sites }
          ${spec}
  `,
});

export const configMap = (name, data) => ({
  [`argocd/${name}.yaml`]: manifest('v1', 'ConfigMap', name, '', `data:\n  ${data.replaceAll('\n', '\n  ')}`),
});

/** Replaces text in every file, to mark a range or vary a manifest. */
export const edited = (files, from, to = `«${from}»`) =>
  Object.fromEntries(Object.entries<string>(files).map(([file, text]) => [file, text.replace(from, to)]));
