import { diffArrays } from 'diff';
import { type ChartUse, isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { at, keyOriginAt, startsWith, walk } from '../../document/access';
import type { Location, Origin } from '../../document/origin';
import type { Path, Value } from '../../document/value';
import { type AlignedChange, alignedChanges } from '../../semantic/changes/aligned';
import type { AppChange, ResourceChange } from '../../semantic/changes/app-changes';
import type { Pair } from '../../semantic/changes/compare';
import { saysOtherwise } from '../../semantic/changes/unrendered';
import { memoize } from '../../util/memoize';
import { rootOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { Places } from '../diagnostics/places';

/** Beyond this many edited lines, a file counts as rewritten. */
const MAX_EDITS = 1000;

/** An edited line, counted from 1. One that was removed has its number at the base revision. */
export interface Cause {
  readonly file: string;
  readonly line: number;
  readonly isRemoved: boolean;
}

export interface Causes {
  readonly lines: readonly Cause[];
  /** They could not be traced, so these are all the edits that reach the app. */
  readonly areCandidates: boolean;
}

/** Lines that were replaced by others. Ends are exclusive. */
interface Hunk {
  readonly old: readonly [number, number];
  readonly now: readonly [number, number];
  readonly isComment: boolean;
}

type Traced = { readonly olds: readonly Location[]; readonly news: readonly Location[] };

/** Finds the edited lines behind a change: by the origins of its values, else by what its template read, else by its files. */
export class CauseFinder {
  private readonly hunks = new Map<string, readonly Hunk[]>();
  private readonly places: readonly [Places, Places];

  constructor(
    private readonly base: Snapshot,
    private readonly now: Snapshot,
  ) {
    this.places = [new Places(base), new Places(now)];
  }

  of(app: AppChange, change: ResourceChange): Causes {
    const { before, after, fields, resource } = change;
    const own =
      before && after
        ? originsOf(before.value, after.value, fields)
        : { olds: [before?.origin ?? []].flat(), news: [after?.origin ?? []].flat() };
    const traced = this.edited(own);
    if (traced.length > 0) return { lines: traced, areCandidates: false };
    const read = this.edited(this.valuesRead(app, change));
    const lines = [...read, ...this.editsIn(resource.template ?? resource.file)];
    const found = lines.length > 0 ? lines : this.ofApp(app);
    return { lines: found, areCandidates: found.length > 1 };
  }

  ofValues({ before, after }: Pair<ChartUse>, fields: readonly AlignedChange[]): Causes {
    return {
      lines: before && after ? this.edited(originsOf(before.value, after.value, fields)) : [],
      areCandidates: false,
    };
  }

  /** The edits of its files, and of what its Application says of sources and destination. */
  readonly ofApp = memoize(({ before, after, unit }: AppChange): Cause[] => {
    const files = [...new Set([...(before?.files ?? []), ...(after?.files ?? [])])];
    return [...this.edited(declarationOf(before, after, unit)), ...files.flatMap((file) => this.editsIn(file))];
  });

  private valuesRead(app: AppChange, { before, after, resource }: ResourceChange): Traced {
    const [old, now] = [app.before, app.after].map((unit) =>
      unit?.charts.find(({ name }) => name === resource.chart?.name),
    );
    if (!old || !now) return { olds: [], news: [] };
    const reads = [before, after].flatMap((one: Resource | undefined) => one?.reads?.() ?? []).map(({ path }) => path);
    const changed = valueChanges(old)(now);
    const isRead = ({ path }: AlignedChange): boolean =>
      reads.some(
        (read) =>
          startsWith(read, path) ||
          (startsWith(path, read) && !reads.some((other) => other.length > read.length && startsWith(other, read))),
      );
    return originsOf(
      old.value,
      now.value,
      changed.filter((one) => isRead(one) || this.isNamedIn(resource, one.path)),
    );
  }

  /** What a document read does not include every condition around it. */
  private isNamedIn({ template, unit }: Resource, path: Path): boolean {
    const text = template === undefined ? undefined : unit.tree.model.snapshot.text(template);
    return text?.includes(`.Values.${path.filter((step) => typeof step === 'string').join('.')}`) ?? false;
  }

  /** For each hunk that holds some of these places, the first line that does. */
  private edited({ olds, news }: Traced): Cause[] {
    const found = new Map<Hunk, Cause>();
    for (const [side, places] of [
      ['now', news],
      ['old', olds],
    ] as const) {
      for (const place of places) {
        if (place.file === '' || rootOf(place.file) !== '') continue;
        const { start, end } = this.places[side === 'old' ? 0 : 1].rangeOf(place);
        const last = end.character === 0 ? Math.max(start.line, end.line - 1) : end.line;
        for (const hunk of this.hunksOf(place.file)) {
          const [from, to] = hunk[side];
          if (from === to || from > last || to <= start.line || found.has(hunk)) continue;
          const line = Math.max(from, start.line) + 1;
          found.set(hunk, { file: place.file, line, isRemoved: side === 'old' });
        }
      }
    }
    return [...found.values()];
  }

  private editsIn(file: string): Cause[] {
    if (rootOf(file) !== '' || !saysOtherwise(this.base, this.now, file)) return [];
    return this.hunksOf(file).flatMap(({ old, now, isComment }) => {
      const isRemoved = now[0] === now[1];
      return isComment ? [] : { file, line: (isRemoved ? old : now)[0] + 1, isRemoved };
    });
  }

  private hunksOf(file: string): readonly Hunk[] {
    const hunks = this.hunks.get(file) ?? lineHunksBetween(this.base.text(file), this.now.text(file));
    this.hunks.set(file, hunks);
    return hunks;
  }
}

const valueChanges = memoize((old: ChartUse) =>
  memoize((now: ChartUse) => alignedChanges(old.value, now.value).certain),
);

/** A string may be put together from many places. */
function partsOf(value: Value): Origin[] {
  if (value.kind === 'map' || value.kind === 'list') return [];
  const { text = '', pieces = [] } = value.trace?.() ?? {};
  const parts = pieces.map(({ at: start, origin, verbatim }, index) =>
    verbatim ? { ...origin, end: origin.start + (pieces[index + 1]?.at ?? text.length) - start } : origin,
  );
  return [value.origin, ...parts];
}

function originsOf(old: Value, now: Value, fields: readonly AlignedChange[]): Traced {
  const placesOf = (root: Value, path: Path, value: Value | undefined): Location[] =>
    (value ? [...walk(value).flatMap((one) => partsOf(one.value)), keyOriginAt(root, ...path)] : []).flatMap((origin) =>
      [origin, origin.via ?? []].flat(),
    );
  return {
    olds: fields.flatMap(({ oldPath, before }) => placesOf(old, oldPath, before)),
    news: fields.flatMap(({ path, after }) => placesOf(now, path, after)),
  };
}

function declarationOf(before: RenderUnit | undefined, after: RenderUnit | undefined, unit: RenderUnit): Traced {
  if (!isApp(unit)) return { olds: [], news: [] };
  const [old, now] = [before, after].map((one) => (one && isApp(one) ? at(one.resource.value, 'spec') : undefined));
  if (!old || !now) return { olds: before ? [unit.origin] : [], news: after ? [unit.origin] : [] };
  const fields = alignedChanges(old, now).certain.filter(({ path }) => /^(?:source|destination)/.test(String(path[0])));
  return originsOf(old, now, fields);
}

function lineHunksBetween(old: string | undefined, now: string | undefined): Hunk[] {
  if (old === now) return [];
  const [olds = [], news = []] = [old, now].map((text) => text?.split(/\r\n?|\n/));
  const runs = diffArrays(olds, news, { maxEditLength: MAX_EDITS });
  if (!runs) return [{ old: [0, olds.length], now: [0, news.length], isComment: false }];
  const hunks: Hunk[] = [];
  let [from, to] = [0, 0];
  for (const { added, removed, count, value } of runs) {
    const [oldEnd, newEnd] = [added ? from : from + count, removed ? to : to + count];
    if (added || removed) {
      const last = hunks.at(-1);
      const open = last?.old[1] === from && last.now[1] === to ? hunks.pop() : undefined;
      const isComment = (open?.isComment ?? true) && value.every((line) => /^\s*(?:#|$)/.test(line));
      hunks.push({ old: [open?.old[0] ?? from, oldEnd], now: [open?.now[0] ?? to, newEnd], isComment });
    }
    [from, to] = [oldEnd, newEnd];
  }
  return hunks;
}
