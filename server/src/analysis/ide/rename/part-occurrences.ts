import { isKustomizationFile } from '../../../deployment/kustomize/kustomization';
import { entriesAt, textAt } from '../../../document/access';
import { covers, type Location, locationKey, NOWHERE } from '../../../document/origin';
import type { YamlDocument } from '../../../document/read';
import { EXTERNAL_SECRET_TYPES, selectInSpec } from '../../../semantic/eso/kinds';
import { type Declaration, declaredBy } from '../../../semantic/references/declarations';
import {
  namedPartsOf,
  ownersOf,
  type Part,
  partsMeantBy,
  type PartUse,
  partUsesIn,
  surelySelects,
} from '../../../semantic/references/parts';
import { isResource, type Referrer } from '../../../semantic/references/references';
import { partsOf } from '../../../semantic/references/resolve';
import { kindAndName } from '../../../semantic/wording';
import { groupBy } from '../../../util/group-by';
import { memoize } from '../../../util/memoize';
import { documentsOf } from '../../../workspace/documents';
import type { Analysis } from '../../analysis';
import { editableTextIn } from '../../fixes/trial';
import { allReferrers, FROM_VALUES, isAt, linkedTo, placeIn, type Ranges, type Refused, surelyMeans } from './links';

/** The name of a key, port or listener, and the fields that ask for it. */
export interface PartOccurrences extends Ranges {
  readonly parts: readonly Part[];
  readonly uses: readonly PartUse[];
}

function isSure({ from, reference }: PartUse, owner: Declaration): boolean {
  if (owner.resource.isPartial) return false;
  if (reference) return surelyMeans(reference, owner);
  return from === owner.resource || (isResource(from) && surelySelects(from, owner.resource));
}

const targetsOf = memoize((use: PartUse) => partsMeantBy(use).filter(({ owner }) => isSure(use, owner)));

/** The fields that may ask one of these objects for a name, or with `undefined` for one that is not known. */
export function askingFor(analysis: Analysis, parts: readonly Part[], name: string | undefined): PartUse[] {
  const owners = new Set(parts.map(({ owner }) => owner));
  return allReferrers(analysis)
    .flatMap(partUsesIn)
    .filter((use) => use.name === name && !use.from.unit.isPartial && ownersOf(use).some((one) => owners.has(one)));
}

/** `undefined` if the name of no key, port or listener stands at the offset. */
export function partOccurrencesAt(
  analysis: Analysis,
  file: string,
  offset: number,
): PartOccurrences | Refused | undefined {
  const referrers = allReferrers(analysis);
  const all = {
    declarations: referrers
      .flatMap((one) => (isResource(one) && !one.isPartial ? declaredBy(one) : []))
      .flatMap(namedPartsOf),
    references: referrers.flatMap(partUsesIn).filter(({ name }) => name !== undefined),
  };
  // `$secret:key` starts with the name of an object.
  const isHere = (one: Part | PartUse): boolean =>
    isInText(one) ? covers(rangeOf(analysis, one) ?? NOWHERE, file, offset) : isAt(one.origin, file, offset);
  const [declared, using] = [all.declarations.filter(isHere), all.references.filter(isHere)];
  const name = [...declared, ...using][0]?.name;
  if (name === undefined) return whyNoKeyAt(analysis, file, offset);

  const byName = groupBy(all.references, (use) => use.name);
  const start = [...declared, ...using.flatMap(targetsOf)];
  const { declarations: parts, references: uses } = linkedTo(start, all, (part) => byName.get(part.name), targetsOf);
  if (parts.length === 0)
    return { reason: `${name} is not certainly declared in this repository, so only this reference would change.` };
  const stranded = uses.find((use) => !use.from.unit.isPartial && !isSettled(use));
  if (stranded)
    return {
      reason: `The name is shared: ${placeIn(analysis, stranded.origin)} may also mean a ${parts[0]?.kind} that the repository does not declare.`,
    };
  const unsure = [name, undefined].flatMap((one) => askingFor(analysis, parts, one)).find((use) => !uses.includes(use));
  if (unsure) return { reason: `${placeIn(analysis, unsure.origin)} may or may not mean this ${parts[0]?.kind}.` };

  const made = parts.find(({ owner: { type, resource } }) => ![type, ...EXTERNAL_SECRET_TYPES].includes(resource.type));
  if (made) {
    const { kind, owner } = made;
    const how = owner.resource.kind === 'SealedSecret' ? 'encrypted' : 'made';
    return { reason: `The ${kind} ${name} is ${how} by ${kindAndName(owner.resource)}, so it is not renamed.` };
  }

  const ranges = new Map<string, Location>();
  const textOf = editableTextIn(analysis);
  for (const one of [...parts, ...uses]) {
    const { origin } = one;
    const range = one.name === name ? rangeOf(analysis, one) : undefined;
    if (!range)
      return {
        reason: `The name is computed, or taken from a file${origin.file && `, at ${placeIn(analysis, origin.via ?? origin)}`}, so there is no text to replace.`,
      };
    if (textOf(origin.file) === undefined)
      return { reason: `The name is written in a file that is vendored or encrypted: ${origin.file}.` };
    ranges.set(locationKey(range), range);
  }
  const written = [...declared, ...using].find(({ origin }) => covers(origin, file, offset));
  const here = written && rangeOf(analysis, written);
  return here ? { name, parts, uses, ranges: [...ranges.values()], here } : FROM_VALUES;
}

