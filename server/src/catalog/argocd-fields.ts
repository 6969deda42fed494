import described from '../../../schemas/argocd-fields.json';
import { fits } from '../document/access';
import type { Path } from '../document/value';
import { argoDocs } from './argocd-annotations';
import { type FieldMeaning, meaningFrom, type StoredDescription } from './field-descriptions';

/** A kind, or fields that stand together in several places. Paths are dotted, with `*` for any one step. */
interface Section {
  readonly page: string;
  readonly fields: Readonly<Record<string, StoredDescription>>;
  /** The section that describes what lies below a path. */
  readonly nested?: Readonly<Record<string, string>>;
}

const SECTIONS = new Map(Object.entries<Section>(described));

/** What follows a pattern that a path starts with. */
function after(pattern: string, path: Path): Path | undefined {
  const steps = pattern.split('.');
  return fits(path.slice(0, steps.length), steps) ? path.slice(steps.length) : undefined;
}

/** What a field of Application, ApplicationSet or AppProject means. */
export function argoFieldAt(kind: string, path: Path): FieldMeaning | undefined {
  const section = SECTIONS.get(kind);
  if (!section) return undefined;
  const [, stored] = Object.entries(section.fields).find(([pattern]) => after(pattern, path)?.length === 0) ?? [];
  if (stored) return meaningFrom(stored, section.page, argoDocs);
  for (const [pattern, name] of Object.entries(section.nested ?? {})) {
    const rest = after(pattern, path);
    if (rest) return argoFieldAt(name, rest);
  }
  return undefined;
}
