import { at, flagAt, itemsAt, rawTextAt, textAt } from '../../document/access';
import type { Mapping, Path, Value } from '../../document/value';
import { groupOf } from '../kinds';

const USES = ['namespace', 'commonLabels', 'commonAnnotations', 'images', 'replicas'] as const;

/** A further field that a `configurations` file tells one of kustomize's transformers about. */
export interface FieldSpec {
  readonly use: (typeof USES)[number] | 'nameReference';
  readonly spec: Value;
  /** For a name reference: the kind that the field names. */
  readonly names?: string;
}

export function fieldSpecsIn(configuration: Value | undefined): FieldSpec[] {
  return [
    ...USES.flatMap((use) => itemsAt(configuration, use).map((spec) => ({ use, spec }))),
    ...itemsAt(configuration, 'nameReference').flatMap((reference) =>
      itemsAt(reference, 'fieldSpecs').map((spec): FieldSpec => ({
        use: 'nameReference',
        spec,
        names: textAt(reference, 'kind'),
      })),
    ),
  ];
}

/** The paths of an object's fields that the specs of one use select. */
export function configuredFields(
  specs: readonly FieldSpec[],
  wanted: FieldSpec['use'],
  object: Mapping,
): { path: Path; names?: string }[] {
  return specs.flatMap(({ use, spec, names }) => {
    if (use !== wanted || !appliesTo(spec, object)) return [];
    const steps = (rawTextAt(spec, 'path') ?? '').match(/(?:\\\/|[^/])+/g) ?? [];
    const keys = steps.map((step) => step.replaceAll('\\/', '/').replace(/\[\]$/, ''));
    return pathsBelow(object, [], keys, flagAt(spec, 'create') === true).map((path) => ({ path, names }));
  });
}

function appliesTo(spec: Value, object: Mapping): boolean {
  const apiVersion = textAt(object, 'apiVersion') ?? '';
  const own = { group: groupOf(apiVersion), version: apiVersion.split('/').at(-1), kind: textAt(object, 'kind') };
  return Object.entries(own).every(([key, text]) => [undefined, '', text].includes(textAt(spec, key)));
}

/** A step goes through every item of a list on its way. */
function pathsBelow(value: Value | undefined, path: Path, keys: readonly string[], creates: boolean): Path[] {
  if (!value) return creates ? [[...path, ...keys]] : [];
  if (value.kind === 'list')
    return value.items.flatMap((item, index) => pathsBelow(item, [...path, index], keys, creates));
  const [key, ...rest] = keys;
  if (key === undefined) return value.kind === 'unknown' ? [] : [path];
  return value.kind === 'map' ? pathsBelow(at(value, key), [...path, key], rest, creates) : [];
}
