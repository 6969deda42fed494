import { describeUnknownRule } from '../analysis/diagnostics/housekeeping';
import { ALL_RULES, RULES_BY_ID } from '../rules/index';
import type { Rule } from '../rules/rule';
import { styled, toJson } from './terminal';
import { UsageError } from './usage-error';

export function ruleNamed(id: string): Rule {
  const rule = RULES_BY_ID.get(id);
  if (rule) return rule;
  const { message = '', meant } = describeUnknownRule(id) ?? {};
  throw new UsageError(meant ? message : `${message} \`synclint rules\` lists them.`);
}

/** The ids for the items of `--rule`: ids, or families such as `eso`. */
export function selectRules(items: readonly string[], hasBase: boolean): string[] {
  return items.flatMap((item) => {
    const family = `${item.trim().replace(/\/\*?$/, '')}/`;
    const members = ALL_RULES.filter(({ id }) => id.startsWith(family));
    if (members.length > 0) return members.map(({ id }) => id);
    const { id, needsBase } = ruleNamed(item.trim());
    if (needsBase && !hasBase) throw new UsageError(`${id} compares revisions, so it needs --base`);
    return id;
  });
}

export function listRules({ format }: { readonly format: 'text' | 'json' }): void {
  const rules = ALL_RULES.map(({ id, severity, needsBase = false, docs }) => ({
    id,
    severity,
    hasFix: docs.fix !== undefined,
    needsBase,
    summary: docs.summary,
  }));
  const width = Math.max(...rules.map(({ id }) => id.length));
  const lines = rules.map(({ id, severity, hasFix, needsBase, summary }) => {
    const traits = [hasFix ? ' (fix)' : '', needsBase ? ' (--base)' : ''].join('');
    return `${styled('bold', id.padEnd(width))}  ${severity.padEnd(7)}  ${summary}${traits}\n`;
  });
  process.stdout.write(format === 'json' ? toJson({ rules }) : lines.join(''));
}
