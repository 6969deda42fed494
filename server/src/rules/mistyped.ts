import type { Subject } from '../deployment/model';
import { keyOriginAt, type Match, spellingAt } from '../document/access';
import type { Location } from '../document/origin';
import type { Mapping, Value } from '../document/value';
import type { Snapshot } from '../workspace/snapshot';
import { type Fix, set } from './fix';
import type { Problem } from './rule';

const KEEPS_TYPES = /\b(?:to(?:Pretty|Raw)?(?:Yaml|Json)|include|template|tpl)\b/;
const WRITES_YAML = /\bto(?:Pretty|Raw)?(?:Yaml|Json)\b/;

/** Where a value gets its wrong type. An action that prints it bare loses any quotes, so that is the place, not the values. */
export function whereMistyped(
  root: Mapping,
  { path, value }: Match,
  snapshot: Snapshot,
): Pick<Problem, 'at' | 'related'> {
  if (value.kind !== 'scalar') return { at: keyOriginAt(root, ...path) };
  const { via } = value.origin;
  const action =
    via && typeof value.value !== 'string' ? snapshot.text(via.file)?.slice(via.start, via.end) : undefined;
  if (!via || !action?.startsWith('{{') || KEEPS_TYPES.test(action)) return { at: value.origin };
  return { at: via, related: [{ at: value.origin, message: 'The value that is printed' }] };
}

/** Puts a scalar in quotes, as it was spelt. */
export function quoting(subject: Subject, { path, value }: Match, snapshot: Snapshot, text = spellingAt(value)): Fix[] {
  if (text === undefined) return [];
  const written = wasRespelt(value, snapshot) ? writtenAt(value.origin, snapshot) : undefined;
  if (written !== undefined && !WRITES_YAML.test(writtenAt(value.origin.via, snapshot))) return [];
  // Each app may print another value there.
  const id = `quote ${path.filter((step) => typeof step === 'string').join()}`;
  return [{ id, title: 'Quote the value', safe: true, intents: [set(subject, path, written ?? text)] }];
}

/** Helm reads `1.10` in a values file as a number and prints `1.1`, which quotes in the template would only hide. */
export function wasRespelt(value: Value, snapshot: Snapshot): boolean {
  const written = writtenAt(value.origin, snapshot);
  return value.origin.via !== undefined && !written.startsWith('{{') && written !== spellingAt(value);
}

function writtenAt(place: Location | undefined, snapshot: Snapshot): string {
  return ((place && snapshot.text(place.file)?.slice(place.start, place.end)) ?? '').replace(/^["']|["']$/g, '');
}
