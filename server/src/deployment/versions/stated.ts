import { formatVersion, parseVersion } from '../../catalog/version';
import { Versions, type VersionSource } from '../../catalog/versions';
import { at, rawTextAt, spellingAt } from '../../document/access';
import { configOf, isListed } from '../../workspace/config';
import { documentsOf } from '../../workspace/documents';
import { filesOf, traitsOf } from '../../workspace/inventory';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';
import { type ClusterId, clusterIdOf } from '../clusters';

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
export function configuredVersions(snapshot: Snapshot, cluster?: ClusterId): readonly VersionSource[] {
  const { versions, clusters } = configOf(snapshot);
  const own = [...clusters].flatMap(([name, sources]) => (clusterIdOf(name) === cluster ? sources : []));
  return new Versions(versions).overriddenBy(own).overriddenBy(snapshot.environment.versions).sources;
}

/** What goes to a cluster that is not known may also meet the versions of any cluster that is configured. */
export function onAnyCluster(snapshot: Snapshot, versions: Versions): Versions {
  const isOpen = ({ component }: VersionSource): boolean =>
    versions.sourcesOf(component).length > 0 &&
    !snapshot.environment.versions.some((one) => one.component === component);
  const others = [...configOf(snapshot).clusters.values()].flat().filter(isOpen);
  return others.length > 0 ? new Versions([...versions.sources, ...others]) : versions;
}

/** The version of Kubernetes that a chart is rendered for. */
export function kubeVersionOf(snapshot: Snapshot, cluster: ClusterId | undefined): string | undefined {
  const general = statedVersions(snapshot);
  const versions = cluster
    ? general.overriddenBy(configuredVersions(snapshot, cluster))
    : onAnyCluster(snapshot, general);
  const version = versions.version('kubernetes');
  return version && formatVersion(version);
}

const stated = query(
  (snapshot) => new Versions(snapshot.ask(talosVersions, '')).overriddenBy(configuredVersions(snapshot)),
  sameJson,
);

/** The versions that are known before anything is rendered. */
export function statedVersions(snapshot: Snapshot): Versions {
  return snapshot.ask(stated, '');
}
