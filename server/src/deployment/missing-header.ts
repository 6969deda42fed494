import { isKnownKind, splitApiVersion } from '../catalog/schemas';
import { entriesAt, entryAt, headOf, isAbsent, isPresent, textAt } from '../document/access';
import type { Entry, Value } from '../document/value';
import { didYouMean } from '../util/spelling';
import type { RenderProblem } from './model';

export const HEADER_KEYS = ['apiVersion', 'kind', 'metadata'];

/** The fields of `metadata` straight after `kind` or `apiVersion`. */
export const LOST_METADATA =
  /^(?:kind|apiVersion): *\S.*\r?\n(?: *(?:#.*)?\r?\n)* +(?:name|generateName|namespace|labels|annotations|creationTimestamp|finalizers):/m;

/** The one key of the three that a document lacks. With more missing, it may be no manifest at all. */
function missingKeyOf(document: Value | undefined): string | undefined {
  const [missing, other] = HEADER_KEYS.filter((key) => !isPresent(document, key));
  return missing !== undefined && !other && isAbsent(document, missing) ? missing : undefined;
}

function misspellingOf(key: string, document: Value | undefined): Entry | undefined {
  // `knd` is too short for the usual measure.
  const lacksOneLetter = (word: string): boolean =>
    [...key].some((_, at) => key.slice(0, at) + key.slice(at + 1) === word);
  // An index or a table may have these words as keys too.
  const fits = ({ value }: Entry): boolean => value.kind !== 'list' && (value.kind !== 'map' || key === 'metadata');
  return entriesAt(document).find(
    (entry) => fits(entry) && (lacksOneLetter(entry.key) || didYouMean(entry.key, [key])),
  );
}

/** For a document that is plainly meant as a manifest, and lacks one key of the header. */
export function headerProblemOf(document: Value): RenderProblem | undefined {
  const key = missingKeyOf(document);
  if (key === undefined) return undefined;
  // Many other formats have an `apiVersion` and a `kind`.
  const { group } = splitApiVersion(textAt(document, 'apiVersion') ?? '');
  const misspelt = misspellingOf(key, document);
  if (key === 'metadata' && !misspelt && !isKnownKind(group, textAt(document, 'kind') ?? '')) return undefined;
  return {
    at: (misspelt ?? entryAt(document, key))?.keyOrigin ?? headOf(document) ?? document.origin,
    message: `This manifest has no ${key}, so it cannot be applied.${misspelt ? ` Did you mean "${key}"?` : ''}`,
    cause: 'header',
    meant: misspelt && key,
  };
}
