import type { Resource } from '../../deployment/model';
import { keyOriginAt, type Match, rawTextAt, select } from '../../document/access';
import { EXTERNAL_SECRET_TYPES, PUSH_SECRET_TYPES, selectInSpec, templatePathOf } from '../../semantic/eso/kinds';
import type { Snapshot } from '../../workspace/snapshot';
import { type Fix, rewrite } from '../fix';
import type { Rule } from '../rule';
import { secretFrom } from './support/examples';

const LOOKUPS = [
  ...['data.*.remoteRef', 'dataFrom.*.extract'].flatMap((place) =>
    ['key', 'property', 'version'].map((field) => `${place}.${field}`),
  ),
  'dataFrom.*.find.path',
  'dataFrom.*.find.name.regexp',
  'data.*.match.remoteRef.remoteKey',
  'data.*.match.remoteRef.property',
];

/** Keys whose value is used as it is. */
const CREDENTIAL =
  /(?:pass(?:word|wd|phrase)?|token|secret|user(?:name)?|(?:api|access|secret)[-_]?key|[-_]id|url|uri|dsn|host)$/i;
/** Keys that are read as files, where the line break belongs. */
const FILE = /\.|htpasswd|pgpass/i;

const block = (header: string): string =>
  secretFrom('db', { template: `data:\n  password: ${header}\n    {{ .password }}` });

export const trailingNewline: Rule = {
  id: 'eso/trailing-newline',
  severity: 'warning',
  types: [...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES],
  docs: {
    summary: 'A `|` or `>` block adds a line break to a remote key, or to a credential in a template.',
    why: `The provider is asked for a key that ends in a line break, and has none. In a template, the line break becomes part of the password.
A template is reported only if it is one word, under a key that names a credential or an address; certificates, private keys and
files need their line break.`,
    fix: 'Changes the header to `|-` or `>-`. In a template that changes what the Secret holds.',
    bad: { 'shop/db.yaml': block('|') },
    good: { 'shop/db.yaml': block('|-') },
    references: ['https://yaml.org/spec/1.2.2/#8112-block-chomping-indicator'],
  },

  *checkResource(resource, context) {
    const lookups = LOOKUPS.flatMap((pattern) => selectInSpec(resource, pattern));
    for (const match of lookups.filter(({ value }) => rawTextAt(value)?.endsWith('\n'))) {
      yield {
        at: keyOriginAt(resource.value, ...match.path),
        message:
          'This ends in a line break, so the provider is asked for a name that it does not have. Write it on one line, or after >-.',
        fixes: chomp(resource, match, context.snapshot, true),
      };
    }
    for (const match of credentialsOf(resource)) {
      yield {
        at: keyOriginAt(resource.value, ...match.path),
        message: `The block adds a line break, which becomes part of ${match.path.at(-1)} in the Secret. Start it with |- instead.`,
        fixes: chomp(resource, match, context.snapshot, false),
      };
    }
  },
};

function credentialsOf(resource: Resource): Match[] {
  return select(resource.value, [...templatePathOf(resource), 'data', '*']).filter(({ path, value }) => {
    const [key, text] = [String(path.at(-1)), rawTextAt(value) ?? ''];
    const isBlock = value.kind === 'scalar' && (value.style === 'literal' || value.style === 'folded');
    return isBlock && isOneWord(text) && !/ -\}\}\s*$/.test(text) && CREDENTIAL.test(key) && !FILE.test(key);
  });
}

/** Several words, as in `host user:password`, are a line of a file. */
function isOneWord(text: string): boolean {
  return /^[^\n]+\n$/.test(text) && /^(?:Bearer |Basic )?\S+\n$/.test(text.replace(/\{\{[^{}]*\}\}/g, '_'));
}

function chomp(resource: Resource, { path, value }: Match, snapshot: Snapshot, safe: boolean): Fix[] {
  // The header follows the key, unless a chart brings the block from its values.
  const key = keyOriginAt(resource.value, ...path);
  for (const { file, start: from } of [{ ...key, start: key.end }, value.origin]) {
    const [, gap = '', style, keep = ''] =
      /^(: +)?([|>])(\+?)\s/.exec(snapshot.text(file)?.slice(from, from + 80) ?? '') ?? [];
    const start = from + gap.length;
    if (style === undefined) continue;
    return [
      {
        title: `Drop the line break, with ${style}-`,
        safe,
        intents: [rewrite({ file, start, end: start + 1 + keep.length }, `${style}-`)],
      },
    ];
  }
  return [];
}
