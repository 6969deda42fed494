import { application, EXAMPLE_REPOSITORY, yaml } from '../../../support/repository';

export * from '../../../../server/src/rules/argocd/support/examples/apps';
export { autoscaler, replicated } from '../../../../server/src/rules/argocd/support/examples/resources';
export { argoConfigMap } from '../../../../server/src/rules/argocd/support/examples/settings';
export * from '../../../support/repository';
export { testRule } from '../../../support/rule-harness';

export const APP = 'apps/web.yaml';
export const SET = 'apps/sites.yaml';
export const HERE = `repoURL: ${EXAMPLE_REPOSITORY}`;
export const CHART = 'repoURL: https://charts.example.com\nchart: web\ntargetRevision: 1.0.0';
export const ROOT = { 'root.yaml': application('apps') };

export const withSource = (source: string) => ({ [APP]: application('web', { source }) });

export const withSources = (...sources: string[]) => ({
  [APP]: application('web', { source: sources.map((one) => `- ${one.replaceAll('\n', '\n  ')}`).join('\n') }).replace(
    'source:',
    'sources:',
  ),
});

export const manifest = (apiVersion: string, kind: string, name: string, rest = '') => yaml`
  apiVersion: ${apiVersion}
  kind: ${kind}
  metadata:
    name: ${name}
  ${rest}
`;

/** The files with one text replaced in the only one that has it. */
export function edited(files: Record<string, string>, from: string, to: string) {
  const holders = Object.keys(files).filter((file) => files[file].includes(from));
  if (holders.length !== 1) throw new Error(`${holders.length} files hold "${from}"`);
  return { ...files, [holders[0]]: files[holders[0]].replace(from, () => to) };
}
