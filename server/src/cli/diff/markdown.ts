import { counted } from '../../semantic/wording';
import { onePerCause } from '../formats/causes';
import { printable } from '../terminal';
import { cutShort, type Diff, type Entry, type Outline, outlineOf, type Section } from './outline';

/** GitHub takes 65,536 characters. Counting bytes is the safe side of that, and leaves room for a recipe's own lines. */
const MAX_BYTES = 64_000;
const LINES_PER_ENTRY = [200, 50, 12, 0];
const MAX_LINE_LENGTH = 300;
/** Lets a recipe find the comment again. */
const MARKER = '<!-- synclint diff -->';
const CUT = '_Some detail is left out to fit a comment. `synclint diff` prints it._';

export function formatMarkdown(diff: Diff): string {
  const outline = outlineOf(diff);
  const { sections } = outline;
  const { session } = diff;
  const causes = onePerCause(diff.findings.map((finding) => ({ session, finding })));
  const findings = causes.map(({ finding: { at, severity, rule, message } }) => {
    const { file, line } = session.spanOf(at);
    return `- **${severity}** ${rule} at ${escaped(`${file}:${line}`)}: ${escaped(message)}`;
  });
  const heading = findings.length > 0 ? `### ${counted(diff.findings.length, 'new finding')}` : 'No new findings.';
  const whole = (top: string, shown: readonly string[], listed: readonly string[], isCut: boolean): string =>
    `${[top, ...shown, isCut && CUT, heading, listed.join('\n')].filter(Boolean).join('\n\n')}\n`;
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_BYTES;

  const top = summaryOf(outline, Infinity);
  for (const most of LINES_PER_ENTRY) {
    const text = whole(
      top,
      sections.map((one) => sectionOf(one, most)),
      findings,
      most !== LINES_PER_ENTRY[0],
    );
    if (fits(text)) return text;
  }
  // Only thousands of names make the summary itself too long, and its counts still stay.
  let [summary, names] = [top, 1000];
  while (!fits(whole(summary, [], [], true)) && names >= 1)
    summary = summaryOf(outline, (names = Math.floor(names / 2)));
  let room = MAX_BYTES - Buffer.byteLength(whole(summary, [], [], true));
  const fitting = (parts: readonly string[]): string[] =>
    parts.filter((part) => Buffer.byteLength(part) + 2 <= room && (room -= Buffer.byteLength(part) + 2) >= 0);
  const listed = fitting(findings);
  return whole(summary, fitting(sections.map((one) => sectionOf(one, 0))), listed, true);
}

function summaryOf({ headline, losses, summary }: Outline, most: number): string {
  const some = (items: readonly string[]): string[] =>
    [...items.slice(0, most), ...(items.length > most ? [`and ${items.length - most} more`] : [])].map(escaped);
  const warning =
    losses.length > 0 && ['> [!CAUTION]', '> **Data loss**', ...some(losses).map((loss) => `> - ${loss}`)].join('\n');
  const rows = summary.map(({ label, names }) => `- **${label}:** ${some(names).join(', ')}`);
  return [MARKER, '### Synclint diff', warning, escaped(headline), rows.join('\n')].filter(Boolean).join('\n\n');
}

function sectionOf({ apps, tally, entries }: Section, most: number): string {
  const isOpen = entries.some(({ isHarmful }) => isHarmful);
  const title = `<b>${asHtml(apps.join(', '))}</b>${tally && `: ${tally}`}`;
  return [
    `<details${isOpen ? ' open' : ''}><summary>${title}</summary>`,
    ...entries.map((one) => entryOf(one, most)),
    '</details>',
  ].join('\n\n');
}

function entryOf({ title, outcome, causes, lines }: Entry, most: number): string {
  const head = outcome === '' ? escaped(title) : `**${escaped(title)}**: ${escaped(outcome)}`;
  const text = causes ? `${head}<br><sub>${escaped(causes)}</sub>` : head;
  if (most === 0 || lines.length === 0) return text;
  const body = cutShort(lines, most)
    .map((line) => printable(line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line))
    .join('\n');
  const fence = '`'.repeat(Math.max(2, ...(body.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${text}\n\n${fence}diff\n${body}\n${fence}`;
}

/** A zero-width space keeps `@team`, `#12`, `:emoji:` and addresses from becoming mentions, pictures and links. */
function asHtml(text: string): string {
  return printable(text).replace(
    /[&<>]|[@#!](?=\w)|:(?=\/\/|[\w+-]+:)|(?<=\bwww)\./g,
    (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? `${sign}&ZeroWidthSpace;`,
  );
}

function escaped(text: string): string {
  return asHtml(text).replace(/[\\`*_[\]|~$]|^[-+/=#]/g, '\\$&');
}
