import { versionsOfFunction } from '../../../catalog/eso-templates';
import { at, entriesAt, textOr } from '../../../document/access';
import { readDocuments } from '../../../document/read';
import { fileText, isCertain, type TracedText } from '../../../document/traced-text';
import { mapping, unknown, UNKNOWN_MARK, type Value } from '../../../document/value';
import { type OperatorTemplate, placeIn } from '../../../semantic/eso/templates';
import { TemplateSyntaxError } from '../../../template/ast';
import { type Functions, stringMap, TemplateFailure, type TemplateFunction } from '../../../template/data';
import { render } from '../../../template/execution';
import { YAML_FUNCTIONS } from '../../../template/functions/encodings';
import { withSignatures } from '../../../template/functions/signatures';
import { SPRIG_FUNCTIONS } from '../../../template/functions/sprig';
import { parseTemplate } from '../../../template/parser';
import type { Problem } from '../../rule';
import { readerOf } from './templates';

const NOT_A_DICT = 'wrong type for value; expected map[string]interface {}; got map[string]string';

/** Sprig's functions for maps, with the range of their arguments that must be a `map[string]interface {}`. */
const DICT_ARGUMENTS: readonly (readonly [names: string, from: number, to?: number])[] = [
  ['get set unset hasKey pick omit values', 0, 1],
  ['keys merge mergeOverwrite mustMerge mustMergeOverwrite', 0],
  ['pluck', 1],
  ['dig', -1],
];

const TYPED = withSignatures({ ...SPRIG_FUNCTIONS, ...YAML_FUNCTIONS }, () => unknown());

/** The operator's own functions take only strings. */
const OWN_SIGNATURES = {
  s: 'certSANs jwkPrivateKeyPem jwkPublicKeyPem pemTruststoreToPKCS12 pkcs12cert pkcs12key',
  ss: 'filterCertChain filterPEM fullPemToPkcs12 pemToPkcs12 pemTruststoreToPKCS12Pass pkcs12certPass pkcs12keyPass',
  sss: 'fullPemToPkcs12Pass pemToPkcs12Pass',
  ssss: 'rsaDecrypt',
};

const FUNCTIONS: Functions = {
  ...TYPED,
  ...withSignatures({}, () => unknown(), OWN_SIGNATURES),
  // The operator's own Sprig takes the hash as a third argument, in some versions.
  htpasswd: () => unknown(),
  ...Object.fromEntries(
    DICT_ARGUMENTS.flatMap(([names, from, to]) =>
      names.split(' ').map((name): [string, TemplateFunction] => [
        name,
        (args, call) => {
          if (args.slice(from, to).some((one) => 'holdsStrings' in one)) throw new TemplateFailure(NOT_A_DICT);
          return TYPED[name]?.(args, call) ?? unknown();
        },
      ]),
    ),
  ),
};

/** What goes wrong when a template is run with nothing known of its keys, and so with any. */
export function* failuresOf(template: OperatorTemplate): Generator<Problem> {
  // As a file of its own, so that a failure's place is an offset into the text.
  const parsed = parseTemplate(fileText('-', template.text));
  if (parsed instanceof TemplateSyntaxError || ![...parsed.calls.keys()].every(versionsOfFunction)) return;
  const keys = stringMap(mapping([], undefined, true));
  const host = { functions: FUNCTIONS, templateNamed: (name: string) => parsed.defines.get(name) };
  const { output, failure, possibleFailure } = render(parsed, keys, host);
  const found = failure ?? possibleFailure;
  if (!found) {
    yield* notKeysAndValues(template, output);
    return;
  }
  const { detail, message } = found;
  // An undefined template has a check of its own, and a `fail` under a condition is a guard.
  if (!detail || detail.missing || (detail.isAuthored && !failure)) return;
  const advice = message === NOT_A_DICT ? ' Read a key that may be missing with index . "key".' : '';
  yield {
    at: placeIn(template, found.at),
    related: readerOf(template),
    severity: failure ? 'error' : 'warning',
    message: `${failure ? 'Every sync' : 'A sync that gets this far'} fails here with "${detail.isAuthored ? 'error calling fail' : message}".${advice}`,
  };
}

function* notKeysAndValues(
  { path, resource, holder, value }: OperatorTemplate,
  output: TracedText,
): Generator<Problem> {
  if (holder !== resource || path.at(-1) !== 'literal') return;
  const target = textOr('Data', at(resource.value, ...path.slice(0, -1)), 'target');
  if (!/^(?:data|labels|annotations)$/i.test(target ?? '') || output.holes.length > 0) return;
  const [document] = readDocuments(output);
  const isNested = (one: Value): boolean => (one.kind === 'map' || one.kind === 'list') && !one.origin.maybe;
  const whole = document?.value;
  const isAssignments =
    /^\s*(?:export )?[\w.-]+ ?=/.test(output.text) && !new RegExp(`:(?:\\s|$|${UNKNOWN_MARK}\\s)`).test(output.text);
  const isRefused =
    isAssignments ||
    (whole?.kind === 'map' ? entriesAt(whole).some((one) => isNested(one.value)) : whole && isNested(whole)) ||
    (isCertain(output) &&
      (whole?.kind === 'scalar' || (document?.problem?.cause === 'syntax' && !document.problem.isIgnored)));
  if (isRefused)
    yield {
      at: value.origin,
      message:
        'A literal must give a YAML map of strings, so every sync fails with "could not unmarshal template". Write key: value lines, with | before the text of a file.',
    };
}
