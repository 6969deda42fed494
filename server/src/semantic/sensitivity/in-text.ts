import { credentialsAcrossLines, credentialsIn, mayHoldCredentials } from './credentials';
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

export interface ScanOptions {
  /** The joined ranges of the text that flow into a secret, or `any` for all that could. */
  readonly flowing?: readonly Range[] | 'any';
  /** Is told where each secret value is written, template actions included. */
  readonly onValue?: (place: Range) => void;
}

/** Of strings within strings. */
const MAX_NESTING = 8;
/** What other manifests are made from. */
const INPUT_KINDS = /^(?:ConfigMap|Kustomization|Component|\w*Transformer)$/;
const INPUT_KEYS = /^(?:helm|kustomize|plugin|generators|values\w*)$/;
const UNCLOSED_QUOTE = /^(?:"[^"]*|'[^']*)$/;
/** They may be YAML that is commented out. */
const COMMENT_LINES = /^(?:[ \t]*#.*\r?(?:\n|$)){2,1000}/gm;
const NO_SECRET = /^(?:["']?(?:true|false)["']?|null|~|""|'')$/i;

/** The secrets in YAML or JSON, be it sound, broken or a template. */
export function secretsInText(text: string, zone: Zone, options: ScanOptions = {}, nesting = 0): SecretRange[] {
  const found: SecretRange[] = [];
  const { flowing = [], onValue } = options;
  const add = (ranges: readonly SecretRange[], offset: number): void => {
    for (const range of shifted(ranges, offset)) found.push(range);
  };

  const visitScalar = (node: LooseNode, own: Zone, isInput: boolean): void => {
    const written = text.slice(node.start, node.end);
    const reaching = flowing === 'any' ? (isInput ? [node] : []) : overlapping(flowing, node);
    const flows = own.level === 'open' && reaching.length > 0;
    const here: Zone = flows && node.form === 'plain' ? { ...own, level: 'scalar' } : own;
    if (node.form === 'comment') {
      const isData = own.level === 'secret' && !written.includes('synclint-');
      return add(
        secretsInString(written.slice(1), isData ? own : { ...own, level: 'open' }, MAX_NESTING),
        node.start + 1,
      );
    }
    if (isSecret(here)) onValue?.({ start: node.start, end: node.end });
    if (node.form === 'block') {
      if (isSecret(own) || nesting >= MAX_NESTING) return add(secretsInString(written, own, nesting), node.start);
      const inner = shifted<Range>(reaching, -node.start);
      const onInner = onValue && ((place: Range): void => shifted([place], node.start).forEach(onValue));
      return add(secretsInText(written, own, { flowing: inner, onValue: onInner }, nesting + 1), node.start);
    }
    if (own.level !== 'secret' && NO_SECRET.test(written.replace(/\s+#.*/, ''))) return;
    if (/^&\S+$/.test(written) && node.children.length > 0) return;
    // A comment after a secret goes with it, as it may be the rest of a password.
    const quote = /^(["']).*\1$/.test(written) ? 1 : 0;
    const content = written.slice(quote, written.length - quote);
    const unescaped = written.startsWith('"') && !isSecret(own) ? withEscapesBlanked(content) : content;
    const ranges = secretsInString(unescaped, own, nesting);
    add(
      flows ? secretsInString(content, here).map((one) => ({ ...one, flows: ranges.length === 0 })) : ranges,
      node.start + quote,
    );
  };

  const visit = (node: LooseNode, own: Zone, isInInput: boolean): void => {
    const isInput = isInInput || INPUT_KEYS.test(node.key ?? '') || text[node.start] === '&';
    if (node.start < node.end) visitScalar(node, own, isInput);
    if (node.children.length === 0) return;
    const under = zonesIn(own, fieldsOf(text, node));
    const hidesKeys = isSecret(own) && hasSecretKeys(own, entriesOf(node));
    let [previous, previousZone] = [node, own];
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
        childZone = zoneOfItem(
          own,
          scalarOf(text, node.children[0] ?? node),
          scalarOf(text, previous),
          scalarOf(text, child),
        );
      else if (child.form === 'plain' && !isSecret(own)) {
        // Any other line is an entry that lacks its colon, or the rest of the value before it.
        const written = text.slice(child.start, child.end);
        const [lead = '', word] = /^([\w.-]+)(?::|[ \t]+(?=\S+$))/.exec(written) ?? [];
        const asEntry = under(word ?? '');
        if (isSecret(asEntry)) [childZone, child.start] = [asEntry, child.start + lead.length];
        else if (isSecret(previousZone) && previous.key !== undefined && previous !== node) childZone = previousZone;
      }
      if (child.key !== 'openAPIV3Schema') visit(child, childZone, isInput);
      if (child.form !== 'comment') [previous, previousZone] = [child, childZone];
    }
  };

  for (const document of readLoosely(text)) {
    const kind = fieldsOf(text, document)('kind');
    visit(
      document,
      zone,
      kind === undefined || INPUT_KINDS.test(kind) || fieldsOf(text, document)('apiVersion') === undefined,
    );
  }
  for (const { 0: lines, index } of nesting < MAX_NESTING ? text.matchAll(COMMENT_LINES) : [])
    if (mayHoldCredentials(lines))
      add(secretsInText(lines.replace(/^([ \t]*)#/gm, '$1 '), topZone(), {}, MAX_NESTING), index);
  add(byForm(text, credentialsAcrossLines), 0);
  return joined(found);
}

/** The secrets in the content of one string. */
export function secretsInString(text: string, zone: Zone, nesting = 0): SecretRange[] {
  const { key } = zone;
  if (isSecret(zone)) return literalsIn(text).map((range) => ({ ...range, key }));
  if (zone.level === 'pairs') {
    const [name = ''] = /^[\w.-]+=(?!=*$)/.exec(text) ?? [];
    // Without `=`, this is the path that belongs there.
    if (name === '' && /^envs?$/.test(key)) return [];
    return shifted(literalsIn(text.slice(name.length)), name.length).map((one) => ({ ...one, key: name }));
  }
  if (zone.secretPaths.size === 0 && !mayHoldCredentials(text) && !/stringdata|data\b/i.test(text)) return [];
  const isDocument =
    nesting < MAX_NESTING && (/\n|^\s*(?:\[|\{(?!\{))/.test(text) || (key === 'values' && text.includes(': ')));
  return isDocument ? secretsInText(text, zone, {}, nesting + 1) : byForm(text, credentialsIn);
}

function byForm(text: string, find: (text: string) => Range[]): SecretRange[] {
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
