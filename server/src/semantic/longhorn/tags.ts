import { at, isClosed, itemsAt, select, textAt } from '../../document/access';
import { readEmbedded } from '../../document/read';
import type { Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { memoize, NONE } from '../../util/memoize';
import { countPlaces } from '../many-names';
import { STORAGE_CLASS } from './classes';
import { NODE } from './disks';
import type { Cluster } from './installation';
import { type WrittenNames, writtenNames } from './names';
import { VOLUME } from './volume-specs';

export type TagSelector = 'nodeSelector' | 'diskSelector';
export const TAG_SELECTORS: readonly TagSelector[] = ['nodeSelector', 'diskSelector'];

export interface Tags {
  readonly known: WrittenNames;
  /** A tag among them is not known. */
  readonly isOpen: boolean;
}

/** The tags that Longhorn's Nodes have, and those that annotations of Kubernetes' Nodes give them. */
export const tagsIn = memoize((scope: Pick<Cluster, 'ofType'>): Record<TagSelector, Tags> => {
  const nodes = scope.ofType(NODE).map(({ value }) => value);
  const annotated = (name: string): Value[] =>
    scope.ofType('Node').flatMap(({ value }) => {
      const annotation = at(value, 'metadata', 'annotations', `node.longhorn.io/${name}`);
      return (annotation && readEmbedded(annotation)[0]?.value) ?? [];
    });
  const disks = [
    ...nodes.flatMap((node) => select(node, 'spec.disks.*').map(({ value }) => value)),
    ...annotated('default-disks-config').flatMap((config) => itemsAt(config)),
  ];
  return {
    nodeSelector: tagsOf([...nodes.map((node) => at(node, 'spec', 'tags')), ...annotated('default-node-tags')]),
    diskSelector: tagsOf(
      disks.map((disk) => at(disk, 'tags')),
      nodes.some((node) => !isClosed(node, 'spec', 'disks')),
    ),
  };
});

const selectorsIn = memoize((scope: Pick<Cluster, 'ofType'>) => {
  const selectors = TAG_SELECTORS.flatMap((selector) => [
    ...scope.ofType(STORAGE_CLASS).flatMap(({ value }) => select(value, ['parameters', selector])),
    ...scope.ofType(VOLUME).flatMap(({ value }) => select(value, ['spec', selector, '*'])),
  ]);
  return groupBy(
    selectors.flatMap(({ value }) => (textAt(value)?.split(',') ?? []).map((tag) => ({ tag, value }))),
    ({ tag }) => tag,
  );
});

export function placesSelecting(scope: Pick<Cluster, 'ofType'>, tag: string): number {
  return countPlaces(selectorsIn(scope).get(tag) ?? NONE);
}

function tagsOf(lists: readonly (Value | undefined)[], mayBeMore = false): Tags {
  const tags = lists.flatMap((list) => itemsAt(list));
  const isOpen = mayBeMore || tags.some((tag) => textAt(tag) === undefined) || lists.some((list) => !isClosed(list));
  return { known: writtenNames(tags), isOpen };
}
