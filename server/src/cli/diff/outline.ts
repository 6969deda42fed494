import type { Finding } from '../../analysis/diagnostics/finding';
import type { Cause, Causes } from '../../analysis/diff/causes';
import { linesOfAll } from '../../analysis/diff/printed-fields';
import type { AppReport, ResourceReport } from '../../analysis/diff/report';
import { isApp } from '../../deployment/model';
import { counted, kindAndName, listed } from '../../semantic/wording';
import { groupBy } from '../../util/group-by';
import type { Session } from '../session';

// What the text and Markdown reports say, and in which order.

export interface Diff {
  readonly session: Session;
  readonly base: string;
  readonly apps: readonly AppReport[];
  /** Those that the change introduces. */
  readonly findings: readonly Finding[];
}

export type DiffFormat = (diff: Diff) => string;

/** One change, however many objects get it. */
export interface Entry {
  readonly title: string;
  /** Empty for a note. */
  readonly outcome: string;
  readonly isHarmful: boolean;
  readonly causes: string;
  /** Each starts with a space, `-` or `+`. */
  readonly lines: readonly string[];
}

/** The changes that exactly these apps have in common. */
export interface Section {
  readonly apps: readonly string[];
  readonly tally: string;
  readonly entries: readonly Entry[];
}

export interface Outline {
  readonly headline: string;
  readonly losses: readonly string[];
  readonly summary: readonly { readonly label: string; readonly names: readonly string[] }[];
  readonly sections: readonly Section[];
}

const MAX_NAMES = 6;
const MAX_CAUSES = 3;

export function outlineOf({ session, base, apps }: Diff): Outline {
  const touched = apps.filter(({ isTouched }) => isTouched);
  const real = apps.filter(({ unit }) => isApp(unit));
  const withStatus = (status: AppReport['status']): AppReport[] => real.filter((app) => app.status === status);
  const reached = withStatus('not-compared').filter(({ isTouched }) => isTouched);
  const others = withStatus('not-compared').filter(({ isTouched }) => !isTouched);
  const loose = touched.filter(({ unit }) => !isApp(unit));
  const counts = [
    ...(['added', 'removed', 'changed'] as const).map((status) => [status, withStatus(status)] as const),
    ['not compared', withStatus('not-compared')] as const,
    ['unchanged', withStatus('unchanged')] as const,
  ].flatMap(([status, some]) => (some.length > 0 ? `${some.length} ${status}` : []));
  const having = (test: (resource: ResourceReport) => boolean): string[] =>
    objectsIn(touched, test).map(({ object, where }) => `${object} in ${where}`);
  const summary = [
    { label: 'Refused', names: having(({ fate }) => fate === 'refused') },
    { label: 'Added', names: namesOf(withStatus('added')) },
    { label: 'Removed', names: namesOf(withStatus('removed')) },
    { label: 'Changed', names: namesOf(withStatus('changed')) },
    { label: 'Changed, with no known Application', names: namesOf(loose) },
    {
      label: 'Compared only in part',
      names: namesOf(touched.filter((app) => app.resources.length > 0 && app.notCompared.length > 0)),
    },
    { label: 'Not compared, and reached by this change', names: namesOf(reached) },
    { label: 'Not compared, with no change in what could be read', names: namesOf(others) },
    { label: 'Pods restart', names: having(({ restartsPods }) => restartsPods) },
  ];
  return {
    headline: `${touched.length > 0 ? 'Changes' : 'No changes'} since ${base}. ${counts.length > 0 ? `Apps: ${counts.join(', ')}.` : 'No app was found.'}`,
    losses: objectsIn(touched, ({ loss }) => loss !== undefined).map(
      ({ object, where, resource }) =>
        `${object} in ${where} is ${resource.isDoubtful ? 'perhaps ' : ''}${resource.fate}, ${resource.fate === 'updated' ? 'losing' : 'with'} ${resource.loss}`,
    ),
    summary: summary.filter(({ names }) => names.length > 0),
    sections: sectionsOf(session, touched),
  };
}

/** An app's variants are named only where some of them are missing. */
function namesOf(apps: readonly AppReport[]): string[] {
  return [...groupBy(apps, ({ name }) => name)].map(([name, group]) => {
    const variants = group.flatMap(({ variant }) => variant ?? []);
    if (group.length === group[0]?.namesakes) return group.length > 1 ? `${name} (all ${group.length})` : name;
    return variants.length > 0 ? `${name} (${listed(variants)})` : name;
  });
}

function objectsIn(
  apps: readonly AppReport[],
  test: (resource: ResourceReport) => boolean,
): { object: string; where: string; resource: ResourceReport }[] {
  const all = apps.flatMap((app) => app.resources.filter(test).map((resource) => ({ app, resource })));
  return [...groupBy(all, ({ resource }) => `${kindAndName(resource)} ${resource.fate}`).values()].flatMap((group) => {
    const where = listed(namesOf([...new Set(group.map(({ app }) => app))]), MAX_NAMES);
    return group[0] ? { object: kindAndName(group[0].resource), where, resource: group[0].resource } : [];
  });
}

