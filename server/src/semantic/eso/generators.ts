import type { Resource } from '../../deployment/model';
import { textAt } from '../../document/access';
import type { Value } from '../../document/value';
import { namedFrom } from '../lookup';
import { GENERATOR_GROUP } from './kinds';

/** The generators that a `generatorRef` may mean. */
export function generatorsNamed(from: Resource, reference: Value): readonly Resource[] {
  const [kind, name] = [textAt(reference, 'kind'), textAt(reference, 'name')];
  if (kind === undefined || name === undefined) return [];
  return namedFrom(from, `${GENERATOR_GROUP}/${kind}`, name);
}
