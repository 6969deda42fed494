import { at, entriesAt, entryAt, flagAt, itemsAt, textAt } from '../../document/access';
import type { Value } from '../../document/value';
import type { FailureDetails } from '../failure';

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
