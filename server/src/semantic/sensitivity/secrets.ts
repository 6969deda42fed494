import type { RenderUnit } from '../../deployment/model';
import { lineEndOf, lineStartOf } from '../../document/lines';
import type { Location } from '../../document/origin';
import { resolvePlainScalar } from '../../document/scalars';
import { lazy } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';
import { documentsOf } from '../../workspace/documents';
import { resolvePath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { hideCredentials } from './credentials';
import { MIN_TRACED_LENGTH, PASSES_VALUES } from './flow';
import { mayBeGenerated } from './generated';
import { type SecretRange, secretsInText } from './in-text';
import { kindOfKey, SECRET_KEY_HINT } from './keys';
import { KnownSecrets } from './known-secrets';
import { ACTION, literalsIn } from './literals';
import { HIDDEN, joined, masked, overlapping, type Range, shifted } from './ranges';
import { topZone, type Zone } from './zone';

/** How far along a very long line a message is taken to look. */
const NEAR = 500;
/** What a line starts with before its value, even if a colon or a space is missing. */
const BEFORE_VALUE = /^[\s+#-]*(?:([\w./-]+):(?!\S)|([A-Za-z_.-]+)(?:[:=](?!=*$)| ))?/;
const LIST_ELEMENTS = /\belements:[^]*?(?=\btemplate:|$)/g;
const PATCHED_DATA = /\bpath\W{1,3}\/(?:data|\S*env)\/.*\s*.*/g;
const PRINTS_VALUES = /\{\{.*\b(?:printf?|cat|fail|required|tpl)\b/;

interface Flagged {
  readonly rule: string;
  readonly at: Location;
}

/** What is known of a file's secrets, from its text alone or with the units that it reaches. */
interface FileSecrets {
  readonly known: KnownSecrets;
  readonly ranges: () => readonly SecretRange[];
}

/**
 * The secrets of one snapshot. Following values through whole apps takes time, so a file's text is asked first what
 * could be secret, and flows are followed only when some of that is about to be printed.
 */
export class Secrets {
  private readonly files = new Map<string, { possible: FileSecrets; certain: () => FileSecrets }>();

  constructor(
    private readonly snapshot: Snapshot,
    /** The units that a file's values can reach. */
    private readonly unitsConcerning: (file: string) => readonly RenderUnit[],
  ) {}

  /** Reads a file now, so that the first message about it need not. */
  scan(file: string): void {
    this.of(file);
  }

  /** Those of a file, and of the units that its values can reach. */
  around(file: string): KnownSecrets {
    return this.of(file).certain().known;
  }

  /** The secrets that are written in a part of a file, in order. */
  at(place: Location): SecretRange[] {
    const { possible, certain } = this.of(place.file);
    return overlapping(possible.ranges(), place).length > 0 ? overlapping(certain().ranges(), place) : [];
  }

  /** The same for a finding's line. If that is broken, or its key is the mistake, its value may be meant for a secret. */
  onLineOf({ at, rule }: Flagged, line: Location): Range[] {
    const isBroken = rule === 'yaml/syntax';
    const text = this.textOf(line.file);
    const [lead = '', ...spellings] = BEFORE_VALUE.exec(text.slice(line.start, line.end)) ?? [];
    const [key, value] = [spellings.join(''), text.slice(line.start + lead.length, line.end)];
    const isPlain = ['name', 'setting'].includes(kindOfKey(key)) && !/: | - /.test(value);
    const isAstray = isBroken || at.end === line.start + lead.length - 1;
    if (!isAstray || isPlain || value.trim().length < MIN_TRACED_LENGTH) return this.at(line);
    const near = isBroken ? text.slice(Math.max(0, line.start - NEAR / 2), line.end + NEAR / 10) : '';
    const mayFlow = overlapping(this.of(line.file).possible.ranges(), line).length > 0;
    const keys = mayFlow ? [...lastKeysOf(this.around(line.file).zone)] : [];
    const isHidden =
      mayBeGenerated(value) ||
      [SECRET_KEY_HINT, LIST_ELEMENTS, PATCHED_DATA].some((sign) => near.search(sign) >= 0) ||
      keys.some((one) => one === key || didYouMean(key, [one]));
    return joined([...this.at(line), ...(isHidden ? shifted(literalsIn(value), line.end - value.length) : [])]);
  }

  /** A part of a file, fit to print. For a line, `findings` are those on it. */
  excerpt(place: Location, findings?: readonly Flagged[]): string {
    const hidden = findings?.flatMap((finding) => this.onLineOf(finding, place)) ?? this.at(place);
    return masked(this.textOf(place.file), hidden, HIDDEN, place);
  }

  /** A message about some places, fit to print. */
  hide(message: string, places: readonly Location[]): string {
    const suspects = places
      .map((place) => this.linesAround(place))
      .filter((lines) => {
        const { possible } = this.of(lines.file);
        return (
          this.quotedIn(message, lines, possible).length > 0 ||
          possible.known.isQuotedIn(message) ||
          PRINTS_VALUES.test(this.textOf(lines.file).slice(lines.start, lines.end))
        );
      });
    const quoted = suspects.flatMap((lines) => this.quotedIn(message, lines, this.of(lines.file).certain()));
    const files = [...new Set(suspects.map(({ file }) => file))];
    return files.reduce((text, file) => this.around(file).hide(text), hideCredentials(masked(message, quoted)));
  }

  private textOf(file: string): string {
    return this.snapshot.text(file) ?? '';
  }

  private linesAround({ file, start, end }: Location): Location {
    const from = Math.max(0, start - NEAR);
    const near = this.textOf(file).slice(from, end + NEAR);
    return { file, start: from + lineStartOf(near, start - from), end: from + lineEndOf(near, end - from) };
  }

  /** Where a message quotes the secrets on some lines, even in part or respelt. */
  private quotedIn(message: string, lines: Location, { known, ranges }: FileSecrets): Range[] {
    const fields = fieldsShownIn(this.textOf(lines.file), ranges(), lines);
    return overlapping(ranges(), lines).flatMap((secret) =>
      spellingsOf(this.textOf(lines.file).slice(secret.start, secret.end)).flatMap((spelling) => {
        if (spelling === secret.key || known.names.has(spelling) || fields.has(spelling)) return [];
        // Such a word is more likely ours than a quotation.
        const isCommon = spelling.length < 4 || (/^[A-Za-z]+$/.test(spelling) && kindOfKey(spelling) !== 'other');
        return occurrencesOf(spelling, message).filter(
          (one) => !isCommon || /^["'`]{2}$/.test(message.charAt(one.start - 1) + message.charAt(one.end)),
        );
      }),
    );
  }

  /** By document, so that an edit has only its own scanned again. A template action may span a separator. */
  private possibleIn(text: string): SecretRange[] {
    let end = 0;
    return (text.includes('{{') ? [text] : text.split(/^(?=---\s)/m)).flatMap((part) => {
      const found = this.snapshot.cache.get('secrets', part, (own) =>
        secretsInText(own, topZone(), { flowing: 'any' }),
      );
      end += part.length;
      return shifted(found, end - part.length);
    });
  }

  /** What may flow from a document that cannot be parsed: a set's list, a patch, a key that ends a secret path. */
  private untracedIn(file: string, zone: Zone): Range[] {
    const documents = /(?<!templates\/.*)\.ya?ml$/.test(file) ? documentsOf(this.snapshot, file) : [];
    const keys = lastKeysOf(zone);
    return (documents ?? []).flatMap(({ problem, start, end }) => {
      const text = problem ? this.textOf(file).slice(start, end) : '';
      return [
        ...text.matchAll(PASSES_VALUES.test(text) ? LIST_ELEMENTS : PATCHED_DATA),
        ...[...text.matchAll(/([\w-]+)(?::[ \t]*| |=)/g)].filter(([, key = '']) => keys.has(key)),
      ].map(({ 0: part, index }) => ({ start: start + index, end: start + index + part.length + 1 }));
    });
  }

  private of(file: string): { possible: FileSecrets; certain: () => FileSecrets } {
    const found = this.files.get(file);
    if (found) return found;
    const text = this.textOf(file);
    const possible = this.possibleIn(text);
    const fields = fieldsShownIn(possible.length > 0 && text.includes('{{') ? text : '', possible);
    const written = possible.flatMap(({ start, end, key, flows }) => {
      const isPart = /\}\}\s*$/.test(text.slice(start - 3, start)) || text.startsWith('{{', end);
      return flows || fields.has(text.slice(start, end)) ? [] : { text: text.slice(start, end), key, isPart };
    });
    const certain = lazy((): FileSecrets => {
      const known = new KnownSecrets(this.unitsConcerning(file), written);
      const origins = known.origins.filter((origin) => origin.file === file);
      const flowing = joined([...origins, ...this.untracedIn(file, known.zone)]);
      return { known, ranges: lazy(() => secretsInText(text, known.zone, { flowing })) };
    });
    const result = { possible: { known: new KnownSecrets([], written), ranges: () => possible }, certain };
    this.files.set(file, result);
    return result;
  }
}

/** The names that template actions read, as in `{{ .token }}`. An excerpt shows them, so a message may too. */
function fieldsShownIn(text: string, secrets: readonly Range[], part?: Range): Set<string> {
  const actions = masked(text, secrets, HIDDEN, part).match(ACTION) ?? [];
  return new Set(actions.flatMap((action) => action.match(/(?<=\.)\w+/g) ?? []));
}

function lastKeysOf({ secretPaths }: Zone): Set<string> {
  return new Set([...secretPaths].map((path) => path.slice(path.lastIndexOf('.') + 1)));
}

/** A secret as it is written, as YAML reads it, as a path, and those of its parts that are no plain words. */
function spellingsOf(written: string): string[] {
  const value = written.replace(/(?<!\s)\s+#.*/, '').replace(/^[*&!|>@%"'`]+|["']$/g, '');
  const read = resolvePlainScalar(value);
  const numbers = typeof read === 'number' ? [String(read), read.toExponential().replace(/e\+(\d)$/, 'e+0$1')] : [];
  const parts = [/[\s"'`]+/, /[\s"'`:@/=,{}[\]\\]+/].flatMap((separator) => value.split(separator, 50));
  const odd = parts.filter((part) => part.length >= 4 && !/^\W*[A-Za-z][a-z]*\W*$/.test(part));
  const path = resolvePath('', value.replace(/=.*/, '')) ?? '';
  return [...new Set([written, value, path, JSON.stringify(value).slice(1, -1), ...numbers, ...odd])].filter(Boolean);
}

/** Where a text stands as words of its own, whole or cut short by an ellipsis. */
function occurrencesOf(text: string, message: string): Range[] {
  const ranges: Range[] = [];
  const head = text.slice(0, 12);
  for (let start = message.indexOf(head); start >= 0; start = message.indexOf(head, start + 1)) {
    let end = start + head.length;
    while (end - start < text.length && message[end] === text[end - start]) end++;
    const isQuoted = end - start === text.length ? !/\w/.test(message.charAt(end)) : message[end] === '…';
    if (isQuoted && !/\w/.test(message.charAt(start - 1))) ranges.push({ start, end });
  }
  return ranges;
}
