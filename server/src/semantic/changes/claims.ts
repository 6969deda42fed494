import type { ImmutableField } from '../../catalog/immutable-fields';
import type { Resource } from '../../deployment/model';
import { at, flagAt, isAbsent, textAt } from '../../document/access';
import { quantityOf } from '../../document/quantity';
import { isCertain } from '../certainty';
import { classesAround } from '../longhorn/claims';
import type { Difference } from './immutable-fields';

const CLASS = ['spec', 'storageClassName'];
const OLD_CLASS = ['metadata', 'annotations', 'volume.beta.kubernetes.io/storage-class'];

export const isClassField = ({ path }: ImmutableField): boolean => path === CLASS.join('.');

function classOf({ value }: Resource): string | undefined {
  return at(value, ...CLASS)?.origin.maybe ? undefined : textAt(value, ...CLASS);
}

/** Where a claim differs from other objects: its class is filled in only when it is made, and decides whether it may grow. */
export function claimDifferences(field: ImmutableField, old: Resource, now: Resource): Difference[] | undefined {
  if (old.type !== 'PersistentVolumeClaim') return undefined;
  if (isClassField(field)) {
    const [from, to] = [classOf(old), classOf(now)];
    if (from !== undefined && isAbsent(now.value, ...CLASS)) return [{ path: CLASS, verb: 'removes' }];
    return from === undefined || to === undefined || from === to ? [] : [{ path: CLASS, verb: 'changes' }];
  }
  const path = field.path.split('.');
  const [from, to] = [at(old.value, ...path), at(now.value, ...path)];
  const grows = field.mayGrow && quantityOf(to) > quantityOf(from) && !from?.origin.maybe && !to?.origin.maybe;
  return grows && cannotGrow(old) && cannotGrow(now) ? [{ path, verb: 'grows' }] : undefined;
}

function cannotGrow(claim: Resource): boolean {
  const name = classOf(claim);
  if (name === undefined || !isAbsent(claim.value, ...OLD_CLASS)) return false;
  const classes = classesAround(claim.unit).byName.get(name);
  // One without a provisioner only patches a class that the cluster has.
  const forbids = (one?: Resource): boolean =>
    !!one &&
    !!textAt(one.value, 'provisioner') &&
    isCertain(one, 'complete') &&
    flagAt(one.value, 'allowVolumeExpansion') === false;
  return name === '' || !!classes?.every(({ resource }) => forbids(resource));
}

/** Naming the class of a claim that had none is refused, unless the claim got that class by default. */
export function mayAddOtherClass(field: ImmutableField, old: Resource, now: Resource): boolean {
  if (!isClassField(field) || !isAbsent(old.value, ...CLASS)) return false;
  return !classesAround(old.unit).defaults.some(({ name }) => name === classOf(now));
}
