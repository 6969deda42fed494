import type { FieldSchema } from '../catalog/schemas';
import type { Resource } from '../deployment/model';
import { childrenOf } from '../document/access';
import { skippingSearched } from '../document/content-id';
import type { Path, Value } from '../document/value';

/** One object or list in a manifest. */
export interface Part {
  readonly value: Value;
  readonly schema: FieldSchema;
  /** A check that asks for it is run on every part, also where an equal one has passed. */
  readonly resource: () => Resource;
}

/** Runs a check on each part of a manifest that has a Go type and is there for certain. The paths come back from its top. */
export function searchOfParts<Found extends { readonly path: Path }>(
  check: (part: Part) => Iterable<Found>,
): (resource: Resource, root: FieldSchema) => Found[] {
  const unlessPassed = skippingSearched();
  return (whole, root) => {
    // A gap stands for a look at the resource, after which a part has not passed by itself.
    const found: (Found | undefined)[] = [];
    const resource = (): Resource => {
      found.push(undefined);
      return whole;
    };
    const visit = (schema: FieldSchema, value: Value, path: Path): void => {
      const { typeName, type } = schema.facts;
      if (value.origin.maybe || value.kind !== (type === 'array' ? 'list' : 'map') || typeName === 'JSONSchemaProps')
        return;
      unlessPassed(value, schema, found, () => {
        if (typeName)
          for (const one of check({ value, schema, resource })) found.push({ ...one, path: [...path, ...one.path] });
        for (const [step, child] of childrenOf(value)) {
          const field = child.kind === 'scalar' ? undefined : schema.child(step);
          if (field) visit(field, child, [...path, step]);
        }
      });
    };
    visit(root, whole.value, []);
    return found.filter((one) => one !== undefined);
  };
}
