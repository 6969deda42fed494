import type { Resource } from '../../deployment/model';
import { at, keyOriginAt, spellingAt, walk } from '../../document/access';
import { type Location, locationKey } from '../../document/origin';
import type { Path } from '../../document/value';
import { declaredBy } from '../../semantic/references/declarations';
import { isPlainTypo } from '../../semantic/references/similar-names';
import { timesAskedFor } from '../../semantic/references/users';
import { kindAndName } from '../../semantic/wording';
import { type Fix, judgementFix, rename, set } from '../fix';
import type { Problem, Related } from '../rule';

/** A name or key that is asked for, and the one like it that is declared. Either may be the typo. */
export interface Misspelling {
  readonly asked: string;
  readonly declared: string | undefined;
  readonly declarer: Resource | undefined;
  /** For a key: the name of the object that lacks it. */
  readonly holder?: string;
}

interface Report {
  /** What is wrong, whichever side has the typo. */
  readonly claim: string;
  /** These take the declaration to be right. */
  readonly advice: string | undefined;
  readonly fixes: readonly Fix[];
  readonly related?: readonly Related[];
}

/** The declaration is one more vote for the spelling that some references use. */
const outvotes = (asks: number, uses: number): boolean => asks > uses + 1;

/** Leaves to a person a fix that might hand out another Secret, key or store than the one that was meant. */
export function unlessPlainTypo(written: string, meant: string, fixes: readonly Fix[]): Fix[] {
  return fixes.map((fix) => (isPlainTypo(written, meant) ? fix : { ...fix, needsJudgement: true }));
}

/** Whether the word in which a declared name differs is written again in its file, or in that file's path. */
export function isSpeltSoElsewhere(asked: string, declared: string, { file, unit }: Resource): boolean {
  const wordsOf = (name: string): string[] => name.split(/[-._/]|(?<=[a-z])(?=[A-Z])/).map((one) => one.toLowerCase());
  const [theirs, own] = [wordsOf(asked), wordsOf(declared)];
  const [word, rival = ''] = [own.find((one) => !theirs.includes(one)), theirs.find((one) => !own.includes(one))];
  const written = `${file} ${unit.tree.model.snapshot.text(file)}`;
  if (asked.toLowerCase() === declared.toLowerCase()) return written.split(declared).length > 2;
  const text = written.toLowerCase();
  const times = (part: string): number => text.split(part).length - 1;
  return !word || own.join('') === theirs.join('') || times(word) - (rival.includes(word) ? times(rival) : 0) > 1;
}

/** Leaves the fixes that respell a reference to a person, if they might copy a typo into many. */
export function unlessOutvoted(fixes: readonly Fix[], asks: number, uses: number): readonly Fix[] {
  return outvotes(asks, uses) ? fixes.map((fix) => ({ ...fix, needsJudgement: true })) : fixes;
}

/**
 * Blames the declaration where the references outvote it, so that no fix copies its typo into each of them.
 * Renaming replaces a live object, so that too is left to a person.
 */
export function blamingTheOddOne(
  misspelling: Misspelling,
  { claim, advice, fixes, related }: Report,
): Pick<Problem, 'message' | 'fixes' | 'related' | 'commonCause'> {
  const { asked, declared, holder } = misspelling;
  const odd = votesOn(misspelling);
  if (!odd || !outvotes(odd.asks, odd.uses)) {
    const isTie = odd?.uses === 0 && !isSpeltSoElsewhere(asked, declared ?? '', odd.declarer);
    const offered = isTie ? fixes.map((fix) => ({ ...fix, needsJudgement: true })) : fixes;
    return { message: advice ? `${claim} ${advice}` : claim, fixes: offered, ...(related && { related }) };
  }
  const tally = `${odd.asks} references say ${asked} and ${odd.uses === 0 ? 'none says' : `${odd.uses} ${odd.uses === 1 ? 'says' : 'say'}`} ${declared}`;
  const message = `${claim} ${tally}, so the typo seems to be in ${kindAndName(odd.declarer)}.`;
  const { declarer } = odd;
  const { path, isKey, place } = whereDeclared(misspelling, odd);
  const correction = path && (isKey ? rename : set)(declarer, path, asked);
  const title = `Rename the ${holder ? 'key' : 'declared'} ${declared} to ${asked}`;
  return {
    message,
    commonCause: { message, at: place },
    related: [{ at: place, message: `This says ${declared}` }],
    fixes: [...(correction ? [judgementFix(title, correction)] : []), ...unlessOutvoted(fixes, odd.asks, odd.uses)],
  };
}

interface Votes {
  readonly declarer: Resource;
  readonly asks: number;
  readonly uses: number;
  readonly origin: Location;
}

function votesOn({ asked, declared, declarer, holder }: Misspelling): Votes | undefined {
  if (!declarer || declared === undefined || declared === asked) return undefined;
  const { model } = declarer.unit.tree;
  // An ExternalSecret declares itself first, and then the Secret that is meant here.
  const object = declaredBy(declarer).findLast(({ name }) => name === (holder ?? declared));
  if (!object) return undefined;
  const { type, namespace, origin } = object;
  const times = (word: string): number =>
    timesAskedFor(model, { type, name: holder ?? word, namespace: namespace || undefined }, holder && word);
  return { declarer, origin, asks: times(asked), uses: times(declared) };
}

function whereDeclared(
  { declared, holder }: Misspelling,
  { declarer, origin }: Votes,
): { place: Location; path: Path | undefined; isKey: boolean } {
  const { value: root } = declarer;
  const fields = walk(root);
  const key = holder
    ? fields.find(({ path }) => path.at(-1) === declared && /data$/i.test(String(path.at(-2))))
    : undefined;
  const { path } =
    key ??
    fields.find(({ path, value }) =>
      holder
        ? path.at(-1) === 'secretKey' && spellingAt(value) === declared
        : locationKey(value.origin) === locationKey(origin) && spellingAt(value) === declared,
    ) ??
    {};
  const place = !path ? origin : key ? keyOriginAt(root, ...path) : (at(root, ...path)?.origin ?? origin);
  return { place, path, isKey: key !== undefined };
}
