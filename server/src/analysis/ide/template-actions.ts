import { type ChartUse, isApp, type RenderUnit } from '../../deployment/model';
import { at, entryAt, rawTextAt } from '../../document/access';
import { goJson } from '../../document/json';
import { covers, type Location } from '../../document/origin';
import { isFullyKnown, type Path, type Value } from '../../document/value';
import { HIDDEN_VALUE } from '../../semantic/sensitivity/known-secrets';
import { listed } from '../../semantic/wording';
import { type Action, nodesIn, type Operand, operandsIn, TemplateSyntaxError } from '../../template/ast';
import { groupBy } from '../../util/group-by';
import { templateOf } from '../../workspace/documents';
import type { Analysis } from '../analysis';
import { cursorsIn, unitsReading } from './cursor';
import { code, type Explanation } from './providers/provider';

const MAX_VALUES = 5;

/** The `.Values.a.b` at an offset of a chart's template, as far as the field under the cursor. */
function valuesPathAt(analysis: Analysis, file: string, offset: number): { path: Path; operand: Operand } | undefined {
  const template = templateOf(analysis.snapshot, file);
  if (!template || template instanceof TemplateSyntaxError) return undefined;
  const nodes = [template, ...template.defines.values()].flatMap(({ body }) => [...nodesIn(body)]);
  const pipelines = nodes.flatMap((node) =>
    node.type === 'choice'
      ? node.branches.flatMap(({ test }) => test ?? [])
      : 'pipeline' in node
        ? (node.pipeline ?? [])
        : [],
  );
  const operand = pipelines
    .flatMap((pipeline) => [...operandsIn(pipeline)])
    .find(({ start, end, fields }) => start <= offset && offset <= end && fields[0] === 'Values');
  if (!operand) return undefined;
  const fieldsAfter = template.source.text.slice(offset + 1, operand.end).split('.').length - 1;
  return { path: operand.fields.slice(1, Math.max(2, operand.fields.length - fieldsAfter)), operand };
}

function chartsRendering(analysis: Analysis, file: string): ChartUse[] {
  const charts = unitsReading(analysis, file).flatMap((unit) => unit.charts.filter(({ rendered }) => rendered));
  const isItsChart = ({ origin, unit }: ChartUse): boolean =>
    unit.files.has(file) && file.startsWith(`${origin.file.replace(/Chart\.yaml$/, '')}templates/`);
  return charts.filter(
    (chart) =>
      isItsChart(chart) ||
      chart.unit.resources.some((resource) => resource.template === file && resource.chart === chart),
  );
}

/** Where the `.Values.x` at an offset is set. */
export function valuesDefinitionsAt(analysis: Analysis, file: string, offset: number): Location[] {
  const found = valuesPathAt(analysis, file, offset);
  return found
    ? chartsRendering(analysis, file).flatMap(({ value }) => entryAt(value, ...found.path)?.keyOrigin ?? [])
    : [];
}

/** What the template action at an offset gives, in each app that renders it. */
export function explainAction(
  analysis: Analysis,
  file: string,
  offset: number,
): { explanation: Explanation; at: Location } | undefined {
  const template = analysis.snapshot.text(file)?.includes('{{') ? templateOf(analysis.snapshot, file) : undefined;
  if (!template || template instanceof TemplateSyntaxError) return undefined;
  const shown = (root: Value, path: Path): string =>
    describeValue(at(analysis.secrets.around(file).shown(root), ...path));
  const read = valuesPathAt(analysis, file, offset);
  if (read) {
    const results = chartsRendering(analysis, file).map(({ unit, value }) => ({
      unit,
      text: shown(value, read.path),
    }));
    return describe(code(`.Values.${read.path.join('.')}`), results, {
      file,
      start: read.operand.start,
      end: read.operand.end,
    });
  }
  const action = [...nodesIn(template.body)].find(
    (node): node is Action => node.type === 'action' && node.start <= offset && offset < node.end,
  );
  if (!action) return undefined;
  const isFromAction = (place: Location): boolean => covers(place, file, offset) && place.start >= action.start;
  const units = unitsReading(analysis, file).filter(({ role }) => role !== 'partial');
  const results = units.flatMap((unit) =>
    cursorsIn(analysis, unit, (origin) => isFromAction(origin.via ?? origin))
      .filter(({ resource, on }) => resource?.template === file && on === 'value')
      .map(({ root, path }) => ({
        unit,
        text: `${code(String(path.findLast((step) => typeof step === 'string')))}: ${shown(root, path)}`,
      })),
  );
  return describe('Renders to', results, { file, start: action.start, end: action.end });
}

function describeValue(value: Value | undefined): string {
  if (!value) return 'not set';
  if (!isFullyKnown(value)) return 'not known offline';
  return rawTextAt(value) === HIDDEN_VALUE ? 'hidden' : code(goJson(value, { escapesHtml: false }));
}

function describe(
  title: string,
  results: readonly { unit: RenderUnit; text: string }[],
  where: Location,
): { explanation: Explanation; at: Location } | undefined {
  const lines = [...groupBy(results, ({ text }) => text)].map(([text, group]) => {
    const names = group.flatMap(({ unit }) => (isApp(unit) ? unit.name : unit.tree.profile) ?? []);
    return `- ${text}${names.length > 0 ? ` (${listed(names.map(code), 3)})` : ''}`;
  });
  const more = lines.length > MAX_VALUES ? [`- and ${lines.length - MAX_VALUES} more`] : [];
  return lines.length === 0
    ? undefined
    : { explanation: { title, paragraphs: [[...lines.slice(0, MAX_VALUES), ...more].join('\n')] }, at: where };
}
