import { rawTextAt } from '../../document/access';
import { textOf } from '../../document/read';
import { unknown } from '../../document/value';
import { dependingOn, type Functions, NIL, TemplateFailure } from '../data';
import { YAML_FUNCTIONS } from './encodings';
import { withSignatures } from './signatures';
import { SPRIG_FUNCTIONS, SPRIG_NAMES } from './sprig';

const IMPLEMENTED: Functions = {
  ...SPRIG_FUNCTIONS,
  ...YAML_FUNCTIONS,
  ...(YAML_FUNCTIONS.toYaml && { mustToYaml: YAML_FUNCTIONS.toYaml }),
  include: ([name = NIL, dot = NIL], call) =>
    name.kind === 'scalar' ? call.include(String(name.value), dot) : unknown(),
  tpl([source = NIL, dot = NIL], call) {
    const text = textOf(source);
    if (source.kind === 'scalar' && text) return text.text.includes('{{') ? call.render(text, dot) : source;
    if (source.kind === 'unknown' || call.isLenient)
      return source.kind === 'unknown' && !text?.text.includes('{{') ? source : unknown(dependingOn([source]));
    throw new TemplateFailure('wrong type for value; tpl expects a string');
  },
  required([message = NIL, value = NIL], call) {
    if (value.kind !== 'scalar' || (value.value !== null && value.value !== '')) return value;
    const failure = new TemplateFailure(rawTextAt(message) ?? 'a required value is missing', {
      isAuthored: true,
      blank: value,
    });
    if (!call.isLenient) throw failure;
    call.mayFail(failure);
    return unknown(dependingOn([value]));
  },
};

export const HELM_FUNCTIONS = withSignatures(IMPLEMENTED, (args) => unknown(dependingOn(args)));

const NOT_EVALUATED =
  `lookup toToml mustToToml fromToml toYamlPretty mustToDuration durationSeconds durationMilliseconds
  durationMicroseconds durationNanoseconds durationMinutes durationHours durationDays durationWeeks durationRoundTo
  durationTruncateTo`.split(/\s+/);

/** Every function that some version of Helm has. It takes the two that read the environment out of Sprig. */
export const HELM_NAMES: ReadonlySet<string> = new Set(
  [...SPRIG_NAMES, ...Object.keys(IMPLEMENTED), ...NOT_EVALUATED].filter((name) => !name.endsWith('env')),
);
