import { chartShapeIn } from '../../catalog/longhorn-chart';
import { parameterIn, PARAMETERS } from '../../catalog/longhorn-parameters';
import { isInAnyRange, isInRange, type Version } from '../../catalog/version';
import type { ChartUse, KubernetesObject, RenderUnit, Resource } from '../../deployment/model';
import { flagAt, isAbsent, textAt } from '../../document/access';
import { scalar, unknown } from '../../document/value';
import { PROVISIONER, STORAGE_CLASS } from './classes';
import { type Field, fieldAt } from './fields';
import { hasAllItsValues } from './installation';
import { parseBool } from './invalid-value';

export const VOLUME = 'longhorn.io/Volume';

/** What volumes are made from: a StorageClass, the chart's `persistence` values or a Volume, read by the names of the parameters. */
export interface VolumeSpec {
  readonly source: 'class' | 'values' | 'volume';
  readonly unit: RenderUnit;
  /** `undefined` only where it is provably absent, or the version does not read it. */
  field(parameter: string): Field | undefined;
}

export function isLonghornClass({ type, value }: KubernetesObject): boolean {
  return type === STORAGE_CLASS && textAt(value, 'provisioner') === PROVISIONER;
}

export function volumeSpecOf(resource: Resource, version: Version): VolumeSpec {
  const isVolume = resource.type === VOLUME;
  const field = (name: string): Field | undefined => {
    if (!isVolume && PARAMETERS.has(name) && !parameterIn(version, name)) return undefined;
    const path = isVolume ? ['spec', ...name.split('.')] : ['parameters', name];
    const found = fieldAt(resource, ...path);
    if (found || !resource.maybe) return found;
    // A patch says nothing of the fields that it leaves out.
    return { label: name, value: unknown(), text: undefined, origin: resource.origin, subject: resource, path };
  };
  return { source: isVolume ? 'volume' : 'class', unit: resource.unit, field };
}

/** The class `longhorn`, as the chart makes it. */
export function volumeSpecOfChart(chart: ChartUse, version: Version): VolumeSpec {
  const { values } = chartShapeIn(version);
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
export function textIn(volume: VolumeSpec, parameter: string, fallback = ''): string | undefined {
  const field = volume.field(parameter);
  return !field || field.text === '' ? fallback : field.origin.maybe ? undefined : field.text;
}

export function isOnIn(volume: VolumeSpec, parameter: string): boolean | undefined {
  return parseBool(textIn(volume, parameter, 'false') ?? '');
}

export function cannotBeShared(volume: VolumeSpec, version: Version): boolean {
  const isChecked = isInAnyRange(version, [{ since: '1.6.4', before: '1.7' }, { since: '1.7.3' }]);
  return isChecked && isStrictLocal(volume, version) && isOnIn(volume, 'migratable') === false;
}

/** Before 1.8, the webhook turns data locality off for the v2 engine. */
export function isStrictLocal(volume: VolumeSpec, version: Version): boolean {
  const isDropped = isInRange(version, { before: '1.8' }) && textIn(volume, 'dataEngine') === 'v2';
  return !isDropped && textIn(volume, 'dataLocality') === 'strict-local';
}

export const MEBIBYTE = 2 ** 20;

/** Longhorn makes volumes in steps of 2 MiB. */
export function roundedSize(bytes: number): number {
  return Math.ceil(bytes / (2 * MEBIBYTE)) * 2 * MEBIBYTE;
}
