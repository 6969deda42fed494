import { childrenOf } from '../../document/access';
import { isNull, type Value } from '../../document/value';
import type { Operand } from '../ast';
import { type Call, type Functions, NO_VALUE, TemplateFailure, type TemplateFunction } from '../data';
import { goTypeOf } from '../format';

/** Go's parameter types, a letter each: string, int, bool, map or any. `*` repeats the last, any number of times. */
const SIGNATURES: Readonly<Record<string, string>> = {
  '': 'now uuidv4',
  s: `upper lower title untitle trim nospace snakecase kebabcase camelcase swapcase initials b64enc b64dec b32enc b32dec
    sha1sum sha256sum sha512sum adler32sum atoi base dir ext clean isAbs fail fromYaml fromYamlArray fromJson
    fromJsonArray regexQuoteMeta semver urlParse bcrypt genPrivateKey shuffle`,
  ss: `trimAll trimPrefix trimSuffix contains hasPrefix hasSuffix split splitList semverCompare regexMatch regexFind
    htpasswd encryptAES decryptAES`,
  si: 'genCA',
  saai: 'genSelfSignedCert',
  saaia: 'genSignedCert',
  ii: 'randInt',
  sss: 'replace regexReplaceAll regexReplaceAllLiteral',
  ssss: 'lookup',
  ssi: 'regexFindAll regexSplit plural',
  is: 'indent nindent trunc repeat abbrev wrap',
  iis: 'substr',
  i: 'until randAlphaNum randAlpha randNumeric randAscii randBytes',
  a: `not len empty toString toStrings toYaml toJson toRawJson toPrettyJson toToml int int64 float64 add1 floor ceil first
    last rest initial reverse uniq compact sortAlpha deepCopy kindOf typeOf`,
  aa: 'ne lt le gt ge sub div mod append prepend has deepEqual',
  'aa*': 'eq default index without max min mul',
  aab: 'ternary',
  sa: 'include tpl required join kindIs typeIs date',
  'sa*': 'printf',
  m: 'values',
  ms: 'get hasKey unset',
  msa: 'set',
  'ms*': 'pick omit',
  'm*': 'keys',
  'sm*': 'pluck',
  'saaa*': 'dig',
  'mm*': 'merge mergeOverwrite mustMerge mustMergeOverwrite',
};

const GO_TYPES: Readonly<Record<string, string>> = { s: 'string', i: 'int', b: 'bool', m: 'map[string]interface {}' };
const COMPARISONS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'];

/** One of Helm's own objects, whose Go type is not that of a map. */
const isOpaque = (value: Value): boolean => value.kind === 'unknown' || 'methods' in value;

function checkType(letter: string, value: Value, call: Call, operand: Operand | undefined): void {
  const wanted = GO_TYPES[letter];
  if (!wanted || isOpaque(value)) return;
  if (isNull(value)) {
    if (call.isLenient) return;
    // A nil that was just taken from a map has a type. In a variable, in parentheses or piped, it has lost it.
    const name = value === NO_VALUE ? undefined : operand?.fields.at(-1);
    if (operand && name) {
      const unset = { name, start: operand.start, end: operand.end };
      throw new TemplateFailure(`wrong type for value; expected ${wanted}; got interface {}`, { unset });
    }
    if (letter !== 'm') throw new TemplateFailure(`invalid value; expected ${wanted}`);
    return;
  }
  const type = goTypeOf(value);
  // A constant such as 4.0 is converted.
  const isConstant = letter === 'i' && type === 'float64' && value.origin.file === '';
  if (type !== wanted && !isConstant)
    throw new TemplateFailure(`wrong type for value; expected ${wanted}; got ${type}`);
}

/** Numbers from a values file are floats, so they cannot be compared with `1`. Go stops at the first that is equal. */
function checkComparable(name: string, [first, ...others]: readonly Value[]): void {
  if (!first || isOpaque(first) || isNull(first)) return;
  // An empty collection that no person wrote may be Go's nil, which compares with any other.
  if (first.kind !== 'scalar' && first.origin.file === '' && childrenOf(first).length === 0) return;
  for (const other of others.filter((one) => !isNull(one))) {
    if (isOpaque(other) || 'isNil' in first || 'isNil' in other) return;
    if (first.kind !== 'scalar' && other.kind !== 'scalar')
      throw new TemplateFailure(`error calling ${name}: non-comparable type`);
    const [a, b] = [goTypeOf(first), goTypeOf(other)];
    if (a !== b) throw new TemplateFailure(`error calling ${name}: incompatible types for comparison: ${a} and ${b}`);
    if (first.kind === 'scalar' && other.kind === 'scalar' && first.value === other.value) return;
  }
}

export function checked(name: string, signature: string, run: TemplateFunction): TemplateFunction {
  const isVariadic = signature.endsWith('*');
  const letters = signature.replace('*', '');
  const least = letters.length - Number(isVariadic);
  const compares = COMPARISONS.includes(name);
  return (args, call, command) => {
    if (args.length < least || (!isVariadic && args.length > least)) {
      const want = `${isVariadic ? 'at least ' : ''}${least}`;
      throw new TemplateFailure(`wrong number of args for ${name}: want ${want} got ${args.length}`);
    }
    args.forEach((value, index) =>
      checkType(letters.charAt(Math.min(index, letters.length - 1)), value, call, command?.[index + 1]),
    );
    if (compares && !call.isLenient) checkComparable(name, args);
    return run(args, call);
  };
}

/** Makes functions refuse the arguments that Go refuses, for a host whose data has Go's exact types. */
export function withSignatures(functions: Functions, otherwise: TemplateFunction, signatures = SIGNATURES): Functions {
  const typed = Object.entries(signatures).flatMap(([signature, names]) =>
    names.split(/\s+/).map((name) => [name, checked(name, signature, functions[name] ?? otherwise)] as const),
  );
  return { ...functions, ...Object.fromEntries(typed) };
}
