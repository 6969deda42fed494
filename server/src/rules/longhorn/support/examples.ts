import { application, type ApplicationOptions, longhornResource, nested } from '../../examples';

// Building blocks for the examples of Longhorn's rules.

export function withSpec(kind: string, name: string, spec: string, metadata?: string): string {
  return longhornResource(kind, name, nested('spec', spec), metadata);
}

export function node(spec: string, name = 'worker-a'): string {
  return withSpec('Node', name, `name: ${name}\nallowScheduling: true\n${spec}`);
}

export function recurringJob(spec = '', name = 'nightly'): string {
  return withSpec('RecurringJob', name, `task: snapshot\ncron: 15 3 * * *\nretain: 7\nconcurrency: 2\n${spec}`);
}

export const NO_PRE_UPGRADE_JOB = 'preUpgradeChecker:\n  jobEnabled: false';

/** An Application that installs Longhorn's chart with these values. */
export function longhornApp(
  values: string,
  version = '1.11.3',
  options: Omit<ApplicationOptions, 'source'> = {},
): string {
  const helm = nested('helm', nested('valuesObject', values));
  const source = `repoURL: https://charts.longhorn.io\nchart: longhorn\ntargetRevision: ${version}\n${helm}`;
  return application('longhorn-system', { source, ...options });
}
