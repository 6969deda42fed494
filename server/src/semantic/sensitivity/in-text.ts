import { credentialsAcrossLines, credentialsIn, mayHoldCredentials } from './credentials';
import { decoded, holdsGenerated, looksGenerated, withPublicPemBlanked } from './generated';
import { literalsIn } from './literals';
import { type LooseNode, readLoosely } from './loose-tree';
import { joined, overlapping, type Range, shifted } from './ranges';
import { type Fields, hasSecretKeys, isSecret, topZone, type Zone, zoneOfItem, zonesIn } from './zone';

/** A secret in a text, and the key that it stands under; empty if it is known by its form. */
export interface SecretRange extends Range {
  readonly key: string;
  /** It is secret only because it flows into one. */
  readonly flows?: boolean;
}

interface ScanOptions {
  /** The joined ranges of the text that flow into a secret, or `any` for all that could. */
  readonly flowing?: readonly Range[] | 'any';
  /** Is told where each secret value with a template action is written. Nothing else is then looked for. */
  readonly onValue?: (place: Range) => void;
}

/** Of strings within strings. */
const MAX_NESTING = 8;
/** What other manifests are made from. */
const INPUT_KINDS = /^(?:ConfigMap|Kustomization|Component|\w*Transformer)$/;
const INPUT_KEYS = /^(?:helm|kustomize|plugin|generators|elements|values\w*)$/;
const UNCLOSED_QUOTE = /^(?:"[^"]*|'[^']*)$/;
/** They may be YAML that is commented out. */
const COMMENT_LINES = /^(?:[ \t]*#.*\r?(?:\n|$)){2,1000}/gm;
/** Perhaps wrapped, as `base64` prints it. */
const BASE64 =
  /(?<![A-Za-z\d+/])(?=[A-Za-z\d+/]{16})(?:[A-Za-z\d+/]{60,76}\s+(?=[A-Za-z\d+/]+=*(?!\S)))*[A-Za-z\d+/]+=*/g;
/** A path, alone or after `key=`, and not a literal that was written where files are listed. */
const NAMES_A_FILE =
  /^(?:[\w./${}-]+|[\w.-]+=(?:\.\.?\/[\w./-]+|[\w./-]*(?:id_(?:rsa|ed25519)|\.(?:txt|json|ya?ml|toml|xml|ini|conf|cfg|properties|env|pem|crt|key|pub|p12|jks|sh|sql|enc)))|([\w.-]+)=(?:[\w./-]+\/)?\1)$/;
/** Most strings are one, and no credential has that form. */
const SHORT_WORD = /^[\w./-]{0,14}$/;
const NO_SECRET = /^(?:["']?(?:true|false)["']?|null|~|""|'')$/i;

/** The secrets in YAML or JSON, be it sound, broken or a template. */
export function secretsInText(source: string, zone: Zone, options: ScanOptions = {}, nesting = 0): SecretRange[] {
  const text = withPublicPemBlanked(source);
  const found: SecretRange[] = [];
  const { flowing = [], onValue } = options;
  const add = (ranges: readonly SecretRange[], offset: number): void => {
    for (const range of shifted(ranges, offset)) found.push(range);
  };

  const visitScalar = (node: LooseNode, own: Zone, isInput: boolean): void => {
    const written = text.slice(node.start, node.end);
    if (onValue && !/\{\{|\.Values/.test(written)) return;
    const reaching = flowing === 'any' ? (isInput ? [node] : []) : overlapping(flowing, node);
    const flows = own.level === 'open' && reaching.length > 0;
    const here: Zone = flows && node.form === 'plain' ? { ...own, level: 'scalar' } : own;
    if (node.form === 'comment') {
      const isData = own.level === 'secret' && !written.includes('synclint-');
      const inComment: Zone = isData ? own : { ...own, level: 'open' };
      return add(secretsInString(written.slice(1), inComment, MAX_NESTING), node.start + 1);
    }
    if (isSecret(here)) onValue?.({ start: node.start, end: node.end });
    if (node.form === 'block') {
      if (isSecret(own) || nesting >= MAX_NESTING) return add(secretsInString(written, own, nesting), node.start);
      const inner = shifted<Range>(reaching, -node.start);
      const onInner = onValue && ((place: Range): void => shifted([place], node.start).forEach(onValue));
      return add(secretsInText(written, own, { flowing: inner, onValue: onInner }, nesting + 1), node.start);
    }
    if (own.level !== 'secret' && NO_SECRET.test(written.replace(/(?<!\s)\s+#.*/, ''))) return;
    if (/^&\S+$/.test(written) && node.children.length > 0) return;
    // A comment after a secret goes with it, as it may be the rest of a password.
    const quote = /^(["']).*\1$/.test(written) ? 1 : 0;
    const content = written.slice(quote, written.length - quote);
    const unescaped = written.startsWith('"') && !isSecret(own) ? withEscapesBlanked(content) : content;
    const ranges = secretsInString(unescaped, own, nesting);
    const all = flows ? secretsInString(content, here).map((one) => ({ ...one, flows: ranges.length === 0 })) : ranges;
    add(all, node.start + quote);
  };

  /** The zone of the line before. */
  let last = zone;
  const visit = (node: LooseNode, own: Zone, isInInput: boolean): void => {
    if (node.form !== 'comment') last = own;
    const isInput = isInInput || INPUT_KEYS.test(node.key ?? '') || text[node.start] === '&';
    if (node.start < node.end) visitScalar(node, own, isInput);
    if (node.children.length === 0) return;
    const under = zonesIn(own, fieldsOf(text, node));
    const hidesKeys = isSecret(own) && hasSecretKeys(own, entriesOf(node));
    let previous = node;
    for (const child of node.children) {
      let childZone = own;
      if (hidesKeys && child.keyAt) {
        const { start, end } = child.keyAt;
        add(secretsInString(text.slice(start, end), own), start);
      }
      if (isSecret(own) && UNCLOSED_QUOTE.test(text.slice(node.start, node.end)) && child.key !== undefined)
        // It only looks like an entry, being a later line of a quoted string.
        child.start = text.lastIndexOf(child.key, child.start - 1);
      else if (child.key !== undefined) childZone = hidesKeys ? own : under(child.key);
      else if (child.isItem)
        childZone = zoneOfItem(own, ...[node.children[0] ?? node, previous, child].map((one) => scalarOf(text, one)));
      else if (child.form === 'plain' && !isSecret(own)) {
        // Any other line is an entry that lacks its colon, or the rest of the value before it.
        const written = text.slice(child.start, child.end);
        const [lead = '', word] = /^([\w.-]+)(?::|[ \t]+(?=\S+(?: +#.*)?$))/.exec(written) ?? [];
        const asEntry = under(word ?? '');
        if (isSecret(asEntry)) [childZone, child.start] = [asEntry, child.start + lead.length];
        else child.isAstray = !written.endsWith(':') && (nesting === 0 || previous.key !== undefined);
      }
      if (child.isAstray && !isSecret(childZone) && (isSecret(last) || last.level === 'pairs')) childZone = last;
      if (child.key !== 'openAPIV3Schema') visit(child, childZone, isInput);
      if (child.form !== 'comment') previous = child;
    }
  };

  for (const document of readLoosely(text)) {
    const fields = fieldsOf(text, document);
    const kind = fields('kind');
    visit(document, zone, kind === undefined || INPUT_KINDS.test(kind) || fields('apiVersion') === undefined);
  }
  if (onValue) return [];
  for (const { 0: lines, index } of nesting < MAX_NESTING ? text.matchAll(COMMENT_LINES) : [])
    if (mayHoldCredentials(lines))
      add(secretsInText(lines.replace(/^([ \t]*)#/gm, '$1 '), topZone(), {}, MAX_NESTING), index);
  add([...byForm(text, credentialsAcrossLines), ...encodedIn(text, nesting)], 0);
  return joined(found);
}

/** The secrets in the content of one string. */
export function secretsInString(text: string, zone: Zone, nesting = 0): SecretRange[] {
  const { key } = zone;
  if (isSecret(zone)) return literalsIn(text).map((range) => ({ ...range, key }));
  const listsFiles = zone.level === 'pairs' ? /^(?:envs?|files)$/.test(key) : key === 'files' && text.includes('=');
  if (listsFiles && NAMES_A_FILE.test(text)) return [];
  if (zone.level === 'pairs') {
    const [name = ''] = /^["']?[\w.-]+=(?!=*$)/.exec(text) ?? [];
    return shifted(literalsIn(text.slice(name.length)), name.length).map((one) => ({ ...one, key: name }));
  }
  if (SHORT_WORD.test(text)) return [];
  if (looksGenerated(key, text, zone.level === 'names')) return [{ start: 0, end: text.length, key: '' }];
  const mayHoldAny = zone.secretPaths.size > 0 || mayHoldCredentials(text) || /stringdata|data\b/i.test(text);
  const isDocument =
    nesting < MAX_NESTING && (/\n|^\s*(?:\[|\{(?!\{))/.test(text) || (key === 'values' && text.includes(': ')));
  if (isDocument && (mayHoldAny || holdsGenerated(text))) return secretsInText(text, zone, {}, nesting + 1);
  return [...(mayHoldAny ? byForm(text, credentialsIn) : []), ...encodedIn(text, nesting)];
}

/** Base64 that has a secret within it. */
function encodedIn(text: string, nesting: number): SecretRange[] {
  if (nesting >= MAX_NESTING || text.search(BASE64) < 0) return [];
  return [...text.matchAll(BASE64)]
    .filter(([run]) => secretsInString(decoded(run), topZone(), nesting + 1).length > 0)
    .map(({ 0: run, index }) => ({ start: index, end: index + run.length, key: '' }));
}

function byForm(text: string, find: (text: string) => readonly Range[]): SecretRange[] {
  return find(text).map((range) => ({ ...range, key: '' }));
}

/** At the same length, so that offsets stay. */
function withEscapesBlanked(text: string): string {
  return text.replace(/\\(["n\\])/g, (escape, character) =>
    character === 'n' ? ' \n' : character === '"' ? ' "' : escape,
  );
}

function scalarOf(text: string, { start, end }: LooseNode): string {
  return text
    .slice(start, Math.min(end, start + 300))
    .replace(/\s#.*/, '')
    .replace(/^["']|["']\s*$/g, '')
    .trim();
}

function entriesOf({ children }: LooseNode): { key: string; hasValue: boolean }[] {
  const isFilled = (node: LooseNode): boolean =>
    node.start < node.end || node.children.some(({ form }) => form !== 'comment');
  return children.flatMap((child) => (child.key === undefined ? [] : { key: child.key, hasValue: isFilled(child) }));
}

function fieldsOf(text: string, node: LooseNode): Fields {
  const byKey = new Map<string | undefined, LooseNode>();
  // Where a missing `---` has run two documents together, the Secret decides.
  for (const child of node.children)
    if (child.key !== 'kind' || !byKey.has('kind') || scalarOf(text, child) === 'Secret') byKey.set(child.key, child);
  return (first, second) => {
    const child = byKey.get(first);
    const field =
      second === undefined ? child : child?.children.find(({ key, isItem }) => (isItem ? '0' : key) === second);
    return field && scalarOf(text, field);
  };
}
