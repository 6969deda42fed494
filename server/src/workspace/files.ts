export const MAX_FILE_BYTES = 32 * 2 ** 20;
/** Fresh memory for each file would cost more than reading it does. */
export const SCRATCH: Uint8Array = Buffer.allocUnsafeSlow(4 * 2 ** 20);

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder';
  readonly isLink?: boolean;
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
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

export interface TextFile {
  /** Without a byte-order mark, as an editor shows it. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly hasBom: boolean;
}

export function decode(bytes: Uint8Array): TextFile {
  const [first, second, third] = bytes;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second !== undefined && second !== 0);
  if (isLittle || isBig) {
    const units = buffer.subarray(0, buffer.length & ~1);
    const text = (isBig ? Buffer.from(units).swap16() : units).toString('utf16le');
    const hasBom = text.startsWith('\uFEFF');
    return { text: hasBom ? text.slice(1) : text, encoding: isBig ? 'utf-16be' : 'utf-16le', hasBom };
  }
  const hasBom = first === 0xef && second === 0xbb && third === 0xbf;
  return { text: buffer.toString('utf8', hasBom ? 3 : 0), encoding: 'utf-8', hasBom };
}

export function encode({ text, encoding, hasBom }: TextFile): Buffer {
  const bytes = Buffer.from(hasBom ? `\uFEFF${text}` : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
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
