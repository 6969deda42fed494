import { altered } from './altered';

/** A range of a file, in UTF-16 offsets. Paths are relative to the root and use `/`. */
export interface Location {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

/** Where a person wrote a value. */
export interface Origin extends Location {
  /** The kind of collection that the text stands in; `derived` text only contributes to the value, so it is never edited. */
  readonly layout: 'block' | 'flow' | 'derived';
  /** It stands under a condition that cannot be evaluated, so it proves no duplicate or conflict. */
  readonly maybe?: boolean;
  /** The template action that carried the value into the manifest. */
  readonly via?: Location;
}

/** The origin of what no person wrote: built-in objects, computed numbers. */
export const NOWHERE: Origin = { file: '', start: 0, end: 0, layout: 'derived' };

export function derivedFrom(location: Location): Origin {
  return altered(location as Origin, { layout: 'derived' });
}

export function fileStart(file: string): Origin {
  return { file, start: 0, end: 0, layout: 'derived' };
}

export function covers(location: Location, file: string, offset: number): boolean {
  return location.file === file && location.start <= offset && offset <= location.end;
}

export function locationKey({ file, start, end }: Location): string {
  return `${file}:${start}:${end}`;
}

/** Another place that bears on a finding. */
export interface Related {
  readonly at: Location;
  readonly message: string;
}
