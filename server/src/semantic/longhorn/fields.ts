import type { Subject } from '../../deployment/model';
import { at, entryAt, formatPath, isAbsent, keyOriginAt, textAt } from '../../document/access';
import type { Origin } from '../../document/origin';
import type { Path, Value } from '../../document/value';
import { type Fix, set } from '../../rules/fix';
import type { Problem } from '../../rules/rule';
import type { InvalidValue } from './invalid-value';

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

/** A scalar as a template prints it. */
export function printedText(value: Value | undefined): string | undefined {
  const isTyped = value?.kind === 'scalar' && typeof value.value !== 'string' && value.value !== null;
  return isTyped ? String(value.value) : textAt(value);
}

/** `undefined` only where the field is provably absent. */
export function fieldAt(subject: Subject, ...path: Path): Field | undefined {
  const value = at(subject.value, ...path);
  if (!value) return undefined;
  const origin = value.kind === 'scalar' ? value.origin : (entryAt(subject.value, ...path)?.keyOrigin ?? value.origin);
  const label = formatPath(['spec', 'parameters'].includes(String(path[0])) ? path.slice(1) : path);
  return { label, value, text: printedText(value), origin, subject, path };
}

export function changing({ label, subject, path }: Field, to: string | number | boolean): Fix {
  return { title: `Change ${label} to ${String(to)}`, safe: false, intents: [set(subject, path, to)] };
}

export const REFUSED = "Longhorn's webhook refuses this.";

/** The problem of a field's text, if the grammar finds one. */
export function judged(
  field: Field | undefined,
  grammar: (text: string) => InvalidValue | undefined,
  refusal = REFUSED,
): Problem[] {
  const invalid = field?.text === undefined ? undefined : grammar(field.text);
  if (!field || !invalid) return [];
  return [
    {
      at: field.origin,
      severity: invalid.isAccepted ? 'warning' : 'error',
      message: `${field.label} ${invalid.reason}.${invalid.isAccepted ? '' : ` ${refusal}`}`,
      fixes: invalid.corrected === undefined ? [] : [changing(field, invalid.corrected)],
    },
  ];
}

/** The problem of a field that the webhook needs and the schema does not. */
export function required(
  subject: Subject & { readonly maybe: boolean },
  path: Path,
  needer: string,
  fill?: string,
): Problem[] {
  if (subject.maybe || !(isAbsent(subject.value, ...path) || textAt(subject.value, ...path) === '')) return [];
  const name = formatPath(path);
  return [
    {
      at: keyOriginAt(subject.value, ...path),
      severity: 'error',
      restsOnAbsence: true,
      message: `${needer} needs ${name}. Longhorn's webhook refuses it without.`,
      fixes:
        fill === undefined
          ? []
          : [{ title: `Set ${name} to ${fill}`, safe: false, intents: [set(subject, path, fill)] }],
    },
  ];
}
