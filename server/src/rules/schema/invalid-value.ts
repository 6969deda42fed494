import { type Facts, fieldsNamedBy, FORMATS, rangesName } from '../../catalog/schemas';
import { APPLICATION } from '../../deployment/kinds';
import { entriesAt, isAbsent, keyOriginAt, rawTextAt } from '../../document/access';
import { isInstruction } from '../../document/placeholder';
import { isNull } from '../../document/value';
import { didYouMean } from '../../util/spelling';
import { externalSecret } from '../examples';
import { set } from '../fix';
import type { Problem, Rule } from '../rule';
import { CRD_REFERENCE, quoted, quotedList, refusal, subjectName } from '../support/field-wording';
import { misnotated } from './support/notation';
import { hedged } from './support/target';
import { ownViolations } from './support/unknown-fields';
import { type PlacedViolation, type Report, reportOn } from './support/violations';

export const invalidValue: Rule = {
  id: 'schema/invalid-value',
  severity: 'error',
  isContextFree: true,
  docs: {
    summary: 'A value outside its choices, bounds or pattern, or a map with more or fewer fields than it may have.',
    symptoms: [
      'Unsupported value',
      'Invalid value',
      'Duplicate value',
      'a lowercase RFC 1123 subdomain must consist of',
      'quantities must match the regular expression',
    ],
    why: `The API server refuses the manifest. That includes a name, label, port name, quantity, file mode or address in a form
that it does not take ("a lowercase RFC 1123 subdomain must consist of", "quantities must match the regular expression"), and a repeat in a list whose CRD wants its items unique. Choices are case-sensitive, and some came with a later version. Placeholders
and unknown values are not judged, and a field under a condition that cannot be evaluated is not counted as one too many.
With a version newer than Synclint's data, the finding is a warning. The CEL rules of External Secrets are in eso/field-combination.`,
    fix: 'Replaces a near miss with the choice that was meant. It is safe where the two differ only in case.',
    bad: { 'shop/db.yaml': externalSecret('db', { remoteRef: 'decodingStrategy: base64' }) },
    good: { 'shop/db.yaml': externalSecret('db', { remoteRef: 'decodingStrategy: Base64' }) },
    references: [`${CRD_REFERENCE}#validation`],
  },
  *checkResource(checked, context) {
    const report = reportOn(checked, context);
    if (!report) return;
    const { resource } = report;
    for (const violation of ownViolations(report, (keyword) => keyword === 'enum' || keyword in DEMANDS)) {
      if (isFilledInByLonghorn(violation, report)) continue;
      const { keyword, path, value } = violation;
      if (keyword === 'format' && isInstruction(rawTextAt(value) ?? '')) continue;
      // That is for argocd/invalid-app-name.
      if (resource.type === APPLICATION && keyword === 'format' && path.join() === 'metadata,name') continue;
      const subject = `${keyword === 'keyFormat' ? 'The key ' : ''}${subjectName(path)}`;
      const demand = `${subject} must ${DEMANDS[keyword]?.(violation.schema.facts, violation)}`;
      yield hedged(report.target, {
        at: value.kind === 'scalar' ? value.origin : keyOriginAt(resource.value, ...path),
        inVersions: violation.inVersions,
        restsOnAbsence:
          violation.isBlank ||
          value.origin.via !== undefined ||
          keyword === 'minProperties' ||
          keyword === 'minItems' ||
          keyword === 'anyOf' ||
          (keyword === 'unique' && resource.template !== undefined) ||
          (keyword === 'format' && resource.template !== undefined),
        ...(keyword === 'enum'
          ? notAChoice(violation, report)
          : (misnotated(violation, report) ?? { message: `${demand}, or ${refusal(resource)}.` })),
      });
    }
  },
};

/** Longhorn's webhook puts defaults in place of Go's zero values before the API server looks at the choices. */
function isFilledInByLonghorn({ keyword, value }: PlacedViolation, { target }: Report): boolean {
  return target.component === 'longhorn' && keyword === 'enum' && ['', '0'].includes(rawTextAt(value) ?? 'other');
}

const PATTERN_NAMES: ReadonlyMap<string | undefined, string> = new Map([
  ['^[-._a-zA-Z0-9]+$', 'have only letters, digits, "-", "_" and "."'],
  ['^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', 'be lower-case letters and digits, with "-" only between them'],
  [
    '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$',
    'be lower-case letters and digits, with "-" and "." only between them',
  ],
]);

