import { COMPONENT_NAMES } from '../../catalog/version';
import type { Versions } from '../../catalog/versions';
import { at, spellingAt } from '../../document/access';
import type { Fix } from '../../rules/fix';
import type { Problem, Rule } from '../../rules/rule';

/** How a problem is weakened, because a version that our data lacks may make it untrue. */
export interface Hedge {
  readonly caveat?: string;
  readonly fixes: readonly Fix[];
}

export function hedge(problem: Problem, rule: Rule, unitVersions: Versions): Hedge {
  const { fixes = [], newerChart, restsOn = rule.restsOn } = problem;
  const doubted = (caveat: string): Hedge => ({
    caveat,
    fixes: leftToPeople(fixes, ({ intents }) => intents.some(discards)),
  });
  if (newerChart) return doubted(`The ${newerChart} chart in use is newer than Synclint's data, and may differ.`);
  if (!restsOn || restsOn === 'nothing') return { fixes };

  const { component, facts, versions = unitVersions } = restsOn;
  const sources = versions.sourcesOf(component);
  // What ended in a known version needs no guess about later ones.
  const hasEnded = (problem.inVersions?.[component] ?? rule.inVersions?.[component])?.before !== undefined;
  if (hasEnded) return { fixes };
  // With no version found the claim stands, but the name may still be a newer version's.
  if (sources.length === 0 && facts === 'names')
    return { fixes: leftToPeople(fixes, ({ intents }) => intents.every(({ op }) => op === 'remove')) };
  if (!versions.isBeyondData(component, facts)) return { fixes };
  const is = sources.some(({ orNewer }) => orNewer) ? 'may be' : 'is';
  const outcome = facts === 'names' ? 'allow it' : 'behave differently';
  return doubted(`The ${COMPONENT_NAMES[component]} in use ${is} newer than Synclint's data, and may ${outcome}.`);
}

function leftToPeople(fixes: readonly Fix[], isRisky: (fix: Fix) => boolean): Fix[] {
  return fixes.map((fix) => (isRisky(fix) ? { ...fix, safe: false, needsJudgement: true } : fix));
}

/** Whether something that the author wrote is lost. No version tells two names apart by case alone. */
function discards(intent: Fix['intents'][number]): boolean {
  if (intent.op === 'append') return false;
  if (intent.op === 'rename') return String(intent.path.at(-1)).toLowerCase() !== intent.key.toLowerCase();
  if (intent.op !== 'set') return true;
  const written = at(intent.subject.value, ...intent.path);
  if (!written) return false;
  const text = spellingAt(written);
  if (text === undefined || typeof intent.value === 'object') return true;
  const kept = itemsIn(String(intent.value));
  return itemsIn(text).some((item) => !kept.includes(item));
}

/** Annotations hold lists with commas. */
function itemsIn(text: string): string[] {
  return text
    .toLowerCase()
    .split(/\s*,\s*/)
    .filter(Boolean);
}