/** What looks like a key, and is that of no rendered object. */
function whyNoKeyAt(analysis: Analysis, file: string, offset: number): Refused | undefined {
  const isKey = ({ value: root }: YamlDocument): boolean =>
    /^(?:Secret|ConfigMap)$/.test(textAt(root, 'kind') ?? '') &&
    ['data', 'stringData', 'binaryData'].some((map) =>
      entriesAt(root, map).some(({ keyOrigin }) => covers(keyOrigin, file, offset)),
    );
  if (documentsOf(analysis.snapshot, file)?.some(isKey))
    return { reason: 'This key is overwritten by a patch or is not deployed, so what reads it is not known.' };
  return allReferrers(analysis).some((one) => isTemplateInputAt(one, file, offset))
    ? { reason: "This key is not in the Secret. It is for the ExternalSecret's template, which is not edited." }
    : undefined;
}

const isTemplateInputAt = (subject: Referrer, file: string, offset: number): boolean =>
  isResource(subject) &&
  !subject.isPartial &&
  EXTERNAL_SECRET_TYPES.includes(subject.type) &&
  selectInSpec(subject, 'data.*.secretKey').some(({ value }) => covers(value.origin, file, offset));

/** Whether each object that it may look in has the name where we can change it, or certainly lacks it. */
function isSettled(use: PartUse): boolean {
  const targets = targetsOf(use);
  const isApart = (owner: Declaration): boolean =>
    !use.reference && isSure(use, owner) && !partsOf(owner, ['name']).isOpen;
  return targets.length > 0 && ownersOf(use).every((one) => targets.some(({ owner }) => owner === one) || isApart(one));
}

const isInText = (one: Part | PartUse): boolean => 'reference' in one && one.reference?.isInText === true;

/** Where the name stands in the text that it comes from. */
function rangeOf({ snapshot }: Analysis, one: Part | PartUse): Location | undefined {
  const { file, start, end, layout } = one.origin;
  const pattern = isInText(one)
    ? /^(["']?\$[-a-z0-9.]+:)([-\w.]+)["']?$/
    : layout === 'derived' && isKustomizationFile(file)
      ? /^(["']?)([-\w.]+)=/
      : /^(["']?)([-\w.]+)\1$/;
  const [, lead = '', name] = pattern.exec(snapshot.text(file)?.slice(start, end) ?? '') ?? [];
  return name !== undefined && name === one.name
    ? { file, start: start + lead.length, end: start + lead.length + name.length }
    : undefined;
}
