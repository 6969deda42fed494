import { at, flagAt, isAbsent, keyOriginAt, numberAt, rawTextAt } from '../../document/access';
import { isFullyKnown, type Value } from '../../document/value';
import { yaml } from '../examples';
import { set, unsafeFix } from '../fix';
import type { Rule } from '../rule';

const GROUP = 'generators.external-secrets.io';
const DEFAULT_LENGTH = 24;
const DEFAULT_SYMBOLS = 30;

const generator = (allowRepeat: boolean): string => yaml`
  apiVersion: ${GROUP}/v1alpha1
  kind: Password
  metadata:
    name: db
  spec:
    length: 64
    noUpper: false
    allowRepeat: ${String(allowRepeat)}
`;

export const impossiblePassword: Rule = {
  id: 'eso/impossible-password',
  severity: 'error',
  restsOn: { component: 'eso', facts: 'behaviour' },
  types: [`${GROUP}/Password`, `${GROUP}/ClusterGenerator`],
  docs: {
    summary: 'A Password generator asks for more digits, symbols or letters than it can give.',
    symptoms: [
      'number of digits and symbols must be less than total length',
      'exceeds available … and repeats are not allowed',
    ],
    why: `The generator is admitted, and every ExternalSecret that uses it fails. Digits and symbols are each a quarter of the length
unless they are given. There are only ten digits, so without \`allowRepeat\` a length of 44 or more is already too much.`,
    fix: 'Sets `allowRepeat`.',
    bad: { 'shop/password.yaml': generator(false) },
    good: { 'shop/password.yaml': generator(true) },
    references: ['https://external-secrets.io/latest/api/generator/password/'],
  },

  *checkResource(resource) {
    const path = resource.kind === 'Password' ? ['spec'] : ['spec', 'generator', 'passwordSpec'];
    const spec = at(resource.value, ...path);
    if (spec?.kind !== 'map' || !isFullyKnown(spec)) return;
    const length = numberAt(spec, 'length') === 0 ? DEFAULT_LENGTH : countAt(spec, 'length', DEFAULT_LENGTH);
    const digits = countAt(spec, 'digits', Math.floor(length / 4));
    const symbols = countAt(spec, 'symbols', Math.floor(length / 4));
    const common = { at: keyOriginAt(resource.value, ...path, 'length'), restsOnAbsence: true };
    if (digits + symbols > length) {
      const message = `${digits} digits and ${symbols} symbols do not fit in ${length} characters, so no password is ever made.`;
      yield { ...common, message };
      return;
    }
    const stocks = [
      ['digits', digits, 10],
      ['symbols', symbols, Buffer.byteLength(rawTextAt(spec, 'symbolCharacters') ?? '') || DEFAULT_SYMBOLS],
      ['letters', length - digits - symbols, flagAt(spec, 'noUpper') ? 26 : 52],
    ] as const;
    const [what, wanted, available] = stocks.find(([, count, stock]) => count > stock) ?? [];
    if (what && flagAt(spec, 'allowRepeat') === false)
      yield {
        ...common,
        message: `This asks for ${wanted} different ${what} and there are ${available}, so no password is ever made. Set allowRepeat, or ask for fewer.`,
        fixes: [unsafeFix('Set allowRepeat: true', set(resource, [...path, 'allowRepeat'], true))],
      };
  },
};

/** NaN, which fails every comparison, if it is no number. */
const countAt = (spec: Value, field: string, fallback: number): number =>
  isAbsent(spec, field) ? fallback : (numberAt(spec, field) ?? NaN);
