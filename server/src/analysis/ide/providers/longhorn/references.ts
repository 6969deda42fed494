import { oncePer } from '../../../../deployment/lazy';
import type { Resource, Unit } from '../../../../deployment/model';
import { at, textAt } from '../../../../document/access';
import type { Location } from '../../../../document/origin';
import { BACKUP_TARGET, STORE_PARTS } from '../../../../semantic/longhorn/backup-stores';
import { classesAround } from '../../../../semantic/longhorn/claims';
import { STORAGE_CLASS } from '../../../../semantic/longhorn/classes';
import { clusterAround, isLonghornChart } from '../../../../semantic/longhorn/installation';
import { namespaceOfChart } from '../../../../semantic/longhorn/namespace';
import { contentsOfSecret } from '../../../../semantic/longhorn/secrets';
import { TAG_SELECTORS, tagsIn } from '../../../../semantic/longhorn/tags';
import { type WrittenNames, writtenNames } from '../../../../semantic/longhorn/written-names';
import { fits, type Guide, type Spot, unitOf } from '../provider';
import { parameterOf } from './parameters';

/** Names that stand for something else in the repository: a class, a tag, a backup target or its Secret, a backing image. */
export const referenceGuide: Guide = {
  define(spot) {
    const text = spot.on === 'value' ? textAt(spot.value) : undefined;
    if (text === undefined) return [];
    const names = namesFor(spot);
    if (!names) return secretNamed(text, spot);
    return text.split(',').flatMap((name) => names.near.get(name) ?? names.anywhere().get(name) ?? []);
  },

  suggest(spot) {
    const names = spot.on === 'value' ? namesFor(spot) : undefined;
    if (!names) return [];
    const replaces = spot.before.includes(',') ? spot.before.length - spot.before.lastIndexOf(',') - 1 : undefined;
    return [...(names.near.size > 0 ? names.near : names.anywhere()).keys()].map((label) => ({ label, replaces }));
  },
};

interface Names {
  /** On the same cluster. */
  readonly near: WrittenNames;
  anywhere(): WrittenNames;
}

const TYPE_BY_PARAMETER = new Map([
  ['backupTargetName', BACKUP_TARGET],
  ['backingImage', 'longhorn.io/BackingImage'],
]);

function namesFor(spot: Spot): Names | undefined {
  const { chart, path } = spot;
  const unit = unitOf(spot);
  if (!unit) return undefined;
  if (path.at(-1) === 'storageClassName' || (chart && path.at(-1) === 'storageClass')) {
    const near = new Map(
      [...classesAround(unit).byName].map(([name, classes]) => [name, classes.map(({ origin }) => origin)]),
    );
    return { ...namesOfType(unit, STORAGE_CLASS), near };
  }
  const parameter = parameterOf(spot) ?? '';
  const [selector, type] = [TAG_SELECTORS.find((one) => one === parameter), TYPE_BY_PARAMETER.get(parameter)];
  if (selector)
    return {
      near: tagsIn(clusterAround(unit))[selector].known,
      anywhere: () => tagsIn(unit.tree.deployment)[selector].known,
    };
  return type === undefined ? undefined : namesOfType(unit, type);
}

const namesAmong = oncePer((resources: readonly Resource[]) =>
  writtenNames(resources.flatMap(({ value }) => at(value, 'metadata', 'name') ?? [])),
);

function namesOfType(unit: Unit, type: string): Names {
  return {
    near: namesAmong(clusterAround(unit).ofType(type)),
    anywhere: () => namesAmong(unit.tree.deployment.ofType(type)),
  };
}

function secretNamed(name: string, { resource, chart, path }: Spot): Location[] {
  const { field, values } = STORE_PARTS.secret;
  const isInChart = chart && values.some((pattern) => fits(path, pattern)) && isLonghornChart(chart);
  const isInTarget = resource?.type === BACKUP_TARGET && fits(path, `spec.${field}`);
  const [unit, namespace] = isInChart
    ? [chart.unit, namespaceOfChart(chart)]
    : isInTarget
      ? [resource.unit, resource.namespace]
      : [];
  const origin = unit && namespace !== undefined ? contentsOfSecret(unit, namespace, name)?.origin : undefined;
  return origin ? [origin] : [];
}
