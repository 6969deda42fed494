import type { Resource } from '../../deployment/model';
import { formatPath } from '../../document/access';
import type { Path, Value } from '../../document/value';
import { listed } from '../../semantic/wording';

const MAX_QUOTED = 80;
const MAX_LISTED = 10;

export const CRD_REFERENCE =
  'https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/';

/** A name or value as messages show it: on one line, and cut short if it is long. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text);
}

export function quotedList(texts: Iterable<string>, conjunction: 'and' | 'or'): string {
  return listed([...texts].map(quoted), MAX_LISTED, conjunction);
}

/** `spec.data[].remoteRef`. It has no indexes, since one written item may be rendered many times. */
export function pathName(path: Path): string {
  return formatPath(path.map((step) => (step === '*' ? 0 : step))).replace(/\[\d+\]/g, '[]');
}

/** The field that a path ends in, or the list of which it is an item, to start a sentence with. */
export function subjectName(path: Path): string {
  const name = quoted(String(path.findLast((step) => typeof step === 'string')));
  return typeof path.at(-1) === 'number' ? `An item of ${name}` : name;
}

export function refusal({ kind, type }: Resource): string {
  // Most of a StatefulSet's template is validated only when a pod is made from it.
  return `the API server refuses this ${kind}${type === 'apps/StatefulSet' ? ' or its pods' : ''}`;
}

/** The value itself is never shown: it may be a secret. */
export function typeNameOf(value: Value): string {
  if (value.kind !== 'scalar') return value.kind === 'list' ? 'a list' : 'a map';
  if (value.value === null) return 'empty';
  return typeof value.value === 'number' && !Number.isInteger(value.value)
    ? 'a decimal number'
    : `a ${typeof value.value}`;
}

export const placeName = (path: Path): string => (path.length > 0 ? `under ${pathName(path)}` : 'at the top level');
