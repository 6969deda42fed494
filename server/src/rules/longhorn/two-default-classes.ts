import { at } from '../../document/access';
import { classesAround, contestAmong, type KnownClass } from '../../semantic/longhorn/claims';
import { DEFAULT_CLASS, STORAGE_CLASS } from '../../semantic/longhorn/classes';
import { application, storageClass } from '../examples';
import { type Fix, set, judgementFix } from '../fix';
import type { Rule } from '../rule';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';

export const twoDefaultClasses: Rule = {
  id: 'longhorn/two-default-classes',
  severity: 'warning',
  types: [STORAGE_CLASS],
  docs: {
    summary: "A cluster gets two default StorageClasses, and one of them is Longhorn's.",
    why: `The chart makes its class \`longhorn\` the default unless \`persistence.defaultClass\` is false, and so does the plain manifest.
With two defaults, a claim that names no class gets whichever was created last, and Longhorn recreates its own whenever its values change.`,
    fix: 'Makes one of them an ordinary class, which is for a person to choose. Claims that are bound keep their class.',
    bad: {
      'apps/longhorn.yaml': longhornApp(NO_PRE_UPGRADE_JOB),
      'apps/storage.yaml': application('storage'),
      'storage/class.yaml': storageClass('numberOfReplicas: "2"', {
        metadata: `annotations:\n  ${DEFAULT_CLASS.at(-1)}: "true"`,
      }),
    },
    good: { 'apps/longhorn.yaml': longhornApp(`${NO_PRE_UPGRADE_JOB}\npersistence:\n  defaultClass: false`) },
    references: ['https://kubernetes.io/docs/concepts/storage/storage-classes/#default-storageclass'],
  },

  *checkResource(resource) {
    const mark = at(resource.value, ...DEFAULT_CLASS);
    const defaults = mark && contestAmong(classesAround(resource.unit).defaults);
    const own = defaults?.byResource.get(resource);
    if (!mark || !defaults || !own) return;
    const rivals = defaults.firstOfEachName.filter(({ name }) => name !== resource.name);
    yield {
      at: mark.origin,
      cause: 'defaults',
      restsOnAbsence: true,
      message: `${defaults.names} are each marked as the default class, so a claim that names none gets whichever was created last. Keep one default.`,
      related: rivals.map(({ origin, name }) => ({ at: origin, message: `${name} is a default too` })),
      fixes: [...(rivals.length === 1 ? rivals : []), own].flatMap(demoting),
    };
  },
};

function demoting({ name, chart, resource }: KnownClass): Fix[] {
  const intent = chart
    ? set(chart, ['persistence', 'defaultClass'], false)
    : resource && set(resource, DEFAULT_CLASS, 'false');
  return intent ? [judgementFix(`Stop making ${name} the default class`, intent)] : [];
}
