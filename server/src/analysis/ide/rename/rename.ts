import { FORMATS } from '../../../catalog/schemas';
import { APPLICATION, APPLICATION_SET } from '../../../deployment/kinds';
import { isApp, type Subject } from '../../../deployment/model';
import { entryAt, formatPath, rawTextAt, select, textAt } from '../../../document/access';
import { applyEdits, combineEdits, type TextEdit } from '../../../document/edit/text-edit';
import { scalarText } from '../../../document/edit/writer';
import { locationKey } from '../../../document/origin';
import { compareRepositories } from '../../../semantic/changes/compare';
import type { FieldChange } from '../../../semantic/changes/fields';
import { EXTERNAL_SECRET_TYPES, inSpec } from '../../../semantic/eso/kinds';
import { type Declaration, declarationsOf, declaredBy } from '../../../semantic/references/declarations';
import { CERTIFICATE } from '../../../semantic/references/fields';
import { BUILT_IN } from '../../../semantic/references/makers';
import { isUnderstood } from '../../../semantic/references/mentions';
import { isResource, kindOf, referencesOf, type Referrer } from '../../../semantic/references/references';
import { resolve } from '../../../semantic/references/resolve';
import { mayBeDerived } from '../../../semantic/references/surroundings';
import { kindAndName, listed } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { mentionsLeft } from './leftovers';
import { gapIn, isEdited, placeIn, type Refused } from './links';
import type { ObjectOccurrences, Occurrences } from './occurrences';
import { isPartChange, leftBehind, objectionToPartName } from './part-checks';
import type { PartOccurrences } from './part-occurrences';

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
  return {
    edits,
    warnings:
      'parts' in found ? partLosses(found) : [...losses(found), ...unseenUsers(found), ...leftovers(analysis, found)],
  };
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

const IMMUTABLE = 'It changes a field that is immutable, so an object that is live must be recreated.';

const isImmutable = (subject: Subject): boolean =>
  isResource(subject) && /^(?:PersistentVolume|StorageClass|Job|Pod)$/.test(subject.kind);

const DATA_LOSS = 'which deletes its data once the old one is pruned';

const LOSSES = new Map([
  [
    'PersistentVolumeClaim',
    `makes a new, empty claim, and deletes the data of the old one once that is pruned, unless its volume is retained`,
  ],
  ['ServiceAccount', 'changes its identity, which a cloud role or a secret store may trust by name'],
  ['PersistentVolume', 'replaces it, and a claim that is bound cannot follow'],
  ['Namespace', 'makes a new namespace, and deletes everything in the old one, volumes included, once that is pruned'],
  ['apps/StatefulSet', 'gives its pods new, empty claims'],
  ['longhorn.io/Volume', `replaces it, ${DATA_LOSS}`],
  ['postgresql.cnpg.io/Cluster', `replaces the database, ${DATA_LOSS}`],
  ['objectbucket.io/ObjectBucketClaim', `replaces the bucket, ${DATA_LOSS}`],
  ['bitnami.com/SealedSecret', 'keeps it from being decrypted, unless it is sealed again or was sealed for any name'],
  [
    'storage.k8s.io/StorageClass',
    'changes a field that live claims refuse to change, so they have to be recreated, which deletes their data',
  ],
]);

function partLosses({ parts, uses }: PartOccurrences): string[] {
  const changed = [...parts.map(({ owner }) => owner.resource), ...uses.map(({ from }) => from)];
  return changed.some(isImmutable) ? [IMMUTABLE] : [];
}

function losses({ declarations, references }: ObjectOccurrences): string[] {
  const warnings = declarations.flatMap(({ resource }) => {
    const isGenerated =
      EXTERNAL_SECRET_TYPES.includes(resource.type) &&
      select(resource.value, inSpec(resource, 'dataFrom', '*', 'sourceRef', 'generatorRef')).length > 0;
    const isBalancer = resource.type === 'Service' && textAt(resource.value, 'spec', 'type') === 'LoadBalancer';
    const loss = isGenerated
      ? 'generates new values, and the old ones are lost'
      : isBalancer
        ? 'makes a new load balancer, which may get another address'
        : LOSSES.get(resource.type);
    return loss ? `Renaming ${kindAndName(resource)} ${loss}.` : [];
  });
  const isFixed = references.some(
    ({ from, path }) => path[0] === 'roleRef' || isImmutable(from) || path[1] === 'serviceName',
  );
  return [...new Set(warnings), ...(isFixed ? [IMMUTABLE] : [])];
}

/** Kinds that nothing looks for by name, unless the repository says so. */
const NAME_IS_FREE =
  /^(?:apps|batch|autoscaling|policy|monitoring\.coreos\.com)\/|^Service$|(?:Ingress|Route\w*|Binding|Policy)$/;

/** A program may know an object by a name that no manifest gives it. */
function unseenUsers({ declarations, references }: ObjectOccurrences): string[] {
  const isFixed = ({ type, name = '', namespace, resource }: Declaration): boolean =>
    name.startsWith('argocd-') ||
    BUILT_IN.get(type)?.test(name) === true ||
    gapIn(resource.unit) !== undefined ||
    (/^(?:Secret|ConfigMap)$/.test(type) &&
      references.every(({ from }) => isUnderstood(from)) &&
      mayBeDerived(name, resource.unit, namespace));
  // A Certificate or an ExternalSecret whose Secret has another name is known by that one.
  const isFree = ({ type }: Declaration): boolean =>
    NAME_IS_FREE.test(type) || [CERTIFICATE, ...EXTERNAL_SECRET_TYPES].includes(type);
  const known = declarations.find((one) => !isFree(one) && (references.length === 0 || isFixed(one)));
  return known
    ? [`A program or chart that is not in the repository may know this ${kindOf(known.type)} by its name.`]
    : [];
}

/** Text that may mean the object, and is not edited: a host name, a script, a field of some operator. */
function leftovers(analysis: Analysis, found: ObjectOccurrences): string[] {
  const places = found.declarations
    .flatMap((one) =>
      [...new Set([one.name ?? found.name, found.name])].flatMap((name) => mentionsLeft(analysis, one, name)),
    )
    .filter(({ at }) => at.file !== '' && !isEdited(found, at))
    .map(({ at }) => placeIn(analysis, at));
  return places.length > 0 ? [`The old name is also written, and is left as it is, in ${listed(places)}.`] : [];
}
