import type { Subject } from '../../../deployment/model';
import { at, entryAt, formatPath, textAt } from '../../../document/access';
import { locationKey } from '../../../document/origin';
import { type FieldChange, fieldChanges } from '../../../semantic/changes/fields';
import { declaredBy } from '../../../semantic/references/declarations';
import { namedPartsOf, type PartKind } from '../../../semantic/references/parts';
import { isResource, referencesOf } from '../../../semantic/references/references';
import { resolve } from '../../../semantic/references/resolve';
import { kindAndName } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { placeIn } from './links';
import { askingFor, type PartOccurrences } from './part-occurrences';
import { protocolChange, unseenPortReader } from './port-readers';

// What is checked of a new name for a key, port or listener, before and after it is rendered.

const VALID: Record<PartKind, RegExp> = {
  key: /^(?!\.$|\.\.)[-\w.]{1,253}$/,
  port: /^(?!-)[-a-z0-9]{1,63}(?<!-)$/,
  'container port': /^(?=.*[a-z])(?!-|.*--)[-a-z0-9]{1,15}(?<!-)$/,
  listener: /^(?![-.]|.*(?:\.[-.]|-\.))[-a-z0-9.]{1,253}(?<![-.])$/,
};

export function objectionToPartName(analysis: Analysis, found: PartOccurrences, name: string): string | undefined {
  for (const part of found.parts) {
    const { kind, owner } = part;
    if (!VALID[kind].test(name)) return `That is not a valid name for a ${kind}.`;
    const taken = namedPartsOf(owner).find((one) => one.name === name);
    if (taken) return `There is already a ${kind} ${name}, at ${placeIn(analysis, taken.origin)}.`;
    const reason =
      kind === 'key'
        ? undefined
        : (protocolChange(analysis, part, name) ?? unseenPortReader(analysis, found, { ...part, name }));
    if (reason !== undefined) return reason;
  }
  const [waiting] = askingFor(analysis, found.parts, name);
  return waiting && `${placeIn(analysis, waiting.origin)} already asks for ${name}, and would get this one.`;
}

/** A patch or another layer of values may write the name a second time, and so hide the first. */
export function leftBehind(after: Analysis, found: PartOccurrences, name: string): string | undefined {
  for (const { kind, owner } of found.parts) {
    const renamed = owner.resource.reread(after.snapshot);
    const made = renamed && declaredBy(renamed)[declaredBy(owner.resource).indexOf(owner)];
    const parts = made ? namedPartsOf(made) : undefined;
    const left = parts?.find((one) => one.name === found.name);
    if (left) return `The name is shared: the ${kind} is written a second time, at ${placeIn(after, left.origin)}.`;
    if (parts?.every((one) => one.name !== name))
      return `With the new name, ${kindAndName(owner.resource)} would have no such ${kind}.`;
  }
  return undefined;
}

const HASH = /-[a-z0-9]{10}$/;

/** Whether a change is just the rename. */
export function isPartChange(
  { name: oldName, parts, uses }: PartOccurrences,
  name: string,
  old: Subject,
  now: Subject,
  { path, before, after }: FieldChange,
): boolean {
  const [field, holder] = [formatPath(path), path.slice(0, -1)];
  const isDeclaredAt = (origin = before?.origin): boolean =>
    parts.some((one) => one.owner.resource === old && origin && locationKey(one.origin) === locationKey(origin));
  if (!before || !after)
    return (
      /(?:^|\.template\.)(?:data|stringData|binaryData)$/.test(formatPath(holder)) &&
      path.at(-1) === (before ? oldName : name) &&
      isDeclaredAt(entryAt(old.value, ...holder, oldName)?.keyOrigin) &&
      fieldChanges(at(old.value, ...holder, oldName), at(now.value, ...holder, name)).length === 0
    );
  if (uses.some((use) => use.from === old && formatPath(use.path) === field))
    return textAt(after) === name || uses.some(({ reference }) => reference?.from === old && reference.isInText);
  if (/(?:(?:ports|listeners)\[\d+\]\.name|\.data\[\d+\]\.secretKey)$/.test(field) && isDeclaredAt()) return true;
  // kustomize names what it generates after its content.
  const namesOwner = parts.some(({ owner }) =>
    owner.resource === old
      ? field === 'metadata.name'
      : isResource(old) &&
        referencesOf(old).some((one) => formatPath(one.path) === field && resolve(one).includes(owner)),
  );
  const [from = '', to = ''] = [textAt(before), textAt(after)];
  return namesOwner && HASH.test(from) && from.replace(HASH, '') === to.replace(HASH, '');
}
