import { chartHistoryOf, chartShapeIn } from '../../../../catalog/longhorn-chart';
import { longhornFieldMeaning } from '../../../../catalog/longhorn-fields';
import { type ParameterFacts, PARAMETERS } from '../../../../catalog/longhorn-parameters';
import { LONGHORN_DOCS, settingIn } from '../../../../catalog/longhorn-settings';
import type { Release } from '../../../../catalog/version';
import { entryAt } from '../../../../document/access';
import type { Path } from '../../../../document/value';
import { isLonghornChart, versionsOfChart } from '../../../../semantic/longhorn/installation';
import { absenceIn, newestRelease } from '../../../../semantic/longhorn/versions';
import { code, fits, type Guide, type Spot, type Suggestion } from '../provider';
import { parameterSetBy, valuesOfParameter } from './parameters';

/** The values of Longhorn's chart. What those under `defaultSettings` mean is the Settings' guide's to say. */
export const chartValueGuide: Guide = {
  explain(spot) {
    const { path } = spot;
    const release = releaseAt(spot);
    if (!release || fits(path, 'defaultSettings.*')) return undefined;
    const name = path.join('.');
    const { values, sections } = chartShapeIn(release);
    const [history, usual] = [chartHistoryOf(name), values.get(name)?.default];
    const isAbsent = history.length > 0 && !values.has(name) && !sections.has(name);
    const paragraphs = [
      history.length > 0 && meaningOf(path, release),
      usual !== undefined && `The chart's default: ${code(String(usual))}.`,
      isAbsent && `Not in this chart: it ${absenceIn(release, history)}.`,
    ].filter((paragraph) => typeof paragraph === 'string');
    return paragraphs.length > 0
      ? { title: code(name), paragraphs, link: `${LONGHORN_DOCS}/references/helm-values/` }
      : undefined;
  },

  suggest(spot) {
    const release = releaseAt(spot);
    if (!release) return [];
    return spot.on === 'key' ? keysAt(spot, release) : valuesAt(spot.path, release);
  },
};

function releaseAt({ chart }: Spot): Release | undefined {
  return chart && isLonghornChart(chart) ? newestRelease(versionsOfChart(chart)) : undefined;
}

function parameterAt(path: Path): ParameterFacts | undefined {
  return PARAMETERS.get(parameterSetBy(path) ?? '');
}

function meaningOf(path: Path, release: Release): string | undefined {
  const setting = chartShapeIn(release).values.get(path.join('.'))?.setting;
  return (
    longhornFieldMeaning('chart', path)?.text ??
    parameterAt(path)?.meaning ??
    settingIn(release, setting ?? '')?.meaning
  );
}

function keysAt({ chart, root, path }: Spot, release: Release): Suggestion[] {
  const { values, sections } = chartShapeIn(release);
  const section = path.slice(0, -1);
  return [...(sections.get(section.join('.')) ?? [])].flatMap((label): Suggestion | [] => {
    const name = [...section, label].join('.');
    // The values of a chart that is rendered include its own defaults, which the user has not written.
    const isTaken = !chart?.rendered && entryAt(root, ...section, label);
    const isBroken = section[0] === 'defaultSettings' && !settingIn(release, values.get(name)?.setting ?? '');
    if (isTaken || isBroken) return [];
    return {
      label,
      detail: meaningOf([...section, label], release),
      holds: sections.has(name) ? 'map' : (values.get(name)?.holds ?? 'scalar'),
    };
  });
}

function valuesAt(path: Path, release: Release): Suggestion[] {
  const facts = chartShapeIn(release).values.get(path.join('.'));
  if (!facts || facts.setting) return [];
  if (typeof facts.default === 'boolean') return ['true', 'false'].map((label) => ({ label, unquoted: true }));
  const choices = [...(longhornFieldMeaning('chart', path)?.choices ?? [])].map(([label, detail]) => ({
    label,
    detail,
  }));
  return [...choices, ...valuesOfParameter(parameterAt(path))];
}
