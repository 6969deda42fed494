import { layer } from '../../deployment/helm/values';
import type { ChartUse, RenderUnit, Resource } from '../../deployment/model';
import { at, isAbsent, isClosed, itemsAt, mapAt, spellingAt, textAt, textOr } from '../../document/access';
import { readEmbedded } from '../../document/read';
import { opened } from '../../document/update';
import { type Mapping, mapping, type Value } from '../../document/value';
import { memoize } from '../../util/memoize';
import { byName } from '../lookup';

export const HELM_RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';

export const releasesIn = memoize(({ resources }: RenderUnit): ChartUse[] =>
  resources.flatMap((resource) => (resource.type === HELM_RELEASE ? (chartOf(resource) ?? []) : [])),
);

function chartOf(release: Resource): ChartUse | undefined {
  const spec = at(release.value, 'spec');
  const [name, version] = ['chart', 'version'].map((field) => at(spec, 'chart', 'spec', field));
  if (!name || textAt(name) !== 'longhorn') return undefined;
  const layers = [
    ...itemsAt(spec, 'valuesFrom').map((reference) => valuesFrom(reference, release.unit)),
    isClosed(spec, 'valuesFrom') ? mapping() : undefined,
    isAbsent(spec, 'values') ? mapping() : mapAt(spec, 'values'),
  ];
  const value = layers
    .filter((values) => values !== undefined)
    .reduce(layer, layers.includes(undefined) ? opened(mapping()) : mapping());
  return {
    name: 'longhorn',
    version: spellingAt(version),
    repository: undefined,
    releaseName: undefined,
    namespace: undefined,
    origin: name.origin,
    versionOrigin: (version ?? name).origin,
    value,
    given: value,
    rendered: false,
    skipsCrds: false,
    unit: release.unit,
    reread(snapshot) {
      const again = release.reread(snapshot);
      return again && chartOf(again);
    },
  };
}

/** `undefined` unless it is a whole file of values in a ConfigMap of the same unit. */
function valuesFrom(reference: Value, unit: RenderUnit): Mapping | undefined {
  const [name, key] = [textAt(reference, 'name'), textOr('values.yaml', reference, 'valuesKey')];
  if (textAt(reference, 'kind') !== 'ConfigMap' || !isAbsent(reference, 'targetPath') || !name || !key)
    return undefined;
  const file = at(byName(unit, 'ConfigMap').get(name)?.[0]?.value, 'data', key);
  return file && mapAt(readEmbedded(file)[0]?.value);
}
