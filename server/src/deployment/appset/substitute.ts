import { at, flagAt, spellingAt, textsAt } from '../../document/access';
import { derivedFrom } from '../../document/origin';
import { textOf } from '../../document/read';
import { TextBuilder, type TracedText } from '../../document/traced-text';
import { type Entry, type Mapping, scalar, unknown, UNKNOWN_MARK, type Value } from '../../document/value';
import { type ParsedTemplate, TemplateSyntaxError } from '../../template/ast';
import { copyOf, type Functions, stringOf, tracedOf } from '../../template/data';
import { render } from '../../template/execution';
import { pure } from '../../template/functions/define';
import { YAML_FUNCTIONS } from '../../template/functions/encodings';
import { SPRIG_FUNCTIONS } from '../../template/functions/sprig';
import { locate, print } from '../../template/output';
import { parseTemplate } from '../../template/parser';

/** Argo CD's `normalize`: text as a DNS name. */
export function normalize(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^-a-z0-9.]/g, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

const FUNCTIONS: Functions = {
  ...SPRIG_FUNCTIONS,
  ...YAML_FUNCTIONS,
  normalize: pure((args) => normalize(args.string(0))),
};

/** Fills an ApplicationSet's strings with parameters, in whichever of the two dialects it uses. */
export class Substituter {
  readonly isGoTemplate: boolean;
  private readonly failsOnMissingKey: boolean;
  private readonly parsed = new Map<Value, ParsedTemplate | TemplateSyntaxError>();

  constructor(spec: Value | undefined) {
    this.isGoTemplate = flagAt(spec, 'goTemplate') === true;
    this.failsOnMissingKey = textsAt(spec, 'goTemplateOptions').includes('missingkey=error');
  }

  fill(value: Value, parameters: Mapping): Value {
    if (value.kind === 'list') return { ...value, items: value.items.map((item) => this.fill(item, parameters)) };
    if (value.kind !== 'map') return this.fillText(value, parameters);
    const entries = new Map<string, Entry>();
    for (const one of value.entries.values()) {
      const key = one.key.includes('{{')
        ? spellingAt(this.fillText(scalar(one.key, one.keyOrigin), parameters))
        : one.key;
      if (key !== undefined)
        entries.set(key, { key, keyOrigin: one.keyOrigin, value: this.fill(one.value, parameters) });
    }
    return { ...value, entries, open: value.open || entries.size < value.entries.size };
  }

  /** With `isStrict`, a Go template that reads a missing parameter gives an unknown. */
  fillText(value: Value, parameters: Mapping, isStrict = this.failsOnMissingKey): Value {
    if (value.kind === 'scalar' && !String(value.value).includes('{{')) return value;
    const source = textOf(value);
    const output =
      source &&
      (this.isGoTemplate ? this.execute(value, source, parameters, isStrict) : replaceTags(source, parameters));
    if (!output) return unknown(value.origin);
    const filled = stringOf(output);
    return filled.origin.file === '' ? { ...filled, origin: derivedFrom(value.origin) } : filled;
  }

  private execute(value: Value, source: TracedText, parameters: Mapping, isStrict: boolean): TracedText | undefined {
    const template = this.parsed.get(value) ?? parseTemplate(source);
    this.parsed.set(value, template);
    if (template instanceof TemplateSyntaxError) return undefined;
    const host = {
      functions: FUNCTIONS,
      templateNamed: (name: string) => template.defines.get(name),
      noValue: '<no value>',
      failsOnMissingKey: isStrict,
    };
    const { output, failure } = render(
      template,
      /\b(?:set|unset|[mM]erge\w*)\b/.test(source.text) ? copyOf(parameters) : parameters,
      host,
    );
    return failure ? undefined : output;
  }
}

/** The older dialect: `{{name}}` is looked up whole, and stays as it is if there is no such parameter. */
function replaceTags(source: TracedText, parameters: Mapping): TracedText {
  const output = new TextBuilder();
  let copied = 0;
  for (const { 0: tag, 1: name = '', index: start } of source.text.matchAll(/\{\{([^{}]*)\}\}/g)) {
    const value = at(parameters, name.trim());
    if (!value) continue;
    const action = locate(source, { start, end: start + tag.length });
    output.copy(source, copied, start);
    if (value.kind === 'scalar') print(output, tracedOf(value), action);
    else output.write(UNKNOWN_MARK, { origin: action });
    copied = start + tag.length;
  }
  return output.copy(source, copied).build();
}
