import type { ChartUse } from '../../../deployment/model';
import { at, entriesAt, formatPath } from '../../../document/access';
import { lineStartOf } from '../../../document/lines';
import { setIn } from '../../../document/update';
import { isNull, mapping, toPlain } from '../../../document/value';
import { type Default, valuesOfChart, ValuesPlace } from '../../../semantic/helm/values-place';
import { secretsInText } from '../../../semantic/sensitivity/in-text';
import { secretsAround } from '../../../semantic/sensitivity/known-secrets';
import { masked } from '../../../semantic/sensitivity/ranges';
import { topZone } from '../../../semantic/sensitivity/zone';
import { memoize } from '../../../util/memoize';
import { code, type CursorContext, type Provider, type Suggestion } from './provider';

const MAX_COMMENT_LINES = 12;

/** The values of any chart that can be read: its keys, their defaults, and its own comments on them. */
export const valuesProvider: Provider = {
  hover(cursor) {
    const place = placeAt(cursor);
    const paragraphs = place && cursor.chart ? describe(place, cursor.chart, cursor) : [];
    return paragraphs.length > 0 ? { title: code(formatPath(cursor.path)), paragraphs } : undefined;
  },

  complete(cursor) {
    const { chart, root, path, on } = cursor;
    const place = placeAt(cursor, on === 'key' ? -1 : undefined);
    if (!place || !chart) return [];
    if (on === 'value') return choicesAt(place);
    const file = cursor.value.origin.file;
    const taken = entriesAt(root, ...path.slice(0, -1)).flatMap(({ key, keyOrigin }) =>
      keyOrigin.file === file ? key : [],
    );
    return [...place.keys()]
      .filter((key) => !taken.includes(key) && /^[\w./-]+$/.test(key))
      .map((label): Suggestion => {
        const child = place.child(label);
        const kind = child.default?.kind ?? (child.keys().size > 0 ? 'map' : 'scalar');
        return {
          label,
          detail: describe(child, chart, cursor).join('\n\n'),
          holds: kind === 'unknown' ? 'scalar' : kind,
        };
      });
  },

  definition(cursor) {
    const place = cursor.on === 'key' ? placeAt(cursor) : undefined;
    return place ? defaultsElsewhere(place, cursor).map(({ entry }) => entry.keyOrigin) : [];
  },
};

function placeAt({ chart, path }: CursorContext, end?: number): ValuesPlace | undefined {
  const values = chart && valuesOfChart(chart);
  return values && ValuesPlace.topOf(values).at(path.slice(0, end));
}

function defaultsElsewhere({ defaults }: ValuesPlace, { value }: CursorContext): Default[] {
  return defaults.filter(({ chart, entry }) => entry.key !== '' && chart.file !== value.origin.file);
}

const secretsOf = memoize(({ unit }: ChartUse) => secretsAround([unit]));

function describe(place: ValuesPlace, chart: ChartUse, cursor: CursorContext): string[] {
  const defaults = defaultsElsewhere(place, cursor);
  const comment = defaults.map(commentOn).find(Boolean) ?? place.schemas.map((one) => one.description).find(Boolean);
  const value = defaults[0]?.entry.value;
  const isSection = value?.kind === 'map' && value.entries.size > 0;
  const shown = value && !isSection && at(secretsOf(chart).shown(setIn(mapping(), place.path, value)), ...place.path);
  const choices = place.schemas.flatMap((schema) => schema.choices);
  return [
    place.isTop && place.path.length > 0 && `The values of the dependency ${code(place.chart.name)}.`,
    comment && block(masked(comment, secretsInText(comment, topZone(), {}))),
    (shown || isNull(value)) && `The chart's default: ${code(JSON.stringify(shown ? toPlain(shown) : null))}.`,
    choices.length > 0 &&
      `Choices: ${choices
        .slice(0, 20)
        .map((choice) => code(JSON.stringify(choice)))
        .join(', ')}.`,
  ].filter((paragraph) => typeof paragraph === 'string' && paragraph !== '') as string[];
}

/** The comment lines straight above a key, without the marks of helm-docs and its like. */
function commentOn({ chart: { text }, entry: { keyOrigin } }: Default): string {
  const start = lineStartOf(text, keyOrigin.start);
  const above = text
    .slice(Math.max(0, start - 4000), start)
    .split(/\r?\n/)
    .slice(0, -1);
  const isOwn = (line: string): boolean => line.search(/\S/) <= keyOrigin.start - start && /^\s*#/.test(line);
  const lines = above
    .slice(above.findLastIndex((line) => !isOwn(line)) + 1)
    .map((line) => line.replace(/^\s*#+ ?/, ''));
  return lines
    .slice(
      Math.max(
        0,
        lines.findLastIndex((line) => line.startsWith('-- ')),
      ),
    )
    .filter((line) => !/^@(?:default|schema|section|ignore)/.test(line))
    .slice(0, MAX_COMMENT_LINES)
    .map((line) => line.replace(/^-- |^@param \S+ /, '').trimEnd())
    .join('\n')
    .trim();
}

/** Text as a Markdown code block, so that nothing in it can become a link, image or command. */
function block(text: string): string {
  const shown = text.slice(0, 2000).replace(/[^\P{Cc}\n]/gu, ' ');
  const fence = '`'.repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}text\n${shown}\n${fence}`;
}

function choicesAt(place: ValuesPlace): Suggestion[] {
  const usual = place.default;
  const isFlag = usual?.kind === 'scalar' && typeof usual.value === 'boolean';
  return (isFlag ? [true, false] : place.schemas.flatMap((schema) => schema.choices))
    .filter((choice) => choice !== '' && ['string', 'number', 'boolean'].includes(typeof choice))
    .map((choice) => ({ label: String(choice), unquoted: typeof choice !== 'string' }));
}
