import { conflictMarkerIn } from '../../document/conflicts';
import { lineAt } from '../../document/lines';
import type { Location } from '../../document/origin';
import { rewrite } from '../../rules/fix';
import { ALL_RULES, invalidConfig, unusedSuppression } from '../../rules/index';
import type { Rule } from '../../rules/rule';
import { didYouMean } from '../../util/spelling';
import { CONFIG_FILE, configOf } from '../../workspace/config';
import type { Snapshot } from '../../workspace/snapshot';
import type { Finding } from './finding';
import { silences, suppressionsIn } from './suppressions';

// These findings are about the other rules, so no rule can make them itself.

/** Why a text is no rule's id, with the id that may be meant; `undefined` if it is one. */
export function describeUnknownRule(id: string): { message: string; meant?: string } | undefined {
  const ids = ALL_RULES.map((rule) => rule.id);
  if (ids.includes(id)) return undefined;
  const meant = ids.find((known) => known.endsWith(`/${id}`)) ?? didYouMean(id, ids);
  return { message: `There is no rule "${id}"${meant ? `; did you mean ${meant}?` : '.'}`, meant };
}

export function configFindings(snapshot: Snapshot): Finding[] {
  const { problems, rules } = configOf(snapshot);
  const unknownRules = [...rules].flatMap(([id, { at }]) => {
    const unknown = describeUnknownRule(id);
    return unknown ? { at, message: unknown.message } : [];
  });
  const text = snapshot.text(CONFIG_FILE) ?? '';
  const conflict = conflictMarkerIn(CONFIG_FILE, text);
  const mistakes = conflict
    ? [{ at: conflict, message: 'This file has an unresolved merge conflict.' }]
    : [...problems, ...unknownRules];
  const isPasted = ({ start }: Location): boolean => lineAt(text, start).includes('\u00a0');
  return mistakes.map(({ at, message }) => ({
    rule: invalidConfig.id,
    severity: invalidConfig.severity,
    at,
    message: isPasted(at) && !message.includes('no-break') ? `${message} (this line has a no-break space)` : message,
    related: [],
    fixes: [],
  }));
}

export function suppressionFindings(
  snapshot: Snapshot,
  file: string,
  findings: readonly Finding[],
  rulesThatRan: readonly Rule[],
): Finding[] {
  return suppressionsIn(snapshot, file).flatMap((suppression): Finding[] => {
    const { rule, at } = suppression;
    const common = { rule: unusedSuppression.id, at, related: [] };
    const unknown =
      rule === '' ? { message: 'This comment names no rule, so it silences nothing.' } : describeUnknownRule(rule);
    if (unknown) {
      const fixes = unknown.meant
        ? [
            {
              title: `Change to ${unknown.meant}, which is then silenced`,
              safe: false,
              intents: [rewrite(at, unknown.meant)],
            },
          ]
        : [];
      return [{ ...common, severity: 'warning', message: unknown.message, fixes }];
    }
    const isUsed = findings.some((finding) => finding.at.file === file && silences(suppression, finding));
    if (isUsed || rule === unusedSuppression.id || !rulesThatRan.some(({ id }) => id === rule)) return [];
    return [{ ...common, severity: 'info', message: `${rule} finds nothing here, so this comment can go.`, fixes: [] }];
  });
}
