import { type FieldSchema, validate } from '../../../catalog/schemas';
import { entryAt, itemsAt } from '../../../document/access';
import { isNull, type Mapping, type Path, type Value } from '../../../document/value';

/** An object in which an unknown field would be at home. */
export interface Home {
  /** With `*` for a list whose item cannot be told. */
  readonly path: Path;
  /** It is in the manifest already, if only as an empty key. */
  readonly exists: boolean;
  /** It has such a field already. */
  readonly isTaken?: boolean;
}

interface Place {
  readonly schema: FieldSchema;
  readonly path: Path;
  readonly value: Value | undefined;
}

/** An unknown field, and the keys of all those beside it, which may be moving with it. */
export interface Lodger {
  readonly path: Path;
  readonly value: Value;
  readonly companions: ReadonlySet<string>;
  /** Where its key is written. What kustomize or Argo CD puts in its home from elsewhere is no rival. */
  readonly file: string;
}

export const COMMON_KEY = /^(?:name|namespace|kind|key|type|path|port|value)$/;
const MAX_DESCENT = 3;
const MAX_HOMES = 3;

/** Whether a field takes a value, mistakes inside the value aside. */
function accepts(field: FieldSchema, value: Value): boolean {
  return isNull(value) || validate(field, value).every(({ path }) => path.length > 0);
}

function placesOnTheWay(root: FieldSchema, manifest: Mapping, path: Path): Place[] {
  const places: Place[] = [{ schema: root, path: [], value: manifest }];
  let [schema, value]: [FieldSchema | undefined, Value | undefined] = [root, manifest];
  for (const [index, step] of path.entries()) {
    schema = schema?.child(step);
    value = typeof step === 'number' ? itemsAt(value)[step] : entryAt(value, step)?.value;
    if (schema?.isClosed) places.push({ schema, path: path.slice(0, index + 1), value });
  }
  return places;
}

/** The objects one level down. A list counts through its items, and only if it has some. */
function* placesUnder({ schema, path, value }: Place): Generator<Place> {
  const isFull = value?.kind === 'map' && [...value.entries.keys()].some((key) => schema.fields.has(key));
  for (const [name, field] of schema.fields) {
    const child = entryAt(value, name)?.value;
    if (!child && isFull && schema.facts.maxProperties === 1) continue;
    const items = itemsAt(child);
    if (field.isClosed && (!child || isNull(child) || child.kind === 'map')) {
      yield { schema: field, path: [...path, name], value: child };
    } else if (field.items?.isClosed && items[0]?.kind === 'map') {
      yield { schema: field.items, path: [...path, name, items.length === 1 ? 0 : '*'], value: items[0] };
    }
  }
}

/** Whether an object that has to be made would have its required fields. */
function wouldBeWhole({ schema, value }: Place, gains: (field: string) => boolean): boolean {
  return !!value || (schema.facts.required ?? []).every((name) => gains(name) || schema.defaulted.includes(name));
}

function* homesUnder(place: Place, lodger: Lodger, descent: number, avoid: Path[number] | undefined): Generator<Home> {
  const key = String(lodger.path.at(-1));
  const field = place.schema.fields.get(key);
  const isTaken = entryAt(place.value, key)?.keyOrigin.file === lodger.file && !place.path.includes('*');
  if (field && accepts(field, lodger.value) && wouldBeWhole(place, (name) => lodger.companions.has(name))) {
    yield { path: place.path, exists: place.value !== undefined, isTaken };
  }
  if (descent === 0) return;
  for (const child of placesUnder(place)) {
    const step = child.path[place.path.length];
    if (step === avoid || !wouldBeWhole(place, (name) => name === step || lodger.companions.has(name))) continue;
    yield* homesUnder(child, lodger, descent - 1, undefined);
  }
}

/**
 * The nearest objects that have a field of this name, if a few stand out. They are sought below, above and
 * beside the field; further afield only for a name such as `syncOptions`, since `name` or `namespace` fit anywhere.
 */
export function homesFor(lodger: Lodger, root: FieldSchema, manifest: Mapping): Home[] {
  const parent = lodger.path.slice(0, -1);
  const isDistinctive = /[a-z][A-Z]/.test(String(lodger.path.at(-1)));
  const isCommon = COMMON_KEY.test(String(lodger.path.at(-1)));
  const found = placesOnTheWay(root, manifest, parent)
    .reverse()
    .flatMap((ancestor, ascent) => {
      const descent = ascent === 0 ? MAX_DESCENT : isDistinctive ? 2 : ascent === 1 ? 1 : 0;
      return [...homesUnder(ancestor, lodger, descent, parent[ancestor.path.length])].map((home) => {
        const levelsDown = home.path.slice(ancestor.path.length).filter((step) => step !== 0 && step !== '*').length;
        return { home, levelsDown, cost: ascent + levelsDown + (home.exists ? 0 : 1.5) };
      });
    })
    .filter(({ home, levelsDown }) => isDistinctive || (!home.isTaken && (home.exists || levelsDown < 2 || !isCommon)));
  const least = Math.min(...found.map(({ cost }) => cost));
  const nearest = found.filter(({ cost }) => cost === least).map(({ home }) => home);
  const free = nearest.filter(({ isTaken }) => !isTaken);
  const best = free.length > 0 ? free : nearest;
  return best.length <= (best[0]?.exists ? MAX_HOMES : 2) ? best : [];
}
