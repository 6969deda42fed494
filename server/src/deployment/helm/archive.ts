import { gunzipSync } from 'node:zlib';
import { type ParsedTarFileItem, parseTar } from 'nanotar';
import { memoryReader, type Unreadable } from '../../workspace/files';
import { joinPath, resolvePath } from '../../workspace/paths';
import { query, Snapshot } from '../../workspace/snapshot';
import { NO_ENVIRONMENT } from '../../workspace/workspace';

const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

export const ARCHIVE_SUFFIX = '.tgz';

const HEADER_BYTES = 512;

/** The plain files of a packed chart, by their path in it. Links are left out. */
export function unpackChart(bytes: Uint8Array): Map<string, Uint8Array> | Unreadable {
  if (Buffer.from(bytes.subarray(0, 30)).includes('version https://git-lfs'))
    return { reason: 'it is a Git LFS pointer, and git lfs pull brings the file' };
  const files = new Map<string, Uint8Array>();
  try {
    for (const item of parseTar(new Uint8Array(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES })))) {
      if (item.type !== 'file') continue;
      const name = fullNameOf(item).replaceAll('\\', '/');
      const inside = resolvePath('', name.slice(name.indexOf('/') + 1));
      if (inside === undefined || /^\/|^\.\.\/|^[a-z]:/i.test(name))
        return { reason: 'it has a file outside the chart' };
      if (inside !== '' && (item.data || !files.has(inside))) files.set(inside, item.data ?? new Uint8Array());
    }
  } catch (error) {
    const isLarge = (error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE';
    return { reason: isLarge ? 'it unpacks to more than 64 MiB' : 'it is not a chart archive' };
  }
  return files;
}

/** nanotar drops `..`, and the prefix in which Helm's archives hold the start of a name of over 100 bytes. */
function fullNameOf({ name, data, attrs }: ParsedTarFileItem): string {
  const { path } = (attrs ?? {}) as { path?: string };
  if (path !== undefined || !data) return path ?? name;
  const header = Buffer.from(data.buffer, data.byteOffset - HEADER_BYTES, HEADER_BYTES);
  const field = (start: number, end: number): string => header.toString('utf8', start, end).split('\0', 1).join('');
  return joinPath(field(257, 263) === 'ustar' ? field(345, 500) : '', field(0, 100));
}

const archive = query((snapshot, path): Snapshot | Unreadable => {
  const bytes = snapshot.bytes(path);
  const files = bytes instanceof Uint8Array ? unpackChart(bytes) : (bytes ?? { reason: 'it is gone' });
  if (!(files instanceof Map)) return files;
  const placed = [...files].map(([inside, data]) => [joinPath(path, inside), data] as const);
  return snapshot.over(memoryReader(Object.fromEntries(placed)), NO_ENVIRONMENT);
});

/** A packed chart as files of their own, in which the archive's path is the chart's folder. */
export function openArchive(snapshot: Snapshot, path: string): Snapshot | Unreadable {
  return snapshot.ask(archive, path);
}

/** The text of a file whose path may lead through packed charts. */
export function textThroughArchives(snapshot: Snapshot, file: string): string | undefined {
  let files = snapshot;
  for (const { index } of file.matchAll(/\.tgz\//g)) {
    const path = file.slice(0, index + ARCHIVE_SUFFIX.length);
    const inner = files.kindOf(path) === 'file' ? openArchive(files, path) : undefined;
    if (inner instanceof Snapshot) files = inner;
  }
  return files.text(file);
}
