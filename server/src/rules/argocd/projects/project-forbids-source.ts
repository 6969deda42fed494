import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { repositoryKey } from '../../../deployment/sources/repository';
import { at, textAt } from '../../../document/access';
import { normalizeRepository, refusesRepository } from '../../../semantic/argocd/project-limits';
import { misspeltSourceRepo, refusalPlace, sourceReposOf, verdictOn } from '../../../semantic/argocd/projects';
import { sourcesInUse } from '../../../semantic/argocd/source-blocks';
import { hideCredentials } from '../../../semantic/sensitivity/credentials';
import { matchesGlob } from '../../../util/glob';
import { append, judgementFix, set } from '../../fix';
import type { Rule } from '../../rule';
import { inProject, WEB } from '../support/examples/apps';

export const projectForbidsSource: Rule = {
  id: 'argocd/project-forbids-source',
  severity: 'error',
  docs: {
    summary: "An Application's repository is not among its AppProject's `sourceRepos`.",
    symptoms: ['application repo … is not permitted in project'],
    why: `The app shows an InvalidSpecError and does not sync. Chart repositories and \`ref\` sources count too. Case and a final \`.git\` do not
matter; a final \`/\` does, HTTPS and SSH addresses differ, and except on its own \`*\` stops at a slash, which \`**\` crosses.
Nothing is said where a global project, or credentials in this repository that name a project, could permit it, or where the project
\`default\` leaves the list out and so keeps the one that Argo CD gave it. It is a warning if the project is not deployed under the same root
as the app. It is advice if such a project, or one that is applied by hand, refuses several repositories, which suggests an old copy.`,
    fix: 'Adds the address to `sourceRepos`, for every app of the project, or corrects an entry that is one typo away and that no app uses.',
    bad: { ...WEB, ...inProject({ repository: 'https://git.example.com/*' }) },
    good: inProject({ repository: 'https://git.example.com/acme/*' }),
    references: [argoDocs('user-guide/projects/#managing-projects')],
  },

  *checkApp(app) {
    for (const { value } of sourcesInUse(app)) {
      const repoURL = at(value, 'repoURL');
      const url = textAt(repoURL);
      const verdict = url && verdictOn(app, (project) => refusesRepository(project, url), 'repository');
      if (!repoURL || !verdict) continue;
      const { project, refusal, severity } = verdict;
      const permit = judgementFix(
        `Permit ${url} in the project ${project.name}`,
        append(project, ['spec', 'sourceRepos'], url),
      );
      const item = refusal.deniedBy ? undefined : misspeltSourceRepo(project, url);
      const correction = item
        ? [judgementFix(`Change the project's entry to ${url}`, set(project, item.path, url))]
        : [];
      const advice = item
        ? `Its sourceRepos has ${textAt(item.value)}, which no app uses: one of the two is misspelt.`
        : refusal.deniedBy
          ? 'Change its sourceRepos, or use another project.'
          : wayOut(project, url);
      const claim = `The project ${project.name} ${refusal.deniedBy ? 'denies' : 'does not permit'} ${url}`;
      const place = item
        ? { at: item.value.origin, message: 'The similar entry' }
        : refusalPlace(verdict, 'sourceRepos');
      yield {
        at: repoURL.origin,
        severity,
        message: `${claim}, so the app cannot sync. ${advice}`,
        related: [place],
        commonCause: { at: place.at, message: `${claim}, so the apps that use it cannot sync. ${advice}` },
        // An address with a password in it is not copied to a second place.
        fixes: refusal.deniedBy || hideCredentials(url) !== url ? [] : [...correction, permit],
        restsOnAbsence: true,
      };
    }
  },
};

function wayOut(project: Resource, url: string): string {
  const { globs, repositories } = sourceReposOf(project);
  if (globs.some((pattern) => matchesGlob(normalizeRepository(pattern), normalizeRepository(url))))
    return 'In sourceRepos * stops at a slash; ** crosses it.';
  if (repositories.has(repositoryKey(url)))
    return 'Its sourceRepos has this address in another form, and the scheme and a final / count.';
  return 'Add it to sourceRepos.';
}
