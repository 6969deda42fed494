import { EACH, type FieldPath } from '../../../deployment/sync/field-paths';
import { unescapeStep } from '../../../document/pointer';

type Steps = FieldPath['steps'];

/** Maps of plain text, whose keys often hold dots and slashes, by the step that comes before them. */
const FLAT_MAPS: Readonly<Record<string, readonly string[]>> = {
  metadata: ['annotations', 'labels'],
  selector: ['matchLabels'],
  spec: ['nodeSelector'],
};

/** The index of the step that is a key of annotations, labels or the like. */
function flatKeyIndex(steps: Steps, hasFlatData: boolean): number {
  if (hasFlatData && ['data', 'stringData', 'binaryData'].includes(String(steps[0]))) return 1;
  const index = steps.findIndex(
    (step, at) =>
      Object.hasOwn(FLAT_MAPS, steps[at - 1] ?? '') && FLAT_MAPS[String(steps[at - 1])]?.includes(String(step)),
  );
  return index < 0 ? -1 : index + 1;
}

/** The steps with a key of annotations or the like made whole again, if a separator has cut it; else `undefined`. */
export function withWholeKey(steps: Steps, separator: string, hasFlatData = false): Steps | undefined {
  const index = flatKeyIndex(steps, hasFlatData);
  const parts = steps.slice(index);
  // A CRD's schema has fields of these names too.
  if (index < 0 || parts.length < 2 || parts.includes(EACH) || steps.includes('openAPIV3Schema')) return undefined;
  return [...steps.slice(0, index), parts.join(separator)];
}

const stepOf = (text: string): Steps[number] =>
  text === '*' || text === '' ? EACH : /^\d+$/.test(text) ? Number(text) : text;

/** The fields that someone means by a plain path in any of the usual notations: a pointer, JSONPath, or names and dots. */
export function stepsMeantBy(written: string): Steps | undefined {
  const text = written.trim().replace(/^\$(?=\.)/, '');
  if (text.length > 1000) return undefined;
  const isPointer = /^\/?\w+(?:\/|$)/.test(text);
  const token = isPointer
    ? /\/?([\w.~*-]+)|\[(\d*|\*)\]|\/$/gy
    : /\.?\[\s*["']([^"'\\]+)["']\s*\]|\."([^"\\]+)"|\.?\[(\d*|\*)\]\??|\.?((?:[\w/*-]|\\\.)+)/gy;
  const matches = [...text.matchAll(token)];
  if (matches.length === 0 || matches.reduce((length, [whole]) => length + whole.length, 0) < text.length)
    return undefined;
  const steps = matches.flatMap((match): Steps => {
    const [first, second, third, fourth] = match.slice(1) as (string | undefined)[];
    if (isPointer) {
      const step = first === undefined ? second : unescapeStep(first);
      return step === undefined ? [] : [stepOf(step)];
    }
    return [first ?? second ?? stepOf(third ?? fourth?.replaceAll('\\.', '.') ?? '')];
  });
  const whole = withWholeKey(steps, isPointer ? '/' : '.', !isPointer) ?? steps;
  const isGuess = whole.some((step) => typeof step === 'string' && (step.includes('*') || step === '-'));
  return isGuess ? undefined : whole;
}
