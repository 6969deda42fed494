import { chartHistoryOf, chartShapeIn } from '../../../../catalog/longhorn-chart';
import { longhornFieldMeaning } from '../../../../catalog/longhorn-fields';
import { type ParameterFacts, PARAMETERS } from '../../../../catalog/longhorn-parameters';
import { LONGHORN_DOCS, settingIn } from '../../../../catalog/longhorn-settings';
import type { Version } from '../../../../catalog/version';
import { entryAt, fits } from '../../../../document/access';
import type { Path } from '../../../../document/value';
import { absenceIn, isLonghornChart, newestVersion, versionsOfChart } from '../../../../semantic/longhorn/installation';
import { suggestValues } from '../phrases';
import { code, type CursorContext, type Provider, type Suggestion } from '../provider';
import { parameterSetBy, valuesOfParameter } from './parameters';

/** The values of Longhorn's chart. What those under `defaultSettings` mean is for the provider of Settings to say. */
export const chartValueProvider: Provider = {
  hover(cursor) {
    const { path } = cursor;
    const version = versionAt(cursor);
    if (!version || fits(path, 'defaultSettings.*')) return undefined;
    const name = path.join('.');
    const { values, sections } = chartShapeIn(version);
    const [history, usual] = [chartHistoryOf(name), values.get(name)?.default];
    const isAbsent = history.length > 0 && !values.has(name) && !sections.has(name);
    const paragraphs = [
      history.length > 0 && meaningOf(path, version),
      usual !== undefined && `The chart's default: ${code(String(usual))}.`,
      isAbsent && `Not in this chart: it ${absenceIn(version, history)}.`,
    ].filter((paragraph) => typeof paragraph === 'string');
    return paragraphs.length > 0
      ? { title: code(name), paragraphs, link: `${LONGHORN_DOCS}/references/helm-values/` }
      : undefined;
  },

  complete(cursor) {
    const version = versionAt(cursor);
    if (!version) return [];
    return cursor.on === 'key' ? keysAt(cursor, version) : valuesAt(cursor.path, version);
  },
};

function versionAt({ chart }: CursorContext): Version | undefined {
  return chart && isLonghornChart(chart) ? newestVersion(versionsOfChart(chart)) : undefined;
}

function parameterAt(path: Path): ParameterFacts | undefined {
  return PARAMETERS.get(parameterSetBy(path) ?? '');
}

function meaningOf(path: Path, version: Version): string | undefined {
  const setting = chartShapeIn(version).values.get(path.join('.'))?.setting;
  return (
    longhornFieldMeaning('chart', path)?.text ??
    parameterAt(path)?.meaning ??
    settingIn(version, setting ?? '')?.meaning
  );
}

function keysAt({ chart, root, path }: CursorContext, version: Version): Suggestion[] {
  const { values, sections } = chartShapeIn(version);
  const section = path.slice(0, -1);
  return [...(sections.get(section.join('.')) ?? [])].flatMap((label): Suggestion | [] => {
    const name = [...section, label].join('.');
    // The values of a chart that is rendered include its own defaults, which the user has not written.
    const isTaken = !chart?.rendered && entryAt(root, ...section, label);
    const isBroken = section[0] === 'defaultSettings' && !settingIn(version, values.get(name)?.setting ?? '');
    if (isTaken || isBroken) return [];
    return {
      label,
      detail: meaningOf([...section, label], version),
      holds: sections.has(name) ? 'map' : (values.get(name)?.holds ?? 'scalar'),
    };
  });
}

function valuesAt(path: Path, version: Version): Suggestion[] {
  const facts = chartShapeIn(version).values.get(path.join('.'));
  if (!facts || facts.setting) return [];
  if (typeof facts.default === 'boolean') return ['true', 'false'].map((label) => ({ label, unquoted: true }));
  return [...suggestValues(longhornFieldMeaning('chart', path)?.values), ...valuesOfParameter(parameterAt(path))];
}
