import { oncePer } from '../../../deployment/lazy';
import type { Resource } from '../../../deployment/model';
import { rawTextAt, select, textOr } from '../../../document/access';
import type { Location } from '../../../document/origin';
import { tracedFrom } from '../../../document/traced-text';
import type { Path, Scalar, Value } from '../../../document/value';
import { type Extent, type ParsedTemplate, TemplateSyntaxError } from '../../../template/ast';
import { parseTemplate } from '../../../template/parser';
import { changesDelimiters, isFilledInElsewhere } from './braces';
import { counterpartsIn } from './counterparts';
import { type Reads, readsOf } from './key-reads';
import { EXTERNAL_SECRET_TYPES, inSpec, PUSH_SECRET_TYPES, templateAt, templatePathOf } from './kinds';

export const TEMPLATED_TYPES = [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES];

/** What a template is given: the fetched keys, one key's name as `.value`, or the Secret that is pushed. */
export type TemplateInput = 'fetched' | 'name' | 'pushed';

export interface TemplateField {
  readonly path: Path;
  readonly value: Value;
  readonly input: TemplateInput;
}

/** A string that the operator will run as a template. */
export interface OperatorTemplate extends TemplateField {
  readonly resource: Resource;
  readonly value: Scalar;
  readonly text: string;
  readonly parsed: ParsedTemplate | TemplateSyntaxError;
  /** Absent if it cannot be parsed. */
  readonly reads: Reads | undefined;
}

const IN_TEMPLATE = ['data.*', 'metadata.labels.*', 'metadata.annotations.*', 'templateFrom.*.literal'];

/** Every field whose value the operator treats as a template, known or not. */
export function templateFieldsOf(resource: Resource): TemplateField[] {
  const isPush = PUSH_SECRET_TYPES.includes(resource.type);
  const fields = (pattern: Path, input: TemplateInput): TemplateField[] =>
    select(resource.value, pattern).map((match) => ({ ...match, input }));
  return [
    ...IN_TEMPLATE.flatMap((pattern) =>
      fields([...templatePathOf(resource), ...pattern.split('.')], isPush ? 'pushed' : 'fetched'),
    ),
    ...fields(inSpec(resource, isPush ? 'dataTo' : 'dataFrom', '*', 'rewrite', '*', 'transform', 'template'), 'name'),
  ];
}

const parse = oncePer((value: Scalar) => {
  const text = String(value.value);
  const parsed = parseTemplate(tracedFrom(text));
  return { text, parsed, reads: parsed instanceof TemplateSyntaxError ? undefined : readsOf(parsed.body) };
});

/** Whether `{{` in the resource's template fields is certainly meant for the operator. */
export const hasOperatorBraces = oncePer(
  (resource: Resource): boolean =>
    !isFilledInElsewhere(resource, templateFieldsOf(resource)) && !changesDelimiters(resource.unit.tree.deployment),
);

/** The templates whose text is known and has an action. */
export const templatesOf = oncePer((resource: Resource): OperatorTemplate[] => {
  const templates = templateFieldsOf(resource).flatMap(({ value, ...field }) =>
    value.kind === 'scalar' && rawTextAt(value)?.includes('{{') ? { ...field, ...parse(value), resource, value } : [],
  );
  return templates.length > 0 && hasOperatorBraces(resource) ? templates : [];
});

/** The first engine had other functions, and was lenient about missing keys. */
export function usesEngineV2(resource: Resource): boolean {
  const isOldApi = resource.apiVersion.endsWith('/v1alpha1') && EXTERNAL_SECRET_TYPES.includes(resource.type);
  return textOr(isOldApi ? 'v1' : 'v2', templateAt(resource, 'engineVersion')) === 'v2';
}

const counterpartsOf = oncePer(({ resource, value: { origin }, text }: OperatorTemplate) =>
  counterpartsIn(resource.unit.tree.deployment.snapshot.text(origin.file)?.slice(origin.start, origin.end) ?? '', text),
);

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
  return sourceOf(template, extent) ?? template.value.origin;
}
