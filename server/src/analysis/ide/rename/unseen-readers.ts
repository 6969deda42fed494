import { isApp } from '../../../deployment/model';
import { entryAt, rawTextAt, search } from '../../../document/access';
import { locationKey, type Origin } from '../../../document/origin';
import type { Value } from '../../../document/value';
import { isResource } from '../../../semantic/references/references';
import { kindAndName } from '../../../semantic/wording';
import { documentsOf } from '../../../workspace/documents';
import type { Analysis } from '../../analysis';
import { unseenKeyReader } from './key-readers';
import { allReferrers, isEdited, placeIn } from './links';
import type { PartOccurrences } from './part-occurrences';
import { isPortField, unseenPortReader } from './port-readers';

/** Why the name of a key, port or listener may mean something beyond the fields that would be edited. */
export function unseenReader(analysis: Analysis, found: PartOccurrences): string | undefined {
  for (const part of found.parts) {
    const { kind, owner } = part;
    const { resource } = owner;
    // What a chart that is not rendered takes from us stands in its values.
    const gap = resource.unit.incomplete.find(
      (one) => !['remote-chart', 'chart-alias', 'not-deployed'].includes(one.kind),
    );
    const reason = (kind === 'key' ? unseenKeyReader : unseenPortReader)(analysis, found, part);
    if (reason !== undefined) return reason;
    if (gap)
      return `What is deployed with ${kindAndName(resource)} is not fully rendered, and may use the ${kind}: ${gap.message}.`;
  }
  const units = [
    ...new Set([...found.parts.map(({ owner }) => owner.resource.unit), ...found.uses.map(({ from }) => from.unit)]),
  ];
  const ownFiles = new Set(units.flatMap((unit) => [...unit.files]));
  const names = [...new Set(found.parts.flatMap(({ owner }) => owner.name ?? []))];
  // Of other apps, only a file that names the object counts.
  const files = new Set(
    [...new Set(analysis.units().flatMap((unit) => [...unit.files]))].filter((file) => {
      const text = analysis.isOwn(file) ? (analysis.snapshot.text(file) ?? '') : '';
      return text.includes(found.name) && (ownFiles.has(file) || names.some((name) => text.includes(name)));
    }),
  );
  const written = [
    ...allReferrers(analysis).filter((one) => isResource(one) && one.isPartial && files.has(one.file)),
    ...[...files]
      .filter((file) => /\.(?:ya?ml|json)$/.test(file) && !/(?:^|\/)templates\//.test(file))
      .flatMap((file) => documentsOf(analysis.snapshot, file) ?? []),
  ].flatMap(({ value }) => value ?? []);
  const path = pathThrough(found.name, [
    ...written.filter(({ origin }) => ownFiles.has(origin.file)),
    ...units.filter(isApp).map(({ resource }) => resource.value),
  ]);
  if (path) return `The name is also part of a path at ${placeIn(analysis, path)}, which is not edited.`;
  const dormant = dormantPlace(analysis, found, written);
  return (
    dormant &&
    `The name also stands at ${placeIn(analysis, dormant)}, which is switched off or overridden, so what it means there is not known.`
  );
}

/** In a patch, a replacement or `ignoreDifferences`: `/data/key`, `.data["key"]` or `ports.[name=web]`. */
function pathThrough(name: string, roots: readonly Value[]): Origin | undefined {
  const lead = String.raw`[dD]ata(?:[./]|\.?\[)|(?:ports|listeners)\b.{0,20}\bname\s*==?\s*`;
  const pattern = new RegExp(String.raw`(?:${lead})["']?${name.replaceAll('.', '\\\\?\\.')}(?![-\w])`);
  return roots.flatMap((root) => search(root, (value) => pattern.test(rawTextAt(value) ?? '')))[0]?.value.origin;
}

/** A branch that today's values do not take, a value that nothing prints, or a field that a patch replaces. */
function dormantPlace(analysis: Analysis, found: PartOccurrences, written: readonly Value[]): Origin | undefined {
  const { name, parts } = found;
  const isKey = parts.some(({ kind }) => kind === 'key');
  const placesIn = (root: Value, isAnyField: boolean): Origin[] =>
    search(root, (value, path) => rawTextAt(value) === name || path.at(-1) === name).flatMap(({ path, value }) => {
      const [last, holder] = [String(path.at(-1)), String(path.at(-2))];
      if (last === name && isKey && /^(?:string|binary|encrypted)?data$/i.test(holder))
        return entryAt(root, ...path)?.keyOrigin ?? [];
      const isWanted = isAnyField || (isKey ? /key|subPath/i.test(last) : isPortField(path));
      return isWanted && rawTextAt(value) === name ? value.origin : [];
    });
  const rendered = new Set(
    allReferrers(analysis)
      .filter(({ unit }) => !unit.isPartial)
      .flatMap(({ value }) => placesIn(value, true).map(locationKey)),
  );
  return written
    .flatMap((root) => placesIn(root, false))
    .find((origin) => !isEdited(found, origin) && !rendered.has(locationKey(origin)));
}
