import { createHash } from 'node:crypto';
import type { Finding } from '../../analysis/diagnostics/finding';
import { locationKey } from '../../document/origin';
import { groupBy } from '../../util/group-by';
import type { Session } from '../session';

export interface Placed {
  readonly session: Session;
  readonly finding: Finding;
}

/** Findings that are printed as one. */
export type Repeats<One extends Placed = Placed> = readonly [One, ...One[]];

/** What findings of a rule may share, and how many of them are then printed as one. */
export type Likeness = readonly [keyOf: (one: Placed) => string | undefined, least: number];

function causeOf({ session, finding: { commonCause: cause } }: Placed): string | undefined {
  return cause && `${session.display('.')} ${cause.at ? locationKey(cause.at) : ''} ${cause.message}`;
}

/** In order, with those of a common cause together, and then those that are alike in other ways. */
export function folded<One extends Placed>(all: readonly One[], others: readonly Likeness[] = []): Repeats<One>[] {
  const groupOf = new Map<One, One[]>();
  for (const [likeness, least] of [[causeOf, 2] as const, ...others]) {
    const groups = groupBy(
      all.filter((one) => !groupOf.has(one) && likeness(one) !== undefined),
      (one) => `${one.finding.rule} ${one.finding.severity} ${likeness(one)}`,
    );
    for (const group of groups.values()) if (group.length >= least) for (const one of group) groupOf.set(one, group);
  }
  return [...new Set(all.map((one) => groupOf.get(one) ?? [one]))] as [One, ...One[]][];
}

/** The finding that stands for several of one cause, at the place to edit. */
export function standInFor([first, ...others]: Repeats): Finding | undefined {
  const { finding } = first;
  if (!finding.commonCause || others.length === 0 || others.some((one) => causeOf(one) !== causeOf(first)))
    return undefined;
  const { message, at = finding.at } = finding.commonCause;
  return { ...finding, message, at, related: [] };
}

const MAX_PLACES = 10;

/** For a report that gives each cause one line: the findings, with the places of their repeats in the message. */
export function onePerCause(all: readonly Placed[]): Placed[] {
  return folded(all).map((repeats) => {
    const [{ session }, standIn] = [repeats[0], standInFor(repeats)];
    if (!standIn) return repeats[0];
    const places = repeats.slice(0, MAX_PLACES).map(({ finding: { at } }) => {
      const { file, line } = session.spanOf(at);
      return `${file}:${line}`;
    });
    const more = repeats.length > MAX_PLACES ? ` and ${repeats.length - MAX_PLACES} more` : '';
    const message = `${standIn.message} That gives ${repeats.length} findings: ${places.join(', ')}${more}.`;
    return { session, finding: { ...standIn, message } };
  });
}

/** For a program: equal for the findings of one cause. */
export function describeCause(one: Placed): object | undefined {
  const { session, finding } = one;
  if (!finding.commonCause) return undefined;
  const { message, at } = finding.commonCause;
  const id = createHash('sha256')
    .update(`${finding.rule} ${causeOf(one)}`)
    .digest('hex')
    .slice(0, 16);
  const { file = null, line = null, column = null } = at ? session.spanOf(at) : {};
  return { id, message, file, line, column };
}
