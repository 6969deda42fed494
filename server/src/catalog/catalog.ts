/** Returns the parsed JSON file at a path under schemas/, or `undefined` if there is none. */
type SchemaLoader = (path: string) => unknown;

/** The large files of schemas/, read on first use. Small tables are imported where they are needed. */
export class Catalog {
  private readonly loaded = new Map<string, unknown>();

  constructor(private readonly loader: SchemaLoader) {}

  load(path: string): unknown {
    if (!this.loaded.has(path)) this.loaded.set(path, this.loader(path));
    return this.loaded.get(path);
  }
}
