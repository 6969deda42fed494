import { numberAt, textAt } from './access';
import { scalar, type Value } from './value';

const QUANTITY = /^(\+?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;

/** A Kubernetes quantity such as `1.5Gi` or `250m` as a number; NaN if it is none. */
export function quantityOf(value: Value | undefined): number {
  const [, digits, binary, decimal] = QUANTITY.exec(textAt(value) ?? String(numberAt(value))) ?? [];
  const factor = binary ? 1024 ** ' KMGTPE'.indexOf(binary) : 1000 ** ('num kMGTPE'.indexOf(decimal ?? ' ') - 3);
  return Number(digits) * factor;
}

/** The same of a text; `undefined` if it is none. */
export function parseQuantity(text: string): number | undefined {
  const amount = quantityOf(scalar(text));
  return Number.isNaN(amount) ? undefined : amount;
}
