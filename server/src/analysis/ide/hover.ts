import type { Location } from '../../document/origin';
import { flowOf } from '../../semantic/sensitivity/flow';
import type { Analysis } from '../analysis';
import { cursorsAt, indexingCursors } from './cursor';
import { ALL_PROVIDERS } from './providers/index';
import type { Explanation } from './providers/provider';
import { explainAction } from './template-actions';

export interface Hover {
  readonly markdown: string;
  readonly at: Location;
}

const MAX_EXPLANATIONS = 4;

export function hoverAt(analysis: Analysis, file: string, offset: number): Hover | undefined {
  const action = explainAction(analysis, file, offset);
  if (action) return { markdown: toMarkdown([action.explanation]), at: action.at };
  const cursors = cursorsAt(analysis, file, offset);
  const explanations = ALL_PROVIDERS.flatMap((provider) =>
    cursors.flatMap((cursor) => provider.hover?.(cursor, cursor.context) ?? []).slice(0, 1),
  );
  const [first] = cursors;
  if (!first || explanations.length === 0) return undefined;
  const markdown = toMarkdown(explanations.slice(0, MAX_EXPLANATIONS));
  const { secrets } = analysis;
  // A hover may tell of anything in an app, not only of the line under the cursor.
  return { markdown: secrets.around(file).hide(secrets.hide(markdown, [first.origin])), at: first.origin };
}

/** Works out, a little at a time, what every hover in a file needs and the first would in one go. */
export function* preparingHovers(analysis: Analysis, file: string): Generator<void> {
  yield analysis.secrets.scan(file);
  for (const unit of analysis.unitsConcerning(file)) {
    yield void flowOf(unit);
    yield* indexingCursors(unit, file);
  }
}

function toMarkdown(explanations: readonly Explanation[]): string {
  const text = explanations.flatMap(({ title, paragraphs }) => [title && `**${title}**`, ...paragraphs]);
  const link = explanations.find((explanation) => explanation.link)?.link;
  return [...new Set(text), link && `[Upstream documentation](${link})`].filter(Boolean).join('\n\n');
}
