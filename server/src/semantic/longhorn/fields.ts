import type { Subject } from '../../deployment/model';
import { at, entryAt, formatPath, printedText } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Path, Value } from '../../document/value';

/** A field of a resource or one of a chart's values, with what it takes to report and fix it. */
export interface Field {
  readonly label: string;
  readonly value: Value;
  /** A scalar as it is printed; `undefined` for anything else, and for what is not known. */
  readonly text: string | undefined;
  /** A scalar itself, or else its key. */
  readonly origin: Origin;
  readonly subject: Subject;
  readonly path: Path;
}

/** `undefined` only where the field is provably absent. */
export function fieldAt(subject: Subject, ...path: Path): Field | undefined {
  const value = at(subject.value, ...path);
  if (!value) return undefined;
  const origin = value.kind === 'scalar' ? value.origin : (entryAt(subject.value, ...path)?.keyOrigin ?? value.origin);
  const label = formatPath(['spec', 'parameters'].includes(String(path[0])) ? path.slice(1) : path);
  return { label, value, text: printedText(value), origin, subject, path };
}
