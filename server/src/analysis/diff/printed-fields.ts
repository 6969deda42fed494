import { structuredPatch } from 'diff';
import type { RenderUnit } from '../../deployment/model';
import { at, rawTextAt } from '../../document/access';
import { emitYaml } from '../../document/emit';
import { mapChildren } from '../../document/update';
import { type Path, sameValue, scalar, UNKNOWN_MARK, type Value } from '../../document/value';
import { type AlignedChange, nameOfItem } from '../../semantic/changes/aligned';
import type { Pair } from '../../semantic/changes/compare';
import { HIDDEN_VALUE, type KnownSecrets, secretsAround } from '../../semantic/sensitivity/known-secrets';
import { firstOfEach } from '../../util/group-by';
import { memoize } from '../../util/memoize';

const CONTEXT_LINES = 2;
const MAX_EDITS = 2000;
const SCHEMA = '.schema.openAPIV3Schema.';
const MAX_SCHEMA_FIELDS = 10;

/** A changed field, fit to print. */
export interface PrintedField {
  /** A list's item is called by its name if it has one: `spec.containers[web].image`. */
  readonly path: string;
  /** YAML or, for a string of several lines, its text. Absent where the field is. */
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** What changed is hidden. */
  readonly isSecret: boolean;
}

/** Those of both revisions, since a value may be a secret in only one. */
export const secretsOf = memoize(({ before, after }: Pair<RenderUnit>) =>
  secretsAround([before ?? [], after ?? []].flat()),
);

export function yamlOf(value: Value, sortsKeys = false): string {
  return emitYaml(value, { sortsKeys })
    .text.replace(new RegExp(`^( *)${UNKNOWN_MARK}$`, 'gm'), (_, indent: string) =>
      value.kind === 'unknown' ? '<unknown>' : `${indent}# perhaps more`,
    )
    .replaceAll(UNKNOWN_MARK, '<unknown>');
}

/** A manifest or a chart's values without its secrets, and with the known parts of partly unknown text. */
export function shownValue(value: Value, secrets: KnownSecrets): Value {
  const spelt = (one: Value): Value => {
    const text = one.kind === 'unknown' ? one.trace?.().text : undefined;
    return text === undefined
      ? mapChildren(one, spelt)
      : scalar(text.replaceAll(UNKNOWN_MARK, '<unknown>'), one.origin);
  };
  return secrets.shown(spelt(value));
}

export function printedFields(
  old: Value,
  now: Value,
  fields: readonly AlignedChange[],
  secrets: KnownSecrets,
): PrintedField[] {
  if (fields.length === 0) return [];
  const [shownOld, shownNow] = [shownValue(old, secrets), shownValue(now, secrets)];
  const printed = fields.map((field): PrintedField => {
    const hidden = hiddenAbove(shownNow, field.path) ?? hiddenAbove(shownOld, field.oldPath);
    if (hidden) return { path: secrets.hide(hidden), before: HIDDEN_VALUE, after: HIDDEN_VALUE, isSecret: true };
    const [before, after] = [
      field.before && at(shownOld, ...field.oldPath),
      field.after && at(shownNow, ...field.path),
    ];
    const path = secrets.hide(after ? labelOf(shownNow, field.path) : labelOf(shownOld, field.oldPath));
    const [from, to] = [before, after].map((value) => value && textOf(value));
    // What is a secret on one side is one on the other.
    const isSecret = !!before && !!after && (sameValue(before, after) || [from, to].includes(HIDDEN_VALUE));
    return isSecret
      ? { path, before: HIDDEN_VALUE, after: HIDDEN_VALUE, isSecret }
      : { path, before: from, after: to, isSecret };
  });
  return firstOfEach(printed, (one) => (one.isSecret ? one.path : one));
}

/** The label of a map that is hidden as a whole, if a path leads into one. */
function hiddenAbove(shown: Value, path: Path): string | undefined {
  const length = path.findIndex((_, index) => rawTextAt(shown, ...path.slice(0, index)) === HIDDEN_VALUE);
  return length < 0 ? undefined : labelOf(shown, path.slice(0, length));
}

function textOf(value: Value): string {
  const text = value.kind === 'scalar' && typeof value.value === 'string' ? value.value : undefined;
  if (text === undefined) return yamlOf(value);
  // The emitter folds long lines, which would split what belongs together.
  return text.includes('\n') || text.length > 60 ? text : yamlOf(value);
}

function labelOf(root: Value, path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === 'number') return `[${nameOfItem(at(root, ...path.slice(0, index + 1))) ?? step}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join('');
}

/** Lines that each start with a space, `-` or `+`. A regenerated CRD schema is only counted, but for what it loses. */
export function linesOfAll(fields: readonly PrintedField[]): string[] {
  const inSchema = new Set(fields.filter(({ path }) => path.includes(SCHEMA)));
  if (inSchema.size <= MAX_SCHEMA_FIELDS) return fields.flatMap(linesOf);
  const removed = [...inSchema].filter(({ after }) => after === undefined);
  const added = [...inSchema].filter(({ before }) => before === undefined).length;
  return [
    ...fields.filter((field) => !inSchema.has(field)).flatMap(linesOf),
    `  in the schema: ${added} added, ${inSchema.size - added - removed.length} changed, ${removed.length} removed`,
    ...removed.map(({ path }) => `-   ${path.replace(SCHEMA, '.').replaceAll('.properties.', '.')}`),
  ];
}

function linesOf({ path, before, after, isSecret }: PrintedField): string[] {
  if (isSecret) return [`  ${path}: changed (hidden)`];
  const signed = (sign: string, text: string | undefined): string[] =>
    text
      ?.replace(/\n$/, '')
      .split('\n')
      .map((line) => `${sign}   ${line}`) ?? [];
  const whole = [...signed('-', before), ...signed('+', after)];
  if (before === undefined || after === undefined || whole.length <= 2) return [`  ${path}:`, ...whole];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch('', '', `${before}\n`, `${after}\n`, undefined, undefined, options)?.hunks;
  const lines = hunks?.flatMap((hunk, index) => [
    ...(index > 0 ? ['    …'] : []),
    ...hunk.lines.map((line) => `${line.charAt(0)}   ${line.slice(1)}`),
  ]);
  return [`  ${path}:`, ...(lines ?? whole)];
}
