import { gunzipSync } from 'node:zlib';
import { parseTar } from 'nanotar';
import { memoryReader, type Unreadable } from '../../workspace/files';
import { joinPath, resolvePath } from '../../workspace/paths';
import { query, type Snapshot } from '../../workspace/snapshot';
import { NO_ENVIRONMENT } from '../../workspace/workspace';

const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

export const ARCHIVE_SUFFIX = '.tgz';

const archive = query((snapshot, path): Snapshot | Unreadable => {
  const bytes = snapshot.bytes(path);
  if (!(bytes instanceof Uint8Array)) return bytes ?? { reason: 'it is gone' };
  try {
    const files: Record<string, Uint8Array> = {};
    for (const { name, data } of parseTar(new Uint8Array(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES })))) {
      const inside = resolvePath('', name.slice(name.indexOf('/') + 1));
      if (inside && data) files[joinPath(path, inside)] = data;
    }
    return snapshot.over(memoryReader(files), NO_ENVIRONMENT);
  } catch (error) {
    return { reason: error instanceof RangeError ? 'it unpacks to more than 64 MiB' : 'it is not a chart archive' };
  }
});

/** A packed chart as files of their own, in which the archive's path is the chart's folder. */
export function openArchive(snapshot: Snapshot, path: string): Snapshot | Unreadable {
  return snapshot.ask(archive, path);
}
