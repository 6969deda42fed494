import { CRD } from '../../deployment/kinds';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { AppTree, RenderUnit, Resource, Subject } from '../../deployment/model';
import { childrenOf } from '../../document/access';
import type { Mapping, Value } from '../../document/value';
import { maybeInNamespace } from '../narrowing';
import type { Place } from '../places';

const NAME = /[a-z0-9][-a-z0-9.]*/g;

/** Every word that could be an object's name, also inside longer text, with the value that has it. */
const wordsIn = memoize((root: Mapping): [string, Value][] => {
  const found: [string, Value][] = [];
  const visit = (value: Value): void => {
    if (value.kind === 'scalar' && typeof value.value === 'string')
      for (const word of value.value.match(NAME) ?? []) found.push([word, value]);
    for (const [step, child] of childrenOf(value)) {
      if (typeof step === 'string' && step !== 'labels') found.push([step, child]);
      if (step !== 'labels' && step !== 'matchLabels') visit(child);
    }
  };
  visit(root);
  return found;
});

export interface Mention {
  readonly subject: Subject | Resource;
  readonly namespace: string | undefined;
  readonly word: string;
  readonly value: Value;
}

const mentionsIn = memoize((scope: AppTree | RenderUnit) => {
  const subjects = [...scope.resources.filter(({ type }) => type !== CRD), ...scope.charts];
  const mentions = subjects.flatMap((subject) =>
    wordsIn(subject.value).map(([word, value]): Mention => ({ subject, namespace: subject.namespace, word, value })),
  );
  return groupBy(mentions, ({ word }) => word);
});

type Test = (mention: Mention) => boolean;

const verdictsOf = memoize((test: Test) => memoize((mentions: readonly Mention[]) => mentions.every(test)));

/**
 * Tests each place where a name is written in the resources and chart values that may go to a namespace, or that are
 * rendered with it. The verdicts of a test are kept, so one that many resources share should be declared once.
 */
export function everyMention(name: string, { resource: { unit }, namespace }: Place, test: Test): boolean {
  const passes = verdictsOf(test);
  if (!passes(mentionsIn(unit).get(name) ?? [])) return false;
  return !namespace || passes(maybeInNamespace(mentionsIn(unit.tree).get(name), namespace));
}
