import type { App, Resource } from '../../deployment/model';
import type { ResourceChange } from '../../semantic/changes/app-changes';
import { kindAndName } from '../../semantic/wording';
import type { Analysis } from '../analysis';
import type { PlanItem } from '../ide/sync-plan';
import { nameOfUnit } from './report';
import { type ChangedApp, changedAppsOf, type DiffTarget, targetOf } from './views';
import { describeChange } from './wording';

export interface MarkedItem extends PlanItem {
  /** `harmed`: data is lost, or an update refused. */
  readonly change?: 'added' | 'changed' | 'removed' | 'harmed';
  readonly diff?: DiffTarget;
  readonly children?: () => MarkedItem[];
}

const isHarmful = ({ loss, fate }: ResourceChange): boolean => loss !== undefined || fate === 'refused';

/** The Sync Plan with what differs from the base revision marked, and what has gone since put back. */
export function withChanges(analysis: Analysis, plan: readonly PlanItem[], onlyChanges: boolean): MarkedItem[] {
  const apps = changedAppsOf(analysis);
  const kept = (items: readonly MarkedItem[]): MarkedItem[] => items.filter(({ change }) => !onlyChanges || change);

  const branch = (item: PlanItem, children: MarkedItem[]): MarkedItem => ({
    ...item,
    change: children.some(({ change }) => change) ? 'changed' : undefined,
    children: () => kept(children),
  });

  const appItem = (item: PlanItem, app: ChangedApp | undefined): MarkedItem => {
    if (!app) return item;
    const { status, resources } = app.change;
    const byResource = new Map(resources.map((change) => [change.resource, change]));
    const marked = (row: PlanItem): MarkedItem => resourceItem(row, app, byResource.get(row.subject as Resource));
    const gone = resources
      .filter(({ after }) => !after)
      .map(({ resource }, index) => marked(rowOf('resource', `${index}`, kindAndName(resource), resource)));
    const children = (): MarkedItem[] => [
      ...(gone.length > 0 ? [branch(rowOf('step', 'removed', 'No longer rendered'), gone)] : []),
      ...(item.children?.() ?? []).flatMap((child) =>
        child.kind === 'step'
          ? kept([branch(child, (child.children?.() ?? []).map(marked))])
          : !onlyChanges || app.change.touchesGaps
            ? child
            : [],
      ),
    ];
    const said = status === 'unchanged' ? 'its Application changes' : status === 'not-compared' ? 'may change' : status;
    return {
      ...item,
      description: [said, item.description].filter(Boolean).join(' · '),
      change: resources.some(isHarmful) ? 'harmed' : status === 'added' || status === 'removed' ? status : 'changed',
      diff: targetOf(app),
      children: (onlyChanges && status === 'unchanged') || (!item.children && gone.length === 0) ? undefined : children,
    };
  };

  const marked = (item: PlanItem): MarkedItem =>
    item.kind === 'profile'
      ? branch(item, (item.children?.() ?? []).map(marked))
      : appItem(item, apps.get(item.subject as App));
  const removed = new Map([...apps.values()].filter(({ change }) => !change.after).map((app) => [app.key, app]));
  const removedItems = [...removed.values()].map((app) => {
    const { unit } = app.change;
    return appItem(
      { ...rowOf('app', `removed ${app.key}`, nameOfUnit(unit)), description: unit.tree.profile ?? '' },
      app,
    );
  });
  return kept([...removedItems, ...plan.map(marked)]);
}

function rowOf(kind: PlanItem['kind'], key: string, label: string, subject?: Resource): PlanItem {
  return { kind, key, label, description: '', problems: [], subject };
}

function resourceItem(item: PlanItem, app: ChangedApp, change: ResourceChange | undefined): MarkedItem {
  if (!change) return item;
  const { after, fate, resource } = change;
  return {
    ...item,
    description: [describeChange(app.change, change), item.description].filter(Boolean).join(' · '),
    change: isHarmful(change) ? 'harmed' : !after ? 'removed' : fate === 'created' ? 'added' : 'changed',
    diff: targetOf(app, resource),
  };
}
