import { type Component, parseVersion, type Version } from '../../catalog/version';
import { CHART_REPOSITORIES, filesOf, traitsOf } from '../../workspace/inventory';
import { query, sameJson, type Snapshot } from '../../workspace/snapshot';

const VERSION = /^[^#]*(?:version|revision)["']? *[:=] *["']?v?(\d+\.\d+\.\d+)/i;
/** Lines from the address, nearest first. */
const OFFSETS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5];

const pinnedIn = query((snapshot, file) => {
  const text = snapshot.text(file) ?? '';
  return Object.entries(CHART_REPOSITORIES).flatMap(([component, address]) => {
    const lines = address.test(text) ? text.split('\n') : [];
    return lines.flatMap((line, index) => {
      if (!address.test(line) || line.trimStart().startsWith('#')) return [];
      const nearest = OFFSETS.map((offset) => VERSION.exec(lines[index + offset] ?? '')?.[1]).find(Boolean);
      const version = parseVersion(nearest ?? '');
      return version ? { component, version } : [];
    });
  });
}, sameJson);

const pinned = query(
  (snapshot) =>
    filesOf(snapshot)
      .filter((file) => traitsOf(snapshot, file).namesOurRepositories)
      .flatMap((file) => snapshot.ask(pinnedIn, file)),
  sameJson,
);

/**
 * The versions written beside the address of a product's chart, as in Terraform, Ansible or a catalogue of add-ons.
 * Nearness is too weak to base a finding on, and good enough to withhold one.
 */
export function versionsPinnedInText(snapshot: Snapshot, component: Component): Version[] {
  return snapshot.ask(pinned, '').flatMap((one) => (one.component === component ? [one.version] : []));
}
