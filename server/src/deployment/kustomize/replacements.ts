import { KUSTOMIZATION_SHAPE } from '../../catalog/tool-files/kustomization';
import { shapeAt, withFieldNames } from '../../catalog/tool-files/shape';
import {
  at,
  entryAt,
  flagAt,
  headOf,
  isAbsent,
  isBlank,
  itemsAt,
  keyOriginAt,
  numberAt,
  rawTextAt,
  spellingAt,
  textAt,
  textOr,
  walk,
} from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { setIn } from '../../document/update';
import { isFullyKnown, isNull, list, type Primitive, scalar, unknown, type Value } from '../../document/value';
import type { FailureDetails } from '../failure';
import type { Accumulator } from './accumulator';
import { adviceOnField, followField, isMissing } from './field-paths';
import { changed, type Item, nameOfItem, withFinalCheck, withTextsIn } from './item';
import { isRejected, selects, selectsInEveryVersion } from './targets';

const NOT_SCALAR = 'delimiter option can only be used with scalar nodes';
/** Text that YAML reads as a string and nothing else. */
const WORD = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./-]*$/i;

/** A field that a replacement writes becomes unknown, unless what it then holds is certain. */
export function applyReplacements(build: Accumulator, replacements: Value | undefined): void {
  for (const replacement of itemsAt(replacements).flatMap((entry) => replacementsIn(build, entry))) {
    const malformed = shapeFailure(replacement);
    if (malformed) build.fail(malformed);
    const source = at(replacement, 'source');
    const items = source ? build.items.filter((item) => selects(build, source, item) !== false) : [];
    const failure = source?.kind === 'map' && build.isClosed ? sourceFailure(build, source, items) : undefined;
    if (failure) failToFind(build, failure);
    const input = list(items.flatMap((item) => valuesIn(item, source).map(({ value }) => value)));
    const copied = source && certainSourceOf(build, source, items);
    for (const target of itemsAt(replacement, 'targets')) replaceIn(build, target, input, copied);
  }
}

function replacementsIn(build: Accumulator, entry: Value): readonly Value[] {
  if (isBlank(entry, 'path')) return [entry];
  const value = build.readNamed(at(entry, 'path'))[0]?.value;
  const shape = shapeAt(KUSTOMIZATION_SHAPE, ['replacements', 0]);
  return (value?.kind === 'list' ? value.items : value ? [value] : []).map((one) => withFieldNames(shape, one));
}

/** What is wrong with a replacement, whatever it is applied to. */
function shapeFailure(replacement: Value): FailureDetails | undefined {
  if (replacement.kind !== 'map') return undefined;
  const hasSource = !isAbsent(replacement, 'source') || !isAbsent(replacement, 'sourceValue');
  if (!hasSource || isAbsent(replacement, 'targets'))
    return {
      at: headOf(replacement) ?? replacement.origin,
      problem: `this replacement has no ${hasSource ? 'targets' : 'source'}`,
      error: 'replacements must specify a source and at least one target',
      advice: at(replacement, 'replacements') && 'Its file must hold the list alone, without replacements: above it.',
    };
  const target = itemsAt(replacement, 'targets').find((one) => isAbsent(one, 'select'));
  return (
    target && {
      at: headOf(target) ?? target.origin,
      problem: 'this target has no select',
      error: 'target must specify resources to select',
    }
  );
}

/** An Application's overrides may supply what is missing here. */
function failToFind(build: Accumulator, failure: FailureDetails): void {
  build.fail(failure, !build.hasUnknownOverrides);
}

const fieldOf = (source: Value | undefined): string | undefined =>
  textOr('', source, 'fieldPath')?.replace(/^$/, 'metadata.name');

function valuesIn(item: Item, source: Value | undefined): { value: Value; isExact: boolean }[] {
  return followField(item.value, fieldOf(source) ?? '').places.flatMap(({ path, isExact }) => {
    const value = at(item.value, ...path);
    return value ? { value, isExact } : [];
  });
}

