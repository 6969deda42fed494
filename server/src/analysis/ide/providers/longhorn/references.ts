import { textAt } from '../../../../document/access';
import { classesAround } from '../../../../semantic/longhorn/claims';
import { STORAGE_CLASS } from '../../../../semantic/longhorn/classes';
import { clusterAround } from '../../../../semantic/longhorn/installation';
import type { WrittenNames } from '../../../../semantic/longhorn/names';
import { TAG_SELECTORS, tagsIn } from '../../../../semantic/longhorn/tags';
import { type CursorContext, type Provider, unitOf } from '../provider';
import { referenceAt } from '../references';
import { parameterOf } from './parameters';

/** Names that no manifest declares: tags, and the class that an installation of Longhorn brings. */
export const referenceProvider: Provider = {
  definition(cursor) {
    const text = cursor.on === 'value' ? textAt(cursor.value) : undefined;
    const names = text === undefined ? [] : namesFor(cursor);
    return text?.split(',').flatMap((name) => names.find((some) => some.has(name))?.get(name) ?? []) ?? [];
  },

  complete(cursor) {
    const names = cursor.on === 'value' ? namesFor(cursor).find(({ size }) => size > 0) : undefined;
    const replaces = cursor.before.includes(',')
      ? cursor.before.length - cursor.before.lastIndexOf(',') - 1
      : undefined;
    return [...(names?.keys() ?? [])].map((label) => ({ label, replaces }));
  },
};

/** Those on the same cluster come first. */
function namesFor(cursor: CursorContext): WrittenNames[] {
  const unit = unitOf(cursor);
  if (!unit) return [];
  if (referenceAt(cursor)?.reference.target.type === STORAGE_CLASS) {
    const brought = [...classesAround(unit).byName].flatMap(([name, classes]) => {
      const origins = classes.flatMap(({ resource, origin }) => (resource ? [] : origin));
      return origins.length > 0 ? [[name, origins] as const] : [];
    });
    return [new Map(brought)];
  }
  const selector = TAG_SELECTORS.find((one) => one === parameterOf(cursor));
  return selector ? [clusterAround(unit), unit.tree.model].map((scope) => tagsIn(scope)[selector].known) : [];
}
