import { groupBy } from '../util/group-by';
import type { Rule } from './rule';

const MAX_LISTED = 5;

export interface SearchResult {
  /** Present if one rule fits clearly better than the others. */
  readonly best?: Rule;
  readonly others: readonly Rule[];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];

/** A text's words, and each pair of neighbours. */
function termsOf(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set([...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)]);
}

/** The rules whose pages fit a pasted error message, or a few words. */
export function searchRules(rules: readonly Rule[], text: string): SearchResult {
  const quoting = ranked(rules, (rule) => quotedWords(rule, text));
  const [first, second] = quoting;
  if (first && first.score > (second?.score ?? 0)) return { best: first.rule, others: rulesOf(quoting.slice(1)) };
  return { others: rulesOf(first ? quoting : byWords(rules, text)) };
}

/** How many words of a rule's longest symptom the text has, if it has all its parts in order. */
function quotedWords({ docs }: Rule, text: string): number {
  const pasted = ` ${wordsOf(text).join(' ')} `;
  const lengths = (docs.symptoms ?? []).map((symptom) => {
    let from = 0;
    for (const part of symptom.split('…').map(wordsOf)) {
      if (part.length === 0) continue;
      const found = pasted.indexOf(` ${part.join(' ')} `, from);
      if (found < 0) return 0;
      from = found + part.join(' ').length + 1;
    }
    return wordsOf(symptom).length;
  });
  return Math.max(0, ...lengths);
}

/** A term counts for more the fewer pages have it. A page must have a fair part of the text's words. */
function byWords(rules: readonly Rule[], text: string): Scored[] {
  const pages = new Map(
    rules.map((rule) => {
      const { summary, why, fix = '', symptoms = [] } = rule.docs;
      return [rule, termsOf([rule.id, summary, why, fix, ...symptoms].join(' '))];
    }),
  );
  const terms = [...termsOf(text)];
  const holders = groupBy(
    [...pages.values()].flatMap((page) => terms.filter((term) => page.has(term))),
    (term) => term,
  );
  const weigh = (some: readonly string[]): number =>
    some.reduce((sum, term) => sum + Math.log(1 + rules.length / (holders.get(term)?.length ?? rules.length / 10)), 0);
  const words = terms.filter((term) => !term.includes(' '));
  return ranked(rules, (rule) => {
    const has = (term: string): boolean => pages.get(rule)?.has(term) === true;
    if (weigh(words.filter(has)) < weigh(words) / 2) return 0;
    const summary = termsOf(`${rule.id} ${rule.docs.summary}`);
    return weigh(terms.filter(has)) + weigh(terms.filter((term) => summary.has(term))) / 2;
  });
}

interface Scored {
  readonly rule: Rule;
  readonly score: number;
}

function ranked(rules: readonly Rule[], scoreOf: (rule: Rule) => number): Scored[] {
  return rules
    .map((rule) => ({ rule, score: scoreOf(rule) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

function rulesOf(scored: readonly Scored[]): Rule[] {
  return scored.slice(0, MAX_LISTED).map(({ rule }) => rule);
}
