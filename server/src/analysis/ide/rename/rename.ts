import { FORMATS } from '../../../catalog/schemas';
import { APPLICATION, APPLICATION_SET } from '../../../deployment/kinds';
import { isApp, type Subject } from '../../../deployment/model';
import { entryAt, formatPath, rawTextAt } from '../../../document/access';
import { applyEdits, combineEdits, type TextEdit } from '../../../document/edit/text-edit';
import { scalarText } from '../../../document/edit/writer';
import { locationKey } from '../../../document/origin';
import { compareRepositories } from '../../../semantic/changes/compare';
import type { FieldChange } from '../../../semantic/changes/fields';
import { declarationsOf, declaredBy } from '../../../semantic/references/declarations';
import { isResource, kindOf, referencesOf, type Referrer } from '../../../semantic/references/references';
import { resolve } from '../../../semantic/references/resolve';
import { kindAndName } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { isEdited, placeIn, type Refused } from './links';
import type { ObjectOccurrences, Occurrences } from './occurrences';
import { isPartChange, leftBehind, objectionToPartName } from './part-checks';
import { risksOf } from './risks';

export interface Renaming {
  readonly edits: readonly TextEdit[];
  /** What the user has to accept first. */
  readonly warnings: readonly string[];
}

function isValidName(name: string, type: string): boolean {
  const has = (format: string): boolean => name !== '' && FORMATS[format]?.test(name) === true;
  if (type === 'Service') return has('dns-label') && /^[a-z]/.test(name);
  if (type.startsWith('rbac.')) return /^\w[\w.:-]*\w$/.test(name);
  return has(type === 'Namespace' ? 'dns-label' : 'dns-subdomain');
}

function objectionToName({ declarations }: ObjectOccurrences, name: string): string | undefined {
  const invalid = declarations.find(({ type }) => !isValidName(name, type));
  if (invalid) return `That is not a valid name for a ${kindOf(invalid.type)}.`;
  const app = declarations.find(({ type }) => type === APPLICATION || type === APPLICATION_SET);
  return (
    app && `An ${app.resource.kind} is not renamed here, since deleting the old one may delete all that it deploys.`
  );
}

/** The edits that give an object, key, port or listener another name, once rendering them has shown that nothing else changes. */
export function renaming(analysis: Analysis, found: Occurrences, name: string): Renaming | Refused {
  if (name === found.name) return { edits: [], warnings: [] };
  const objection = 'parts' in found ? objectionToPartName(analysis, found, name) : objectionToName(found, name);
  if (objection !== undefined) return { reason: objection };
  if (scalarText(name) !== name) return { reason: `YAML would not read ${name} as text.` };
  const edits = combineEdits(found.ranges.map((range) => ({ ...range, text: name }))) ?? [];
  const after = analysis.withTexts(applyEdits(edits, (file) => analysis.snapshot.text(file)));
  const reason =
    'parts' in found
      ? (leftBehind(after, found, name) ?? otherEffect(analysis, after, found, name))
      : (otherEffect(analysis, after, found, name) ??
        clash(analysis, after, found) ??
        brokenReference(analysis, after, found));
  if (reason !== undefined) return { reason };
  return { edits, warnings: risksOf(analysis, found) };
}

function isObjectChange(
  { declarations, references }: ObjectOccurrences,
  subject: Subject,
  { path, before: value }: FieldChange,
): boolean {
  const field = formatPath(path);
  const isReference = references.some(
    (one) =>
      one.from === subject &&
      formatPath(one.isInText && path.at(-2) === 'labels' ? path.slice(0, -1) : path) === formatPath(one.path),
  );
  const isOwnName = declarations.some(
    ({ resource, origin }) => resource === subject && value && locationKey(origin) === locationKey(value.origin),
  );
  return (
    isReference ||
    (isOwnName &&
      /(?:^metadata\.name|\.target\.name|[sS]ecretName|destination\.name|certificateRefs\[\d+\]\.name)$/.test(field))
  );
}

function otherEffect(before: Analysis, after: Analysis, found: Occurrences, name: string): string | undefined {
  // Values that a template writes into one text have the origin of just one of them.
  const differsByName = (change: FieldChange): boolean => {
    const [old, now] = [change.before, change.after].map((one) => rawTextAt(one)?.replaceAll(name, found.name));
    return old !== undefined && old === now;
  };
  const isMeant = (old: Subject, now: Subject, change: FieldChange): boolean => {
    if ('parts' in found ? isPartChange(found, name, old, now, change) : isObjectChange(found, old, change))
      return true;
    const { path, before: value } = change;
    // An Application holds the values that it passes on, and a chart may stamp its pods with a hash of what they read.
    const isPassedOn =
      isResource(old) &&
      old.group === 'argoproj.io' &&
      /\.(?:helm|generators|kustomize)\b/.test(formatPath(path)) &&
      (isEdited(found, value?.origin) ||
        (!!old.app?.charts.length && differsByName(change)) ||
        isEdited(found, entryAt(old.value, ...path.slice(0, -1), found.name)?.keyOrigin));
    return isPassedOn || (path.at(-2) === 'annotations' && /checksum|hash/i.test(String(path.at(-1))));
  };
  for (const unit of compareRepositories(before.model, after.model)) {
    if ((unit.before ?? unit.after)?.isPartial) continue;
    if (!unit.before || !unit.after) return 'The name is shared: with the new one, other apps would be deployed.';
    const which = isApp(unit.before) && unit.before.name ? ` in the app ${unit.before.name}` : '';
    if (
      unit.after.incomplete.length > unit.before.incomplete.length ||
      unit.after.problems.length > unit.before.problems.length
    )
      return `With the new name, something${which} no longer renders: ${unit.after.incomplete.at(-1)?.message ?? 'a file does not parse'}.`;
    for (const { before: old, after: now, fields } of [...unit.resources, ...unit.charts]) {
      const subject = old ?? now;
      const what = subject && isResource(subject) ? kindAndName(subject) : `the values of the chart ${subject?.name}`;
      if (!old || !now) return `The name is shared: ${what}${which} would be ${old ? 'removed' : 'added'}.`;
      const other = fields.find((field) => !isMeant(old, now, field));
      if (other) return `The name is shared: ${formatPath(other.path)} of ${what}${which} would change too.`;
    }
  }
  return undefined;
}

function clash(before: Analysis, after: Analysis, { declarations }: ObjectOccurrences): string | undefined {
  for (const { resource } of declarations) {
    const renamed = resource.reread(after.snapshot);
    const olds = declaredBy(resource);
    for (const [index, { type, name, namespace }] of (renamed ? declaredBy(renamed) : []).entries()) {
      const [taken] = name === olds[index]?.name ? [] : declarationsOf(resource.unit.tree, type, name, namespace);
      if (taken) return `There is already a ${kindOf(type)} ${name}, at ${placeIn(before, taken.origin)}.`;
    }
  }
  return undefined;
}

function brokenReference(before: Analysis, after: Analysis, { references }: ObjectOccurrences): string | undefined {
  const resolving = (from: Referrer | undefined): number =>
    from ? referencesOf(from).filter((one) => resolve(one).length > 0).length : 0;
  const broken = references.find(
    ({ from }) =>
      !from.unit.isPartial && resolving(from.reread(after.snapshot) as Referrer | undefined) < resolving(from),
  );
  return broken && `With the new name, ${placeIn(before, broken.origin)} would refer to nothing.`;
}
