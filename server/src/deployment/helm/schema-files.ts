import type { SchemaObject } from 'ajv';
import type { ContentCache } from '../../util/content-cache';
import { joinPath, resolvePath } from '../../workspace/paths';
import type { Chart } from './chart';
import { addressFrom, portableSchema } from './values-schema';

export const SCHEMA_FILE = 'values.schema.json';

const MAX_FILES = 200;

/** The files that a schema names in a `$ref`, and the address that it gives itself. */
function linksIn(text: string): { id?: string; files: string[]; isJson: boolean } {
  const files = [...new Set([...text.matchAll(/"\$ref"\s*:\s*"([^"#]+)/g)].map(([, file = '']) => file))];
  try {
    const { $id } = JSON.parse(text) as { $id?: unknown };
    return { id: typeof $id === 'string' ? $id : undefined, files, isJson: true };
  } catch {
    return { files: [], isJson: false };
  }
}

const linksOf = (text: string, cache: ContentCache): ReturnType<typeof linksIn> =>
  cache.get('values schema links', text, linksIn);

/**
 * Helm downloads what a `$ref` names. A chart holds the same file if its own schema's `$id` is in that folder, and the
 * address has the chart's version; one of a branch may serve something else by now.
 */
function copyOf(address: string, charts: readonly Chart[]): string | undefined {
  for (const { files, folder, version } of charts) {
    const { id = '' } = linksOf(files.text(joinPath(folder, SCHEMA_FILE)) ?? '', files.cache);
    const home = id.slice(0, -SCHEMA_FILE.length);
    const versions: readonly string[] = home.match(/\d+\.\d+\.\d+(?:-[\w.]+)?/g) ?? [];
    const isPinned = id.endsWith(`/${SCHEMA_FILE}`) && versions.includes(version?.replace(/^v/, '') ?? '');
    const path = isPinned && address.startsWith(home) ? resolvePath('', address.slice(home.length)) : undefined;
    if (path !== undefined) return files.text(joinPath(folder, path));
  }
  return undefined;
}

/** A chart's schema, and by their addresses the files at hand that it refers to. */
export interface SchemaFiles {
  readonly text: string;
  readonly others: ReadonlyMap<string, string>;
}

export function schemaFilesOf(
  chart: Chart,
  dependencies: readonly { readonly chart?: Chart }[],
): SchemaFiles | undefined {
  const { files, folder } = chart;
  const text = files.text(joinPath(folder, SCHEMA_FILE));
  if (!text?.trim()) return undefined;
  const charts = [chart, ...dependencies.flatMap((one) => one.chart ?? [])];
  const others = new Map(/"\$ref"\s*:\s*"[^#]/.test(text) ? [['', text]] : []);
  for (const [from, one] of others) {
    const { id = from, files: named } = linksOf(one, files.cache);
    for (const address of named.flatMap((file) => addressFrom(id, file) ?? [])) {
      const copy = others.has(address) || others.size > MAX_FILES ? undefined : copyOf(address, charts);
      if (copy !== undefined && linksOf(copy, files.cache).isJson) others.set(address, copy);
    }
  }
  others.delete('');
  return { text, others };
}

/** What is made of a schema, once for each content. `make` gets a function that throws if it is not JSON. */
export function fromSchema<T>(
  cache: ContentCache,
  kind: string,
  { text, others }: SchemaFiles,
  make: (read: () => SchemaObject) => T,
): T {
  return cache.get(kind, [text, ...others].flat().join('\0'), () =>
    make(() =>
      portableSchema(JSON.parse(text), new Map([...others].map(([address, one]) => [address, JSON.parse(one)]))),
    ),
  );
}
