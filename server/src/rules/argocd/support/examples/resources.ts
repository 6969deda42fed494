import { ARGO_PREFIX } from '../../../../catalog/argocd-annotations';
import { nested, workload, yaml } from '../../../examples';
import type { Example } from '../../../rule';

// What the apps in the rules' examples deploy.

/** An `annotations` block; a name with no prefix gets Argo CD's. */
export function annotations(values: Readonly<Record<string, string>>): string {
  const lines = Object.entries(values).map(([key, value]) => `${key.includes('/') ? '' : ARGO_PREFIX}${key}: ${value}`);
return nested('annotations', lines.join('\n'));
}


/** A Job in the folder of the app "web"; `spec` is one more line for its spec. */
export function migrationJob(values: Readonly<Record<string, string>>, { pod = '', spec = '' } = {}): Example {
  const job = workload('Job', 'migrate', { metadata: annotations(values), pod });
  return { 'web/migrate.yaml': spec ? job.replace('\nspec:\n', `\nspec:\n  ${spec}\n`) : job };
}

export function autoscaler(name: string): string {
  return yaml`
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: ${name}
    spec:
      scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: ${name} }
      minReplicas: 2
      maxReplicas: 10
  `;
}

export function replicated(name: string): string {
  return workload('Deployment', name).replace('spec:\n', 'spec:\n  replicas: 2\n');
}

