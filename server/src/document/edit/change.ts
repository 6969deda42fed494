import { at, entryAt } from '../access';
import { withValueAt } from '../update';
import { fromPlain, list, type Path, type Plain, type Value } from '../value';

/** A change to a value, stated without regard to where or how that value is written. */
export type Change =
  | { readonly op: 'set'; readonly path: Path; readonly value: Plain }
  | { readonly op: 'append'; readonly path: Path; readonly value: Plain }
  | { readonly op: 'remove'; readonly path: Path }
  | { readonly op: 'rename'; readonly path: Path; readonly key: string }
  | { readonly op: 'move'; readonly path: Path; readonly to: Path };

/** Whether a change leaves the map or list that it starts from with a member fewer. */
export const takesAway = ({ op }: Change): boolean => op === 'remove' || op === 'move';

export const isRelocation = ({ op }: Change): boolean => op === 'rename' || op === 'move';

/** Where a change writes. */
export function targetOf(change: Change): Path {
  if (change.op === 'rename') return [...change.path.slice(0, -1), change.key];
  return change.op === 'move' ? change.to : change.path;
}

/** What the value should be after the changes. Every path refers to the value as it was before. */
export function applyChanges(root: Value | undefined, changes: readonly Change[]): Value | undefined {
  const added = changes.reduce((value, change) => withAddition(value, change, root), root);
  const removals = changes.filter(({ op }) => op !== 'set' && op !== 'append').map(({ path }) => path);
  return removals.sort(laterFirst).reduce((value, path) => withValueAt(value, path, undefined), added);
}

function withAddition(value: Value | undefined, change: Change, original: Value | undefined): Value | undefined {
  switch (change.op) {
    case 'set':
      return withValueAt(value, change.path, fromPlain(change.value));
    case 'append': {
      const existing = at(value, ...change.path);
      const base = existing?.kind === 'list' ? existing : list([]);
      return withValueAt(value, change.path, { ...base, items: [...base.items, fromPlain(change.value)] });
    }
    case 'remove':
      return value;
    default:
      return withValueAt(value, targetOf(change), entryAt(original, ...change.path)?.value);
  }
}

function laterFirst(a: Path, b: Path): number {
  const index = a.findIndex((step, position) => step !== b[position]);
  const [x, y] = [a[index], b[index]];
  if (x === undefined || y === undefined) return b.length - a.length;
  return typeof x === 'number' && typeof y === 'number' ? y - x : String(x).localeCompare(String(y));
}
