import { describeUnknownRule } from '../analysis/diagnostics/housekeeping';
import { ALL_RULES } from '../rules/index';
import { ruleReference } from '../rules/reference';
import { searchRules } from '../rules/search';
import { ruleNamed } from './rules';
import { styled } from './terminal';
import { UsageError } from './usage-error';

/** Prints the page of a rule, or of the rule that best fits an error message. */
export function explain(words: readonly string[]): void {
  const text = words.join(' ').trim();
  const isId = /^[a-z]+\/[\w-]*$/.test(text) || (!/\s/.test(text) && describeUnknownRule(text)?.meant !== undefined);
  const { best, others } = isId ? { best: ruleNamed(text), others: [] } : searchRules(ALL_RULES, text);
  // The text is not repeated, as a pasted message may hold a secret.
  if (!best && others.length === 0)
    throw new UsageError('No rule page has those words. `synclint rules` lists the rules.');
  const list = others.map(({ id, docs }) => `- ${styled('bold', id)}: ${docs.summary}\n`).join('');
  const heading = best
    ? '\n## Other rules that may fit'
    : 'These rules may fit; `synclint explain RULE` prints a page.';
  process.stdout.write(`${best ? ruleReference(best) : ''}${list && `${heading}\n\n${list}`}`);
}
