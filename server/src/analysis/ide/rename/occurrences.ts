import { CRD } from '../../../deployment/kinds';
import { covers, type Location, locationKey, type Origin } from '../../../document/origin';
import { type Declaration, declaredBy } from '../../../semantic/references/declarations';
import { isResource, kindOf, type Reference, referencesOf } from '../../../semantic/references/references';
import { resolve } from '../../../semantic/references/resolve';
import { groupBy } from '../../../util/group-by';
import type { Analysis } from '../../analysis';
import { editableTextIn } from '../../fixes/trial';
import { allReferrers, FROM_VALUES, isAt, linkedTo, placeIn, type Ranges, type Refused, surelyMeans } from './links';
import { type PartOccurrences, partOccurrencesAt } from './part-occurrences';
import { patchTargetsOf } from './patch-targets';
import { unseenReader } from './unseen-readers';

/** An object's name, and the fields that refer to it. */
export interface ObjectOccurrences extends Ranges {
  readonly declarations: readonly Declaration[];
  readonly references: readonly Reference[];
}

export type Occurrences = ObjectOccurrences | PartOccurrences;

/** `undefined` if the name of no object, key, port or listener stands at the offset. */
export function occurrencesAt(analysis: Analysis, file: string, offset: number): Occurrences | Refused | undefined {
  const found = partOccurrencesAt(analysis, file, offset) ?? objectOccurrencesAt(analysis, file, offset);
  if (!found || 'reason' in found) return found;
  const patch = ('parts' in found ? found.parts.map(({ owner }) => owner) : found.declarations).find(
    ({ resource }) => resource.maybe && resource.tool === 'kustomize',
  );
  if (patch)
    return {
      reason: `${placeIn(analysis, patch.origin)} patches an object that is not rendered, which keeps its names.`,
    };
  const reason = 'parts' in found ? unseenReader(analysis, found) : undefined;
  return reason === undefined ? found : { reason };
}

function objectOccurrencesAt(
  analysis: Analysis,
  file: string,
  offset: number,
): ObjectOccurrences | Refused | undefined {
  const referrers = allReferrers(analysis);
  const allReferences = referrers
    .flatMap(referencesOf)
    .filter(({ target }) => target.name !== undefined && target.type !== CRD);
  const allDeclarations = referrers
    .filter(isResource)
    .filter(({ isPartial, type }) => !isPartial && type !== CRD)
    .flatMap(declaredBy);
  const isHere = ({ origin }: Reference | Declaration): boolean => isAt(origin, file, offset);
  const [referring, declared] = [allReferences.filter(isHere), allDeclarations.filter(isHere)];
  if (referring.length + declared.length === 0) return undefined;

  const byTarget = groupBy(allReferences, ({ target }) => `${target.type} ${target.name}`);
  const targetsOf = (reference: Reference): Declaration[] =>
    resolve(reference).filter((one) => !one.resource.isPartial && surelyMeans(reference, one));
  const { declarations, references } = linkedTo(
    [...declared, ...referring.flatMap(targetsOf)],
    { declarations: allDeclarations, references: allReferences },
    ({ type, name }) => byTarget.get(`${type} ${name}`),
    targetsOf,
  );
  const [first] = declarations;
  if (!first) {
    const { type = '', name } = referring[0]?.target ?? {};
    return {
      reason: `The ${kindOf(type)} ${name} is not certainly declared in this repository, so only this reference would change.`,
    };
  }
  const stranded = references.find(
    (one) => isDeployedByApp(one) && one.basis !== 'guess' && targetsOf(one).length === 0,
  );
  if (stranded)
    return {
      reason: `The name is shared: ${placeIn(analysis, stranded.origin)} is also rendered where the repository does not declare that ${kindOf(stranded.target.type ?? '')}.`,
    };
  const other = declarations.find(
    ({ resource }) => resource.type !== first.resource.type && !sharesAType(resource, first),
  );
  if (other)
    return { reason: `The name is shared: the same text names a ${first.resource.kind} and a ${other.resource.kind}.` };
  return located(analysis, declarations, references, { file, start: offset, end: offset });
}

const isDeployedByApp = ({ from }: Reference): boolean => from.unit.role === 'app' && !from.unit.isPartial;

/** One environment may have a Secret where another has an ExternalSecret. */
const sharesAType = (resource: Declaration['resource'], first: Declaration): boolean =>
  resource.unit !== first.resource.unit &&
  declaredBy(resource).some(({ type }) => declaredBy(first.resource).some((one) => one.type === type));

function located(
  analysis: Analysis,
  declarations: readonly Declaration[],
  references: readonly Reference[],
  cursor: Location,
): ObjectOccurrences | Refused {
  const textOf = editableTextIn(analysis);
  const sourceOf = ({ file, start, end }: Origin): string => analysis.snapshot.text(file)?.slice(start, end) ?? '';
  const literalOf = (origin: Origin): string | undefined => /^(["']?)([\w.:-]+)\1$/.exec(sourceOf(origin))?.[2];
  const [name = ''] = declarations.map(({ origin }) => literalOf(origin));
  const ranges = new Map<string, Location>();
  const add = ({ file, start }: Origin, offset: number): void => {
    const range = { file, start: start + offset, end: start + offset + name.length };
    ranges.set(locationKey(range), range);
  };
  for (const one of [...declarations, ...references]) {
    const { origin } = one;
    const source = sourceOf(origin);
    const rendered = 'target' in one ? one.target.name : one.name;
    // A reference may spell out the prefix or suffix that a tool adds.
    const isLiteral =
      'target' in one ? one.isInText || [name, rendered].includes(literalOf(origin)) : literalOf(origin) === name;
    const starts = name && isLiteral ? startsOf(name, source, 'target' in one && one.isInText) : [];
    const [start] = starts;
    if (start === undefined || starts.length > 1)
      return {
        reason: `The name ${rendered ?? ''} is computed${origin.file && ` at ${placeIn(analysis, origin.via ?? origin)}`}, so there is no text to replace.`,
      };
    if (textOf(origin.file) === undefined)
      return { reason: `The name is also written in a file that may not be edited: ${origin.file}.` };
    add(origin, start);
  }
  // Where the name is the resource's own, and not only that of what is made of it, patches go by it too.
  const renamed = declarations.filter(({ type, resource }) => type === resource.type);
  for (const origin of renamed.flatMap(({ resource }) => patchTargetsOf(resource, name)))
    if (literalOf(origin) === name && textOf(origin.file) !== undefined) add(origin, sourceOf(origin).indexOf(name));
  const origin = [...declarations, ...references]
    .map((one) => one.origin)
    .find((one) => covers(one, cursor.file, cursor.start));
  const here = [...ranges.values()].find(({ file, start }) => origin && covers(origin, file, start));
  if (!here) return FROM_VALUES;
  return { name, declarations, references, ranges: [...ranges.values()], here };
}

/** Where a name stands in a text as whole words. In `$name:key`, a label's key or a selector, it stands by itself. */
function startsOf(name: string, text: string, isInText: boolean): number[] {
  const escaped = name.replaceAll('.', '\\.');
  const pattern = isInText
    ? `(?<=\\$)${escaped}(?=:)|(?<=/)${escaped}(?=["']?$)|(?<="name\\\\?"\\s*:\\s*\\\\?")${escaped}(?=\\\\?")`
    : `(?<![a-z0-9])${escaped}(?![a-z0-9])`;
  return [...text.matchAll(new RegExp(pattern, 'g'))].map(({ index }) => index);
}
