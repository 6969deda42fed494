import { memoize } from '../../util/memoize';
import type { RepositoryModel, Resource } from '../../deployment/model';
import { type Match, rawTextAt, walk } from '../../document/access';

// Whether `{{` in a manifest is the operator's to evaluate.

const DELIMITER_FLAG = /template-(?:left|right)-delimiter/;

export const changesDelimiters = memoize((model: RepositoryModel): boolean => {
  const charts = model.units.flatMap((unit) => unit.charts);
  const operators = [...charts, ...model.ofType('apps/Deployment')].filter(({ name }) =>
    name?.includes('external-secrets'),
  );
  return operators.some(({ value }) =>
    walk(value).some((one) => DELIMITER_FLAG.test(`${one.path.at(-1)} ${rawTextAt(one.value)}`)),
  );
});

/** Braces in a field that is no template show that some other program fills the file in first. */
export function isFilledInElsewhere(resource: Resource, fields: readonly Match[]): boolean {
  if (resource.owner || resource.tool) return false;
  if (resource.template === undefined && !/^[^.]*\.(?:ya?ml|json)$/.test(resource.file.replace(/^.*\//, '')))
    return true;
  const own = new Set(fields.map(({ value }) => value));
  return walk(resource.value).some(({ value }) => !own.has(value) && rawTextAt(value)?.includes('{{'));
}
