import { PARAMETERS_REFERENCE } from '../../catalog/longhorn-parameters';
import { itemsAt } from '../../document/access';
import { type Field, fieldAt } from '../../semantic/longhorn/fields';
import { clusterAround } from '../../semantic/longhorn/installation';
import { parseBool } from '../../semantic/longhorn/invalid-value';
import { isQualifiedName, meantByTypo } from '../../semantic/longhorn/names';
import { settingInEffect } from '../../semantic/longhorn/settings-in-effect';
import { placesSelecting, TAG_SELECTORS, type TagSelector, tagsIn } from '../../semantic/longhorn/tags';
import type { VolumeSpec } from '../../semantic/longhorn/volume-specs';
import { listedKeys } from '../../semantic/many-names';
import { storageClass } from '../examples';
import type { Problem, Rule } from '../rule';
import { unlessOutvoted } from '../support/misspellings';
import { forEachVolumeSpec } from './support/across-versions';
import { node } from './support/examples';
import { changing } from './support/field-problems';

export const unmatchedTag: Rule = {
  id: 'longhorn/unmatched-tag',
  severity: 'warning',
  docs: {
    summary: 'A node or disk selector asks for a tag that none of the Nodes in the repository has.',
    why: `No volume can be provisioned for it. Tags are often set outside Git, so the rule speaks only where the same cluster's Nodes declare
other tags of that sort, or have this very tag in the other place: on a disk where a node's is asked for, or the reverse.`,
    fix: 'Corrects a misspelt tag.',
    bad: { 'storage/all.yaml': `${node('tags: [nvme]')}---\n${storageClass('nodeSelector: nvem')}` },
    good: { 'storage/all.yaml': `${node('tags: [nvme]')}---\n${storageClass('nodeSelector: nvme')}` },
    references: [PARAMETERS_REFERENCE],
  },

  ...forEachVolumeSpec(function* (volume) {
    for (const selector of TAG_SELECTORS) {
      const field = volume.field(selector);
      const items =
        field && volume.source === 'volume'
          ? itemsAt(field.value).map((_, index) => fieldAt(field.subject, ...field.path, index))
          : [field];
      for (const item of items) if (item) yield* unmatchedIn(item, selector, volume);
    }
  }),
};

function* unmatchedIn(field: Field, selector: TagSelector, { unit }: VolumeSpec): Generator<Problem> {
  const wanted = field.text?.split(',') ?? [];
  const [near, anywhere] = [tagsIn(clusterAround(unit)), tagsIn(unit.tree.model)[selector]];
  const tag = wanted.find((one) => !anywhere.known.has(one));
  if (tag === undefined || anywhere.isOpen || !wanted.every(isQualifiedName)) return;
  const [thing, otherThing, otherSelector] =
    selector === 'nodeSelector'
      ? (['node', 'disk', 'diskSelector'] as const)
      : (['disk', 'node', 'nodeSelector'] as const);
  const { known } = near[selector];
  const meant = meantByTypo(tag, known);
  const misplaced = near[otherSelector].known.get(tag);
  // Then disks and their tags come from annotations, which a machine's own configuration usually sets.
  const mayComeFromNodes =
    thing === 'disk' && parseBool(settingInEffect(unit, 'create-default-disk-labeled-nodes')?.text ?? '') !== false;
  if (!meant && (mayComeFromNodes || (!misplaced && known.size === 0))) return;
  const advice = meant
    ? `Did you mean ${meant}?`
    : misplaced
      ? `It is a ${otherThing} tag, which ${otherSelector} asks for.`
      : `They have ${listedKeys(known)}.`;
  const votes = (one: string): number => placesSelecting(unit.tree.model, one);
  yield {
    at: field.origin,
    restsOnAbsence: true,
    message: `No Longhorn ${thing} in this repository has the tag ${tag}, and without one no replica can be placed. ${advice}`,
    related: (meant ? known.get(meant) : misplaced)
      ?.slice(0, 1)
      .map((at) => ({ at, message: 'The tag is given here' })),
    fixes: meant
      ? unlessOutvoted(
          [changing(field, wanted.map((one) => (one === tag ? meant : one)).join(','))],
          votes(tag),
          votes(meant),
        )
      : [],
  };
}
