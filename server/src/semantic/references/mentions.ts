import { CRD, isBuiltInGroup } from '../../deployment/kinds';
import type { AppTree, RenderUnit } from '../../deployment/model';
import { childrenOf, search } from '../../document/access';
import { memoizeByContent } from '../../document/content-id';
import type { Mapping, Value } from '../../document/value';
import { groupBy } from '../../util/group-by';
import { lazy, memoize, NONE } from '../../util/memoize';
import { ESO_TYPES } from '../eso/kinds';
import { maybeInNamespace } from '../narrowing';
import { REFERENCE_FIELDS } from './fields';
import { isResource, type Reference, referencesOf, type Referrer, referrersIn } from './references';

// The index knows the fields that refer. Before a name is called unused, or made by nothing, all other text is searched too.

const NAME = /[a-z0-9][-a-z0-9.]*/g;
const FREE_TEXT = /^(?:args|command|value|data|stringData|resourceNames|annotations)$/;

interface Word {
  readonly word: string;
  readonly value: Value;
  /** It stands where a program may read it, such as in a script, and not in a field that Kubernetes gives a meaning. */
  readonly isFreeText: boolean;
}

/** Every word that could be an object's name, also inside longer text. */
const wordsIn = memoize((root: Mapping): Word[] => {
  const found: Word[] = [];
  const visit = (value: Value, isFreeText: boolean): void => {
    if (value.kind === 'scalar' && typeof value.value === 'string')
      for (const word of new Set(value.value.match(NAME))) found.push({ word, value, isFreeText });
    for (const [step, child] of childrenOf(value)) {
      if (step === 'labels' || step === 'matchLabels') continue;
      if (typeof step === 'string') found.push({ word: step, value: child, isFreeText: false });
      visit(child, isFreeText || FREE_TEXT.test(String(step)));
    }
  };
  visit(root, false);
  return found;
});

export interface Mention extends Word {
  readonly subject: Referrer;
  readonly namespace: string | undefined;
}

const wordSetOf = memoize((root: Mapping) => groupBy(wordsIn(root), ({ word }) => word));

/** All its keys and strings, to rule most manifests out without looking into them again. */
const textIn = memoizeByContent(({ value: root }: Referrer): string => {
  const parts: string[] = [];
  search(
    root,
    (value, path) => void parts.push(String(path.at(-1)), value.kind === 'scalar' ? String(value.value) : ''),
  );
  return parts.join(' ');
});

const mentionsIn = memoize((scope: AppTree | RenderUnit) => {
  const subjects = referrersIn(scope).filter((one) => !isResource(one) || one.type !== CRD);
  const placed = (subject: Referrer, words: readonly Word[] = []): Mention[] =>
    words.map((word) => ({ ...word, subject, namespace: subject.namespace }));
  const known = new Map<string, readonly Mention[]>();
  const all = lazy(() =>
    groupBy(
      subjects.flatMap((one) => placed(one, wordsIn(one.value))),
      ({ word }) => word,
    ),
  );
  // A few names are cheaper to look up in each manifest, whose words outlive an edit, than to index them all.
  return (name: string): readonly Mention[] => {
    if (!known.has(name) && known.size < FEW_NAMES)
      known.set(
        name,
        subjects
          .filter((one) => textIn(one).includes(name))
          .flatMap((one) => placed(one, wordSetOf(one.value).get(name))),
      );
    return known.get(name) ?? all().get(name) ?? NONE;
  };
});

const FEW_NAMES = 100;

/** The places where a name is written in the resources of a scope, and in the values of its charts that are not rendered. */
export const mentionsOf = (name: string, scope: AppTree | RenderUnit): readonly Mention[] => mentionsIn(scope)(name);

type Test = (mention: Mention) => boolean;

const verdictsOf = memoize((test: Test) => memoize((mentions: readonly Mention[]) => mentions.every(test)));

/**
 * Tests each mention that may go to a namespace, or that is rendered with a resource. The verdicts of a test are kept,
 * so one that many resources share should be declared once.
 */
export function everyMention(
  name: string,
  { resource: { unit }, namespace }: { readonly resource: Referrer; readonly namespace: string | undefined },
  test: Test,
): boolean {
  const passes = verdictsOf(test);
  if (!passes(mentionsOf(name, unit))) return false;
  return namespace === undefined || passes(maybeInNamespace(mentionsOf(name, unit.tree), namespace));
}

const byValue = memoize((subject: Referrer) => groupBy(referencesOf(subject), ({ value }) => value));

/** The references that a mention is. */
export const referencesAt = ({ subject, value }: Mention): readonly Reference[] => byValue(subject).get(value) ?? [];

/** Whether we know every field of it that refers. */
export function isUnderstood(subject: Referrer): boolean {
  if (!isResource(subject)) return false;
  const { group, type } = subject;
  return isBuiltInGroup(group) || REFERENCE_FIELDS.has(type) || ESO_TYPES.includes(`${group}/*`);
}

/** Whether a program may make or read an object by this mention, in a way that we cannot follow. */
export function isOpaque(mention: Mention): boolean {
  const references = referencesAt(mention);
  if (references.length > 0) return references.some(({ basis, mayMakeIt }) => basis === 'guess' || mayMakeIt);
  const { subject, isFreeText } = mention;
  // What an ExternalSecret holds is the path of a remote secret, or the text of its own.
  return !isUnderstood(subject) || (isFreeText && !(isResource(subject) && subject.group === 'external-secrets.io'));
}
