import { at, entriesAt, headOf, isAbsent, keyOriginAt, rawTextAt, textAt } from '../../document/access';
import type { YamlDocument } from '../../document/read';
import { groupBy } from '../../util/group-by';
import { didYouMean } from '../../util/spelling';
import { type FailureDetails, suggesting } from '../failure';
import { effectiveNamespace, idOf, type Item, nameOfItem } from './item';

/** Why kustomize cannot read a document as a resource or a strategic-merge patch. */
export function resourceFailure({ value }: Pick<YamlDocument, 'value'>): FailureDetails | undefined {
  if (!value || value.kind === 'unknown' || (value.kind === 'map' && value.entries.size === 0)) return undefined;
  if (value.kind !== 'map') {
    if (!isAbsent(value, 'kind')) return undefined;
    return {
      at: headOf(value) ?? value.origin,
      problem: 'this document is not a manifest',
      error: 'wrong node kind: expected MappingNode',
    };
  }
  if (rawTextAt(value, 'kind')?.endsWith('List')) return undefined;
  for (const path of [['kind'], ['metadata', 'name']]) {
    const found = at(value, ...path);
    if (found && (found.kind === 'unknown' || (found.kind === 'scalar' && found.value !== ''))) continue;
    const [parent, key = ''] =
      path.length > 1 && at(value, 'metadata') ? [at(value, 'metadata'), 'name'] : [value, path[0]];
    const typo = entriesAt(parent).find((one) => didYouMean(key, [one.key]));
    return {
      at: typo?.keyOrigin ?? keyOriginAt(value, ...path),
      problem: `this document has no ${path.join('.')}`,
      error: `missing ${path.join('.')} in object`,
      ...suggesting(typo && key),
    };
  }
  return undefined;
}

/** The first object that is there twice. Those of charts are left out, as kustomize may drop their hooks. */
export function repeatFailure(items: readonly Item[], error: string): FailureDetails | undefined {
  const certain = items.filter(
    (item) =>
      !item.maybe &&
      !item.install &&
      nameOfItem(item) &&
      (isAbsent(item.value, 'metadata', 'namespace') || textAt(item.value, 'metadata', 'namespace') !== undefined),
  );
  const identity = (item: Item): string =>
    [
      textAt(item.value, 'apiVersion'),
      textAt(item.value, 'kind'),
      nameOfItem(item),
      effectiveNamespace(item.value),
    ].join(' ');
  const [first, second] = [...groupBy(certain, identity).values()].find(({ length }) => length > 1) ?? [];
  if (!first || !second) return undefined;
  const [here, other] = [second, first].map(({ value }) => at(value, 'metadata', 'name')?.origin);
  const isOneManifest = at(first.value, 'kind')?.origin === at(second.value, 'kind')?.origin;
  if (here && here === other && !isOneManifest)
    return {
      at: here,
      problem: `this gives more than one ${textAt(second.value, 'kind')} the name ${nameOfItem(second)}`,
      error: `${error}: ${idOf(second.value)}`,
      related: [first, second].map(({ value }) => ({
        at: (at(value, 'kind') ?? value).origin,
        message: 'It is renamed',
      })),
    };
  return {
    at: here ?? second.value.origin,
    problem: `it has ${textAt(second.value, 'kind')} ${nameOfItem(second)} twice`,
    error: `${error}: ${idOf(second.value)}`,
    advice: here === other ? 'Its file is included twice.' : 'Rename or remove one.',
    related: other && here !== other ? [{ at: other, message: 'The other one' }] : [],
  };
}
