import { type Finding, SEVERITIES } from '../../analysis/diagnostics/finding';
import type { ResolvedFix } from '../../analysis/fixes/draft';
import type { Location } from '../../document/origin';
import type { Severity } from '../../rules/rule';
import { HIDDEN, masked, overlapping } from '../../semantic/sensitivity/ranges';
import { counted } from '../../semantic/wording';
import { folderOf } from '../../workspace/paths';
import { type Coverage, describeCoverage } from '../coverage';
import type { Session } from '../session';
import { printable, type Style, styled } from '../terminal';
import { folded, type Likeness, type Placed, type Repeats, standInFor } from './causes';
import type { Reported } from './report';

const MAX_EXCERPT = 160;
/** Trying a fix may render a whole chart again, which is too much for each line of a long list. */
const MAX_TRIED_FIXES = 50;
const SHOWN_RELATED = 3;
const MIN_REPEATS = 5;
const COLOURS: Readonly<Record<Severity, Style>> = { error: 'red', warning: 'yellow', info: 'blue', hint: 'dim' };

export function formatText(reported: readonly Reported[], coverage: Coverage): string {
  const fixable = reported.filter(({ finding }) => finding.fixes.length > 0);
  const fixes = new Map(fixable.slice(0, MAX_TRIED_FIXES).map((one) => [one, one.offeredFix()]));
  const isIdle = reported.length + coverage.files + coverage.apps === 0;
  const counts = isIdle ? [] : [summary(reported, [...fixes.values()], fixable.length > fixes.size)];
  const ending = [...counts, ...describeCoverage(coverage)].join('\n');
  return [...findingBlocks(reported, fixes), `${ending}\n`].join('\n');
}

/** Many copies of one mistake, or a folder full of one kind, would bury the rest. */
const LIKENESSES: readonly Likeness[] = [
  [({ finding }) => finding.message, MIN_REPEATS],
  [({ finding }) => folderOf(finding.at.file), MIN_REPEATS],
];

export function findingBlocks<One extends Placed>(
  all: readonly One[],
  fixes?: ReadonlyMap<One, ResolvedFix | undefined>,
): string[] {
  return folded(all, LIKENESSES).map((repeats) => repeatsBlock(repeats, fixes?.get(repeats[0])));
}

function repeatsBlock(repeats: Repeats, fix: ResolvedFix | undefined): string {
  const [first, ...others] = repeats;
  const { session, finding } = first;
  const standIn = standInFor(repeats);
  if (!standIn) return findingBlock(session, finding, fix) + repeatLines(first, others);
  const places = repeats.map((one) => printable(`    ${placeOf(session, one.finding.at)}`));
  const head = findingBlock(session, standIn, fix);
  return [`${head}  That gives ${counted(repeats.length, 'finding')}:`, ...places, ''].join('\n');
}

function repeatLines(first: Placed, others: readonly Placed[]): string {
  const lines = others.map(({ session, finding: { at, message } }) =>
    printable(`    ${placeOf(session, at)}${message === first.finding.message ? '' : `: ${message}`}`),
  );
  return others.length === 0 ? '' : [`  ${others.length} more like it:`, ...lines, ''].join('\n');
}

function findingBlock(session: Session, finding: Finding, fix?: ResolvedFix): string {
  const { rule, severity, message, at, related } = finding;
  const notes = related.slice(0, SHOWN_RELATED).map((one) => `${placeOf(session, one.at)}: ${one.message}`);
  if (related.length > SHOWN_RELATED) notes.push(`and ${counted(related.length - SHOWN_RELATED, 'more place')}`);
  return [
    `${styled('bold', placeOf(session, at))}: ${styled(COLOURS[severity], severity)} ${styled('dim', rule)}`,
    `  ${printable(message)}`,
    ...excerpt(session, finding),
    ...notes.map((text) => `  ${printable(text)}`),
    ...(fix ? [`  ${styled('green', fix.safe ? 'fix:' : 'unsafe fix:')} ${printable(fix.title)}`] : []),
    '',
  ].join('\n');
}

function placeOf(session: Session, at: Location): string {
  const { file, line, column } = session.spanOf(at);
  return `${file}:${line}:${column}`;
}

function excerpt(session: Session, finding: Finding): string[] {
  const { at, severity } = finding;
  // The very start of a file stands for the file as a whole.
  if (at.end === 0) return [];
  const { secrets, snapshot } = session.analysis;
  const index = session.places.indexOf(at.file);
  const { line, character } = index.positionAt(at.start);
  const start = at.start - Math.min(character, MAX_EXCERPT / 2);
  const end = Math.min(start + MAX_EXCERPT, index.offsetAt({ line, character: Infinity }));
  const hidden = secrets.onLineOf(finding, { file: at.file, start, end });
  const shownUpTo = (offset: number): string =>
    masked(snapshot.text(at.file) ?? '', hidden, HIDDEN, { start, end: Math.min(offset, end) });
  const source = shownUpTo(end).replace(/\r[^]*/, '');
  // Carets that started within a secret, or ran its length, would tell something of it.
  const [secret] = overlapping(hidden, { ...at, end: at.start + 1 });
  const indent = shownUpTo(Math.max(start, secret?.start ?? at.start)).length;
  const width = Math.max(1, Math.min(shownUpTo(at.end).length, source.length) - indent);
  const gutter = String(line + 1).padStart(5);
  return [
    `${styled('dim', `${gutter} |`)} ${printable(source)}`,
    `${styled('dim', `${' '.repeat(gutter.length)} |`)} ${' '.repeat(indent)}${styled(COLOURS[severity], '^'.repeat(width))}`,
  ];
}

function summary(
  reported: readonly Reported[],
  fixes: readonly (ResolvedFix | undefined)[],
  mayBeMore: boolean,
): string {
  const counts = SEVERITIES.toReversed().flatMap((severity) => {
    const count = reported.filter(({ finding }) => finding.severity === severity).length;
    return count === 0 ? [] : counted(count, severity, severity === 'info' ? 'info' : undefined);
  });
  if (counts.length === 0) return 'No findings.';
  const [safe, unsafe] = [true, false].map((isSafe) => fixes.filter((fix) => fix?.safe === isSafe).length);
  const more = mayBeMore ? ' or more' : '';
  const offers = [
    safe && `--fix tries ${safe}${more}`,
    unsafe && `--fix --unsafe-fixes tries ${safe ? 'another ' : ''}${unsafe}${more}`,
  ];
  return `${[counts.join(', '), offers.filter(Boolean).join('; ')].filter(Boolean).join('. ')}.`;
}
