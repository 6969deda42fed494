import type { Entry } from '../../../document/value';
import { didYouMean } from '../../../util/spelling';
import type { Snapshot } from '../../../workspace/snapshot';
import { type Fix, type Intent, judgementFix, rewrite, type Rewrite, unsafeFix } from '../../fix';

const MAX_SHOWN = 60;
const MEANS_TRUE = /^(?:true|yes|on|enabled?|y|1)$/i;
const MEANS_FALSE = /^(?:false|no|off|disabled?|n|0)$/i;

/** A user's text for a message: quoted, on one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text);
}

/** The choice that a word plainly stands for. */
export function meantChoice(word: string, choices: readonly string[]): string | undefined {
  if (choices.includes(word)) return word;
  const trimmed = word.trim();
  const asBoolean = MEANS_TRUE.test(trimmed) ? 'true' : MEANS_FALSE.test(trimmed) ? 'false' : '';
  return choices.includes(asBoolean) ? asBoolean : didYouMean(word, choices);
}

/** Name and value are matched apart, so that `Prune=True` never turns into `Prune=false`. */
function meantItem(word: string, items: readonly string[]): string | undefined {
  const [name = '', value, ...rest] = word.split('=');
  const pairs = items.map((item) => item.split('='));
  const meantName = meantChoice(
    name,
    pairs.map(([known = '']) => known),
  );
  if (meantName === undefined || rest.length > 0) return undefined;
  const values = pairs.flatMap(([known, one]) => (known === meantName ? (one ?? []) : []));
  const meantValue = meantChoice(value ?? 'true', values.length > 0 ? values : ['true']);
  return meantValue && (values.length > 0 ? `${meantName}=${meantValue}` : meantName);
}

/** What a text that Argo CD takes for one unknown item was meant to say; `undefined` unless all of it is plain. */
export function meantItems(text: string, items: readonly string[]): string[] | undefined {
  if (text.length > 500) return undefined;
  const tidy = text.replace(/["'[\]]|(?:^|\s)-\s/g, ' ').replace(/\s*[=:]\s*/g, '=');
  const whole = /[,;|]/.test(tidy) ? undefined : meantItem(tidy.trim(), items);
  if (whole) return [whole];
  const meant = tidy
    .split(/[\s,;|]+/)
    .filter(Boolean)
    .map((word) => meantItem(word, items));
  return meant.length > 0 && meant.every((item) => item !== undefined) ? meant : undefined;
}

/** The fix for a typo, where what was meant is only our guess. */
export function changeToGuess(meant: string, intent: Intent | Rewrite): Fix {
  return judgementFix(`Change to ${meant}`, intent);
}

/** Changes a key that has no path, as in YAML inside a string, if it stands in the file just as it is read. */
export function respellKey({ key, keyOrigin }: Entry, meant: string, snapshot: Snapshot): Fix[] {
  const written = snapshot.text(keyOrigin.file)?.slice(keyOrigin.start, keyOrigin.end);
  const quote = ['', '"', "'"].find((mark) => written === mark + key + mark);
  if (quote === undefined) return [];
  return [unsafeFix(`Change the key to ${meant}`, rewrite(keyOrigin, quote + meant + quote))];
}

/** The fix for a value that Argo CD does not understand. */
export function writing(text: string, intent: Intent): Fix {
  return unsafeFix(`Write ${text}, which then takes effect`, intent);
}
