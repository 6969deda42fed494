import { at } from '../../document/access';
import { skippingSearched } from '../../document/content-id';
import { isPlaceholder } from '../../document/placeholder';
import {
  type Entry,
  isNull,
  type List,
  type Mapping,
  type Path,
  type Truth,
  UNKNOWN_MARK,
  type Value,
} from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, NONE } from '../../util/memoize';
import { brokenAlternative } from './alternatives';
import type { FieldSchema } from './field-schema';
import { CRD_FORMATS, FORMATS } from './formats';
import { type Constraint, type FailedKeyword, judge } from './judge';

export interface SchemaViolation {
  readonly keyword: 'unknown' | 'required' | 'type' | 'keyFormat' | 'unique' | 'oneOf' | 'anyOf' | Constraint;
  /** To the field, also for one that is unknown or missing. */
  readonly path: Path;
  /** The field's schema and value, or those of the object if the field is unknown or missing or its key is wrong. A repeat has its list's schema. */
  readonly schema: FieldSchema;
  readonly value: Value;
}

/** Top-level blocks that are not the author's: the server's, and the one that SOPS removes when it decrypts. */
const NOT_CHECKED = new Set(['status', 'sops']);

function isKnown(value: Value): boolean {
  if (value.kind === 'scalar') return typeof value.value !== 'string' || !isPlaceholder(value.value);
  return value.kind !== 'unknown' && !isBracedPlaceholder(value);
}

/** YAML reads `{CLUSTER_NAME}` as a map with one blank key. */
function isBracedPlaceholder(value: Value): boolean {
  const [only] = value.kind === 'map' && value.entries.size === 1 ? value.entries.values() : [];
  return (
    only !== undefined &&
    isNull(only.value) &&
    /^_*[A-Z][A-Z0-9_]+$/.test(only.key) &&
    (only.keyOrigin.layout === 'derived' ? value.origin.start < only.keyOrigin.start : only.keyOrigin.layout === 'flow')
  );
}

const isCertain = (value: Value): boolean => isKnown(value) && !value.origin.maybe;

/** `$patch` and its like are for kustomize, which takes them out. */
const isStandIn = (key: string): boolean => key.includes(UNKNOWN_MARK) || key.startsWith('$') || isPlaceholder(key);

function isLeftOut({ facts, isBuiltIn }: FieldSchema, value: Value): boolean {
  if (isNull(value)) return !facts.nullable && facts.default === undefined;
  if (!isBuiltIn) return false;
  if (value.kind === 'list') return facts.type === 'array' && value.items.length === 0 && !value.open;
  return facts.type === 'string' && !facts.minLength && value.kind === 'scalar' && value.value === '';
}

const isAboutTooMuch = ({ keyword }: FailedKeyword): boolean => keyword === 'maxItems' || keyword === 'maxProperties';

const shapeOf = (keys: readonly string[]): Record<string, null> => Object.fromEntries(keys.map((key) => [key, null]));

const unlessValid = skippingSearched();

/** Goes through a manifest as the API server does: it drops unknown fields and nulls, fills in defaults, and then judges. */
class Validation {
  readonly violations: SchemaViolation[] = [];

  visit(schema: FieldSchema, value: Value, path: Path): void {
    const takesNull = schema.isBuiltIn || schema.facts.nullable === true || schema.facts.default !== undefined;
    if (value.kind === 'scalar' ? value.value === null && takesNull : !isKnown(value)) return;
    // The same `metadata` may be valid at the top, and not further in.
    if (value.kind === 'map' && path[0] === 'metadata' && path.length === 1) this.visitMap(schema, value, path);
    else if (value.kind === 'map')
      unlessValid(value, schema, this.violations, () => this.visitMap(schema, value, path));
    else if (value.kind === 'list') this.visitList(schema, value, path);
    else if (value.kind === 'scalar') {
      // The first is enough: a value of the wrong type is also none of the choices.
      const [failure] = judge(schema.facts, value.value);
      if (failure && isKnown(value)) this.report([failure], schema, value, path);
    }
  }

  private visitList(schema: FieldSchema, list: List, path: Path): void {
    // A quirk of the server: a list passes for a string that has a format.
    if (schema.facts.type === 'string' && Object.hasOwn(CRD_FORMATS, schema.facts.format ?? '')) return;
    const blanks = (items: readonly Value[]): null[] => items.map(() => null);
    const most = judge(schema.facts, blanks(list.items));
    const least = judge(schema.facts, blanks(list.items.filter(isCertain)));
    this.reportCounts(most, least, list.open, schema, list, path);
    const { items } = schema;
    // Go reads a null in a list as an empty string.
    const refusesNull = items?.isBuiltIn && items.facts.minLength;
    if (items)
      list.items.forEach((item, index) => {
        if (refusesNull && isNull(item)) this.report([{ keyword: 'minLength' }], items, item, [...path, index]);
        else this.visit(items, item, [...path, index]);
      });
    if (items && schema.facts.uniqueBy) this.reportRepeats(schema, list, path);
  }

