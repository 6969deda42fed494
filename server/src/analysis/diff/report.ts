import { type ChartUse, isApp, type RenderUnit, type Resource } from '../../deployment/model';
import { EntryUnit } from '../../deployment/units';
import { rawTextAt } from '../../document/access';
import { type AlignedChange, alignedChanges } from '../../semantic/changes/aligned';
import type { AppChange, ResourceChange } from '../../semantic/changes/app-changes';
import { comparedValues, fullValueOf, type SubjectChange } from '../../semantic/changes/compare';
import type { Fate } from '../../semantic/changes/fate';
import { hideCredentials } from '../../semantic/sensitivity/credentials';
import type { KnownSecrets } from '../../semantic/sensitivity/known-secrets';
import { groupBy } from '../../util/group-by';
import { folderOf } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { type Cause, CauseFinder, type Causes } from './causes';
import { type PrintedField, printedFields, secretsOf, shownValue, yamlOf } from './printed-fields';
import { describeChange, replacedName, waitsForSync } from './wording';

// The changes as they may be printed: no value in here holds a secret.

export interface ResourceReport extends Pick<Resource, 'apiVersion' | 'kind' | 'name' | 'namespace'> {
  readonly fate: Fate;
  /** Its fate and what follows from that, in words. */
  readonly outcome: string;
  readonly reason: string | undefined;
  readonly isDoubtful: boolean;
  /** It is not applied until a manual sync. */
  readonly isManual: boolean;
  readonly restartsPods: boolean;
  readonly loss: string | undefined;
  /** The name of the object whose place a created one takes, against which its `fields` are compared. */
  readonly replaces: string | undefined;
  readonly fields: readonly PrintedField[];
  /** Labels that only give the version of a chart or its app. */
  readonly versionLabels: readonly PrintedField[];
  /** Of a created object that replaces none. */
  readonly manifest: string | undefined;
  readonly causes: Causes;
}

/** The values of a chart that is not rendered. */
export interface ValuesReport {
  readonly chart: string;
  readonly fields: readonly PrintedField[];
  readonly causes: Causes;
}

export interface AppReport extends Pick<
  AppChange,
  'status' | 'isTouched' | 'touchesGaps' | 'isManual' | 'notes' | 'notCompared'
> {
  readonly unit: RenderUnit;
  /** An app's name, or the path of files that no Application is known to deploy. */
  readonly name: string;
  /** What tells it from its namesakes. */
  readonly variant: string | undefined;
  /** How many bear its name, itself included. */
  readonly namesakes: number;
  readonly resources: readonly ResourceReport[];
  readonly values: readonly ValuesReport[];
  /** The edits that reach a part which is not compared. */
  readonly causes: readonly Cause[];
}

/** `all` are the changes of every app, from which those that are `wanted` get their names. */
export function reportOn(
  all: readonly AppChange[],
  wanted: readonly AppChange[],
  base: Snapshot,
  now: Snapshot,
): AppReport[] {
  const finder = new CauseFinder(base, now);
  const byName = groupBy(all, ({ unit }) => nameOfUnit(unit));
  const reports = wanted.map((app): AppReport => {
    const { unit, status, isTouched, touchesGaps, isManual } = app;
    const name = nameOfUnit(unit);
    const namesakes = byName.get(name) ?? [];
    const hide = (text: string): string => secretsOf(app).hide(text);
    return {
      unit,
      name,
      variant: variantOf(unit, namesakes),
      namesakes: namesakes.length,
      status,
      isTouched,
      touchesGaps,
      isManual,
      notes: app.notes.map(hide),
      get notCompared() {
        return [...new Set(app.notCompared)].map(hide);
      },
      resources: app.resources.map((change) => resourceReport(app, change, finder)),
      values: app.charts.flatMap((change) => valuesReport(change, secretsOf(app), finder)),
      causes: touchesGaps && app.resources.length === 0 ? finder.ofApp(app) : [],
    };
  });
  return reports.sort((a, b) => Number(isApp(b.unit)) - Number(isApp(a.unit)) || a.name.localeCompare(b.name, 'en'));
}

export function nameOfUnit(unit: RenderUnit): string {
  if (isApp(unit)) return unit.name ?? `an app of ${unit.resource.file}`;
  const entry = unit instanceof EntryUnit ? unit.entryPoint : undefined;
  const folder = entry && 'folder' in entry ? entry.folder : folderOf([...unit.files][0] ?? '');
  return `${folder || '.'}/`;
}

const TRAITS: readonly ((unit: RenderUnit) => string | undefined)[] = [
  ({ tree }) => tree.profile,
  (unit) => (isApp(unit) ? unit.cluster : undefined),
  ({ parent }) => parent && nameOfUnit(parent),
  (unit) => (isApp(unit) ? unit.resource.file : undefined),
  ({ tree }) => tree.units[0] && nameOfUnit(tree.units[0]),
];

/** The trait that takes the most values among them. */
function variantOf(unit: RenderUnit, namesakes: readonly AppChange[]): string | undefined {
  if (namesakes.length < 2) return undefined;
  const counts = TRAITS.map((trait) => new Set(namesakes.map((other) => trait(other.unit))).size);
  const variant = TRAITS[counts.indexOf(Math.max(...counts))]?.(unit);
  return variant && hideCredentials(variant);
}

function resourceReport(app: AppChange, change: ResourceChange, finder: CauseFinder): ResourceReport {
  const { before, after, resource, fate, restartsPods, loss } = change;
  const { apiVersion, kind, name, namespace } = resource;
  const secrets = secretsOf(app);
  const printed = before && after ? printedFields(...comparedValues(before, after), change.fields, secrets) : [];
  // Where such a label is immutable, it is the very cause of trouble.
  const isFolded = (_: PrintedField, index: number): boolean =>
    fate !== 'refused' && isVersionLabel(change.fields[index]);
  return {
    apiVersion,
    kind,
    name,
    namespace,
    fate,
    outcome: secrets.hide(describeChange(app, change)),
    reason: change.reason && secrets.hide(change.reason),
    isDoubtful: change.isDoubtful === true,
    isManual: waitsForSync(app, change),
    restartsPods,
    loss,
    replaces: replacedName(change),
    fields: printed.filter((field, index) => !isFolded(field, index)),
    versionLabels: printed.filter(isFolded),
    manifest: after && !before ? yamlOf(shownValue(fullValueOf(after), secrets)) : undefined,
    causes: finder.of(app, change),
  };
}

function isVersionLabel(field: AlignedChange | undefined): boolean {
  const [holder, key] = field?.path.slice(-2) ?? [];
  if (!field?.before || !field.after || holder !== 'labels') return false;
  return (
    key === 'helm.sh/chart' ||
    key === 'app.kubernetes.io/version' ||
    (key === 'chart' && /-v?\d+\.\d/.test(rawTextAt(field.after) ?? ''))
  );
}

function valuesReport(change: SubjectChange<ChartUse>, secrets: KnownSecrets, finder: CauseFinder): ValuesReport[] {
  const { before, after } = change;
  if (!before || !after) return [];
  const { unit } = after;
  // Inline values are among the Application's own fields already.
  const isInline = ({ before: old, after: now }: AlignedChange): boolean =>
    isApp(unit) && !after.parent && (now ?? old)?.origin.file === unit.resource.file;
  const fields = alignedChanges(before.value, after.value).certain.filter((field) => !isInline(field));
  if (fields.length === 0) return [];
  return [
    {
      chart: after.name,
      fields: printedFields(before.value, after.value, fields, secrets),
      causes: finder.ofValues(change, fields),
    },
  ];
}
