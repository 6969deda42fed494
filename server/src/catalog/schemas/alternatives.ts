import { allOf, anyOf, at, entriesAt, itemsAt, not, textsAt } from '../../document/access';
import { isFullyKnown, type Truth, type Value } from '../../document/value';

/** A schema under `oneOf` or its like, as far as it says which fields are set. */
export interface Alternative {
  readonly required: readonly string[];
  readonly oneOf?: readonly Alternative[];
  readonly anyOf?: readonly Alternative[];
  readonly not?: Alternative;
  /** It demands more than that, so it can only be known not to fit. */
  readonly demandsMore: boolean;
}

/** The `oneOf` and `anyOf` of an object's schema, if it has any. */
export function alternativesOf(schema: Value): Alternative | undefined {
  const [one, any] = ['oneOf', 'anyOf'].map((key) => {
    const list = at(schema, key);
    return list && isFullyKnown(list) && itemsAt(list).length > 0 ? itemsAt(list).map(alternativeOf) : undefined;
  });
  return one || any ? { required: [], oneOf: one, anyOf: any, demandsMore: false } : undefined;
}

function alternativeOf(schema: Value): Alternative {
  const negated = at(schema, 'not');
  const demandsMore = entriesAt(schema).some(({ key, value }) =>
    key === 'properties'
      ? entriesAt(value).some((field) => entriesAt(field.value).length > 0)
      : !['required', 'oneOf', 'anyOf', 'not'].includes(key),
  );
  return {
    ...alternativesOf(schema),
    required: textsAt(schema, 'required'),
    not: negated && alternativeOf(negated),
    demandsMore,
  };
}

export function fieldsNamedBy({ required, oneOf = [], anyOf = [], not }: Alternative): string[] {
  return [...new Set([...required, ...[...oneOf, ...anyOf, ...(not ? [not] : [])].flatMap(fieldsNamedBy)])];
}

type Has = (field: string) => Truth;

function fits(alternative: Alternative, has: Has): Truth {
  const results = alternative.oneOf?.map((one) => fits(one, has)) ?? [true];
  const count = results.filter(Boolean).length;
  return allOf([
    ...alternative.required.map(has),
    count > 1 ? false : results.includes(undefined) ? undefined : count === 1,
    anyOf(alternative.anyOf?.map((one) => fits(one, has)) ?? [true]),
    alternative.not ? not(fits(alternative.not, has)) : true,
    alternative.demandsMore ? undefined : true,
  ]);
}

/** `oneOf` if an object is certain to fit several where it may fit one, and `anyOf` if it fits none. */
export function brokenAlternative(alternatives: Alternative, has: Has): 'oneOf' | 'anyOf' | undefined {
  if (fits(alternatives, has) !== false) return undefined;
  return (alternatives.oneOf ?? []).filter((one) => fits(one, has)).length > 1 ? 'oneOf' : 'anyOf';
}
