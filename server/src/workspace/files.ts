import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const MAX_FILE_BYTES = 32 * 2 ** 20;
/** Fresh memory for each file would cost more than reading it does. */
export const SCRATCH: Uint8Array = Buffer.allocUnsafeSlow(4 * 2 ** 20);

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder';
  readonly isLink?: boolean;
  /** Of a link: where it points, as written. */
  readonly target?: string;
}

/** Why a file that exists cannot be used. */
export interface Unreadable {
  readonly reason: string;
}

/** The files under a root, as a shell provides them. Paths are relative, use `/`, and the root is the empty path. */
export interface FileReader {
  /** The bytes may be put in `scratch`, for a caller that is done with them before its next read. */
  read(path: string, scratch?: Uint8Array): Uint8Array | Unreadable | undefined;
  list(folder: string): readonly FolderEntry[] | undefined;
  /** Of a Git revision: the files as they were before the last few commits that changed a relevant line. Lines are trimmed. */
  before?(paths: readonly string[], isRelevant: (line: string) => boolean): readonly FileReader[];
}

export interface TextFile {
  /** Without a byte-order mark, as an editor shows it. */
  readonly text: string;
  /** The encoding that its byte-order mark names. Without one it is UTF-8. */
  readonly bom: ReturnType<typeof getBOMEncoding>;
}

export function decode(bytes: Uint8Array): TextFile {
  return { text: legacyHookDecode(bytes), bom: getBOMEncoding(bytes) };
}

export function encode({ text, bom }: TextFile): Buffer {
  const bytes = Buffer.from(bom ? `\uFEFF${text}` : text, bom?.startsWith('utf-16') ? 'utf16le' : 'utf8');
  return bom === 'utf-16be' ? bytes.swap16() : bytes;
}

/** A reader over files held in memory. */
export function memoryReader(files: Readonly<Record<string, string | Uint8Array>>): FileReader {
  const contents = new Map(Object.entries(files));
  return {
    read(path) {
      const content = contents.get(path);
      return typeof content === 'string' ? Buffer.from(content) : content;
    },
    list(folder) {
      const entries = entriesBelow(folder, contents.keys());
      return entries.length > 0 || folder === '' ? entries : undefined;
    },
  };
}

/** The entries that a set of file paths gives a folder. */
export function entriesBelow(folder: string, paths: Iterable<string>): FolderEntry[] {
  const prefix = folder === '' ? '' : `${folder}/`;
  const entries = new Map<string, FolderEntry>();
  for (const path of paths) {
    if (!path.startsWith(prefix)) continue;
    const [name = '', below] = path.slice(prefix.length).split('/', 2);
    entries.set(name, { name, kind: below === undefined ? 'file' : 'folder' });
  }
  return [...entries.values()];
}
