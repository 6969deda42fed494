import { validate } from '../../../catalog/schemas';
import { entryAt, headOf, rawTextAt } from '../../../document/access';
import { columnOf } from '../../../document/lines';
import type { Location } from '../../../document/origin';
import { fromPlain, isFullyKnown, list, type Primitive, type Scalar, toPlain } from '../../../document/value';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, rename, rewrite, safeFix, set } from '../../fix';
import { quoting } from '../../mistyped';
import { quoted, quotedList, typeNameOf } from '../../support/field-wording';
import type { PlacedViolation, Report } from './violations';

/** A way to give a value the type that its field needs. */
interface Remedy {
  readonly advice: string;
  readonly fix?: Fix;
}

const spellingOf = ({ spelling, value }: Scalar): string => spelling ?? String(value);

function quote({ schema, path, value }: PlacedViolation, { resource }: Report, snapshot: Snapshot): Remedy | undefined {
  if (schema.facts.type !== 'string' || value.kind !== 'scalar' || value.value === null) return undefined;
  const text = spellingOf(value);
  if (schema.facts.enum && !schema.facts.enum.includes(text)) {
    return { advice: `Use ${quotedList(schema.facts.enum.map(String).filter(Boolean), 'or')}.` };
  }
  // In quotes, digits may well be base64, of bytes that nobody meant.
  const isData = path.length === 2 && path[0] === (resource.type === 'Secret' ? 'data' : 'binaryData');
  if (isData || /^(?:byte|base64)$/.test(schema.facts.format ?? ''))
    return { advice: 'Encode it as base64, or move it to a field that takes plain text.' };
  const [fix] = quoting(resource, { path, value }, snapshot);
  return { advice: fix ? 'Put it in quotes.' : 'Put it in quotes, both in the values and in the template.', fix };
}

function unquoted(text: string): Primitive | undefined {
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return /^-?(?:0|[1-9]\d{0,14})$/.test(text) ? Number(text) : undefined;
}

function unquote({ schema, path, value }: PlacedViolation, { resource }: Report): Remedy | undefined {
  const text = rawTextAt(value);
  if (schema.facts.format === 'file-mode' && /^0?[0-7]{3}$/.test(text ?? '')) {
    const advice = 'Write it without quotes, and with a leading zero if it is octal.';
    const mode = parseInt(text ?? '', 8);
    const fix = { title: `Change to ${mode}, which is ${text}`, safe: true, intents: [set(resource, path, mode)] };
    // "420" is usually decimal, and "440" octal.
    return text?.length === 4 ? { advice, fix } : { advice };
  }
  const meant = text === undefined ? undefined : unquoted(text);
  if (meant === undefined || validate(schema, fromPlain(meant)).some(({ keyword }) => keyword === 'type'))
    return undefined;
  const fix = { title: 'Remove the quotes', safe: true, intents: [set(resource, path, meant)] };
  return { advice: 'Write it without quotes.', fix };
}

/** The two spaces before a block map's first key, if a dash can take their place and leave all else as it is. */
function roomForDash({ path, value }: PlacedViolation, { resource }: Report, snapshot: Snapshot): Location | undefined {
  const [key, first] = [entryAt(resource.value, ...path)?.keyOrigin, headOf(value)];
  const text = key && snapshot.text(key.file);
  if (value.kind !== 'map' || !text || first?.layout !== 'block' || first.file !== key.file || first.via)
    return undefined;
  const follows = /^:(?:[ \t]*(?:#[^\n]*)?\r?\n)+ +$/.test(text.slice(key.end, first.start));
  const hasRoom = columnOf(text, first.start) - 2 >= columnOf(text, key.start);
  return follows && hasRoom ? { file: key.file, start: first.start - 2, end: first.start } : undefined;
}

function wrapInList(violation: PlacedViolation, report: Report, snapshot: Snapshot): Remedy | undefined {
  const { schema, path, value } = violation;
  if (!schema.items || validate(schema, list([value])).some((violation) => violation.path.length < 2)) return undefined;
  const advice = 'Start each item with a dash.';
  const title = 'Make it a list of one item';
  // An empty map would become an empty item, and text with a separator in it may be meant as several.
  const isOneItem =
    value.kind === 'map' ? value.entries.size > 0 : value.kind === 'scalar' && /^[^\s,]+$/.test(spellingOf(value));
  // Without dashes, a second item's keys replace the first's.
  const isSeveral = value.kind === 'map' && report.resource.unit.repeatedKeys.some(({ key }) => value.entries.has(key));
  const text = rawTextAt(value) ?? '';
  if (/^\[[^]*\]$/.test(text)) return { advice: 'Write the list without quotes around it.' };
  if (!isOneItem || isSeveral) return { advice };
  if (value.kind === 'scalar' && value.style === 'plain' && /^-[^-\d]/.test(text)) {
    const holdsFlags = /^(?:command|\w*args)$/i.test(String(path.at(-1)));
    const { file, start } = value.origin;
    const startsLine = /\n *$/.test(snapshot.text(file)?.slice(Math.max(0, start - 200), start) ?? '');
    const intents = [set(report.resource, path, [text.slice(1)])];
    const fix = { title: 'Put a space after the dash', safe: false, needsJudgement: holdsFlags, intents };
    if (startsLine || !holdsFlags) return { advice: 'Put a space after the dash.', fix };
  }
  const dash = roomForDash(violation, report, snapshot);
  if (dash) return { advice, fix: safeFix(title, rewrite(dash, '- ')) };
  const isWhole = isFullyKnown(value) && (value.kind === 'scalar' || report.resource.unit.repeatedKeys.length === 0);
  return { advice, fix: isWhole ? safeFix(title, set(report.resource, path, [toPlain(value)])) : undefined };
}

/** `sources` takes what `source` does not, and `valuesObject` what `values` does not. */
function useSameContent({ path, value }: PlacedViolation, { resource, root }: Report): Remedy | undefined {
  const [key, parent] = [path.at(-1), path.slice(0, -1)];
  if (typeof key !== 'string' || (value.kind === 'scalar' && value.style !== 'literal')) return undefined;
  const hasSameContent = (name: string): boolean =>
    ['s', 'Object'].some((ending) => name === key + ending || key === name + ending);
  for (const [name, field] of root.at(parent)?.fields ?? []) {
    if (!hasSameContent(name) || entryAt(resource.value, ...parent, name) || validate(field, value).length > 0)
      continue;
    const fix = { title: `Rename to ${quoted(name)}`, safe: false, intents: [rename(resource, path, name)] };
    return { advice: `${quoted(name)} takes ${typeNameOf(value)}.`, fix };
  }
  return undefined;
}

/** Best first. */
export function remediesFor(violation: PlacedViolation, report: Report, snapshot: Snapshot): Remedy[] {
  return [quote, unquote, wrapInList, useSameContent].flatMap((remedy) => remedy(violation, report, snapshot) ?? []);
}
