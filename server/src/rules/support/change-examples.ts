import { application, yaml } from '../examples';

// Building blocks for the examples of the rules that judge changes.

/** An Application that syncs and prunes by itself. */
export function pruningApplication(name: string, metadata = ''): string {
  return application(name, { metadata, spec: 'syncPolicy:\n  automated: { prune: true }' });
}

export function syncOptions(options: string): string {
  return `annotations:\n  argocd.argoproj.io/sync-options: ${options}`;
}

export function storageClass(parameters: string, metadata = ''): string {
  return yaml`
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: replicated
      ${metadata}
    provisioner: driver.longhorn.io
    parameters:
      ${parameters}
  `;
}

export function claim(name: string, { size = '10Gi', metadata = '', spec = '' } = {}): string {
  return yaml`
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: ${name}
      ${metadata}
    spec:
      accessModes: [ReadWriteOnce]
      ${spec}
      resources:
        requests:
          storage: ${size}
  `;
}

export function chartApplication(name: string, chart: string, version: string, helm = ''): string {
  const source = `repoURL: https://charts.example.com\nchart: ${chart}\ntargetRevision: ${version}`;
  return application(name, { source: helm ? `${source}\nhelm:\n${helm.replace(/^/gm, '  ')}` : source });
}
