import { type ChartUse, isApp, type RenderUnit, type Resource } from '../../../deployment/model';
import { isCompared } from '../../../deployment/sync/order';
import { isUpstreamChart } from '../../../deployment/versions/evidence';
import { at, isAbsent, rawTextAt } from '../../../document/access';
import { covers } from '../../../document/origin';
import { identityOf } from '../../../semantic/changes/compare';
import { earlierUnit } from '../../../semantic/changes/counterparts';
import { byIdentity } from '../../../semantic/changes/identity';
import { installationOf, releasesOnlyIn } from '../../../semantic/changes/releases';
import { narrowingBy } from '../../../semantic/narrowing';
import { kindAndName, listed } from '../../../semantic/wording';
import { set, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { chartApplication } from '../../support/change-examples';

export const releaseNameChanged: Rule = {
  id: 'argocd/release-name-changed',
  severity: 'warning',
  needsBase: true,
  docs: {
    summary: "A change gives a chart another release name, which renames the chart's objects.",
    why: `Charts name what they make after the release, which is \`helm.releaseName\` or else the Application's name. Under a new name Argo CD
creates everything anew, with empty volumes, and what is bound to the old names breaks: a secret store's ServiceAccount, a Service's address.
A chart that can be rendered is reported only if names really change. One that cannot, and has \`fullnameOverride\`, is merely noted.`,
    fix: 'Where the release name is not written out, sets `helm.releaseName` to what it was.',
    base: { 'apps/vault.yaml': chartApplication('vault', 'vault', '1.4.0') },
    bad: { 'apps/vault.yaml': chartApplication('vault', 'vault', '1.4.0', 'releaseName: secrets') },
    good: { 'apps/vault.yaml': chartApplication('vault', 'vault', '1.4.0', 'releaseName: vault') },
    references: ['https://argo-cd.readthedocs.io/en/stable/user-guide/helm/'],
  },

  *checkChart(chart, { base }) {
    const old = underOldName(chart, earlierUnit(chart.unit, base));
    // Longhorn's chart has fixed names.
    if (!old?.releaseName || (!chart.rendered && isUpstreamChart(chart, 'longhorn'))) return;
    const renamed = chart.rendered && old.rendered ? renamedIn(chart, old) : undefined;
    if (renamed?.length === 0) return;
    const hasFixedNames = !renamed && !isAbsent(chart.value, 'fullnameOverride');
    const effect = renamed
      ? `That renames ${listed(renamed.map(kindAndName), 3)}, and breaks what refers to the old names.`
      : hasFixedNames
        ? 'Despite fullnameOverride, many charts put it in selectors, which are immutable.'
        : 'Most charts name their objects after it, so they are made anew, with empty volumes, and what refers to the old names breaks.';
    yield {
      ...whereNamed(chart, old.releaseName),
      severity: hasFixedNames ? 'info' : 'warning',
      message: `The release name of the chart ${chart.name} changes from ${old.releaseName} to ${chart.releaseName}. ${effect} Keep releaseName at ${old.releaseName}.`,
      restsOnAbsence: !renamed,
    };
  },
};

/** The same installation before the change, if its release name was another. */
function underOldName(chart: ChartUse, oldUnit: RenderUnit | undefined): ChartUse | undefined {
  if (!oldUnit || chart.parent || chart.releaseName === undefined) return undefined;
  const added = releasesOnlyIn(chart.unit)(oldUnit).get(installationOf(chart));
  const dropped = releasesOnlyIn(oldUnit)(chart.unit).get(installationOf(chart));
  return added?.length === 1 && added[0] === chart && dropped?.length === 1 ? dropped[0] : undefined;
}

const topOf = (chart: ChartUse): ChartUse => (chart.parent ? topOf(chart.parent.chart) : chart);
const madeBy = narrowingBy(({ chart }: Resource) => chart && topOf(chart));
const partsOf = narrowingBy(topOf);

/** `undefined` if none is seen, but a dependency that cannot be rendered may have some. */
function renamedIn({ unit }: ChartUse, old: ChartUse): Resource[] | undefined {
  const renamed = madeBy(old.unit.resources, old).filter(
    (one) => one.name !== undefined && isCompared(one) && !byIdentity(unit).has(identityOf(one)),
  );
  const isUnseen = (chart: ChartUse): boolean =>
    !chart.rendered && chart.name !== 'longhorn' && isAbsent(chart.value, 'fullnameOverride');
  return renamed.length === 0 && partsOf(old.unit.charts, old).some(isUnseen) ? undefined : renamed;
}

function whereNamed(chart: ChartUse, oldName: string): Pick<Problem, 'at' | 'fixes'> {
  const { unit, origin } = chart;
  const sources = isApp(unit) ? unit.sources.filter(({ tool }) => tool === 'helm') : [];
  const [source, other] = sources.filter(
    ({ merged: value, folder }) =>
      (rawTextAt(value, 'helm', 'releaseName') ?? (isApp(unit) && unit.name)) === chart.releaseName &&
      (folder === undefined ? covers(value.origin, origin.file, origin.start) || sources.length === 1 : chart.rendered),
  );
  if (!source || other || !isApp(unit)) return { at: origin };
  const written = at(source.merged, 'helm', 'releaseName');
  const pin = unsafeFix(
    `Keep the release name ${oldName}`,
    set(unit.resource, [...source.path, 'helm', 'releaseName'], oldName),
  );
  return written ? { at: written.origin } : { at: unit.origin, fixes: [pin] };
}
