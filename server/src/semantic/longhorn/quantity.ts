import { scalar } from '../../document/value';
import { quantityOf } from '../../document/quantity';

export const MEBIBYTE = 2 ** 20;

/** The amount of a Kubernetes quantity such as `10Gi` or `250m`. */
export function parseQuantity(text: string): number | undefined {
  const amount = quantityOf(scalar(text));
  return Number.isNaN(amount) ? undefined : amount;
}

/** Longhorn makes volumes in steps of 2 MiB. */
export function roundedSize(bytes: number): number {
  return Math.ceil(bytes / (2 * MEBIBYTE)) * 2 * MEBIBYTE;
}
