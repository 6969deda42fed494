import { isApp } from '../../../deployment/model';
import type { Part } from '../../../semantic/references/parts';
import { kindAndName } from '../../../semantic/wording';
import type { Analysis } from '../../analysis';
import { unseenKeyReader } from './key-readers';
import { gapIn, isEdited, placeIn } from './links';
import type { PartOccurrences } from './part-occurrences';
import { askingForPort, unseenPortReader } from './port-readers';
import { escaped, standsAs, unrenderedWith } from './sightings';

/** Why the name of a key, port or listener may mean something beyond the fields that would be edited. */
export function unseenReader(analysis: Analysis, found: PartOccurrences): string | undefined {
  for (const part of found.parts) {
    const { kind, owner } = part;
    const gap = gapIn(owner.resource.unit);
    const reason =
      (kind === 'key' ? unseenKeyReader : unseenPortReader)(analysis, found, part) ??
      (gap &&
        `What is deployed with ${kindAndName(owner.resource)} is not fully rendered, and may use the ${kind}: ${gap.message}.`) ??
      unrenderedUse(analysis, found, part);
    if (reason !== undefined) return reason;
  }
  return undefined;
}

/** After a field that names keys, in a path such as `/data/key` or `.data["key"]`, or in a map of `data`. */
function askingForKey(name: string): RegExp {
  const field = String.raw`(?:key|subPath)\w*["']?\s*[:=][\s"'[-]*|data(?:[./]|\.?\[|["'] )\\?["']?`;
  const inData = String.raw`data:(?: *\{.{0,500}|\s*\n(?:(?:[ \t]|\{\{)[^\n]*\n|\r?\n){0,200}[ \t]+["']?)`;
  return new RegExp(
    String.raw`(?<![-\w])(?:(?<=${field})|(?=[-.\w]+["']?:)(?<=${inData}))${escaped(name)}(?![-\w])`,
    'i',
  );
}

/** It counts in the files of the apps that are edited, and in any other that names the object or computes a name. */
function unrenderedUse(analysis: Analysis, found: PartOccurrences, part: Part): string | undefined {
  const { kind, name, owner } = part;
  const units = new Set([owner.resource.unit, ...found.uses.map(({ from }) => from.unit)]);
  const isOwn = (file: string): boolean =>
    [...units].some((unit) => unit.files.has(file) || (isApp(unit) && unit.resource.file === file));
  const computed = kind === 'key' ? String.raw`|get (?:secret|configmap|cm)s?[ /]\S*\$` : '';
  const naming = new RegExp(String.raw`(?<![-\w])${escaped(owner.name ?? '')}(?![-\w])${computed}`);
  const asking = kind === 'key' ? askingForKey(name) : askingForPort(part);
  // A path may escape the dots of a key.
  const use = [...new Set([name, name.replaceAll('.', '\\.')])]
    .flatMap((word) => unrenderedWith(analysis, word))
    .find(
      (one) =>
        !isEdited(found, one) &&
        (one.end - one.start > name.length || standsAs(asking, one)) &&
        (isOwn(one.file) || naming.test(one.text)),
    );
  return (
    use &&
    `The name also stands at ${placeIn(analysis, use)}, which is not edited: it is in a script, part of a path, switched off or overridden.`
  );
}
