import { application, type ApplicationOptions, longhornResource, yaml } from '../../examples';

// Building blocks for the examples of Longhorn's rules.

export function withSpec(kind: string, name: string, spec: string, metadata?: string): string {
  const body = yaml`
    spec:
      ${spec}
  `;
  return longhornResource(kind, name, body, metadata);
}

export function node(spec: string, name = 'worker-a'): string {
  return withSpec('Node', name, `name: ${name}\nallowScheduling: true\n${spec}`);
}

export function recurringJob(spec = '', name = 'nightly'): string {
  return withSpec('RecurringJob', name, `task: snapshot\ncron: 15 3 * * *\nretain: 7\nconcurrency: 2\n${spec}`);
}

export function storageClass(parameters: string, { name = 'replicated', metadata = '', fields = '' } = {}): string {
  return yaml`
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata:
      name: ${name}
      ${metadata}
    provisioner: driver.longhorn.io
    ${fields}
    parameters:
      ${parameters}
  `;
}

export function claim({
  className = 'replicated',
  mode = 'ReadWriteOnce',
  size = '10Gi',
  metadata = '',
  spec = '',
} = {}): string {
  return yaml`
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
      ${metadata}
    spec:
      storageClassName: ${className}
      accessModes: [${mode}]
      ${spec}
      resources:
        requests:
          storage: ${size}
  `;
}

export const NO_PRE_UPGRADE_JOB = 'preUpgradeChecker:\n  jobEnabled: false';

/** An Application that installs Longhorn's chart with these values. */
export function longhornApp(
  values: string,
  version = '1.11.3',
  options: Omit<ApplicationOptions, 'source'> = {},
): string {
  const helm = yaml`
    helm:
      valuesObject:
        ${values}
  `;
  const source = `repoURL: https://charts.longhorn.io\nchart: longhorn\ntargetRevision: ${version}\n${values && helm}`;
  return application('longhorn-system', { source, ...options });
}
