import { application, yaml } from '../../../examples';
import type { Example } from '../../../rule';

// Argo CD's own configuration for the rules' examples.

export function argoConfigMap(data: string): string {
  return yaml`
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: argocd-cm
      namespace: argocd
      labels:
        app.kubernetes.io/part-of: argocd
    data:
      ${data}
  `;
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

