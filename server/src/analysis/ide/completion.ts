import { CHART_FILE } from '../../deployment/helm/chart';
import { scalarText } from '../../document/edit/writer';
import { lineEndOf, lineStartOf } from '../../document/lines';
import { CONFIG_FILE } from '../../workspace/config';
import { nameOf } from '../../workspace/paths';
import { Analysis } from '../analysis';
import { firstLookAt } from '../diagnostics/first-look';
import { cursorsAt } from './cursor';
import { headerKeys, headerValues, withMetadata } from './header';
import { suggestInConfig } from './providers/config';
import { ALL_PROVIDERS } from './providers/index';
import type { Completion, Suggestion } from './providers/provider';
import { snippetsFor } from './snippets';

/** Typed at the cursor of a second snapshot, so that half-written YAML parses and the place can be found in the model. */
const STAND_IN = 'zzcursor';

/** It may have to render again all that reads the file, so it pauses between the steps of that. */
export function* completing(
  analysis: Analysis,
  file: string,
  offset: number,
  text = analysis.snapshot.text(file) ?? '',
): Generator<void, Completion[]> {
  const before = text.slice(lineStartOf(text, offset), offset);
  const after = text.slice(offset, lineEndOf(text, offset));
  if (/(?:^|\s)#/.test(before)) return [];
  function* ask(start: number, end: number, typed: string, on: 'key' | 'value'): Generator<void, Suggestion[]> {
    const edited = withMetadata(file, text.slice(0, start) + typed + text.slice(end), start, STAND_IN);
    const whole = new Analysis(analysis.snapshot.withTexts([[file, edited]]), {
      ...analysis.options,
      openFiles: [file],
    });
    // Its fields are the same in every chart, so the apps that use it need not be rendered again.
    const trial = nameOf(file) === CHART_FILE ? firstLookAt(whole, file) : whole;
    const cursor = start + typed.indexOf(STAND_IN);
    if (file === CONFIG_FILE) return suggestInConfig(trial.snapshot, cursor, on);
    while (trial.model.step()) yield;
    const cursors = cursorsAt(trial, file, cursor).filter((cursor) => cursor.on === on);
    const hide = (shown: string): string => trial.secrets.hide(shown, [{ file, start: 0, end: 0 }]);
    return cursors
      .flatMap((cursor) => ALL_PROVIDERS.flatMap((provider) => provider.complete?.(cursor, cursor.context) ?? []))
      .filter(({ label }) => hide(label) === label)
      .map((suggestion) => ({ ...suggestion, detail: suggestion.detail && hide(suggestion.detail) }));
  }

  // Only at the top level is anything asked of the analysis as it is.
  while (!/^\s/.test(before) && nameOf(file) !== CHART_FILE && analysis.model.step()) yield;
  const header = file === CONFIG_FILE ? undefined : headerValues(analysis, file, text, offset);
  if (header) return header;

  const completions: Completion[] = [];
  const [, margin, partialKey] = /^(\s*(?:-\s+)*|.*[{,]\s*)([\w./-]*)$/.exec(before) ?? [];
  if (margin !== undefined && partialKey !== undefined && !/\{\{-?\s*$/.test(margin)) {
    const rest = /^[\w./-]*/.exec(after)?.[0] ?? '';
    const hasColon = after.slice(rest.length).startsWith(':');
    const replaces = { file, start: offset - partialKey.length, end: offset + rest.length };
    const dashes = /[{,]\s*$/.test(margin) ? undefined : margin.trimStart().length;
    for (const { label, detail, holds } of yield* ask(
      replaces.start,
      replaces.end,
      hasColon ? STAND_IN : `${STAND_IN}: `,
      'key',
    )) {
      const below =
        dashes === undefined || !holds || holds === 'scalar'
          ? ' '
          : `\n${' '.repeat(dashes + 2)}${holds === 'list' ? '- ' : ''}`;
      completions.push({ label, detail, kind: 'key', replaces, text: hasColon ? label : `${label}:${below}` });
    }
    if (margin === '' && file !== CONFIG_FILE)
      completions.push(...headerKeys(analysis, text, replaces, hasColon), ...snippetsFor(analysis, text, replaces));
    if (!/[-,]\s*$/.test(margin)) return distinct(completions);
  }

  const [, quote = '', partial = ''] =
    /(?:^\s*(?:-\s+)*(?:[^\s"':]+:\s+)?(?![\s[{])|[[{,]\s*(?:[\w./-]+:\s+)?)(["']?)((?:(?<=["'].*).|[^[\]{}])*)$/.exec(
      before.slice(-500),
    ) ?? [];
  const closing = quote && !after.includes(quote) ? quote : '';
  const rest = /^[\w./=-]*/.exec(after)?.[0] ?? '';
  for (const { label, detail, replaces, unquoted, isPreferred } of yield* ask(
    offset,
    offset,
    STAND_IN + closing,
    'value',
  )) {
    const length = replaces ?? partial.length;
    const isWhole = !quote && length === partial.length && !unquoted;
    completions.push({
      label,
      detail,
      kind: 'value',
      isPreferred,
      replaces: { file, start: offset - length, end: offset + rest.length },
      text: isWhole ? scalarText(label) : label + closing,
    });
  }
  return distinct(completions);
}

/** Of several with one label the first stays, since the schema's bare facts come last. */
function distinct(completions: readonly Completion[]): Completion[] {
  const seen = new Set<string>();
  return completions.filter(
    ({ kind, label }) => !label.includes(STAND_IN) && seen.size < seen.add(`${kind} ${label}`).size,
  );
}
