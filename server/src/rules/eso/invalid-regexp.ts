import type { KubernetesObject } from '../../deployment/model';
import { at, isClosed, itemsAt, type Match, rawTextAt, select } from '../../document/access';
import {
  EXTERNAL_SECRET_TYPES,
  PUSH_SECRET_TYPES,
  selectInSpec,
  STORE_TYPES,
  webhookRefusal,
} from '../../semantic/eso/kinds';
import { compileRegex } from '../../util/regex';
import type { Problem, Rule } from '../rule';
import { secretFrom } from './support/examples';

const IN_SPEC = [
  'dataFrom.*.find.name.regexp',
  'dataFrom.*.rewrite.*.regexp.source',
  'dataTo.*.match.regexp',
  'dataTo.*.rewrite.*.regexp.source',
];

/** Beyond this we do not compile a pattern, and so cannot judge it. */
const MAX_LENGTH = 10_000;
/** Unlike the usual test for placeholders, this one leaves `(?P<name>…)` alone. */
const FILLED_IN_LATER = /\$\{|\{\{|\$\([A-Za-z_]|^<.*>$/;

const finding = (regexp: string): string =>
  secretFrom('db', { fetches: `dataFrom:\n  - find:\n      name: { regexp: "${regexp}" }` });

export const invalidRegexp: Rule = {
  id: 'eso/invalid-regexp',
  severity: 'error',
  types: [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES, ...STORE_TYPES],
  docs: {
    summary: 'A pattern in `find`, `rewrite`, `match` or `namespaceRegexes` that Go cannot compile.',
    why: `Go has no look-ahead, look-behind or back-references, and \`*\` alone is no wildcard. The webhook refuses a store with such a
pattern. An ExternalSecret or PushSecret is admitted, and then fails on every sync. In a rewrite's \`target\`, \`$1_id\` names a group
\`1_id\` and so is empty, which is a warning. So is a last \`target\` with a character that no key can have, as in \`\\1\`.`,
    bad: { 'shop/db.yaml': finding('*') },
    good: { 'shop/db.yaml': finding('.*') },
    references: ['https://pkg.go.dev/regexp/syntax'],
  },

  *checkManifest(resource) {
    const consequence = STORE_TYPES.includes(resource.type)
      ? webhookRefusal(resource)
      : `every sync of this ${resource.kind} fails`;
    for (const { value } of patternsOf(resource)) {
      const pattern = rawTextAt(value);
      if (!pattern || pattern.length > MAX_LENGTH || FILLED_IN_LATER.test(pattern) || compiles(pattern)) continue;
      yield { at: value.origin, message: `Go cannot compile this pattern, so ${consequence}.${adviceOn(pattern)}` };
    }
    for (const { value } of selectInSpec(resource, 'dataFrom.*.rewrite.*.regexp')) {
      const target = at(value, 'target');
      const [written, number, rest] = /(?<!\$)\$(\d+)([A-Za-z_]\w*)/.exec(rawTextAt(target) ?? '') ?? [];
      if (target && written && !rawTextAt(value, 'source')?.includes(`<${number}${rest}>`))
        yield {
          at: target.origin,
          severity: 'warning',
          message: `Go takes ${written} for a group of that name, and puts nothing in its place. Write \${${number}}${rest}.`,
        };
    }
    yield* invalidKeys(resource);
  },
};

/** Unlike our engine, Go lets two groups share a name, and knows long names for Unicode classes. */
const compiles = (pattern: string): boolean =>
  [pattern, pattern.replace(/\(\?P?<\w+>/g, '(').replace(/\\p\{[\w ^-]+\}/gi, '\\pL')].some((one) => compileRegex(one));

/** Only the last rewrite has to give valid keys. */
function* invalidKeys(resource: KubernetesObject): Generator<Problem> {
  for (const { value } of selectInSpec(resource, 'dataFrom.*.rewrite')) {
    const target = isClosed(value) ? at(itemsAt(value).at(-1), 'regexp', 'target') : undefined;
    const text = rawTextAt(target)?.replace(/\$\{\w+\}|\$\w+/g, '') ?? '';
    const [character] = FILLED_IN_LATER.test(text) ? [] : (/[\\/ :]/.exec(text) ?? []);
    if (target && character)
      yield {
        at: target.origin,
        severity: 'warning',
        message: `A Secret's key cannot hold "${character}", so a sync fails once this rewrites one: "key has invalid character".${/\\\d/.test(text) ? ' Write a group as ${1}.' : ''}`,
      };
  }
}

function patternsOf(resource: KubernetesObject): Match[] {
  if (STORE_TYPES.includes(resource.type)) return select(resource.value, 'spec.conditions.*.namespaceRegexes.*');
  return IN_SPEC.flatMap((pattern) => selectInSpec(resource, pattern));
}

function adviceOn(pattern: string): string {
  if (/\(\?<?[=!]|\\[1-9]/.test(pattern)) return ' It has no look-around or back-references.';
  return pattern.startsWith('*') ? ' Write .* for any text.' : '';
}
