import { parseVersion } from '../../catalog/version';
import { Versions, type VersionSource } from '../../catalog/versions';
import { at, rawTextAt, spellingAt } from '../../document/access';
import { configOf, isListed } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import { filesOf, traitsOf } from '../../workspace/inventory';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';

const talosVersions = query((snapshot): VersionSource[] => {
  const { exclude } = configOf(snapshot);
  const files = filesOf(snapshot).filter((file) => traitsOf(snapshot, file).isTalosConfig && !isListed(file, exclude));
  return files
    .flatMap((file) => documentsOf(snapshot, file) ?? [])
    .flatMap(({ value }) => {
      const written =
        at(value, 'kubernetesVersion') ??
        at(value, 'machine', 'kubelet', 'image') ??
        (rawTextAt(value, 'kind') === 'Cluster' ? at(value, 'kubernetes', 'version') : undefined);
      const version = parseVersion(spellingAt(written)?.replace(/^[^:]*kubelet:/, '') ?? '');
      return written && version
        ? { component: 'kubernetes', version, at: written.origin, evidence: 'the Talos configuration' }
        : [];
    });
}, sameJson);

/** Versions that the user gives, which beat anything that is found. */
export function configuredVersions(snapshot: Snapshot): readonly VersionSource[] {
  return new Versions(configOf(snapshot).versions).overriddenBy(snapshot.environment.versions).sources;
}

const stated = query(
  (snapshot) => new Versions(snapshot.ask(talosVersions, '')).overriddenBy(configuredVersions(snapshot)),
  sameJson,
);

/** The versions that are known before anything is rendered. */
export function statedVersions(snapshot: Snapshot): Versions {
  return snapshot.ask(stated, '');
}
