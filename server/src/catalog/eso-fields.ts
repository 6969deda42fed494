import described from '../../../schemas/eso-fields.json';
import { fits } from '../document/access';
import type { Path } from '../document/value';
import { lazy } from '../util/memoize';
import { type FieldMeaning, meaningFrom, type StoredDescription } from './field-descriptions';

/** Fields that stand together in one or more places. */
interface Section {
  /** Each a kind and a dotted path, or `@section` and a path below every place of that section. */
  readonly at: readonly string[];
  readonly page: string;
  readonly fields: Readonly<Record<string, StoredDescription>>;
}

interface DescribedField extends FieldMeaning {
  /** The kind and the steps to the field, with `*` for any one step. */
  readonly pattern: readonly string[];
}

const SECTIONS = new Map(Object.entries<Section>(described));

/** The address of a page of the External Secrets manual, such as `guides/templating`. */
export function esoPage(page: string): string {
  return `https://external-secrets.io/latest/${page}/`;
}

function placesOf(section: Section | undefined): string[][] {
  return (section?.at ?? []).flatMap((place) => {
    const [head = '', ...steps] = place.split('.');
    const parents = head.startsWith('@') ? placesOf(SECTIONS.get(head.slice(1))) : [[head]];
    return parents.map((parent) => [...parent, ...steps]);
  });
}

export const esoFields = lazy((): readonly DescribedField[] =>
  [...SECTIONS.values()].flatMap((section) =>
    Object.entries(section.fields).flatMap(([path, stored]) => {
      const meaning = meaningFrom(stored, section.page, esoPage);
      return placesOf(section).map((place) => ({ ...meaning, pattern: [...place, ...path.split('.')] }));
    }),
  ),
);

export function meaningOfField(kind: string, path: Path): FieldMeaning | undefined {
  const steps = [kind, ...path];
  return esoFields().find(({ pattern }) => fits(steps, pattern));
}