/** One app's share in an entry. */
interface Item extends Omit<Entry, 'causes'> {
  readonly app: AppReport;
  readonly resource?: ResourceReport;
  readonly causes: Causes;
}

function sectionsOf(session: Session, apps: readonly AppReport[]): Section[] {
  const numbers = new Map(apps.map((app, index) => [app, index]));
  const alike = groupBy(apps.flatMap(itemsOf), ({ title, outcome, lines }) => [title, outcome, ...lines].join('\n'));
  const appsOf = (items: readonly Item[]): AppReport[] => [...new Set(items.map(({ app }) => app))];
  const byApps = groupBy(alike.values(), (items) =>
    appsOf(items)
      .map((app) => numbers.get(app))
      .join(),
  );
  const sections = [...byApps.values()].map((groups): Section => {
    const fates = groupBy(
      groups
        .flatMap((items) => items.filter(({ app }) => app === items[0]?.app))
        .flatMap(({ resource }) => resource ?? []),
      ({ fate }) => fate.replace('-', ' '),
    );
    return {
      apps: namesOf(appsOf(groups[0] ?? [])),
      tally: [...fates].map(([fate, some]) => `${some.length} ${fate}`).join(', '),
      entries: groups.flatMap((items) => entryOf(session, items) ?? []).sort((a, b) => rankOf(a) - rankOf(b)),
    };
  });
  const isHarmful = ({ entries }: Section): number => Number(entries.some((entry) => entry.isHarmful));
  return sections.sort((a, b) => isHarmful(b) - isHarmful(a));
}

const rankOf = ({ outcome, isHarmful }: Entry): number => (outcome === '' ? 0 : isHarmful ? 1 : 2);

const NO_CAUSES: Causes = { lines: [], areCandidates: false };

function itemsOf(app: AppReport): Item[] {
  const note = (title: string, causes = NO_CAUSES): Item => ({
    app,
    title,
    outcome: '',
    isHarmful: false,
    lines: [],
    causes,
  });
  const isFolded = ({ fate, fields, versionLabels, restartsPods }: ResourceReport): boolean =>
    fate === 'updated' && fields.length === 0 && versionLabels.length > 0 && !restartsPods;
  const labelled = app.resources.filter(({ versionLabels }) => versionLabels.length > 0);
  const steps = labelled.flatMap(({ versionLabels }) =>
    versionLabels.map(({ before, after }) => `${before} → ${after}`),
  );
  const reasons = app.touchesGaps ? app.notCompared : [];
  return [
    ...app.notes.map((text) => note(`${text.charAt(0).toUpperCase()}${text.slice(1)}.`)),
    ...(steps.length > 0
      ? [note(`Version labels change on ${counted(labelled.length, 'resource')}: ${listed(steps)}.`)]
      : []),
    ...(reasons.length > 0
      ? [note(`Not compared: ${listed(reasons, 3)}.`, { lines: app.causes, areCandidates: false })]
      : []),
    ...app.values.map(({ chart, fields, causes }) => ({
      ...note(`Values of the chart ${chart}`, causes),
      outcome: 'changed',
      lines: linesOfAll(fields),
    })),
    ...app.resources
      .filter((one) => !isFolded(one))
      .map((resource) => ({
        app,
        resource,
        title: resource.kind,
        outcome: resource.outcome,
        isHarmful: resource.loss !== undefined || resource.fate === 'refused',
        lines: resource.manifest?.split('\n').map((line) => `+ ${line}`) ?? linesOfAll(resource.fields),
        causes: resource.causes,
      })),
  ];
}

function entryOf(session: Session, items: readonly Item[]): Entry | undefined {
  const [first] = items;
  if (!first) return undefined;
  const names = items.flatMap(({ app: { unit }, resource }) => {
    const isAway = isApp(unit) && resource?.namespace && resource.namespace !== unit.namespace;
    return resource ? `${isAway ? `${resource.namespace}/` : ''}${resource.name ?? '(name not known)'}` : [];
  });
  const placeOf = ({ file, line, isRemoved }: Cause): string =>
    `${session.display(file)}:${line}${isRemoved ? ' (removed)' : ''}`;
  const areCandidates = items.some(({ causes }) => causes.areCandidates);
  const places = listed(
    items.flatMap(({ causes }) => causes.lines.map(placeOf)),
    MAX_CAUSES + 1,
    areCandidates ? 'or' : 'and',
  );
  const { title, outcome, isHarmful, lines } = first;
  return {
    title: `${title} ${listed(names, Infinity)}`.trim(),
    outcome,
    isHarmful,
    lines,
    causes: places && `from ${places}`,
  };
}

/** At most so many lines, and then how many are left out. */
export function cutShort(lines: readonly string[], most: number): string[] {
  return lines.length <= most + 1
    ? [...lines]
    : [...lines.slice(0, most), `  … ${counted(lines.length - most, 'more line')}`];
}
