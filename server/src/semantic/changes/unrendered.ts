import type { Gap } from '../../deployment/gaps';
import { type ChartUse, isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { readsStandIn } from '../../deployment/sources/location';
import { at, spellingAt } from '../../document/access';
import { list, type Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { isYamlPath } from '../../workspace/inventory';
import { joinPath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { kindAndName } from '../wording';
import type { Pair, UnitChange } from './compare';
import { fieldChanges } from './fields';

/** Nothing of it is deployed, so it has no resources to compare. Loose files are applied one by one. */
export function failsToRender(unit: RenderUnit | undefined): boolean {
  return !!unit?.incomplete.some(({ fails }) => fails) && (isApp(unit) || unit.resources.every(({ tool }) => tool));
}

/** Whether a resource that only one revision has might be in a part of the other that could not be rendered. */
export function mayBeUnseenIn(other: RenderUnit | undefined, resource: Resource): boolean {
  if (!other) return false;
  const { generatedBy: set, chart, unit } = resource;
  const same = set && other.resources.find(({ type, name }) => type === set.type && name === set.name);
  if (set && same) return kindsGained(set.generatedIncomplete, same.generatedIncomplete).length > 0;
  return kindsGained(unit.incomplete, other.incomplete).some(
    (kind) => !isMissingChart(kind) || other.charts.some(({ name, rendered }) => !rendered && isPartOf(chart, name)),
  );
}

const isMissingChart = (kind: string): boolean => kind === 'remote-chart' || kind === 'chart-alias';

const isPartOf = (chart: ChartUse | undefined, name: string): boolean =>
  !!chart && (chart.name === name || isPartOf(chart.parent?.chart, name));

function kindsGained(from: readonly Gap[], to: readonly Gap[]): Gap['kind'][] {
  const count = (gaps: readonly Gap[], kind: Gap['kind']): number => gaps.filter((one) => one.kind === kind).length;
  return to.map(({ kind }) => kind).filter((kind) => count(to, kind) > count(from, kind));
}

/** Why a comparison may not show all. Each is a clause, and may quote the user's text. */
export function reasonsNotCompared({ before, after }: Pair<RenderUnit>): string[] {
  const [olds, news] = [gapsOf(before), gapsOf(after)];
  const kinds = new Set(news.map(({ kind }) => kind));
  const pins = before && after ? pinsOf(before).join() !== pinsOf(after).join() : false;
  return [
    ...news.map(({ message }) => message),
    ...olds.filter(({ kind }) => !kinds.has(kind)).map(({ message }) => `at the base revision, ${message}`),
    ...(pins ? ['it moves to or from a revision that is not at hand'] : []),
  ];
}

function gapsOf(unit: RenderUnit | undefined): Gap[] {
  const ofSet = (set: Resource): Gap[] =>
    set.generatedIncomplete.map((one) => ({ ...one, message: `${kindAndName(set)} may make more: ${one.message}` }));
  return unit ? [...unit.incomplete, ...unit.resources.flatMap(ofSet)] : [];
}

/** The revisions that the working tree stands in for. */
export function pinsOf(unit: RenderUnit): string[] {
  const sources = isApp(unit) ? unit.sources.filter(readsStandIn) : [];
  return sources.flatMap(({ value }) => spellingAt(value, 'targetRevision') ?? []);
}

/** Whether anything differs that feeds a part which could not be rendered. */
export function touchesUnrendered({ before, after, resources, charts }: UnitChange): boolean {
  if (!before || !after) return true;
  const said = (unit: RenderUnit): string => JSON.stringify([gapsOf(unit).map(({ message }) => message), pinsOf(unit)]);
  if (charts.length > 0 || said(before) !== said(after) || differ(inputsOf(before), inputsOf(after))) return true;
  if (resources.some((change) => change.after?.generatedIncomplete.length)) return true;
  // All that goes into a Helm source's chart has been compared by now.
  const isHelm = isApp(after)
    ? after.sources.every(({ tool }) => tool !== 'kustomize')
    : after.resources.every(({ tool }) => tool === 'helm') && after.resources.length > 0;
  const gaps = after.incomplete.filter(({ kind }) => !(isHelm && isMissingChart(kind)));
  if (gaps.length === 0) return false;
  const [old, now] = [before.tree.model.snapshot, after.tree.model.snapshot];
  const isOpaque = gaps.some(({ kind }) => kind === 'plugin' || kind === 'unsupported');
  const folders = isOpaque && isApp(after) ? after.sources.flatMap(({ folder }) => folder ?? []) : [];
  const below = folders.flatMap((folder) => [...filesBelow(old, folder), ...filesBelow(now, folder)]);
  return [...new Set([...before.files, ...after.files, ...below])].some((file) => saysOtherwise(old, now, file));
}

const differ = (a: Value, b: Value): boolean => fieldChanges(a, b).length > 0;

function inputsOf(unit: RenderUnit): Value {
  const spec = isApp(unit) ? at(unit.resource.value, 'spec') : undefined;
  return list(['source', 'sources', 'destination', 'sourceHydrator'].flatMap((key) => at(spec, key) ?? []));
}

function filesBelow(snapshot: Snapshot, folder: string): string[] {
  return (snapshot.list(folder) ?? []).flatMap(({ name, kind, isLink }) => {
    if (isLink || name === '.git' || name.endsWith('.md')) return [];
    return kind === 'folder' ? filesBelow(snapshot, joinPath(folder, name)) : joinPath(folder, name);
  });
}

/** Whether a file differs in more than comments and layout. */
export function saysOtherwise(old: Snapshot, now: Snapshot, file: string): boolean {
  const [from, to] = [old.text(file), now.text(file)];
  if (from === to) return false;
  if (from === undefined || to === undefined || !isYamlPath(file) || (from + to).includes('{{')) return true;
  const [olds = [], news = []] = [old, now].map((snapshot) => documentsOf(snapshot, file));
  if ([...olds, ...news].some(({ problem, inFull }) => problem ?? inFull)) return true;
  return differ(list(olds.flatMap(({ value }) => value ?? [])), list(news.flatMap(({ value }) => value ?? [])));
}
