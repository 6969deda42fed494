import { APPLICATION, APPLICATION_SET } from '../../../../deployment/kinds';
import type { Resource } from '../../../../deployment/model';
import { fits, itemsAt, rawTextAt, textAt, textsAt } from '../../../../document/access';
import type { Value } from '../../../../document/value';
import { DEFAULT_PROJECT, projectsNamed } from '../../../../semantic/argocd/projects';
import { APP_PROJECT } from '../../../../semantic/references/fields';
import { cronInWords } from '../cron-words';
import { codeList, remarks } from '../phrases';
import { code, type CursorContext, type Provider } from '../provider';

/** An Application's project: which there are, where each is defined and what it permits. */
export const projectsProvider: Provider = {
  hover(cursor) {
    if (cursor.resource?.type === APP_PROJECT && fits(cursor.path, 'spec.syncWindows.*.schedule'))
      return remarks(scheduleOf(cursor));
    const [project] = projectsAt(cursor);
    return project && remarks(...limitsOf(project));
  },

  complete(cursor) {
    if (!cursor.resource || !isProjectName(cursor)) return [];
    const { tree } = cursor.resource.unit;
    const defined = [...tree.ofType(APP_PROJECT), ...tree.model.ofType(APP_PROJECT)].flatMap(({ name, file }) =>
      name === undefined ? [] : { label: name, detail: `Defined in ${code(file)}.` },
    );
    return [...defined, { label: DEFAULT_PROJECT, detail: 'The project that Argo CD starts with.' }];
  },
};

function isProjectName({ resource, path, on }: CursorContext): boolean {
  if (on !== 'value') return false;
  return resource?.type === APPLICATION_SET
    ? fits(path.slice(-3), 'template.spec.project')
    : resource?.type === APPLICATION && fits(path, 'spec.project');
}

function projectsAt(cursor: CursorContext): readonly Resource[] {
  return cursor.resource && isProjectName(cursor) ? projectsNamed(textAt(cursor.value), cursor.resource.unit.tree) : [];
}

function limitsOf({ value, file }: Resource): string[] {
  const text = (item: Value, key: string): string => rawTextAt(item, key) ?? '';
  const destinations = itemsAt(value, 'spec', 'destinations');
  const limits: [string, string[]][] = [
    ['Repositories', textsAt(value, 'spec', 'sourceRepos')],
    [
      'Destinations',
      destinations.map(
        (item) => `${text(item, 'namespace') || '(no namespace)'} on ${text(item, 'server') || text(item, 'name')}`,
      ),
    ],
    ['Cluster-scoped kinds', itemsAt(value, 'spec', 'clusterResourceWhitelist').map((item) => text(item, 'kind'))],
  ];
  const lines = limits.map(([label, items]) => `- ${label}: ${items.length > 0 ? codeList(items) : 'none'}`);
  return [`As ${code(file)} defines it, the project lists:`, lines.join('\n')];
}

function scheduleOf({ value, root, path }: CursorContext): string | undefined {
  const schedule = textAt(value);
  const words = schedule && !schedule.startsWith('@') ? cronInWords(schedule) : undefined;
  const zone = textAt(root, ...path.slice(0, -1), 'timeZone') ?? 'UTC';
  return words && `${words.replace(/^Runs/, 'Opens')} The time zone is ${code(zone)}.`;
}
