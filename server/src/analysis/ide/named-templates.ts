import { filesIn } from '../../deployment/directory';
import { chartOfTemplate } from '../../deployment/entry-point';
import { textThroughArchives } from '../../deployment/helm/archive';
import { covers, type Location } from '../../document/origin';
import { joinPath } from '../../workspace/paths';
import type { Analysis } from '../analysis';
import { unitsReading } from './cursor';

const CALL = /\b(?:include|template)\s+"([^"\n]+)"/g;
const DEFINITION = /\{\{-?\s*(?:define|block)\s+"([^"\n]+)"/g;

interface Naming {
  readonly name: string;
  readonly whole: Location;
  /** The name with its quotes. */
  readonly at: Location;
}

function namingsIn({ snapshot }: Analysis, file: string, pattern: RegExp): Naming[] {
  return [...(textThroughArchives(snapshot, file)?.matchAll(pattern) ?? [])].map(({ index, 0: text, 1: name = '' }) => {
    const whole = { file, start: index, end: index + text.length };
    return { name, whole, at: { ...whole, start: index + text.indexOf('"') } };
  });
}

function placesOf(analysis: Analysis, files: Iterable<string>, pattern: RegExp, name: string): Location[] {
  return [...new Set(files)].flatMap((file) =>
    namingsIn(analysis, file, pattern).flatMap((one) => (one.name === name ? one.at : [])),
  );
}

/** The name at an offset of a chart's template, and that chart's templates. */
function namedAt(
  analysis: Analysis,
  file: string,
  offset: number,
  ...patterns: RegExp[]
): { name: string; own: Iterable<string> } | undefined {
  const namings = patterns.flatMap((pattern) => namingsIn(analysis, file, pattern));
  const name = namings.find(({ whole }) => covers(whole, file, offset))?.name;
  const chart = name === undefined ? undefined : chartOfTemplate(analysis.snapshot, file);
  if (name === undefined || chart === undefined) return undefined;
  return { name, own: filesIn(analysis.snapshot, joinPath(chart, 'templates'), true) };
}

/** A library chart is among the files of whatever renders the charts that use it. */
function renderedWith(analysis: Analysis, file: string): string[] {
  return unitsReading(analysis, file).flatMap(({ files }) => [...files].filter((one) => one.includes('/templates/')));
}

/** The `define` of the named template that an `include` or `template` at an offset calls. */
export function includeDefinitionsAt(analysis: Analysis, file: string, offset: number): Location[] {
  const named = namedAt(analysis, file, offset, CALL);
  if (!named) return [];
  const own = placesOf(analysis, named.own, DEFINITION, named.name);
  return own.length > 0 ? own : placesOf(analysis, renderedWith(analysis, file), DEFINITION, named.name);
}

/** The calls of the template that is called or defined at an offset; `undefined` if none is. */
export function includeReferencesAt(analysis: Analysis, file: string, offset: number): Location[] | undefined {
  const named = namedAt(analysis, file, offset, CALL, DEFINITION);
  return named && placesOf(analysis, [...named.own, ...renderedWith(analysis, file)], CALL, named.name);
}