  private reportRepeats(schema: FieldSchema, list: List, path: Path): void {
    const { uniqueBy = [] } = schema.facts;
    const seen = new Set<string>();
    for (const [index, item] of list.items.entries()) {
      const fields = uniqueBy.length > 0 ? uniqueBy.map((name) => at(item, name)) : [item];
      const identity = fields.map((field, nth) => {
        if (!field) return schema.items?.field(uniqueBy[nth] ?? '')?.facts.default;
        return field.kind === 'scalar' && isCertain(field) ? field.value : undefined;
      });
      if (!isCertain(item) || identity.includes(undefined) || identity.includes(null)) continue;
      const text = JSON.stringify(identity);
      if (seen.has(text))
        this.violations.push({
          keyword: 'unique',
          path: [...path, index],
          schema,
          value: fields.find(Boolean) ?? item,
        });
      seen.add(text);
    }
  }

  private visitMap(schema: FieldSchema, map: Mapping, path: Path): void {
    const kept: Entry[] = [];
    // The server makes a name from `generateName`.
    let isOpen = map.open || (path.length === 1 && path[0] === 'metadata' && map.entries.has('generateName'));
    const keyFormat = FORMATS[schema.facts.keyFormat ?? ''];
    for (const entry of map.entries.values()) {
      const named = schema.field(entry.key);
      const field = named ?? schema.values;
      if (keyFormat && !isStandIn(entry.key) && !keyFormat.test(entry.key))
        this.violations.push({ keyword: 'keyFormat', path: [...path, entry.key], schema, value: map });
      if (field && isLeftOut(field, entry.value)) continue;
      if (field) {
        kept.push(entry);
        if (named || !isStandIn(entry.key)) this.visit(field, entry.value, [...path, entry.key]);
      } else if (isStandIn(entry.key)) isOpen = true;
      else if (!schema.isClosed) kept.push(entry);
      else if (!(path.length === 0 && NOT_CHECKED.has(entry.key))) {
        this.violations.push({ keyword: 'unknown', path: [...path, entry.key], schema, value: map });
      }
    }

    const { type = 'object', required = [], minProperties, maxProperties, alternatives } = schema.facts;
    if (alternatives) {
      const has = (name: string): Truth => {
        const entry = kept.find(({ key }) => key === name);
        if (schema.defaulted.includes(name)) return true;
        if (entry) return (!entry.keyOrigin.maybe && isCertain(entry.value)) || undefined;
        return isOpen ? undefined : false;
      };
      const keyword = brokenAlternative(alternatives, has);
      if (keyword) this.violations.push({ keyword, path, schema, value: map });
    }
    const isCounted = minProperties !== undefined || maxProperties !== undefined || schema.facts.enum !== undefined;
    if (type === 'object' && !isCounted && required.every((name) => kept.some(({ key }) => key === name))) return;
    const withDefaults = (entries: Entry[]): Record<string, null> =>
      shapeOf([...schema.defaulted, ...entries.map(({ key }) => key)]);
    const certain = kept.filter(({ keyOrigin, value }) => !keyOrigin.maybe && isCertain(value));
    const most = judge(schema.facts, withDefaults(kept));
    const least = certain.length === kept.length ? most : judge(schema.facts, withDefaults(certain));
    this.reportCounts(most, least, isOpen, schema, map, path);
  }

  /** A collection lacks something only if it does with all that may be in it, and has too much only if what is certain is. */
  private reportCounts(
    most: FailedKeyword[],
    least: FailedKeyword[],
    isOpen: boolean,
    ...place: [FieldSchema, Value, Path]
  ): void {
    const mistyped = most.filter(({ keyword }) => keyword === 'type');
    const lacking = isOpen ? [] : most.filter((failure) => !isAboutTooMuch(failure));
    this.report(mistyped.length > 0 ? mistyped : [...lacking, ...least.filter(isAboutTooMuch)], ...place);
  }

  private report(failures: readonly FailedKeyword[], schema: FieldSchema, value: Value, path: Path): void {
    for (const failure of failures) {
      const to = failure.keyword === 'required' ? [...path, failure.field] : path;
      this.violations.push({ keyword: failure.keyword, path: to, schema, value });
    }
  }
}

const invalid = new WeakMap<Value, Map<FieldSchema, readonly SchemaViolation[]>>();

/** What the API server is certain to drop or refuse in a manifest, whatever its unknown parts turn out to be. */
export function validate(schema: FieldSchema, manifest: Value): readonly SchemaViolation[] {
  const known = invalid.get(manifest)?.get(schema);
  if (known) return known;
  const validation = new Validation();
  validation.visit(schema, manifest, []);
  const { violations } = validation;
  if (violations.length === 0) return NONE;
  invalid.set(manifest, new Map(invalid.get(manifest)).set(schema, violations));
  return violations;
}

/** By the JSON of their paths. */
export const violationsByPath = memoize((violations: readonly SchemaViolation[]) =>
  groupBy(violations, ({ path }) => JSON.stringify(path)),
);
