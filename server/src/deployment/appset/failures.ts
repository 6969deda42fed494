import type { Location, Related } from '../../document/origin';
import type { ReadProblem } from '../../document/read';
import { plainReason } from '../../document/syntax-causes';
import { type Gap, gap } from '../gaps';
import type { Stop } from './go-template';

/** Why the controller stops, and makes or updates none of a set's Applications. It holds no parameter's value. */
export interface SetFailure {
  readonly cause: 'template' | 'patch' | 'file';
  /** What is wrong, as a clause. */
  readonly problem: string;
  readonly at: Location;
  readonly related: readonly Related[];
  readonly stop?: Stop;
}

interface FailureGap extends Gap {
  readonly setFailure: SetFailure;
}

export function failureGap(setFailure: SetFailure, isCertain: boolean): Gap | FailureGap {
  const { problem, at } = setFailure;
  return isCertain
    ? { ...gap('applicationset', problem, at, true), setFailure }
    : gap('unknown-value', `it may be that ${problem}`, at);
}

/** The certain failures among a set's gaps. */
export function failuresIn(gaps: readonly (Gap | FailureGap)[]): SetFailure[] {
  return gaps.flatMap((one) => ('setFailure' in one ? one.setFailure : []));
}

export function unreadable({ cause, message }: ReadProblem): string {
  return cause === 'limit' ? 'cannot be read' : `is not valid YAML (${plainReason(message)})`;
}
