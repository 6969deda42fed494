import { application, workload } from '../../examples';
import type { Example } from '../../rule';

/** The app `web`, with one Deployment and a kustomization that has these further lines. */
export function kustomized(lines: string): Example {
  return {
    'apps/web.yaml': application('web'),
    'web/web.yaml': workload('Deployment', 'web'),
    ...kustomization(lines),
  };
}

export function kustomization(lines: string): Example {
  return { 'web/kustomization.yaml': `resources:\n  - web.yaml\n${lines}\n` };
}
