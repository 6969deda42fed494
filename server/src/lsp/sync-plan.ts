import { basename } from 'node:path';
import type { Occurrence } from '../analysis/diagnostics/check-unit';
import { type MarkedItem, withChanges } from '../analysis/diff/plan';
import { appsOf, syncPlanOf } from '../analysis/ide/sync-plan';
import type { Location } from '../document/origin';
import { manifestDiff } from './changes';
import { linkTo } from './outside-files';
import type { Project } from './project';
import type { Projects } from './projects';
import type { PlanNode, Settings } from './protocol';
import { renderedUri } from './rendered-apps';

/** A node's id is the JSON of its root's URI and the keys that lead to it. */
export function planNodes(
  settings: Settings,
  projects: Projects,
  parent: string | undefined,
  onlyChanges = false,
): PlanNode[] {
  if (parent === undefined) {
    const planned = projects.viewable.filter(({ isRoot, shown }) => isRoot && appsOf(shown).length > 0);
    return planned.length === 1
      ? planNodes(settings, projects, JSON.stringify([planned[0]?.uri]), onlyChanges)
      : planned.map(rootNode);
  }
  const [uri = '', ...keys] = JSON.parse(parent) as string[];
  const project = projects.withUri(uri);
  if (!project) return [];
  const items = keys.reduce<MarkedItem[]>(
    (level, wanted) => level.find(({ key }) => key === wanted)?.children?.() ?? [],
    withChanges(project.shown, syncPlanOf(project.shown), onlyChanges),
  );
  const shown = (at: Location | undefined): PlanNode['location'] =>
    at && linkTo(settings, project, project.shown.snapshot, at);
  return items.map(
    ({
      key,
      kind,
      label,
      description,
      detail,
      at,
      values,
      problems,
      children,
      downloads,
      change,
      diff,
    }: MarkedItem) => ({
      id: JSON.stringify([uri, ...keys, key]),
      kind,
      label,
      description,
      detail,
      ...countsOf(problems),
      hasChildren: children !== undefined,
      location: shown(at),
      values: shown(values),
      rendered: kind === 'app' && change !== 'removed' ? renderedUri(project, key, label) : undefined,
      download: downloads && [project.uri, ...downloads],
      change,
      diff: diff && manifestDiff(project, diff),
    }),
  );
}

function rootNode({ uri, folder = '', shown }: Project): PlanNode {
  const counts = countsOf(syncPlanOf(shown).flatMap(({ problems }) => problems));
  return {
    id: JSON.stringify([uri]),
    kind: 'root',
    label: basename(folder),
    description: '',
    ...counts,
    hasChildren: true,
  };
}

function countsOf(problems: readonly Occurrence[]): Pick<PlanNode, 'errors' | 'warnings'> {
  const count = (wanted: string): number =>
    new Set(problems.filter(({ severity }) => severity === wanted).map(({ key }) => key)).size;
  return { errors: count('error'), warnings: count('warning') };
}
