import { COMPONENT_NAMES, COMPONENTS, formatVersion, supportedMinors } from '../../../catalog/version';
import { entriesAt, walk } from '../../../document/access';
import { covers } from '../../../document/origin';
import { ALL_RULES } from '../../../rules/index';
import { CONFIG_FILE, CONFIG_KEYS, RULE_LEVELS } from '../../../workspace/config';
import { documentsOf } from '../../../workspace/documents';
import type { Snapshot } from '../../../workspace/snapshot';
import type { Suggestion } from './provider';

/** What may be written at an offset of the configuration file. */
export function suggestInConfig(snapshot: Snapshot, offset: number, on: 'key' | 'value'): Suggestion[] {
  const root = documentsOf(snapshot, CONFIG_FILE)?.[0]?.value;
  for (const { path, value: parent } of root ? walk(root) : []) {
    const entries = entriesAt(parent);
    const here = entries.find(
      ({ keyOrigin, value }) =>
        (on === 'key' || value.kind === 'scalar') &&
        covers(on === 'key' ? keyOrigin : value.origin, CONFIG_FILE, offset),
    );
    if (!here) continue;
    return on === 'key'
      ? keysUnder(path[0]).filter(({ label }) => !entries.some(({ key }) => key === label))
      : valuesOf(path[0], here.key);
  }
  return [];
}

function keysUnder(section: string | number | undefined): Suggestion[] {
  if (section === 'versions')
    return COMPONENTS.map((label) => ({ label, detail: `The ${COMPONENT_NAMES[label]} version in use.` }));
  if (section === 'rules') return ALL_RULES.map(({ id, docs }) => ({ label: id, detail: docs.summary }));
  if (section === 'roots') return [{ label: 'path' }, { label: 'valueFiles', holds: 'list' }];
  if (section !== undefined) return [];
  return Object.entries(CONFIG_KEYS).map(([label, detail]) => ({
    label,
    detail,
    holds: label === 'versions' || label === 'rules' ? 'map' : 'list',
  }));
}

function valuesOf(section: string | number | undefined, key: string): Suggestion[] {
  if (section === 'rules') return RULE_LEVELS.map((label) => ({ label }));
  const component = section === 'versions' ? COMPONENTS.find((known) => known === key) : undefined;
  return component
    ? supportedMinors(component)
        .toReversed()
        .map((version) => ({ label: formatVersion(version) }))
    : [];
}
