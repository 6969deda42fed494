import type { Manifest } from '../../../server/src/deployment/model';
import { formatPath, rawTextAt, select } from '../../../server/src/document/access';
import { withValueAt } from '../../../server/src/document/update';
import { isFullyKnown, type Path, toPlain, type Value } from '../../../server/src/document/value';

/**
 * `exact`: equal, with nothing unknown. `compatible`: equal apart from unknown values. `different`: a known part is wrong.
 * `missing`: only the real tool has it. `extra`: only we have it, and claim to be sure.
 */
export type Verdict = 'exact' | 'compatible' | 'different' | 'missing' | 'extra';

export interface Comparison {
  readonly verdict: Verdict;
  readonly document: string;
  readonly detail?: string;
}

const isMap = (data) => typeof data === 'object' && data !== null && !Array.isArray(data);

/** Both values, from just before the first character in which they differ. */
function contrast(ours, real) {
  const [a, b] = [ours, real].map((data) => JSON.stringify(data) ?? 'nothing');
  const from = Math.max(0, a.split('').findIndex((character, index) => character !== b[index]) - 40);
  return `ours ${a.slice(from, from + 120)}, real ${b.slice(from, from + 120)}`;
}

/** The first place where what we claim to know is not what the real tool gives. */
export function differenceOf(ours: Value | undefined, real, path: Path = []): string | undefined {
  const here = () => `${formatPath(path)}: ${contrast(ours && toPlain(ours), real)}`;
  if (!ours) return real === undefined ? undefined : here();
  if (ours.kind === 'unknown' || ours.origin.maybe) return undefined;
  // kustomize breaks long base64 into lines, which mean nothing.
  const isWrapped =
    path.length === 2 &&
    path[0] === 'data' &&
    /^(?:[\w+/]{70}\n)+(?:[\w+/=]+\n)?$/.test(real) &&
    real !== rawTextAt(ours);
  if (ours.kind === 'scalar') return ours.value === (isWrapped ? real.replaceAll('\n', '') : real) ? undefined : here();
  if (ours.kind === 'list') {
    const certain = ours.items.filter((item) => !item.origin.maybe);
    if (ours.open || certain.length < ours.items.length) return isSubsequence(certain, real ?? []) ? undefined : here();
    if (!Array.isArray(real) || real.length !== certain.length) return here();
    return certain.map((item, index) => differenceOf(item, real[index], [...path, index])).find(Boolean);
  }
  const certain = [...ours.entries.values()].filter(({ keyOrigin }) => !keyOrigin.maybe);
  if (!isMap(real)) return real === null && certain.length === 0 && !isFullyKnown(ours) ? undefined : here();
  const unforeseen = ours.open ? [] : Object.keys(real).filter((key) => !ours.entries.has(key));
  return [...certain.map(({ key }) => key), ...unforeseen]
    .map((key) => differenceOf(ours.entries.get(key)?.value, real[key], [...path, key]))
    .find(Boolean);
}

function isSubsequence(items: readonly Value[], real) {
  let next = 0;
  for (const item of Array.isArray(real) ? real : [])
    if (next < items.length && !differenceOf(items[next], item)) next++;
  return next === items.length;
}

function objectsIn(document) {
  if (typeof document?.kind !== 'string' || typeof document.apiVersion !== 'string') return [];
  return document.kind.endsWith('List') && Array.isArray(document.items)
    ? document.items.flatMap(objectsIn)
    : [document];
}

/** The schemas of a large CRD are parsed only on demand. */
function withSchemas(crd: Value, inFull: Value | undefined) {
  const schemas = select(inFull, 'spec.versions.*.schema.openAPIV3Schema');
  return schemas.reduce((value, schema) => withValueAt(value, schema.path, schema.value), crd);
}

/** Pairs our manifests with the real tool's documents, in whatever order they come, and judges each. */
export function compareDocuments(manifests: readonly Manifest[], documents): Comparison[] {
  const unpaired = new Set(
    manifests.map(({ value, inFull, maybe }) => ({
      value: inFull ? withSchemas(value, inFull()) : value,
      kind: rawTextAt(value, 'kind'),
      name: rawTextAt(value, 'metadata', 'name'),
      maybe,
    })),
  );
  const take = (real, fits) => {
    const ours = [...unpaired].find((one) => one.kind === real.kind && fits(one));
    if (ours) unpaired.delete(ours);
    return ours;
  };
  const paired = documents.flatMap(objectsIn).map((real) => {
    const agrees = ({ value }) => !differenceOf(value, real);
    const ours =
      take(real, (one) => one.name === real.metadata?.name && agrees(one)) ??
      take(real, (one) => one.name === undefined && agrees(one));
    return { real, ours };
  });
  const judged = paired.map(({ real, ours }): Comparison => {
    const document = `${real.kind} ${real.metadata?.name}`;
    if (ours) return { verdict: !ours.maybe && isFullyKnown(ours.value) ? 'exact' : 'compatible', document };
    const nearest = take(real, ({ name }) => name === real.metadata?.name) ?? take(real, ({ name }) => !name);
    return nearest
      ? { verdict: 'different', document, detail: differenceOf(nearest.value, real) }
      : { verdict: 'missing', document };
  });
  const extras = [...unpaired].filter(({ maybe }) => !maybe);
  return [
    ...judged,
    ...extras.map(({ kind, name }): Comparison => ({ verdict: 'extra', document: `${kind} ${name}` })),
  ];
}
