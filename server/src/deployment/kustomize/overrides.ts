import { at, entriesAt, entryAt, flagAt, isBlank, itemsAt, rawTextAt, search, textAt } from '../../document/access';
import { setIn, withEntry } from '../../document/update';
import { isFullyKnown, list, type Mapping, mapping, record, scalar, unknown, type Value } from '../../document/value';
import { resolvePath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import type { FailureDetails } from '../failure';
import { submodulesHiding } from '../submodules';
import { imageNameOf } from './transformers';

/** Argo CD fills in variables such as $ARGOCD_APP_REVISION. */
export const areInDoubt = (overrides: Value): boolean =>
  !isFullyKnown(overrides) || search(overrides, (value) => rawTextAt(value)?.includes('$')).length > 0;

/** With the components that Argo CD adds. kustomize expands a pattern among them, which is not followed here. */
export function withAddedComponents(snapshot: Snapshot, folder: string, overrides: Mapping): Mapping {
  const components = at(overrides, 'components');
  if (components?.kind !== 'list') return overrides;
  const mayExist = (item: Value): boolean => {
    const name = textAt(item);
    const path = name === undefined ? undefined : resolvePath(folder, name);
    return path === undefined || snapshot.kindOf(path) !== undefined || submodulesHiding(snapshot, path).length > 0;
  };
  const items = components.items
    .filter((item) => flagAt(overrides, 'ignoreMissingComponents') === false || mayExist(item))
    .map((item) => (/^[^:?]*[*[]/.test(textAt(item) ?? '') ? unknown(item.origin) : item));
  return setIn(overrides, ['components'], { ...components, items });
}

/** A kustomization as Argo CD leaves it, having written an Application's `kustomize` block into it. */
export function edited(kustomization: Value, overrides: Mapping): Mapping {
  let result = kustomization.kind === 'map' ? kustomization : mapping([], kustomization.origin);
  const add = (key: string, items: readonly Value[], idOf: (item: Value) => unknown = (item) => item): void => {
    const kept = itemsAt(result, key).filter((own) => !items.some((item) => idOf(item) === idOf(own)));
    if (items.length > 0) result = setIn(result, [key], list([...kept, ...items], overrides.origin));
  };
  const withoutSelector = flagAt(overrides, 'labelWithoutSelector');
  for (const given of overrides.entries.values()) {
    const { key, value } = given;
    if (['namePrefix', 'nameSuffix', 'namespace'].includes(key) && !isBlank(value)) result = withEntry(result, given);
    else if (key === 'patches') add(key, itemsAt(value));
    else if (key === 'components') add(key, itemsAt(value), (item) => textAt(item) ?? item);
    else if (key === 'replicas') add(key, itemsAt(value), (item) => textAt(item, 'name') ?? item);
    else if (key === 'commonLabels' && withoutSelector) {
      const includeTemplates = scalar(flagAt(overrides, 'labelIncludeTemplates') === true, value.origin);
      add('labels', [record({ pairs: value, includeTemplates }, value.origin)]);
    } else if (key === 'commonLabels' || key === 'commonAnnotations')
      for (const one of entriesAt(value)) result = setIn(result, [key, one.key], one.value, one.keyOrigin);
  }
  const images = itemsAt(overrides, 'images').map((image) => withKeptParts(image, itemsAt(kustomization, 'images')));
  if (images.length === 0) return result;
  add('images', images, (image) => imageNameOf(image) ?? image);
  const byName = (a: Value, b: Value): number => ((imageNameOf(a) ?? '') < (imageNameOf(b) ?? '') ? -1 : 1);
  return setIn(result, ['images'], list(itemsAt(result, 'images').toSorted(byName), overrides.origin));
}

/** An image replaces the kustomization's entry of that name, but for the parts that it writes as `*`. */
function withKeptParts(image: Value, entries: readonly Value[]): Value {
  const [text, name] = [rawTextAt(image), imageNameOf(image)];
  if (!text?.includes('*')) return image;
  const old = entries.findLast((entry) => imageNameOf(entry) === name);
  const filled = text.replace(/([=:@])\*/g, (_, sign: string) => {
    const kept = sign === '=' ? rawTextAt(old, 'newName') || name : rawTextAt(old, sign === ':' ? 'newTag' : 'digest');
    return kept ? sign + kept : '';
  });
  return scalar(filled, image.origin);
}

/** What stops Argo CD as it writes an Application's `kustomize` block into the kustomization, with `kustomize edit`. */
export function* overrideFailures(
  overrides: Value,
  kustomization: Value | undefined,
): Generator<FailureDetails & { isCertain?: boolean }> {
  for (const image of itemsAt(overrides, 'images'))
    if (!/[=@$]|:[^/]*$/.test(textAt(image) ?? '$'))
      yield {
        at: image.origin,
        problem: 'this image has no tag, digest or new name',
        error: 'invalid format of image',
        advice: 'Write name:tag, name@digest or name=newName.',
      };
  for (const count of itemsAt(overrides, 'replicas').flatMap((one) => at(one, 'count') ?? []))
    if (!/^[+-]?\d+$/.test(textAt(count) ?? '0'))
      yield { at: count.origin, problem: 'count must be a whole number', error: 'expected integer value for count' };

  const withoutSelector = flagAt(overrides, 'labelWithoutSelector');
  const includesTemplates = entryAt(overrides, 'labelIncludeTemplates');
  if (flagAt(includesTemplates?.value) && withoutSelector === false && entriesAt(overrides, 'commonLabels').length > 0)
    yield {
      at: includesTemplates?.keyOrigin ?? overrides.origin,
      problem: 'labelIncludeTemplates needs labelWithoutSelector',
      error: '--without-selector flag must be specified for --include-templates to work',
      advice: 'Set that too, or remove this: labels for selectors reach the templates anyway.',
    };
  const set = itemsAt(kustomization, 'labels').find(
    (one) =>
      flagAt(one, 'includeSelectors') === false &&
      flagAt(one, 'includeTemplates') === flagAt(overrides, 'labelIncludeTemplates'),
  );
  const labels = withoutSelector === false ? at(kustomization, 'commonLabels') : withoutSelector && at(set, 'pairs');
  for (const [noun, field, force, existing] of [
    ['label', 'commonLabels', 'forceCommonLabels', labels],
    ['annotation', 'commonAnnotations', 'forceCommonAnnotations', at(kustomization, 'commonAnnotations')],
  ] as const) {
    for (const { key, keyOrigin } of flagAt(overrides, force) === false ? entriesAt(overrides, field) : []) {
      const old = entryAt(existing, key);
      if (old && !keyOrigin.maybe)
        yield {
          at: keyOrigin,
          problem: `the kustomization sets the ${noun} ${key} too`,
          error: `${noun} ${key} already in kustomization file`,
          // Older versions let a label without a selector through.
          isCertain: noun !== 'label' || !withoutSelector,
          advice: `Remove one, or set ${force}.`,
          related: [{ at: old.keyOrigin, message: 'The kustomization sets it here' }],
        };
    }
  }
}
