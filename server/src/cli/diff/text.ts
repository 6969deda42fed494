import { counted } from '../../semantic/wording';
import { findingBlocks } from '../formats/text';
import { printable, styled } from '../terminal';
import { cutShort, type Diff, type Entry, outlineOf, type Section } from './outline';

/** A new CRD runs to thousands of lines. JSON has them all. */
const MAX_LINES = 200;

export function formatText(diff: Diff): string {
  const { session, findings } = diff;
  const { headline, losses, summary, sections } = outlineOf(diff);
  const top = [
    ...losses.map((loss) => styled('red', `Data loss: ${loss}.`)),
    styled('bold', headline),
    ...summary.map(({ label, names }) => printable(`  ${label}: ${names.join(', ')}`)),
  ];
  const ending = findings.length > 0 ? `${counted(findings.length, 'new finding')}:` : 'No new findings.';
  const blocks = [top.join('\n'), ...sections.map(sectionText), styled('bold', ending)].map((block) => `${block}\n`);
  return [...blocks, ...findingBlocks(findings.map((finding) => ({ session, finding })))].join('\n');
}

function sectionText({ apps, entries }: Section): string {
  return [styled('bold', `== ${apps.join(', ')}`), ...entries.flatMap(entryLines)].join('\n');
}

function entryLines({ title, outcome, isHarmful, causes, lines }: Entry): string[] {
  const coloured = (line: string): string =>
    line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : printable(line);
  return [
    outcome === ''
      ? printable(title)
      : `${styled('cyan', title)}: ${isHarmful ? styled('red', outcome) : printable(outcome)}`,
    ...(causes ? [styled('dim', `  ${causes}`)] : []),
    ...cutShort(lines, MAX_LINES).map((line) => `  ${coloured(line)}`),
  ];
}
