import { claim as namedClaim } from '../../../server/src/rules/examples';
import { longhornApp } from '../../../server/src/rules/longhorn/support/examples';
import { application, chart, type Files, versions } from '../../support/repository';

export { storageClass } from '../../../server/src/rules/examples';
export * from '../../../server/src/rules/longhorn/support/examples';
export { setting } from '../../../server/src/rules/examples';

export const FILE = 'storage/manifest.yaml';
export const APP = 'apps/longhorn.yaml';

/** Manifests in one file, on a version of Longhorn if one is given. */
export function on(version: string | undefined, ...manifests: string[]) {
  return { ...(version && versions({ longhorn: version })), [FILE]: manifests.join('---\n') };
}

/** The same, deployed by an Application. */
export function deployedOn(version: string | undefined, ...manifests: string[]) {
  return { ...on(version, ...manifests), 'apps/storage.yaml': application('storage') };
}

/** A fix that leaves this text in a file. */
export const writes = (text: string, file = FILE) => [{ title: /./, has: { [file]: text } }];

export const defaultSettingsMap = (entries: string) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: longhorn-default-setting
  namespace: longhorn-system
data:
  default-setting.yaml: |
    ${entries}
`;

/** Longhorn's chart with these values, beside an app that deploys the manifests. */
export function installed(values: string, version: string | undefined, ...manifests: string[]) {
  return { [APP]: longhornApp(values, version), ...(manifests.length > 0 && deployedOn(undefined, ...manifests)) };
}

/** An app that deploys an umbrella chart over Longhorn's. */
export function umbrella(values: string, templates: Files = {}, moreDependencies = '') {
  const dependencies = `dependencies:\n  - { name: longhorn, version: 1.9.2, repository: "https://charts.longhorn.io" }\n${moreDependencies}`;
  return { 'apps/system.yaml': application('system'), ...chart('system', templates, values, dependencies) };
}

export const secret = (name: string, body: string, namespace = 'longhorn-system') =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n  namespace: ${namespace}\n${body}\n`;

export const claim = (options = {}) => namedClaim('data', { className: 'replicated', ...options });
