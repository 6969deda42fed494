import type { MetadataKey, Syntax } from '../../../catalog/argocd-annotations';
import type { VersionRange } from '../../../catalog/version';
import { listed } from '../../../semantic/wording';
import { splitItems } from '../../../util/split-items';
import { meantChoice } from './respelling';

/** Why Argo CD cannot use a value. */
export interface InvalidValue {
  /** What it takes instead, to follow "takes". */
  readonly wanted: string;
  /** What the author plainly meant. */
  readonly corrected?: string;
  /** Where it is wrong only in some versions. */
  readonly argocd?: VersionRange;
}

type Judge = (text: string, known: MetadataKey) => InvalidValue | undefined;

export const GO_BOOLEAN = /^(?:[10tTfF]|true|TRUE|True|false|FALSE|False)$/;
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/;

const splitAndJoin = (text: string, separators: RegExp): string => splitItems(text, separators).join(';');

const JUDGES: Readonly<Partial<Record<Syntax, Judge>>> = {
  choice(text, { values = [], ignoresCase }) {
    const choices = values.map(({ value }) => value);
    const spelt = ignoresCase ? text.trim().toLowerCase() : text;
    if (choices.includes(spelt)) return undefined;
    const corrected = meantChoice(text, choices);
    // Anything but "true" is false anyway.
    return corrected === 'false' ? undefined : { wanted: `exactly ${listed(choices, 6, 'or')}`, corrected };
  },
  boolean(text) {
    const corrected = meantChoice(text, ['true', 'false']);
    return GO_BOOLEAN.test(text) || corrected === 'false' ? undefined : { wanted: 'true or false', corrected };
  },
  integer(text) {
    if (/^[+-]?\d+$/.test(text)) return undefined;
    const bare = text.replace(/["'\s]/g, '').replace(/^[\u2212\u2013]/, '-');
    return { wanted: 'a whole number', corrected: /^([+-]?\d+)(?:\.0+)?$/.exec(bare)?.[1] };
  },
  time: (text) => (RFC_3339.test(text) ? undefined : { wanted: 'a time such as 2030-01-31T12:00:00Z' }),
  url: (text) => (/^https?:\/\//i.test(text.trim()) ? undefined : { wanted: 'an http or https URL' }),
  paths(text) {
    const corrected = splitAndJoin(text, /[;,\n]/);
    if (/,\s*[./]|\n\s*\S/.test(text.replace(/;\s+/g, ';'))) return { wanted: 'paths separated by ";"', corrected };
    return text.split(';').some((path) => path !== path.trim() && path.trim() !== '')
      ? {
          wanted: 'paths with no white space around them',
          corrected: splitAndJoin(text, /;/),
          argocd: { before: '3.4' },
        }
      : undefined;
  },
  recipients(text) {
    if (!text.includes(',') || /[|{]/.test(text)) return undefined;
    const corrected = splitAndJoin(text, /[;,]/);
    // From 2.10 the email service splits its recipient at commas. It may have any name, so the addresses tell.
    const isEmail = corrected.split(';').every((recipient) => /\S@\S/.test(recipient));
    return { wanted: 'recipients separated by ";"', corrected, argocd: isEmail ? { before: '2.10' } : undefined };
  },
};

/** For every syntax but comma lists, whose items stand or fall one by one. */
export function errorOf(text: string, known: MetadataKey): InvalidValue | undefined {
  return JUDGES[known.syntax]?.(text, known);
}
