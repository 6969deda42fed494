import { type MetadataField, type MetadataKey, metadataKeyOf } from '../../catalog/argocd-annotations';
import type { ChartUse, RenderUnit, Resource, Subject } from '../../deployment/model';
import { mapAt, search } from '../../document/access';
import { locationKey } from '../../document/origin';
import type { Entry, Path, Value } from '../../document/value';
import { memoize } from '../../util/memoize';

/** An annotation or label of a resource, of the Secret that it makes, or among a chart's values. */
export interface MetadataEntry extends Entry {
  readonly subject: Subject;
  /** Absent in a chart's values. */
  readonly resource?: Resource;
  readonly path: Path;
  readonly field: MetadataField;
  /** The type of the object that will carry it, if that is known. */
  readonly type?: string;
  /** What Argo CD makes of this key in this field. */
  readonly known?: MetadataKey;
}

const FIELDS = ['annotations', 'labels'] as const;

const SECRET_TEMPLATES = new Map<string, Path>([
  ['external-secrets.io/ExternalSecret', ['spec', 'target', 'template']],
  ['bitnami.com/SealedSecret', ['spec', 'template']],
]);

function entriesForArgo(map: Value | undefined): Entry[] {
  if (map?.kind !== 'map') return [];
  const keys = [...map.entries.keys()].filter((key) => /arg|helm\.sh|wave/i.test(key));
  return keys.flatMap((key) => map.entries.get(key) ?? []);
}

export const metadataOf = memoize((resource: Resource): MetadataEntry[] => {
  const template = SECRET_TEMPLATES.get(resource.type);
  const holders = [{ path: [], type: resource.type }, ...(template ? [{ path: template, type: 'Secret' }] : [])];
  return holders.flatMap(({ path, type }) =>
    FIELDS.flatMap((field) =>
      entriesForArgo(mapAt(resource.value, ...path, 'metadata', field)).map((entry) => ({
        key: entry.key,
        keyOrigin: entry.keyOrigin,
        value: entry.value,
        subject: resource,
        resource,
        path: [...path, 'metadata', field, entry.key],
        field,
        type,
        known: metadataKeyOf(field, entry.key),
      })),
    ),
  );
});

/** A chart that is not here passes them on from keys such as `podAnnotations` or `annotations.job.NAME`. */
export const metadataInValues = memoize((chart: ChartUse): MetadataEntry[] =>
  search(
    chart.value,
    (value) => value.kind === 'map' && [...value.entries.keys()].some((key) => key.includes('/')),
  ).flatMap(({ path, value }) => {
    const entries = entriesForArgo(value).filter(({ key }) => key.includes('/'));
    const holder = entries.length > 0 && path.findLast((step) => /(?:annotations|labels)$/i.test(String(step)));
    if (!holder) return [];
    const field = /labels$/i.test(String(holder)) ? 'labels' : 'annotations';
    return entries.map((entry) => ({
      ...entry,
      subject: chart,
      path: [...path, entry.key],
      field,
      known: metadataKeyOf(field, entry.key),
    }));
  }),
);

const stampedIn = memoize(
  ({ resources }: RenderUnit) =>
    new Set(resources.flatMap(metadataOf).map(({ keyOrigin, type }) => `${locationKey(keyOrigin)} ${type}`)),
);

/** Whether the same line also stamps one of these types, as `commonAnnotations` stamps every resource. */
export function alsoReaches(types: readonly string[], { resource, keyOrigin }: MetadataEntry): boolean {
  return types.some((type) => resource && stampedIn(resource.unit).has(`${locationKey(keyOrigin)} ${type}`));
}
