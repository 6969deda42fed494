import { argoDocs } from '../../../catalog/argocd-annotations';
import { jqTo } from '../../../deployment/sync/field-paths';
import { jqError, pathsOfJq } from '../../../deployment/sync/jq-parser';
import type { Rule } from '../../rule';
import { ignoring, WEB } from '../support/examples/apps';
import { stepsMeantBy } from '../support/meant-paths';
import { ignoredPathsIn } from '../support/written-ignores';

const CONSEQUENCES = {
  app: 'the app cannot be compared or synced',
  global: 'no app can be compared or synced',
  set: 'the set cannot update its Applications',
};

const entry = (expression: string): string => `group: apps\nkind: Deployment\njqPathExpressions:\n  - ${expression}`;

export const invalidJq: Rule = {
  id: 'argocd/invalid-jq',
  severity: 'error',
  docs: {
    summary: 'An item of `jqPathExpressions` does not compile.',
    why: `Argo CD pastes each expression into \`del(…)\` and compiles it before it looks at any resource, so one bad expression stops the
whole app, and in argocd-cm every app. The usual causes are a missing leading dot, JSONPath's \`$\` and \`[*]\`, single quotes, and a key
with \`-\` or \`/\` that is not quoted. Synclint parses the expression and never runs it.`,
    fix: 'Rewrites a JSON pointer, JSONPath or unquoted key as jq. It is unsafe, since a change to an ignored field then starts no sync, and with `RespectIgnoreDifferences` is never written.',
    bad: { ...WEB, ...ignoring(entry('.metadata.annotations.example.com/built-at')) },
    good: ignoring(entry('.metadata.annotations."example.com/built-at"')),
    references: [argoDocs('user-guide/diffing/')],
  },

  *checkUnit(unit, { snapshot }) {
    for (const written of ignoredPathsIn(unit)) {
      const error = written.list === 'jqPathExpressions' ? jqError(written.text) : undefined;
      if (error === undefined) continue;
      const meant = repaired(written.text);
      yield {
        at: written.value.origin,
        message: `This is not valid jq (${error}), so ${CONSEQUENCES[written.scope]}.${meant ? ` Write ${meant}` : ''}`,
        fixes: meant ? written.replaceWith(meant, snapshot) : [],
      };
    }
  },
};

function repaired(expression: string): string | undefined {
  const steps = stepsMeantBy(expression);
  const requoted = expression
    .replace(/\s+#[^"]*$/, '')
    .replace(/"(?:[^"\\]|\\.)*"|'([^'"\\]*)'|\[\*\]/g, (whole, quoted?: string) => {
      if (quoted !== undefined) return `"${quoted}"`;
      return whole === '[*]' ? '[]?' : whole;
    });
  return [steps && jqTo(steps), requoted].find((text) => text && jqError(text) === undefined && pathsOfJq(text));
}
