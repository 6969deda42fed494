import type { Entry } from '../../../document/value';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, rewrite, unsafeFix } from '../../fix';

/** Changes a key that has no path, as in YAML inside a string, if it stands in the file just as it is read. */
export function respellKey({ key, keyOrigin }: Entry, meant: string, snapshot: Snapshot): Fix[] {
  const written = snapshot.text(keyOrigin.file)?.slice(keyOrigin.start, keyOrigin.end);
  const quote = ['', '"', "'"].find((mark) => written === mark + key + mark);
  if (quote === undefined) return [];
  return [unsafeFix(`Change the key to ${meant}`, rewrite(keyOrigin, quote + meant + quote))];
}
