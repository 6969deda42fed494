import { argoDocs } from '../../../catalog/argocd-annotations';
import type { Resource } from '../../../deployment/model';
import { at, isBlank, keyOriginAt, select, textAt, textOr } from '../../../document/access';
import { groupKindError } from '../../../semantic/argocd/group-kind';
import { APP_PROJECT } from '../../../semantic/references/fields';
import { judgementFix, set } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { inProject, WEB } from '../support/examples/apps';

const KIND_LISTS = [
  'clusterResourceWhitelist',
  'clusterResourceBlacklist',
  'namespaceResourceWhitelist',
  'namespaceResourceBlacklist',
];

const denying = (group: string): Record<string, string> =>
  inProject({ more: `namespaceResourceBlacklist:\n  - group: ${group}\n    kind: NetworkPolicy` });

export const projectEntryMatchesNothing: Rule = {
  id: 'argocd/project-entry-matches-nothing',
  severity: 'warning',
  types: [APP_PROJECT],
  docs: {
    summary: "An entry of an AppProject's kinds or destinations can match nothing.",
    why: `In a whitelist it permits nothing; in a blacklist it denies nothing, which nobody notices. A group has no version and the core group is
\`""\`. Kinds are case-sensitive, and their patterns have no \`{a,b}\`. A destination needs \`server\` or \`name\`.`,
    fix: 'Corrects the group or kind, which changes what the project permits.',
    bad: { ...WEB, ...denying('networking.k8s.io/v1') },
    good: denying('networking.k8s.io'),
    references: [argoDocs('user-guide/projects/#managing-projects')],
  },

  *checkResource(project) {
    for (const list of KIND_LISTS) yield* inKinds(project, list);
    for (const { value } of select(project.value, 'spec.destinations.*')) {
      if (value.kind === 'map' && isBlank(value, 'server') && isBlank(value, 'name'))
        yield {
          at: keyOriginAt(value),
          message: 'This destination names no cluster, so it permits nothing. For any cluster write server: "*".',
          restsOnAbsence: true,
        };
    }
  },
};

function* inKinds(project: Resource, list: string): Generator<Problem> {
  const effect = list.endsWith('Whitelist') ? 'permits' : 'denies';
  for (const { value, path } of select(project.value, ['spec', list, '*'])) {
    const [group, kind] = [textOr('', value, 'group'), textAt(value, 'kind')];
    if (group === undefined || kind === undefined) continue;
    const mistake = (group + kind).includes('{')
      ? {
          field: group.includes('{') ? 'group' : 'kind',
          reason: 'these patterns have no {a,b}, so each needs an entry of its own',
          meant: undefined,
        }
      : groupKindError(group, kind, project.unit.tree);
    if (!mistake) continue;
    const { field, reason, meant } = mistake;
    yield {
      at: at(value, field)?.origin ?? keyOriginAt(value),
      message: `This entry ${effect} nothing: ${reason}.`,
      fixes:
        meant === undefined
          ? []
          : [judgementFix(`Set ${field} to ${meant || '""'}`, set(project, [...path, field], meant))],
    };
  }
}
