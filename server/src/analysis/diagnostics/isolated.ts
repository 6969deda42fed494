import type { Gap } from '../../deployment/gaps';
import type { App, ChartUse, Resource, Source } from '../../deployment/model';
import { withAnyOrigins } from '../../document/content-id';
import type { RuleContext } from '../../rules/rule';

// Copies of what rules check that have no route to their surroundings. Beside each stands its key, which spells out
// all that the copy shows besides the content and origins of its manifest.

const NEEDS_SURROUNDINGS = new Error('The rule reads more than the manifest.');

function refuse(): never {
  throw NEEDS_SURROUNDINGS;
}

/** It can be passed around, but not looked into. */
const SEALED = new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse }) as never;

const isNothing = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);

/** Makes copies of a type. They show an `optional` field only where it is absent or empty, and a `hidden` one never. */
class Isolator<T extends object, Optional extends keyof T, Hidden extends keyof T> {
  private readonly Copy = class {
    constructor(readonly original: T) {}
  };

  constructor(
    private readonly optional: readonly Optional[],
    hidden: readonly Hidden[],
  ) {
    for (const key of hidden) Object.defineProperty(this.Copy.prototype, key, { get: refuse });
    for (const key of optional)
      Object.defineProperty(this.Copy.prototype, key, {
        get(this: { original: T }): unknown {
          return isNothing(this.original[key]) ? this.original[key] : refuse();
        },
      });
  }

  copy(original: T, shown: Omit<T, Optional | Hidden>): T {
    return Object.assign(new this.Copy(original), shown) as unknown as T;
  }

  /** A bit for each optional field. */
  presenceIn(original: T): number {
    let bits = 0;
    for (const key of this.optional) bits = 2 * bits + (isNothing(original[key]) ? 0 : 1);
    return bits;
  }
}

const isolatorOf =
  <T extends object>() =>
  <Optional extends keyof T, Hidden extends keyof T>(
    optional: readonly Optional[],
    hidden: readonly Hidden[],
  ): Isolator<T, Optional, Hidden> =>
    new Isolator(optional, hidden);

const RESOURCES = isolatorOf<Resource>()(
  ['owner', 'app', 'source', 'generatedBy', 'chart', 'reads', 'inFull'],
  ['unit', 'generated', 'generatedIncomplete', 'generatorFiles', 'generatorUses', 'textLength', 'reread'],
);

export function isolatedResource(resource: Resource): Resource {
  const { file, maybe, template, apiVersion, group, kind, type, name, namespace, origin, tool, isPartial } = resource;
  const value = withAnyOrigins(resource.value);
  return RESOURCES.copy(resource, {
    value,
    file,
    maybe,
    template,
    apiVersion,
    group,
    kind,
    type,
    name,
    namespace,
    origin,
    tool,
    isPartial,
  });
}

export function resourceKey(resource: Resource): string {
  const { file, maybe, template, namespace, tool, isPartial } = resource;
  const present = RESOURCES.presenceIn(resource);
  return `${present} ${maybe} ${isPartial} ${tool} ${!template} ${namespace?.length} ${namespace} ${file}`;
}

const SOURCES = isolatorOf<Source>()(['overrideFiles'], []);

const CHARTS = isolatorOf<ChartUse>()(['parent'], ['origin', 'versionOrigin', 'valuesHome', 'reread']);

const GAPS = isolatorOf<Gap>()(['failure'], ['message', 'at', 'remedy']);

const APPS = isolatorOf<App>()(
  [
    'resources',
    'repeats',
    'risks',
    'assumptions',
    'problems',
    'repeatedKeys',
    'remoteBases',
    'missing',
    'versionPins',
    'unmatched',
  ],
  ['tree', 'parent', 'origin', 'uses', 'files', 'mayPatchUnseen'],
);

export function isolatedApp(app: App): App {
  const { role, isPartial, versions, name, namespace, destination, cluster } = app;
  const [resource, sources] = [isolatedResource(app.resource), app.sources.map(isolatedSource)];
  const incomplete = app.incomplete.map((one) => GAPS.copy(one, { kind: one.kind, fails: one.fails }));
  const charts: ChartUse[] = [];
  const copy = APPS.copy(app, {
    role,
    isPartial,
    versions,
    name,
    namespace,
    destination,
    cluster,
    resource,
    sources,
    incomplete,
    charts,
  });
  for (const chart of app.charts) {
    const [value, given] = chart.valuesKey === undefined ? [SEALED, SEALED] : [chart.value, chart.given];
    charts.push(CHARTS.copy(chart, { ...factsOf(chart), value, given, unit: copy }));
  }
  return copy;
}

function isolatedSource(source: Source): Source {
  const { value, merged, path, location, folder, tool } = source;
  return SOURCES.copy(source, { value, merged: merged === value ? value : SEALED, path, location, folder, tool });
}

function factsOf(chart: ChartUse): Omit<Parameters<typeof CHARTS.copy>[1], 'value' | 'given' | 'unit'> {
  const { name, version, appVersion, repository, releaseName, namespace, folder, rendered, skipsCrds, valuesKey } =
    chart;
  return { name, version, appVersion, repository, releaseName, namespace, folder, rendered, skipsCrds, valuesKey };
}

export function appKey(app: App): string {
  const sources = app.sources.map((one) => [
    one.location,
    one.folder,
    one.tool,
    one.merged === one.value,
    SOURCES.presenceIn(one),
  ]);
  const charts = app.charts.map((one) => [factsOf(one), CHARTS.presenceIn(one)]);
  const gaps = app.incomplete.map((one) => [one.kind, one.fails, GAPS.presenceIn(one)]);
  return `${APPS.presenceIn(app)} ${app.isPartial} ${JSON.stringify([sources, charts, gaps])} ${resourceKey(app.resource)}`;
}

export function isolatedContext({ catalog, versions, base }: RuleContext): RuleContext {
  return { catalog, versions, snapshot: SEALED, base: base && SEALED };
}