const count = (number = 0, noun: string): string =>
  `${number === 1 ? 'one' : number} ${noun}${number === 1 ? '' : 's'}`;

function fieldsSet({ schema, value }: PlacedViolation): string {
  const keys = entriesAt(value).filter(({ key, value }) => schema.child(key) && !isNull(value));
  return quotedList(
    keys.map(({ key }) => key),
    'and',
  );
}

function fieldsOnOffer({ schema }: PlacedViolation): string {
  const fields = [...schema.fields.keys()];
  return fields.length > 0 && fields.length <= 6 ? ` (${quotedList(fields, 'or')})` : '';
}

/** What a value must do. The value itself is not shown: it may be a secret. */
const DEMANDS: Partial<
  Record<PlacedViolation['keyword'], (facts: Facts, violation: PlacedViolation) => string | undefined>
> = {
  pattern: ({ pattern }, { value }) =>
    rawTextAt(value) === '' ? 'not be empty' : (PATTERN_NAMES.get(pattern) ?? `match ${pattern}`),
  format: ({ format = '' }) => FORMATS[format]?.demand,
  keyFormat: ({ keyFormat = '' }) => FORMATS[keyFormat]?.demand,
  minimum: ({ minimum }) => `be at least ${minimum}`,
  maximum: ({ maximum }) => `be at most ${maximum}`,
  minLength: ({ minLength }) => (minLength === 1 ? 'not be empty' : `have at least ${count(minLength, 'character')}`),
  maxLength: ({ maxLength }) => `have at most ${count(maxLength, 'character')}`,
  minItems: ({ minItems }) => `have at least ${count(minItems, 'item')}`,
  maxItems: ({ maxItems }) => `have at most ${count(maxItems, 'item')}`,
  unique: ({ uniqueBy = [] }) =>
    uniqueBy.length > 0
      ? `differ from the items before it in ${quotedList(uniqueBy, 'or')}`
      : 'not repeat an earlier item',
  minProperties: ({ minProperties }, violation) => `have ${count(minProperties, 'field')}${fieldsOnOffer(violation)}`,
  oneOf: ({ alternatives }, { value }) => {
    const named = alternatives ? fieldsNamedBy(alternatives) : [];
    const set = named.filter((name) => !isAbsent(value, name));
    return `fit only one of the alternatives of its CRD, which choose among ${quotedList(set.length > 1 ? set : named, 'and')}`;
  },
  anyOf: ({ alternatives }) =>
    alternatives &&
    `fit one of the alternatives of its CRD, which choose among ${quotedList(fieldsNamedBy(alternatives), 'and')}`,
  maxProperties: ({ maxProperties }, violation) =>
    `have only ${maxProperties === 1 ? 'one' : maxProperties} of ${fieldsSet(violation)}`,
};

function notAChoice({ schema, path, value }: PlacedViolation, { resource, target }: Report): Omit<Problem, 'at'> {
  const written = value.kind === 'scalar' ? String(value.value) : '';
  const choices = (schema.facts.enum ?? []).map(String).filter(Boolean);
  const cannot = `${subjectName(path)} cannot be ${quoted(written)}`;
  const onOffer = `Use ${quotedList(choices, 'or')}.`;

  const elsewhen = schema.historyOf('enum').filter(({ value }) => value.includes(written));
  if (elsewhen.length > 0) {
    const range = { since: elsewhen[0]?.range.since, before: elsewhen.at(-1)?.range.before };
    const when = `${target.label ? ` in ${target.label}` : ''}: that choice exists ${rangesName([range])}`;
    return { message: `${cannot}${when}. ${onOffer}`, related: target.evidence };
  }

  const meant =
    choices.find((choice) => choice.toLowerCase() === written.toLowerCase()) ?? didYouMean(written, choices);
  if (meant === undefined) return { message: `${cannot}, so ${refusal(resource)}. ${onOffer}` };
  const safe = meant.toLowerCase() === written.toLowerCase();
  return {
    message: `${cannot}, so ${refusal(resource)}. Did you mean ${quoted(meant)}?`,
    fixes: [{ title: `Change to ${quoted(meant)}`, safe, intents: [set(resource, path, meant)] }],
  };
}
