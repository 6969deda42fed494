import type { App, Source } from '../../../../deployment/model';
import type { Path } from '../../../../document/value';
import type { CursorContext } from '../provider';

/** A cursor within one of an Application's sources. */
export interface SourceCursor {
  readonly app: App;
  readonly source: Source;
  /** The path within the source. */
  readonly field: Path;
}

export function sourceAt({ resource, path }: CursorContext): SourceCursor | undefined {
  const app = resource?.app;
  const source = app?.sources.find((one) => one.path.every((step, index) => step === path[index]));
  return app && source && { app, source, field: path.slice(source.path.length) };
}
