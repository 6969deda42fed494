import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { declaredAt, EACH, type FieldPath, jqTo } from '../../../deployment/sync/field-paths';
import { formatPath, isAbsent } from '../../../document/access';
import { pointerTo } from '../../../document/pointer';
import type { Path } from '../../../document/value';
import { kindAndName } from '../../../semantic/wording';
import type { Rule } from '../../rule';
import { ignoring, WEB } from '../support/examples/apps';
import { stepsMeantBy, withWholeKey } from '../support/meant-paths';
import { ignoredPathsIn, type WrittenPath } from '../support/written-ignores';

type Steps = FieldPath['steps'];

const entry = (pointer: string): string => `group: apps\nkind: Deployment\njsonPointers:\n  - ${pointer}`;

export const ignoredPathSelectsNothing: Rule = {
  id: 'argocd/ignored-path-selects-nothing',
  severity: 'warning',
  docs: {
    summary: 'A JSON pointer or jq expression of an ignore rule is accepted but cannot select the field.',
    why: `Argo CD skips it without a word, and the field goes on showing as drift. A pointer starts with \`/\`, writes a slash in a key as
\`~1\`, and has no wildcards: list items go by number. In jq a key with dots needs quotes, and a list needs \`[]\`.
Where one expression joins several paths with commas, a list that one resource lacks cancels them all for it; that is reported as advice.`,
    fix: 'Rewrites the path, as jq if it needs a wildcard. It is unsafe, since a change to an ignored field then starts no sync, and with `RespectIgnoreDifferences` is never written.',
    bad: { ...WEB, ...ignoring(entry('/metadata/annotations/example.com/built-at')) },
    good: ignoring(entry('/metadata/annotations/example.com~1built-at')),
    references: [argoDocs('user-guide/diffing/')],
  },

  *checkUnit(unit, { snapshot }) {
    for (const written of ignoredPathsIn(unit)) {
      const isPointer = written.list === 'jsonPointers';
      const typo = (isPointer ? typoInPointer(written) : typoInJq(written)) ?? listAsMap(written);
      if (typo) {
        const { reason, meant } = typo;
        const needsJq = !isPointer || meant?.includes(EACH) === true;
        const text = meant && (needsJq ? jqTo(meant) : pointerTo(meant as Path));
        const moves = isPointer && needsJq;
        yield {
          at: written.value.origin,
          message: `This selects nothing, so the field still shows as drift: ${reason}.${text ? ` Write ${text}${moves ? ' under jqPathExpressions' : ''}` : ''}`,
          fixes: text ? (moves ? written.moveToJq(text) : written.replaceWith(text, snapshot)) : [],
        };
        continue;
      }
      const lacking = cancelledBy(written);
      if (!lacking) continue;
      const lenient = written.text.replace(/"(?:[^"\\]|\\.)*"|\[\](?!\?)/g, (part) => (part === '[]' ? '[]?' : part));
      yield {
        at: written.value.origin,
        severity: 'info' as const,
        message: `${kindAndName(lacking.resource)} has no ${formatPath(lacking.list)}, which makes this whole expression fail for it, the other paths too. Write []? in place of [].`,
        fixes: written.replaceWith(lenient, snapshot),
      };
    }
  },
};

interface Typo {
  readonly reason: string;
  readonly meant: Steps | undefined;
}

const POINTER_TYPOS: readonly [RegExp, string][] = [
  [/^(?!\/)/, 'a JSON pointer starts with / and has / between its steps'],
  [/\/$/, 'a final / stands for a key with no name'],
  [/\/\*(?:\/|$)|\/(?:annotations|labels|data)\/[^/]*\*/, 'a JSON pointer has no wildcards'],
  [/\/-(?:\/|$)/, 'the step - stands for an item beyond the end of the list'],
  [/\[(?:\d*|\*)\]/, 'a JSON pointer has no brackets'],
  [/^\/(?:spec|metadata|status|data)\./, 'a JSON pointer has / between its steps, not dots'],
];

function typoInPointer({ text, paths }: WrittenPath): Typo | undefined {
  const [, reason] = POINTER_TYPOS.find(([pattern]) => pattern.test(text)) ?? [];
  if (reason && text === '/')
    return { reason: '/ is not the whole resource, but a key with no name', meant: undefined };
  if (reason) return { reason, meant: stepsMeantBy(text.replace(/^\/(?=\w+\.)/, '')) };
  if (/~(?![01])/.test(text))
    return { reason: 'a slash in a key is written ~1, not ~', meant: stepsMeantBy(text.replace(/~(?![01])/g, '~1')) };
  const meant = withWholeKey(paths?.[0]?.steps ?? [], '/');
  return meant && { reason: 'a slash in a key must be escaped as ~1', meant };
}

function typoInJq({ paths = [], targets }: WrittenPath): Typo | undefined {
  const [path, ...others] = paths;
  if (!path || others.length > 0 || path.isFiltered) return undefined;
  const hasFlatData = targets.length > 0 && targets.every(({ type }) => type === 'Secret' || type === 'ConfigMap');
  const whole = withWholeKey(path.steps, '.', hasFlatData);
  if (whole) return { reason: 'a key with dots in it needs quotes', meant: whole };
  const last = path.steps.at(-1);
  if (typeof last !== 'string' || !last.includes('~1')) return undefined;
  return { reason: 'jq does not escape a slash as ~1', meant: path.steps.with(-1, last.replaceAll('~1', '/')) };
}

/** A name is asked of what every resource that declares it has as a list. */
function listAsMap({ paths = [], targets }: WrittenPath): Typo | undefined {
  const [path, ...others] = paths;
  if (!path || others.length > 0 || path.isFiltered) return undefined;
  const { steps } = path;
  for (const [index, step] of steps.entries()) {
    if (typeof step !== 'string' || /^-?\d+$/.test(step)) continue;
    const parents = targets.flatMap(({ value }) => declaredAt(value, steps.slice(0, index)));
    if (parents.length === 0 || parents.some(({ value }) => value.kind !== 'list')) continue;
    const meant = steps.toSpliced(index, 0, EACH);
    const isEvident = targets.some(({ value }) => declaredAt(value, meant.slice(0, index + 2)).length > 0);
    const numbered = meant.map((one) => (typeof one === 'string' && /^\d+$/.test(one) ? Number(one) : one));
    return {
      reason: `${String(steps[index - 1])} is a list, so it has no field ${step}`,
      meant: isEvident ? numbered : undefined,
    };
  }
  return undefined;
}

function cancelledBy({ paths = [], targets }: WrittenPath): { resource: Resource; list: Path } | undefined {
  if (paths.length < 2) return undefined;
  const lists = paths.flatMap(({ steps, strictSteps: [first] = [], isFiltered }) => {
    const list = steps.slice(0, first);
    return first === undefined || isFiltered || list.includes(EACH) || list[0] === 'status' ? [] : [list as Path];
  });
  const beforeEach = ({ steps }: FieldPath): Path =>
    steps.slice(0, steps.includes(EACH) ? steps.indexOf(EACH) : undefined) as Path;
  for (const resource of targets) {
    const lacks = (path: Path): boolean => isAbsent(resource.value, ...path);
    const list = lists.find(lacks);
    // If it lacks every list, there is nothing else to ignore in it.
    if (list && !paths.map(beforeEach).every(lacks)) return { resource, list };
  }
  return undefined;
}
