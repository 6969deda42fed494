import { application, coreObject, nested, yaml } from '../../../examples';
import type { Example } from '../../../rule';

// Argo CD's own configuration for the rules' examples.

export function argoConfigMap(data: string): string {
  const metadata = 'namespace: argocd\nlabels:\n  app.kubernetes.io/part-of: argocd';
return coreObject('ConfigMap', 'argocd-cm', { metadata, body: nested('data', data) });
}

/** An Application that installs Argo CD's chart with these values. */
export function argoChart(values: string, version = '8.3.0'): Example {
  const source = yaml`
    repoURL: https://argoproj.github.io/argo-helm
    chart: argo-cd
    targetRevision: ${version}
    helm:
      valuesObject:
        ${values}
  `;
  return { 'apps/argocd.yaml': application('argocd', { source }) };
}

/** The same, with one setting in one of its ConfigMaps. */
export function argoSetting(table: string, line: string, version?: string): Example {
  return argoChart(`configs:\n  ${table}:\n    ${line.replaceAll('\n', '\n    ')}`, version);
}

