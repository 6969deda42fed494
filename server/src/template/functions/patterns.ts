import { compileRegex, type Regex } from '../../util/regex';
import { type Functions, TemplateFailure } from '../data';
import { type Arguments, nilIfEmpty, pure } from './define';

function regexIn(args: Arguments): Regex {
  const regex = compileRegex(args.string(0), args.call.cache);
  if (!regex) throw new TemplateFailure('a regular expression does not compile');
  args.call.spend(args.string(1).length >> 2);
  return regex;
}

interface Found {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The matches in the second argument as Go finds them: no empty match directly after another. */
function findAll(args: Arguments, template?: string): Found[] {
  const matcher = regexIn(args).matcher(args.string(1));
  const found: Found[] = [];
  const group = (name: string): string => {
    try {
      return matcher.group(/^\d+$/.test(name) ? Number(name) : name) ?? '';
    } catch {
      return '';
    }
  };
  while (matcher.find()) {
    const [start, end] = [matcher.start(), matcher.end()];
    if (start === end && found.at(-1)?.end === start) continue;
    const text = template?.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (all, braced?: string, bare?: string) =>
      all === '$$' ? '$' : group(braced ?? bare ?? ''),
    );
    found.push({ start, end, text: text ?? group('0') });
    args.call.spend(1 + ((text?.length ?? 0) >> 6));
  }
  return found;
}

function replaceAll(args: Arguments, template: string): string {
  const subject = args.string(1);
  const found = findAll(args, template);
  return (
    found.map(({ start, text }, index) => subject.slice(found[index - 1]?.end ?? 0, start) + text).join('') +
    subject.slice(found.at(-1)?.end ?? 0)
  );
}

const limitIn = (args: Arguments): number | undefined => (args.integer(2) < 0 ? undefined : args.integer(2));

export const PATTERN_FUNCTIONS: Functions = {
  regexMatch: pure(
    (args) =>
      compileRegex(args.string(0), args.call.cache) !== undefined && regexIn(args).matcher(args.string(1)).find(),
  ),
  regexFind: pure((args) => findAll(args)[0]?.text ?? ''),
  regexFindAll: nilIfEmpty(
    pure((args) =>
      findAll(args)
        .slice(0, limitIn(args))
        .map(({ text }) => text),
    ),
  ),
  regexReplaceAll: pure((args) => replaceAll(args, args.string(2))),
  regexReplaceAllLiteral: pure((args) => replaceAll(args, args.string(2).replaceAll('$', '$$$$'))),
  regexQuoteMeta: pure((args) => args.string(0).replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')),
  regexSplit: pure((args) => {
    const found = findAll(args);
    if (args.integer(2) === 0 || found.some(({ start, end }) => start === end)) return undefined;
    const cuts = found.slice(0, (limitIn(args) ?? Infinity) - 1);
    return [...cuts, undefined].map((cut, index) => args.string(1).slice(cuts[index - 1]?.end ?? 0, cut?.start));
  }),
};
