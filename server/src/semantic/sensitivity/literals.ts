import { type Range, shifted } from './ranges';

/** A template action on one line. The second form is for one whose quotes are escaped. */
export const ACTION = /\{\{(?:"(?:[^"\\\n]|\\.){0,400}"|`[^`\n]{0,400}`|[^\n"`]){0,400}?\}\}|\{\{.{0,400}?\}\}/g;

const STRING = /\\"(.*?)\\"|"((?:[^"\\]|\\.)*)"|`([^`]*)`/dg;
const TAKES_A_NAME =
  /\b(?:include|template|define|required|fail|eq|ne|dig|Get|Glob|(?:index|get|hasKey|lookup) +\S+)(?: +\\?["`][^"`]*["`])* +$/;
/** `p{{assw}}ord` is no action. */
const READS_OR_CONTROLS =
  /[.$"`]|^\{\{-?[\s(]*(?:end|else|rand(?:Alpha|AlphaNum|Ascii|Numeric|Bytes|Int)|uuidv4|now)\b/;
const REFERENCE =
  /^(?:\$?\$\{[\w.-]+\}|\$(?:\{env:|__env\{)\w+\}|os\.environ\/\w+|\$[a-z-]+-(?:token|secret|password|key)|\/(?:etc|var|run)\/[\w./-]+|\$\(\w+\)|\$[A-Z][A-Z_]*|\$[a-z][\w-]*[.:][A-Za-z][\w.:-]*|<(?:path|secret):[^<>]+>|<[A-Z_]+>|(?:ref\+\w+|op):\/\/\S+|\{\{ *[\w-]+ *\}\})$/;

/** Of a secret value, the parts that are written out: not its template actions or its references to other places. */
export function literalsIn(text: string): Range[] {
  if (REFERENCE.test(text.trim())) return [];
  const ranges: Range[] = [];
  let [from, isInEscapedAction, hasActions] = [0, false, false];
  const addText = (end: number): void => {
    if (isInEscapedAction) ranges.push(...shifted(stringsIn(text.slice(from, end)), from));
    else
      for (const { 0: line, index } of text.slice(from, end).matchAll(/\S(?:.*\S)?/g))
        if (!hasActions || /[\p{L}\p{N}]/u.test(line))
          ranges.push({ start: from + index, end: from + index + line.length });
  };
  for (const { 0: action, index } of text.matchAll(ACTION)) {
    if (!READS_OR_CONTROLS.test(action)) continue;
    hasActions = true;
    addText(index);
    ranges.push(...shifted(stringsIn(action), index));
    from = index + action.length;
    isInEscapedAction = /["`]\{\{-? ?["`]/.test(action);
  }
  addText(text.length);
  return ranges;
}

function stringsIn(action: string): Range[] {
  return [...action.matchAll(STRING)].flatMap((match) => {
    const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
    const content = action.slice(start, end);
    const isText = /[\p{L}\p{N}]/u.test(content.replace(/%[a-z]|\\n/g, ''));
    return isText && !TAKES_A_NAME.test(action.slice(0, match.index)) ? shifted(literalsIn(content), start) : [];
  });
}
