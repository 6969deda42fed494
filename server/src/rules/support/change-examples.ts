import { application, nested } from '../examples';

// Building blocks for the examples of the rules that judge changes.

/** An Application that syncs and prunes by itself. */
export function pruningApplication(name: string, metadata = ''): string {
  return application(name, { metadata, spec: 'syncPolicy:\n  automated: { prune: true }' });
}

export function syncOptions(options: string): string {
  return `annotations:\n  argocd.argoproj.io/sync-options: ${options}`;
}

export function chartApplication(name: string, chart: string, version: string, helm = ''): string {
  const source = `repoURL: https://charts.example.com\nchart: ${chart}\ntargetRevision: ${version}`;
  return application(name, { source: `${source}\n${nested('helm', helm)}` });
}