/** Nothing is taken out of a Secret, nor cut out of any text but an image, where a piece of a secret could not be told from other text. */
function certainSourceOf(build: Accumulator, source: Value, [item, other]: readonly Item[]): Value | undefined {
  const field = fieldOf(source);
  if (!field || build.hasUnknownOverrides || !build.isClosed) return undefined;
  if (!item || other || !selects(build, source, item) || textAt(item.value, 'kind') === 'Secret') return undefined;
  const [found] = valuesIn(item, source);
  if (!found?.isExact || !isFullyKnown(found.value)) return undefined;
  const delimiter = textOr('', source, 'options', 'delimiter');
  if (delimiter === '') return found.value;
  const part =
    delimiter && /(?:^|[^\\]\.)image$/.test(field)
      ? textAt(found.value)?.split(delimiter)[numberAt(source, 'options', 'index') ?? 0]
      : undefined;
  return part === undefined ? undefined : scalar(part, derivedFrom(found.value.origin));
}

/** kustomize writes the source's text into the field, which keeps its type. A new field has the type that the text looks like. */
function replaced(old: Value | undefined, source: Value, options: Value | undefined): Value | undefined {
  const [text, delimiter] = [spellingAt(source), textOr('', options, 'delimiter')];
  if (old?.kind === 'unknown' || old?.origin.maybe || delimiter === undefined) return undefined;
  if (delimiter !== '') {
    const [parts, index] = [textAt(old)?.split(delimiter), numberAt(options, 'index') ?? 0];
    if (!parts || text === undefined) return undefined;
    return scalar(
      parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text).join(delimiter),
      derivedFrom(source.origin),
    );
  }
  if (source.kind !== 'scalar') return old?.kind === source.kind ? source : undefined;
  if (text === undefined) return undefined;
  const as = (value: Primitive): Value => (value === source.value ? source : scalar(value, derivedFrom(source.origin)));
  if (rawTextAt(old) !== undefined) return as(text);
  if (/^(?:0|[1-9]\d{0,8})$/.test(text)) return !old || numberAt(old) !== undefined ? as(Number(text)) : undefined;
  if (/^(?:true|false)$/.test(text)) return !old || flagAt(old) !== undefined ? as(text === 'true') : undefined;
  return !old && WORD.test(text) ? source : undefined;
}

function sourceFailure(build: Accumulator, source: Value, items: readonly Item[]): FailureDetails | undefined {
  const named = ['kind', 'name'].flatMap((key) => textAt(source, key) ?? []).join(' ');
  const [item, other] = items;
  if (!item)
    return {
      at: keyOriginAt(source, 'name'),
      problem: `there is no ${named || 'resource'} to take the value from`,
      error: 'nothing selected by',
    };
  const matches = items.filter((one) => selectsInEveryVersion(build, source, one));
  if (matches.length > 1)
    return {
      at: keyOriginAt(source, 'name'),
      problem: `this source matches ${matches.length} resources`,
      error: 'multiple matches for selector',
      advice: 'Give the kind, name or namespace that tells them apart.',
      related: matches.slice(0, 5).map(({ value }) => ({ at: keyOriginAt(value, 'kind'), message: 'It matches this' })),
    };
  const field = fieldOf(source);
  if (other || !field) return undefined;
  const fields = followField(item.value, field);
  if (isMissing(fields))
    return {
      at: keyOriginAt(source, 'fieldPath'),
      problem: `${named || 'the source'} has no ${field}`,
      error: fields.isRefused
        ? 'error looking up replacement source'
        : `fieldPath \`${field}\` is missing for replacement source`,
      advice: adviceOnField(field),
    };
  const [found] = valuesIn(item, source);
  const [delimiter, index] = [textAt(source, 'options', 'delimiter'), numberAt(source, 'options', 'index') ?? 0];
  if (!delimiter || !found?.isExact) return undefined;
  if (isCollection(found.value))
    return { at: keyOriginAt(source, 'options', 'delimiter'), problem: `${field} is not text`, error: NOT_SCALAR };
  const parts = build.hasUnknownOverrides ? undefined : spellingAt(found.value)?.split(delimiter);
  if (!parts || index in parts) return undefined;
  return {
    at: keyOriginAt(source, 'options', 'index'),
    problem: `${field} has no part ${index}, counting from 0`,
    error: `options.index ${index} is out of bounds for value`,
  };
}

