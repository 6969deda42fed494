import type { RenderUnit, Resource } from '../../../../deployment/model';
import { at, textAt } from '../../../../document/access';
import { BACKUP_TARGET } from '../../../../semantic/longhorn/backup-stores';
import { classesAround } from '../../../../semantic/longhorn/claims';
import { STORAGE_CLASS } from '../../../../semantic/longhorn/classes';
import { clusterAround } from '../../../../semantic/longhorn/installation';
import { type WrittenNames, writtenNames } from '../../../../semantic/longhorn/names';
import { TAG_SELECTORS, tagsIn } from '../../../../semantic/longhorn/tags';
import { memoize } from '../../../../util/memoize';
import { type CursorContext, type Provider, unitOf } from '../provider';
import { parameterOf } from './parameters';

/** Names that stand for something else in the repository: a class, a tag, a backup target, a backing image. */
export const referenceProvider: Provider = {
  definition(cursor) {
    const text = cursor.on === 'value' ? textAt(cursor.value) : undefined;
    if (text === undefined) return [];
    const names = namesFor(cursor);
    if (!names) return [];
    return text.split(',').flatMap((name) => names.near.get(name) ?? names.anywhere().get(name) ?? []);
  },

  complete(cursor) {
    const names = cursor.on === 'value' ? namesFor(cursor) : undefined;
    if (!names) return [];
    const replaces = cursor.before.includes(',')
      ? cursor.before.length - cursor.before.lastIndexOf(',') - 1
      : undefined;
    return [...(names.near.size > 0 ? names.near : names.anywhere()).keys()].map((label) => ({ label, replaces }));
  },
};

interface Names {
  /** On the same cluster. */
  readonly near: WrittenNames;
  anywhere(): WrittenNames;
}

const TYPE_BY_PARAMETER = new Map([
  ['backupTargetName', BACKUP_TARGET],
  ['backingImage', 'longhorn.io/BackingImage'],
]);

function namesFor(cursor: CursorContext): Names | undefined {
  const { chart, path } = cursor;
  const unit = unitOf(cursor);
  if (!unit) return undefined;
  if (path.at(-1) === 'storageClassName' || (chart && path.at(-1) === 'storageClass')) {
    const near = new Map(
      [...classesAround(unit).byName].map(([name, classes]) => [name, classes.map(({ origin }) => origin)]),
    );
    return { ...namesOfType(unit, STORAGE_CLASS), near };
  }
  const parameter = parameterOf(cursor) ?? '';
  const [selector, type] = [TAG_SELECTORS.find((one) => one === parameter), TYPE_BY_PARAMETER.get(parameter)];
  if (selector)
    return {
      near: tagsIn(clusterAround(unit))[selector].known,
      anywhere: () => tagsIn(unit.tree.model)[selector].known,
    };
  return type === undefined ? undefined : namesOfType(unit, type);
}

const namesAmong = memoize((resources: readonly Resource[]) =>
  writtenNames(resources.flatMap(({ value }) => at(value, 'metadata', 'name') ?? [])),
);

function namesOfType(unit: RenderUnit, type: string): Names {
  return {
    near: namesAmong(clusterAround(unit).ofType(type)),
    anywhere: () => namesAmong(unit.tree.model.ofType(type)),
  };
}
