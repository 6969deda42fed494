import { isApp, lineageOf, type Resource, type RenderUnit } from '../../deployment/model';
import { at } from '../../document/access';
import type { Path, Value } from '../../document/value';

/** Whether a unit is a template run without values, or hangs below an Application that may not be deployed. */
export function isHypothetical(unit: RenderUnit): boolean {
  return lineageOf(unit).some((one) => one.role === 'partial' || (isApp(one) && one.resource.maybe));
}

/** Whether values that we could not read, or only guessed, may change what a unit renders. */
function restsOnGuesses(unit: RenderUnit): boolean {
  return lineageOf(unit).some(({ assumptions }) => assumptions.length > 0);
}

/** Whether a template made a resource from such values, so that what is blank in it may well be filled. */
export function isMadeFromGuesses(resource: Resource): boolean {
  return resource.template !== undefined && restsOnGuesses(resource.unit);
}

/** Whether what a unit deploys is all known, so that something not among its resources is not deployed by it. */
export function isWhollyKnown(unit: RenderUnit): boolean {
  return unit.incomplete.length === 0 && !restsOnGuesses(unit) && !isHypothetical(unit);
}

/** Whether a field is absent or empty text, which Go does not tell apart. */
export function isBlank(root: Value | undefined, ...path: Path): boolean {
  const value = at(root, ...path);
  return value === undefined || (value.kind === 'scalar' && value.value === '' && !value.origin.maybe);
}

/** Whether a field is there for certain and is not empty text. */
export function isFilled(root: Value | undefined, ...path: Path): boolean {
  const value = at(root, ...path);
  if (!value || value.kind === 'unknown' || value.origin.maybe) return false;
  return value.kind !== 'scalar' || value.value !== '';
}
