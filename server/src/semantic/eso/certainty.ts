import { memoize } from '../../util/memoize';
import { lineageOf, type Resource } from '../../deployment/model';
import { entryAt } from '../../document/access';

const BUILDS_STRUCTURE = /\{\{-?\s*(?:range|if|with|else)\b|\b(?:toYaml|toJson|include|tpl|template\s+")/;

/**
 * Whether a chart may add fields or items to the resource from values that we could not read, or had to guess.
 * A chart made for reuse renders half-empty manifests from its defaults, and nobody deploys those.
 */
export const mayGainFromValues = memoize(({ template, unit, value }: Resource): boolean => {
  if (template === undefined || lineageOf(unit).every(({ assumptions }) => assumptions.length === 0)) return false;
  const start = (entryAt(value, 'spec') ?? entryAt(value, 'kind'))?.keyOrigin;
  const text = start && unit.tree.model.snapshot.text(start.file);
  if (!start || text === undefined) return true;
  const end = text.indexOf('\n---', start.start);
  return BUILDS_STRUCTURE.test(text.slice(start.start, end < 0 ? undefined : end));
});
