import { chartShapeIn } from '../../catalog/longhorn-chart';
import { parameterIn, PARAMETERS } from '../../catalog/longhorn-parameters';
import { isInAnyRange, type Release } from '../../catalog/version';
import type { ChartUse, Resource, Unit } from '../../deployment/model';
import { flagAt, isAbsent, textAt } from '../../document/access';
import { scalar, unknown } from '../../document/value';
import type { Problem, Rule } from '../../rules/rule';
import { makesItsClass, PROVISIONER, STORAGE_CLASS } from './classes';
import { type Field, fieldAt, REFUSED } from './fields';
import { parseBool } from './invalid-value';
import { hasAllItsValues, isLonghornChart, versionsOfChart } from './installation';
import { acrossReleases } from './versions';

export const VOLUME = 'longhorn.io/Volume';

/** What volumes are made from: a StorageClass, the chart's `persistence` values or a Volume, read by the names of the parameters. */
export interface Recipe {
  readonly source: 'class' | 'values' | 'volume';
  readonly unit: Unit;
  /** `undefined` only where it is provably absent, or the release does not read it. */
  field(parameter: string): Field | undefined;
}

export function isLonghornClass({ type, value }: Resource): boolean {
  return type === STORAGE_CLASS && textAt(value, 'provisioner') === PROVISIONER;
}

export function recipeOf(resource: Resource, release: Release): Recipe {
  const isVolume = resource.type === VOLUME;
  const field = (name: string): Field | undefined => {
    if (!isVolume && PARAMETERS.has(name) && !parameterIn(release, name)) return undefined;
    const path = isVolume ? ['spec', ...name.split('.')] : ['parameters', name];
    const found = fieldAt(resource, ...path);
    if (found || !resource.maybe) return found;
    // A patch says nothing of the fields that it leaves out.
    return { label: name, value: unknown(), text: undefined, origin: resource.origin, subject: resource, path };
  };
  return { source: isVolume ? 'volume' : 'class', unit: resource.unit, field };
}

/** The class `longhorn`, as the chart makes it. */
export function recipeOfChart(chart: ChartUse, release: Release): Recipe {
  const { values } = chartShapeIn(release);
  const field = (name: string): Field | undefined => {
    const label = PARAMETERS.get(name)?.chartValue;
    const facts = label === undefined ? undefined : values.get(label);
    if (label === undefined || !facts) return undefined;
    const path = label.split('.');
    const enabler = [...path.slice(0, -1), 'enable'];
    if (values.has(enabler.join('.')) && !flagAt(chart.value, ...enabler)) return undefined;
    if (!isAbsent(chart.value, ...path) || facts.default === undefined) return fieldAt(chart, ...path);
    const text = hasAllItsValues(chart) ? String(facts.default) : undefined;
    return {
      label,
      value: text === undefined ? unknown() : scalar(text),
      text,
      origin: chart.origin,
      subject: chart,
      path,
    };
  };
  return { source: 'values', unit: chart.unit, field };
}

/** The fallback if the parameter is absent or empty; `undefined` if it is not known. */
export function textIn(recipe: Recipe, parameter: string, fallback = ''): string | undefined {
  const field = recipe.field(parameter);
  return !field || field.text === '' ? fallback : field.origin.maybe ? undefined : field.text;
}

export function isOnIn(recipe: Recipe, parameter: string): boolean | undefined {
  return parseBool(textIn(recipe, parameter, 'false') ?? '');
}

/** The part of a rule that shows it every recipe, for each release that may be in use. */
export function forEachRecipe(
  check: (recipe: Recipe, release: Release) => Iterable<Problem>,
): Pick<Rule, 'types' | 'checkResource' | 'checkChart'> {
  return {
    types: [STORAGE_CLASS, VOLUME],
    checkResource: (resource, { versions }) =>
      resource.type === VOLUME || isLonghornClass(resource)
        ? acrossReleases(versions, (release) => check(recipeOf(resource, release), release))
        : [],
    checkChart: (chart) =>
      isLonghornChart(chart) && makesItsClass(chart) !== false
        ? acrossReleases(versionsOfChart(chart), (release) => check(recipeOfChart(chart, release), release))
        : [],
  };
}

export function refusalFor({ source }: Recipe): string {
  return source === 'volume' ? REFUSED : 'Claims of this class stay Pending.';
}

export function cannotBeShared(recipe: Recipe, release: Release): boolean {
  const isChecked = isInAnyRange(release, [{ since: '1.6.4', before: '1.7' }, { since: '1.7.3' }]);
  return isChecked && textIn(recipe, 'dataLocality') === 'strict-local' && isOnIn(recipe, 'migratable') === false;
}
