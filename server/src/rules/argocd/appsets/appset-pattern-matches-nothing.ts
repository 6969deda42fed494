import { argoDocs } from '../../../catalog/argocd-annotations';
import { hasNewFileGlobbing } from '../../../deployment/appset/file-globbing';
import { fieldInUse, selectedPaths } from '../../../deployment/appset/git-generator';
import { APPLICATION_SET } from '../../../deployment/kinds';
import { isCheckedOutRevision, isThisRepository } from '../../../deployment/sources/repository';
import { at, flagAt, select, textAt, textOr, walk } from '../../../document/access';
import { fromPlain } from '../../../document/value';
import { isInSubmodule, similarPattern } from '../../../semantic/argocd/similar-paths';
import { isDeployed } from '../../../semantic/certainty';
import type { Snapshot } from '../../../workspace/snapshot';
import { EXAMPLE_REPOSITORY } from '../../examples';
import { set } from '../../fix';
import type { Rule } from '../../rule';
import { applicationSet } from '../support/examples/apps';
import { changeToGuess } from '../support/respelling';

const overFolders = (pattern: string): Record<string, string> =>
  applicationSet({
    generators: `- git:\n    repoURL: ${EXAMPLE_REPOSITORY}\n    revision: HEAD\n    directories:\n      - path: ${pattern}`,
    name: '"{{ .path.basename }}"',
  });

export const appsetPatternMatchesNothing: Rule = {
  id: 'argocd/appset-pattern-matches-nothing',
  severity: 'warning',
  types: [APPLICATION_SET],
  docs: {
    summary: 'A path of a git generator matches nothing in this repository.',
    why: `The set makes no Application for it and reports no error; an exclusion leaves nothing out. A pattern for \`directories\` is compared
with paths that have no leading \`./\` and no final \`/\`. It is a warning if the pattern would match with such a mistake or a typo corrected, and
otherwise a hint, since the folders may be yet to come. Other repositories and branches are not judged.`,
    fix: 'Corrects the pattern, which makes or removes Applications.',
    bad: { 'sites/blog/README.md': 'The blog.\n', ...overFolders('sites/*/') },
    good: overFolders('sites/*'),
    references: [argoDocs('operator-manual/applicationset/Generators-Git/')],
  },

  *checkResource(resource, { snapshot }) {
    const generators = at(resource.value, 'spec', 'generators');
    if (!generators || !isDeployed(resource.unit)) return;
    for (const { value: git, path } of walk(generators, ['spec', 'generators'])) {
      if (path.at(-1) !== 'git' || !isCheckedOutRevision(snapshot, textOr('', git, 'revision'))) continue;
      if (!isThisRepository(snapshot, at(git, 'repoURL'), () => [])) continue;
      const field = fieldInUse(git);
      for (const item of select(git, [field, '*'])) {
        const written = at(item.value, 'path');
        const pattern = textAt(written);
        if (
          !written ||
          !pattern ||
          !isJudged(snapshot, pattern, field) ||
          isInSubmodule(snapshot, pattern) ||
          matches(snapshot, field, pattern)
        )
          continue;
        const meant = corrected(snapshot, pattern).find((other) => matches(snapshot, field, other));
        const isExclusion = flagAt(item.value, 'exclude') !== false;
        if (isExclusion && !meant) continue;
        // An exclusion often outlives its folder, and a similar folder is then another one.
        if (isExclusion && meant !== tidied(pattern)) continue;
        yield {
          at: written.origin,
          severity: meant ? ('warning' as const) : ('hint' as const),
          message: `No ${field === 'files' ? 'file' : 'folder'} matches this, so it ${isExclusion ? 'excludes' : 'makes'} no Application.${meant ? ` Did you mean ${meant}?` : ''}`,
          fixes: meant ? [changeToGuess(meant, set(resource, [...path, ...item.path, 'path'], meant))] : [],
        };
      }
    }
  },
};

/** Whoever writes `**` or braces may have the new globbing on elsewhere. */
function isJudged(snapshot: Snapshot, pattern: string, field: 'directories' | 'files'): boolean {
  return field === 'directories'
    ? !/^\.$|(?:^|\/)\.\w/.test(pattern)
    : !/\*\*|\{/.test(pattern) || hasNewFileGlobbing(snapshot) === true;
}

function matches(snapshot: Snapshot, field: 'directories' | 'files', path: string): boolean {
  return selectedPaths(snapshot, fromPlain({ [field]: [{ path }] })).size > 0;
}

function tidied(pattern: string): string {
  return pattern.replace(/^\.?\/|\/$/g, '');
}

function corrected(snapshot: Snapshot, pattern: string): string[] {
  const tidy = tidied(pattern);
  return [tidy, similarPattern(snapshot, tidy) ?? []].flat();
}
