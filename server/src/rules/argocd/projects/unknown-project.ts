import { argoDocs } from '../../../catalog/argocd-annotations';
import { at } from '../../../document/access';
import {
  DEFAULT_PROJECT,
  definedProjects,
  knownAmong,
  listOfProjects,
  projectNameOf,
  projectOfNeighbours,
} from '../../../semantic/argocd/projects';
import { isCertain, isDeployed } from '../../../semantic/certainty';
import { namesNear } from '../../../semantic/many-names';
import { didYouMean } from '../../../util/spelling';
import { isNamedInScripts } from '../../../workspace/scripts';
import { application } from '../../examples';
import { set } from '../../fix';
import type { Rule } from '../../rule';
import { inProject, WEB } from '../support/examples/apps';
import { changeToGuess } from '../support/respelling';

export const unknownProject: Rule = {
  id: 'argocd/unknown-project',
  severity: 'warning',
  docs: {
    summary: 'An Application names a project that the repository does not define, although it defines others.',
    symptoms: ['Application referencing project … which does not exist'],
    why: `Argo CD does nothing with an app whose project does not exist. Projects are often made elsewhere, so this is a warning only for a
name much like a defined one, or where all the other Applications of its folder share a defined one, and at least three deploy to its namespace. Otherwise it is advice, and only where the app's own root deploys AppProjects.`,
    fix: 'Changes the name to the similar one, whose limits then apply.',
    bad: { ...WEB, ...inProject(), 'apps/web.yaml': application('web').replace('project: default', 'project: shops') },
    good: inProject(),
    references: [argoDocs('user-guide/projects/')],
  },

  *checkApp(app) {
    const name = projectNameOf(app);
    const written = at(app.resource.value, 'spec', 'project');
    if (!name || !written || name === DEFAULT_PROJECT || (!isDeployed(app) && app.resource.template)) return;
    const defined = definedProjects(app.tree.model);
    if (defined.has(name)) return;
    // A chart's bare defaults often leave a part of the name blank.
    if (/^[-.]|[-.]$|--/.test(name) && !isCertain(app.resource, 'values')) return;
    const similar = didYouMean(name, namesNear(name, knownAmong(defined)));
    // team-1 and team-2 are two projects, not two spellings.
    const isSibling = similar?.replace(/\d+|\b\w$/g, '#') === name.replace(/\d+|\b\w$/g, '#');
    const usual = isNamedInScripts(app.tree.model.snapshot, name) ? undefined : projectOfNeighbours(app);
    const meant = isSibling ? undefined : (similar ?? usual);
    const beside = listOfProjects(app.tree);
    if (!meant && !beside) return;
    yield {
      at: written.origin,
      severity: meant ? 'warning' : 'info',
      message: `No AppProject in this repository is named ${name}, and an app whose project does not exist is not synced. ${meant ? `Did you mean ${meant}?` : `Its root deploys ${beside}.`}`,
      fixes: meant ? [changeToGuess(meant, set(app.resource, ['spec', 'project'], meant))] : [],
      restsOnAbsence: true,
    };
  },
};
