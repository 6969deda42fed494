import { APPLICATION, APPLICATION_SET, CRD } from '../../../deployment/kinds';
import { entryAt, formatPath, type Match, rawTextAt, search } from '../../../document/access';
import { covers, type Location } from '../../../document/origin';
import { isResource, type Referrer } from '../../../semantic/references/references';
import { groupBy } from '../../../util/group-by';
import { memoizeByKey } from '../../../util/memoize';
import { textsHolding } from '../../../workspace/scripts';
import type { Analysis } from '../../analysis';
import { allReferrers } from './links';

// Rendering again shows what a rename changes. What it fails to change is found by searching for the old name.

export const escaped = (text: string): string => text.replace(/[^\w-]/g, '\\$&');

export interface Rendered extends Match {
  readonly subject: Referrer;
  readonly text: string;
}

/** Each rendered field that has a word in its text or as its key. */
export const renderedWith = memoizeByKey((analysis: Analysis, word: string): Rendered[] =>
  allReferrers(analysis)
    .filter((subject) => !subject.unit.isPartial && !(isResource(subject) && subject.type === CRD))
    .flatMap((subject) =>
      search(subject.value, (value, path) => path.at(-1) === word || rawTextAt(value)?.includes(word)).map((match) => ({
        ...match,
        subject,
        text: rawTextAt(match.value) ?? '',
      })),
    ),
);

export const isApplication = (subject: Referrer): boolean =>
  isResource(subject) && [APPLICATION, APPLICATION_SET].includes(subject.type);

export interface Unrendered extends Location {
  /** The whole file, with its comments blanked. */
  readonly text: string;
}

/**
 * Each place where a word stands, outside comments, and reaches no rendered field: a script, a manifest that is left
 * out, a branch or value that is switched off, the path in a patch.
 */
export const unrenderedWith = memoizeByKey((analysis: Analysis, word: string): Unrendered[] => {
  const rendered = groupBy(
    renderedWith(analysis, word)
      // An Application only passes these on.
      .filter(({ subject, path }) => !isApplication(subject) || !PASSED_ON.test(formatPath(path)))
      .flatMap(({ subject, path, value, text }) => [
        ...(text.includes(word) ? [value.origin] : []),
        ...(path.at(-1) === word ? [entryAt(subject.value, ...path)?.keyOrigin ?? value.origin] : []),
      ]),
    ({ file }) => file,
  );
  return textsHolding(analysis.snapshot, word).flatMap(({ file, text }) => {
    // A generator's file is rendered as a whole.
    const isRendered = (start: number): boolean =>
      rendered.get(file)?.some((origin) => origin.end === 0 || covers(origin, file, start)) === true;
    return [...text.matchAll(new RegExp(escaped(word), 'g'))]
      .filter(({ index }) => !isRendered(index))
      .map(({ index }) => ({ file, text, start: index, end: index + word.length }));
  });
});

const PASSED_ON = /\.(?:helm\.(?!releaseName)|kustomize|plugin|ignoreDifferences|generators)/;

/** Whether a pattern matches where the word starts. It looks behind for what leads up to the word. */
export function standsAs(pattern: RegExp, { text, start }: Unrendered): boolean {
  const sticky = new RegExp(pattern, `${pattern.flags}y`);
  sticky.lastIndex = start;
  return sticky.test(text);
}
