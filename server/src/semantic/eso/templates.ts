import type { RepositoryModel, Resource } from '../../deployment/model';
import { type Match, rawTextAt, select, textOr, walk } from '../../document/access';
import type { Location } from '../../document/origin';
import { pieceIndexAt, tracedFrom } from '../../document/traced-text';
import type { Path, Scalar, Value } from '../../document/value';
import { type Extent, type ParsedTemplate, TemplateSyntaxError } from '../../template/ast';
import { parseTemplate } from '../../template/parser';
import { memoize } from '../../util/memoize';
import { counterpartsIn } from './counterparts';
import { type Reads, readsOf } from './key-reads';
import { EXTERNAL_SECRET_TYPES, inSpec, PUSH_SECRET_TYPES, templateAt, templatePathOf } from './kinds';
import { templatedEntriesOf } from './template-sources';

export const TEMPLATED_TYPES = [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES];
/** The types in which a template can be written. */
export const TEMPLATE_HOLDERS = [...TEMPLATED_TYPES, 'ConfigMap'];

/** What a template is given: the fetched keys, one key's name as `.value`, or the Secret that is pushed. */
type TemplateInput = 'fetched' | 'name' | 'pushed';

export interface TemplateField {
  readonly path: Path;
  readonly value: Value;
  readonly input: TemplateInput;
}

/** A string that the operator will run as a template. */
export interface OperatorTemplate extends TemplateField {
  /** The ExternalSecret or PushSecret that it is run for. */
  readonly resource: Resource;
  /** Where it is written: `resource`, or a ConfigMap of its `templateFrom`. */
  readonly holder: Resource;
  readonly value: Scalar;
  readonly text: string;
  readonly parsed: ParsedTemplate | TemplateSyntaxError;
  /** Absent if it cannot be parsed. */
  readonly reads: Reads | undefined;
}

const IN_TEMPLATE = ['data.*', 'metadata.labels.*', 'metadata.annotations.*', 'templateFrom.*.literal'];

const inputOf = ({ type }: Resource): TemplateInput => (PUSH_SECRET_TYPES.includes(type) ? 'pushed' : 'fetched');

/** Every field whose value the operator treats as a template, known or not. */
export function templateFieldsOf(resource: Resource): TemplateField[] {
  const isPush = PUSH_SECRET_TYPES.includes(resource.type);
  const fields = (pattern: Path, input: TemplateInput): TemplateField[] =>
    select(resource.value, pattern).map((match) => ({ ...match, input }));
  return [
    ...IN_TEMPLATE.flatMap((pattern) =>
      fields([...templatePathOf(resource), ...pattern.split('.')], inputOf(resource)),
    ),
    ...fields(inSpec(resource, isPush ? 'dataTo' : 'dataFrom', '*', 'rewrite', '*', 'transform', 'template'), 'name'),
  ];
}

const parse = memoize((value: Scalar) => {
  const text = String(value.value);
  const parsed = parseTemplate(tracedFrom(text));
  return { text, parsed, reads: parsed instanceof TemplateSyntaxError ? undefined : readsOf(parsed.body) };
});

/** Whether `{{` in the resource's template fields is certainly meant for the operator. */
export const hasOperatorBraces = memoize(
  (resource: Resource): boolean =>
    !isFilledInElsewhere(resource, templateFieldsOf(resource)) && !changesDelimiters(resource.unit.tree.model),
);

const hasAction = (value: Value): value is Scalar => rawTextAt(value)?.includes('{{') === true;

/** The templates written in a resource, whose text is known and has an action. */
export const templatesOf = memoize((holder: Resource): OperatorTemplate[] => {
  if (holder.type === 'ConfigMap') return templatesInConfigMap(holder);
  const templates = templateFieldsOf(holder).flatMap(({ value, ...field }) =>
    hasAction(value) ? { ...field, ...parse(value), resource: holder, holder, value } : [],
  );
  return templates.length > 0 && hasOperatorBraces(holder) ? templates : [];
});

function templatesInConfigMap(holder: Resource): OperatorTemplate[] {
  const entries = select(holder.value, 'data.*');
  if (!entries.some(({ value }) => hasAction(value)) || isFilledInElsewhere(holder, entries)) return [];
  return templatedEntriesOf(holder).flatMap(({ user, path, value }) =>
    hasAction(value) && hasOperatorBraces(user)
      ? { path, value, input: inputOf(user), ...parse(value), resource: user, holder }
      : [],
  );
}

/** The first engine had other functions, and was lenient about missing keys. */
export function usesEngineV2(resource: Resource): boolean {
  const isOldApi = resource.apiVersion.endsWith('/v1alpha1') && EXTERNAL_SECRET_TYPES.includes(resource.type);
  return textOr(isOldApi ? 'v1' : 'v2', templateAt(resource, 'engineVersion')) === 'v2';
}

const counterpartsOf = memoize(({ resource, value: { origin }, text }: OperatorTemplate) => {
  const file = resource.unit.tree.model.snapshot.text(origin.file) ?? '';
  // A value that a generator reads from a file has the file's start for its origin.
  return counterpartsIn(file === text ? file : file.slice(origin.start, origin.end), text);
});

/** Where a part of a template is written, if it stands in the file as it is. */
export function sourceOf(template: OperatorTemplate, extent: Extent): Location | undefined {
  const { file, start: from } = template.value.origin;
  const offset = counterpartsOf(template)(extent);
  return offset === undefined
    ? undefined
    : { file, start: from + offset, end: from + offset + extent.end - extent.start };
}

/** Where to report on a part of a template: the part itself, or else the whole value. */
export function placeIn(template: OperatorTemplate, extent: Extent): Location {
  return sourceOf(template, extent) ?? pieceOf(template, extent) ?? template.value.origin;
}

/** A chart puts a long file together from many values, and the origin of the whole is just one of them. */
function pieceOf({ value, resource, holder }: OperatorTemplate, { start, end }: Extent): Location | undefined {
  const pieces = holder === resource ? [] : (value.trace?.().pieces ?? []);
  const piece = pieces[pieceIndexAt(pieces, start)];
  if (!piece?.origin.file) return undefined;
  const { file, start: from, end: to } = piece.origin;
  const offset = from - piece.at;
  return piece.verbatim ? { file, start: offset + start, end: Math.min(offset + end, to) } : piece.origin;
}

const DELIMITER_FLAG = /template-(?:left|right)-delimiter/;

const changesDelimiters = memoize((model: RepositoryModel): boolean => {
  const charts = model.units.flatMap((unit) => unit.charts);
  const operators = [...charts, ...model.ofType('apps/Deployment')].filter(({ name }) =>
    name?.includes('external-secrets'),
  );
  return operators.some(({ value }) =>
    walk(value).some((one) => DELIMITER_FLAG.test(`${one.path.at(-1)} ${rawTextAt(one.value)}`)),
  );
});

/** Braces in a field that is no template show that some other program fills the file in first. */
function isFilledInElsewhere(resource: Resource, fields: readonly Match[]): boolean {
  if (resource.owner || resource.tool) return false;
  if (resource.template === undefined && !/^[^.]*\.(?:ya?ml|json)$/.test(resource.file.replace(/^.*\//, '')))
    return true;
  const own = new Set(fields.map(({ value }) => value));
  return walk(resource.value).some(({ value }) => !own.has(value) && rawTextAt(value)?.includes('{{'));
}
