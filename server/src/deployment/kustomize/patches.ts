import { allOf, anyOf, at, entriesAt, flagAt, isAbsent, itemsAt, rawTextAt, textAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { readEmbedded, type YamlDocument } from '../../document/read';
import { compileRegex } from '../../util/regex';
import { opened, setIn, withoutKey } from '../../document/update';
import { fromPlain, isNull, type Mapping, mapping, type Truth, type Value } from '../../document/value';
import type { ContentCache } from '../../util/content-cache';
import { groupOf, isBuiltInGroup, typeOf } from '../kinds';
import { isManifest } from '../rendered';
import { matchesSelectorText } from '../selectors';
import type { Accumulator } from './accumulator';
import { asKustomizeReads, changed, type Item, namesOf, namespacesOf, withAnnotationsAsText } from './item';
import { applyJsonPatch } from './json-patch';
import { strategicMerge } from './strategic-merge';

/** Applies the entries of `patches`, `patchesStrategicMerge` or `patchesJson6902`. */
export function applyPatches(build: Accumulator, entries: Value | undefined): void {
  for (const entry of itemsAt(entries)) {
    const target = entry.kind === 'map' ? at(entry, 'target') : undefined;
    for (const { value: patch } of documentsOfPatch(build, entry)) {
      if (target && patch) applyToTargets(build, patch, target, flagAt(entry, 'options', 'allowNameChange') === true);
      else if (patch && isManifest(patch)) applyToNamesake(build, patch);
    }
  }
}

function documentsOfPatch(build: Accumulator, entry: Value): readonly YamlDocument[] {
  const inline = entry.kind === 'map' ? at(entry, 'patch') : rawTextAt(entry)?.includes('\n') ? entry : undefined;
  if (!inline) return build.readNamed(entry.kind === 'map' ? at(entry, 'path') : entry);
  const documents = readEmbedded(inline, build.snapshot.cache);
  if (documents.length === 0) build.notes.noteGap('unknown-value', 'a kustomize patch is not known', inline.origin);
  build.notes.noteFile(inline.origin.file, documents);
  return documents;
}

function applyToTargets(build: Accumulator, patch: Value, target: Value, mayRename: boolean): void {
  if (build.notes.incomplete.length > 0) {
    build.notes.blindPatches.push({ kind: textAt(target, 'kind'), name: textAt(target, 'name') });
    build.items = [...build.items, ...unseenConfigMap(build, target, patch)];
  }
  build.items = build.items.flatMap((item) => {
    const isTarget = selects(build, target, item);
    if (isTarget === false) return item;
    if (isTarget && patch.kind === 'map') return merged(build, item, patch, mayRename);
    const value = isTarget && patch.kind === 'list' ? applyJsonPatch(item.value, patch) : undefined;
    if (value) return changed(item, withAnnotationsAsText(value));
    build.notes.noteGap('unknown-value', `the effect of a patch in ${patch.origin.file} is not known`, patch.origin);
    return { ...item, value: opened(item.value), maybe: true };
  });
}

/** Settings are often patched into a ConfigMap of a base that we cannot see, so a blank one stands in for it. */
function unseenConfigMap(build: Accumulator, target: Value, { origin }: Value): Item[] {
  const name = textAt(target, 'name') ?? '';
  if (textAt(target, 'kind') !== 'ConfigMap' || !/^[\w-]+$/.test(name)) return [];
  if (build.items.some((item) => typeOf(item.value) === 'ConfigMap' && namesOf(item).includes(name))) return [];
  const namespace = textAt(target, 'namespace');
  const metadata = { name, ...(namespace && { namespace }) };
  const blank = fromPlain({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: {} }, derivedFrom(origin));
  return [{ value: opened(blank as Mapping), file: origin.file, maybe: true }];
}

/** With no namesake the base is one that we cannot see, and the patch stands in for the part of it that is known. */
function applyToNamesake(build: Accumulator, patch: Mapping): void {
  const [name, namespace] = [textAt(patch, 'metadata', 'name'), textAt(patch, 'metadata', 'namespace')];
  const isSameType = ({ value }: Item): boolean =>
    ['apiVersion', 'kind'].every((key) => textAt(value, key) === textAt(patch, key));
  const named = build.items.filter((item) => isSameType(item) && namesOf(item).includes(name));
  const target = named.find((item) => namespacesOf(item).includes(namespace ?? '')) ?? named[0];
  if (target) {
    build.notes.versionPins.push({ holder: patch, key: 'apiVersion', pinned: target.value });
    build.items = build.items.flatMap((item) => (item === target ? merged(build, item, patch, false) : item));
    return;
  }
  if (build.notes.incomplete.length === 0)
    build.notes.noteGap('kustomize', `a patch in ${patch.origin.file} matches no resource`, patch.origin);
  const fragment = strategicMerge(mapping([], patch.origin), asKustomizeReads(patch), 'replaced');
  build.notes.blindPatches.push({ kind: textAt(patch, 'kind'), name });
  if (fragment) build.items = [...build.items, { value: opened(fragment), file: patch.origin.file, maybe: true }];
}

function merged(build: Accumulator, item: Item, patch: Mapping, mayRename: boolean): Item[] {
  let change = withoutKey(withoutKey(asKustomizeReads(patch), 'kind'), 'apiVersion');
  for (const key of mayRename ? ['namespace'] : ['name', 'namespace'])
    change = setIn(change, ['metadata', key], undefined);
  // A null annotation removes one, so it must not become the word.
  for (const { key, value } of entriesAt(patch, 'metadata', 'annotations')) {
    if (isNull(value)) change = setIn(change, ['metadata', 'annotations', key], value);
  }
  const isBuiltIn = isBuiltInGroup(groupOf(textAt(item.value, 'apiVersion') ?? ''));
  const value = strategicMerge(item.value, change, build.hasOwnSchema ? 'unknown' : isBuiltIn ? 'keyed' : 'replaced');
  return value ? [changed(item, value)] : [];
}

/** Whether a selector picks an item. */
export function selects(build: Accumulator, selector: Value, item: Item): Truth {
  const isMatch = matchesTarget(selector, item, build.snapshot.cache);
  if (isMatch && selector.kind === 'map' && textAt(selector, 'version'))
    build.notes.versionPins.push({ holder: selector, key: 'version', pinned: item.value });
  return isMatch;
}

function matchesTarget(target: Value, item: Item, cache: ContentCache): Truth {
  const apiVersion = textAt(item.value, 'apiVersion') ?? '';
  const fits = (key: string, texts: readonly (string | undefined)[]): Truth => {
    const pattern = isAbsent(target, key) ? '' : textAt(target, key);
    if (!pattern) return pattern === '' || undefined;
    const isLiteral = /^[\w-]+$/.test(pattern);
    return anyOf(
      texts.map((text) =>
        text === undefined
          ? undefined
          : text === pattern || (!isLiteral && (compileRegex(pattern, cache)?.matches(text) ?? false)),
      ),
    );
  };
  const selects = (key: string, field: string): Truth =>
    matchesSelectorText(rawTextAt(target, key) ?? '', at(item.value, 'metadata', field));
  if (fits('kind', [textAt(item.value, 'kind')]) === false) return false;
  return allOf([
    fits('kind', [textAt(item.value, 'kind')]),
    fits('group', [groupOf(apiVersion)]),
    fits('version', [apiVersion.slice(apiVersion.indexOf('/') + 1)]),
    fits('name', isAbsent(item.value, 'metadata', 'name') ? [''] : namesOf(item)),
    fits(
      'namespace',
      namespacesOf(item).map((namespace) => namespace || 'default'),
    ),
    selects('labelSelector', 'labels'),
    selects('annotationSelector', 'annotations'),
  ]);
}
