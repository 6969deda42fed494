import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { walk } from '../../server/src/document/access';
import { readDocuments } from '../../server/src/document/read';
import { TemplateSyntaxError } from '../../server/src/template/ast';
import { HELM_FUNCTIONS } from '../../server/src/template/functions/helm';
import { renderPartially } from '../../server/src/template/partial-render';
import { fuzzing } from '../support/fuzz';
import { mistyped } from '../support/mistyped';
import { HELPERS, templatedSpec, VALUES } from '../support/templates';
import { execute, parse } from './support';

const VALUES_TEXT = JSON.stringify({ ...VALUES, u: '?', partly: { u: '?', list: ['?', null] } });
const WORDS =
  `{{ }} {{- -}} ( ) | := = , . $ $v $x " \` ' \\ /* */ if else end range with define block template break continue nil
  true 0 -1 1e9 0x 1.5 .Values .Values.u .Values.hosts "a" "name" include tpl and or`.split(/\s+/);
const FRAGMENTS = [
  ...WORDS,
  '{{ end }}',
  '{{ else }}',
  '{{ if .Values.u }}',
  '{{ range .Values.u }}',
  '{{ break }}',
  '\n',
  ' ',
  '\r\n',
  ': ',
  '---\n',
  '😀',
];

/** Nothing throws, and every place that is reported lies within the text that it names. */
function survives(text: string) {
  const lengths = { 'template.yaml': text.length, 'values.yaml': VALUES_TEXT.length, '': 0 };
  const isWithin = ({ file = 'template.yaml', start, end }) => 0 <= start && start <= end && end <= lengths[file];
  const template = parse(text);
  if (template instanceof TemplateSyntaxError) return void expect(isWithin(template)).toBe(true);
  const renderings = [false, true].map((isLenient) => execute(text, VALUES_TEXT, { isLenient, maxSteps: 20_000 }));
  for (const { output, failure } of [...renderings, ...renderPartially(template)]) {
    const places = readDocuments(output, 'helm').flatMap(({ value, problem }) =>
      value ? [...walk(value)].map((match) => match.value.origin) : (problem?.at ?? []),
    );
    expect([...places, failure?.at ?? []].flat().filter((place) => !isWithin(place))).toEqual([]);
  }
}

describe('the template engine survives', { timeout: 0 }, () => {
  it('any soup of its tokens', () => {
    const action = fc.array(fc.constantFrom(...WORDS), { maxLength: 5 }).map((words) => `{{ ${words.join(' ')} }}`);
    const soup = fc.array(fc.oneof(action, fc.constantFrom(...FRAGMENTS)), { maxLength: 8 });
    fc.assert(
      fc.property(soup, (parts) => survives(parts.join(''))),
      fuzzing(500),
    );
  });

  it('any typo in a template, and any beginning of one', () => {
    const whole = templatedSpec.map((spec) => HELPERS + spec);
    const withTypos = whole.chain((text) =>
      fc.oneof(
        mistyped(text, FRAGMENTS),
        fc.nat(text.length).map((end) => text.slice(0, end)),
      ),
    );
    fc.assert(fc.property(withTypos, survives), fuzzing(500));
  });

  it('any function with any arguments', () => {
    const values = [...Object.keys(VALUES), 'u', 'partly', 'partly.list', 'absent'].map((key) => `.Values.${key}`);
    const argument = fc.constantFrom(
      ...values,
      '.',
      'nil',
      '0',
      '2',
      '-5',
      '1e30',
      '99999999999',
      '"("',
      '"%9999v%.99f%"',
    );
    const call = (inner) =>
      fc
        .tuple(fc.constantFrom(...Object.keys(HELM_FUNCTIONS)), fc.array(inner, { maxLength: 4 }))
        .map(([name, args]) => `(${name} ${args.join(' ')})`);
    fc.assert(
      fc.property(call(fc.oneof(argument, argument, call(argument))), (pipeline) => survives(`a: {{ ${pipeline} }}`)),
      fuzzing(2000),
    );
  });
});
