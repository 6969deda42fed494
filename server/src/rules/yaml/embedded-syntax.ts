import type { KubernetesObject } from '../../deployment/model';
import { entriesAt, rawTextAt } from '../../document/access';
import { isJson, jsonMistakesIn, type Mistake, withoutJsonStrings } from '../../document/json-syntax';
import { derivedFrom } from '../../document/origin';
import { AFTER_END, readDocuments, textOf } from '../../document/read';
import { originIn } from '../../document/relocate';
import { plainReason, syntaxCauseAt } from '../../document/syntax-causes';
import { fileText, isCertain, tracedFrom, type TracedText } from '../../document/traced-text';
import type { Entry, Path } from '../../document/value';
import { clusterSecretOf } from '../../semantic/argocd/known-clusters';
import { EXTERNAL_SECRET_TYPES, PUSH_SECRET_TYPES, templatePathOf } from '../../semantic/eso/kinds';
import { yaml } from '../examples';
import type { Rule } from '../rule';

/** Text that a program fills in, before the file is parsed. */
const PLACEHOLDER = anyOf('g', [
  /\{\{\{\w+\}\}\}|\{\{.{0,200}?\}\}|\[\[ .{0,200}? \]\]|<%=.{0,200}?%>/,
  /(?:\$\w{0,20}|[%#])\{(?:[^{}\n]|\{[^{}\n]{0,200}\}){0,200}\}#?|\$\([^")\n]{0,200}\)|\$\w+/,
  /<<[^"<>\s]{1,200}>>|~\w+:[^"~\s]{1,200}~/,
  /<[A-Za-z][^"<>\n]{0,200}>|%%?[\w.:()-]{1,200}%%?|%\(\w+\)s|@@?[\w.-]{1,200}@@?|__\w{1,200}__/,
  /(?<=\n {0,40})[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,200}(?= {0,40}\r?\n)/, // YOUR_KEY_HERE, alone on its line
]);
/** A template that chooses or repeats text, trims it, or prints several lines. */
const STRUCTURAL = anyOf('m', [
  /\{%|<%[^=]|^\s*#@|\{\{-|-\}\}/,
  /(?:\{\{|\[\[|%\{)~? ?(?:(?:if|range|with|for|define|end)\b|[#/])/,
  /\{\{[^\n}]{0,200}(?:$|indent|[Yy]aml|:=)/,
]);

function anyOf(flags: string, patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}

const settings = (port: string): string => yaml`
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    config.yaml: |
      server:
        host: 0.0.0.0
      ${port}
`;

export const embeddedSyntax: Rule = {
  id: 'yaml/embedded-syntax',
  severity: 'warning',
  types: ['ConfigMap', 'Secret', ...EXTERNAL_SECRET_TYPES, ...PUSH_SECRET_TYPES],
  docs: {
    summary: 'A YAML or JSON file inside a ConfigMap, a Secret or an External Secrets template cannot be parsed.',
    why: `To Kubernetes it is only text, so the sync succeeds, and the program that reads the file fails when it next starts.
The rule reads keys that end in \`.yaml\`, \`.yml\` or \`.json\`, and the \`config\` of an Argo CD cluster's Secret. It is quiet on what that program may well accept: JSON with comments or with several different values in a row,
YAML tags and repeated keys, a template with conditions or loops, and a mistake next to a placeholder. An Application's inline Helm values are
left to yaml/syntax.`,
    bad: { 'web/settings.yaml': settings(' port: 8080') },
    good: { 'web/settings.yaml': settings('  port: 8080') },
  },

  *checkManifest(manifest) {
    for (const path of placesOfFiles(manifest)) {
      for (const entry of entriesAt(manifest.value, ...path)) {
        const isJsonFile = /\.json$/.test(entry.key) || (entry.key === 'config' && clusterSecretOf(manifest));
        const format = isJsonFile ? 'JSON' : /\.ya?ml$/.test(entry.key) ? 'YAML' : undefined;
        const source = format && contentOf(entry, manifest.type === 'Secret' && path[0] === 'data');
        if (!source) continue;
        for (const mistake of (format === 'JSON' ? mistakesInJson : mistakesInYaml)(source.text)) {
          const line = source.text.slice(0, mistake.start).split('\n').length;
          // The YAML parser's words may quote the text.
          const reason = format === 'JSON' || manifest.type === 'ConfigMap' ? `: ${mistake.reason}` : '';
          const at = originIn(source, mistake.start, mistake.end) ?? entry.keyOrigin;
          yield {
            at,
            message: `${entry.key} is not valid ${format} at its line ${line}${reason}. The sync succeeds, and the program that reads the file fails.`,
            related: at.file === entry.keyOrigin.file ? [] : [{ at: entry.keyOrigin, message: 'It becomes this key' }],
            restsOnAbsence: manifest.template !== undefined,
          };
        }
      }
    }
  },
};

function placesOfFiles(manifest: KubernetesObject): Path[] {
  if (manifest.type === 'ConfigMap') return [['data']];
  return manifest.type === 'Secret' ? [['stringData'], ['data']] : [[...templatePathOf(manifest), 'data']];
}

/** The file's text, if all of it is known. */
function contentOf({ value, keyOrigin }: Entry, isEncoded: boolean): TracedText | undefined {
  const source = value.kind === 'scalar' ? textOf(value) : undefined;
  if (!source || !isCertain(source)) return undefined;
  if (!isEncoded) return source;
  const encoded = rawTextAt(value) ?? '';
  const text = /^[A-Za-z\d+/=\s]*$/.test(encoded) ? Buffer.from(encoded, 'base64').toString() : '';
  return /[\0\uFFFD]/.test(text) ? undefined : tracedFrom(text.replace(/^\uFEFF/, ''), derivedFrom(keyOrigin));
}

/** Digits fit inside a string and in place of a value, in both formats. */
const filledIn = (text: string): string => text.replace(PLACEHOLDER, ({ length }) => '1'.repeat(length));

function mistakesInJson(text: string): Mistake[] {
  if (isJson(text) || STRUCTURAL.test(text)) return [];
  const filled = filledIn(text);
  const bare = withoutJsonStrings(filled);
  // A text that does not even start as JSON is some other format, or stands for the file.
  if (/\/\/|\/\*|#/.test(bare) || !/^\s*[{[]/.test(bare)) return [];
  const repeat = repeatIn(text);
  if (repeat) return [repeat];
  const isFilled = (offset: number): boolean => bare[offset] === '1' && text[offset] !== '1';
  // Outside a string, a placeholder may bring its own keys and commas.
  return jsonMistakesIn(filled).filter(({ start, end }) => {
    let from = start - 1;
    while (from > 0 && /[\s,]/.test(bare.charAt(from))) from--;
    for (let offset = from; offset < end; offset++) if (isFilled(offset)) return false;
    return true;
  });
}

/** Values in a row may be a stream, but not if they are one document of several lines that was written twice. */
function repeatIn(text: string): Mistake | undefined {
  const end = /\n[}\]]\s*(?=[{[])/.exec(text);
  if (!end) return undefined;
  const start = end.index + end[0].length;
  const first = text.slice(0, start).trim();
  return text.startsWith(first, start) && isJson(first)
    ? { start, end: start + 1, reason: 'the whole document comes a second time' }
    : undefined;
}

function mistakesInYaml(text: string): Mistake[] {
  if (STRUCTURAL.test(text)) return [];
  const filled = filledIn(text);
  // Either reading may be the program's.
  const problem = (filled === text || problemIn(text)) && problemIn(filled);
  if (!problem) return [];
  const [lines, filledLines] = [text.split('\n'), filled.split('\n')];
  const line = text.slice(0, problem.start).split('\n').length - 1;
  const isInDoubt = filledLines.some(
    (one, index) => one !== lines[index] && (/^\s*1+\s*$/.test(one) || index === line || index === line - 1),
  );
  return isInDoubt ? [] : [problem];
}

/** Other readers than Kubernetes' take keys that are not scalars, anchors from elsewhere, and merges of a tag's result. */
const TOLERATED = /^(?:A key must be|A value that starts with|No anchor|Only maps can be merged|Could not resolve tag)/;

function problemIn(text: string): Mistake | undefined {
  const problem = readDocuments(fileText('embedded', text)).find((one) => one.problem)?.problem;
  if (problem?.cause !== 'syntax' || problem.message === AFTER_END || TOLERATED.test(problem.message)) return undefined;
  const { start, end } = problem.at;
  const reason = problem.isIgnored ? 'this line is indented less than the first' : plainReason(problem.message);
  return syntaxCauseAt(text, start) ?? { start, end, reason };
}
