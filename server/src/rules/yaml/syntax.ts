import { isTemplate } from '../../deployment/discovery';
import { isApp, lineageOf, type RenderUnit } from '../../deployment/model';
import { chartOfTemplate } from '../../deployment/entry-point';
import { rawTextAt, search } from '../../document/access';
import { conflictMarkerIn } from '../../document/conflicts';
import { lineAt } from '../../document/lines';
import type { Location } from '../../document/origin';
import { AFTER_END, type ReadProblem } from '../../document/read';
import { plainReason, syntaxCauseAt } from '../../document/syntax-causes';
import type { Value } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { rewrite } from '../fix';
import type { Problem, Rule } from '../rule';

const SETTING = 'apiVersion: longhorn.io/v1beta2\nkind: Setting\nmetadata:\n';

export const syntax: Rule = {
  id: 'yaml/syntax',
  severity: 'error',
  isContextFree: true,
  isParserCheck: true,
  docs: {
    summary: 'A manifest, values file or chart template cannot be parsed.',
    symptoms: [
      'error converting YAML to JSON',
      'did not find expected',
      'mapping values are not allowed in this context',
      'found character that cannot start any token',
    ],
    why: `Nothing in the app is rendered until it is fixed. A chart's templates are judged by what they render to, and only where nothing
unknown could be the cause. A document that may not be rendered at all gets a warning. A template of another program, outside any chart, gets no syntax errors unless an Application deploys it as it is.
Braces that stand only inside strings, as those of an ApplicationSet do, make no such template.
A line that holds only a placeholder, such as \`<ANNOTATIONS>\`, stands for lines that are not known.`,
    fix: `Closes a quote or a bracket, quotes a value, or replaces a tab or a no-break space, where the line shows what was meant. The document is
then deployed, and its other mistakes come to light, so these fixes are never made in bulk.`,
    bad: { 'storage/salvage.yaml': `${SETTING}\tname: auto-salvage\nvalue: "true"\n` },
    good: { 'storage/salvage.yaml': `${SETTING}  name: auto-salvage\nvalue: "true"\n` },
  },

  *checkUnit(unit, { snapshot }) {
    const conflicts = new Map<string, Location | undefined>();
    for (const problem of unit.problems) {
      if (problem.cause !== 'syntax') continue;
      const { file } = problem.at;
      const text = snapshot.text(file) ?? '';
      if (!conflicts.has(file)) conflicts.set(file, conflictMarkerIn(file, text));
      const conflict = conflicts.get(file);
      const isRendered = problem.at.via !== undefined || chartOfTemplate(snapshot, file) !== undefined;
      if (conflict) {
        yield { at: conflict, message: 'This file has an unresolved merge conflict.', cause: file };
      } else if (problem.inTemplate) {
        yield { at: problem.at, message: `Helm cannot parse this template: ${problem.message}.` };
      } else if (isRendered && (isFilledInFirst(unit) || printsBlankDefault(unit, lineAt(text, problem.at.start)))) {
        continue;
      } else if (isRendered || unit.role === 'app' || !isTemplate(snapshot, file)) {
        const severity = problem.maybe && !unit.isPartial ? 'warning' : undefined;
        yield { at: problem.at, severity, ...verdictOn(problem, isRendered, text), restsOnAbsence: isRendered };
      }
    }
  },
};

/** A root app that gives Helm `{{ domain }}` is itself a template, of Ansible or the like. */
function isFilledInFirst(unit: RenderUnit): boolean {
  const root = lineageOf(unit).at(-2);
  const isVariable = (value: Value): boolean =>
    /(?:^|: ["']?)\{\{ *(?!(?:end|else|now|uuidv4)\b)[a-z_][\w.]* *(?:\||\}\})/.test(rawTextAt(value) ?? '');
  return !!root && isApp(root) && root.sources.some(({ value }) => search(value, isVariable).length > 0);
}

/** A blank default waits for the values that could not be read, as in `image: {{ .Values.name }}:{{ .Values.tag }}`. */
function printsBlankDefault(unit: RenderUnit, line: string): boolean {
  const paths = Array.from(line.matchAll(/\{\{-? *\$?\.Values\.([\w.]+) *-?\}\}/g), ([, path = '']) => path.split('.'));
  return (
    !isCertain(unit, 'values') &&
    paths.some((path) => unit.charts.some(({ value }) => rawTextAt(value, ...path) === ''))
  );
}

function verdictOn(
  { at, message, isIgnored }: ReadProblem,
  isRendered: boolean,
  text: string,
): Omit<Problem, 'at'> & Partial<Problem> {
  // A template's lines are YAML only where they have no action.
  const found = at.via ? undefined : syntaxCauseAt(text, at.start);
  const cause = found && isRendered && lineAt(text, found.start).includes('{{') ? undefined : found;
  const reason = cause?.reason ?? plainReason(message);
  if (message === AFTER_END)
    return {
      severity: 'warning',
      message:
        'Everything from here to the next --- is silently dropped, since it follows a line of three dots. Write --- for that line.',
    };
  if (isIgnored)
    return {
      severity: 'warning',
      message:
        'Everything from here on is silently dropped, since the document has already ended: it began with a deeper indentation, or with a {} that is closed. Align the lines, or remove the braces.',
    };
  if (at.via)
    return {
      message: `This value is not valid YAML where a template prints it: ${reason}.`,
      related: [{ at: at.via, message: 'It is printed here' }],
    };
  if (!isRendered && !cause && /^[^"']*\{\{/.test(lineAt(text, at.start)))
    return {
      message:
        'This is not valid YAML, and no chart renders this file. Quote a value that starts with {{, or fill the template in.',
    };
  const { file } = at;
  const intents = cause?.fix?.edits.map(({ start, end, text }) => rewrite({ file, start, end }, text)) ?? [];
  return {
    at: cause ? { file, start: cause.start, end: cause.end } : at,
    message: `This is not valid YAML${isRendered ? ' once it is rendered' : ''}: ${reason}.`,
    fixes: cause?.fix
      ? [{ title: cause.fix.title, safe: false, needsJudgement: true, makesReadable: true, intents }]
      : [],
  };
}
