import facts from '../../../schemas/argocd-releases.json';
import { isPast, knownUpTo, type ResolvedVersion, resolveVersion } from './floating';
import { isInRange, parseVersion, type Version, type VersionRange } from './version';

/** The kinds that Argo CD applies first within a wave, in order. All others follow. */
export const KIND_ORDER: readonly string[] = facts.kindOrder;

const CHARTS = knownUpTo(facts.newestChart, Object.keys(facts.chartToApp));

/** The Argo CD that a version of the argo-cd chart installs. A later chart than we know ships at least the last one's. */
export function argoVersionOfChart(text: string): ResolvedVersion | undefined {
  const chart = resolveVersion(text, CHARTS);
  if (!chart) return undefined;
  const [, app = ''] =
    Object.entries(facts.chartToApp).findLast(([since]) => isInRange(chart.version, { since })) ?? [];
  const version = parseVersion(app);
  return version && { ...chart, version, orNewer: isPast(chart, CHARTS) };
}

/** The Kubernetes whose schema is compiled into a version of Argo CD. */
export function compiledSchemaOf(argocd: Version): Version | undefined {
  const [, schema = ''] = Object.entries(facts.staticSchema).findLast(([since]) => isInRange(argocd, { since })) ?? [];
  return parseVersion(schema);
}

/** A field that Kubernetes fills in by itself, and that the schema built into older Argo CD versions lacks. */
export interface ServerWrittenField {
  readonly types: readonly string[];
  readonly path: readonly string[];
  readonly kubernetes: VersionRange;
  readonly argocd: VersionRange;
}

export const SERVER_WRITTEN_FIELDS: readonly ServerWrittenField[] = facts.serverWrittenFields.map(
  ({ types, path, inSchemaSince, setSince }) => {
    const knows = (schema: string): boolean =>
      isInRange(parseVersion(schema) ?? { major: 0, minor: 0 }, { since: inSchemaSince });
    const [before] = Object.entries(facts.staticSchema).find(([, schema]) => knows(schema)) ?? [];
    return {
      types,
      path: path.split('.'),
      kubernetes: { since: setSince },
      argocd: { before: before?.replace(/\.0$/, '') },
    };
  },
);