const isCollection = (value: Value | undefined): boolean => value?.kind === 'map' || value?.kind === 'list';

function replaceIn(build: Accumulator, target: Value, input: Value, source: Value | undefined): void {
  const [selector, options] = [at(target, 'select'), at(target, 'options')];
  const listed = itemsAt(target, 'fieldPaths');
  const fields = listed.length > 0 ? listed : [scalar('metadata.name', target.origin)];
  build.change((old) => {
    const isSelected = selector ? selects(build, selector, old) : false;
    const isLeftOut = isSelected === false || isRejected(build, itemsAt(target, 'reject'), old);
    if (!selector || isLeftOut) return old;
    const isCertain = isSelected && isLeftOut === false;
    const mayFail = (): boolean => !!isCertain && selectsInEveryVersion(build, selector, old) && build.isClosed;
    const creates = isCertain ? flagAt(options, 'create') : flagAt(options, 'create') && undefined;
    const owner = `${textAt(old.value, 'kind')} ${nameOfItem(old)}`;
    const related = [{ at: keyOriginAt(old.value, 'kind'), message: 'It is applied to this' }];
    let [item, { value }] = [old, old];
    for (const field of fields) {
      const [name, { origin }] = [textAt(field), field];
      if (!name) continue;
      const found = followField(value, name, { creates, origin: derivedFrom(origin), cache: build.snapshot.cache });
      if (isMissing(found) && mayFail())
        failToFind(build, {
          at: origin,
          problem: `${owner} has no ${creates ? 'place for ' : ''}${name}`,
          error: `unable to find ${creates ? 'or create ' : ''}field "${name}" in replacement target`,
          advice: adviceOnField(name) ?? (found.isRefused ? undefined : 'To add it, set options.create.'),
          related,
        });
      value = found.value;
      for (const { path, isExact } of found.places) {
        const before = at(value, ...path);
        // A patch may have dropped a null, and then the field is made anew or is missing.
        const isNil = isNull(entryAt(value, ...path)?.value);
        if (isExact && isCollection(before) && textAt(options, 'delimiter') && mayFail())
          failToFind(build, { at: origin, problem: `${name} of ${owner} is not text`, error: NOT_SCALAR, related });
        // Whether references follow an object that is renamed in this way depends on what was done to it before.
        const copied = isCertain && isExact && !/^metadata,name(?:space)?$/.test(path.join()) ? source : undefined;
        const after = (copied && !isNil ? replaced(before, copied, options) : undefined) ?? {
          ...unknown(target.origin),
          input,
        };
        value = setIn(value, path, after, before ? undefined : derivedFrom(origin));
        // The field is decoded only when it is printed, so an overlay may still correct it.
        const keepsType = isNil ? creates === false : isTyped(before);
        if (keepsType && WORD.test(textAt(copied) ?? '') && isAbsent(options, 'delimiter') && mayFail()) {
          const problem = `${name} of ${owner} is ${isNil ? 'null' : 'not text'} and keeps its type, but the source is a word`;
          const failure = {
            at: origin,
            problem,
            error: 'cannot decode !!str',
            advice: isNil ? 'Write "" in that field.' : undefined,
            related,
          };
          item = withFinalCheck(item, failure, (last) => walk(last).some((match) => match.value === after));
        }
      }
    }
    return changed(item, withTextsIn(value, 'annotations'));
  });
}

/** A number or boolean that someone wrote. One that a replacement made takes any type. */
function isTyped(value: Value | undefined): boolean {
  return value?.kind === 'scalar' && typeof value.value !== 'string' && value.origin.layout !== 'derived';
}
