import { chartHistoryOf, chartShapeIn, chartValueFor } from '../../../../catalog/longhorn-chart';
import {
  type SettingFacts,
  settingIn,
  settingInAnyVersion,
  SETTINGS_REFERENCE,
  writableSettingsIn,
} from '../../../../catalog/longhorn-settings';
import { rangesName } from '../../../../catalog/schemas';
import { formatVersion, type Version } from '../../../../catalog/version';
import { fits, printedText, textAt } from '../../../../document/access';
import type { RuleContext } from '../../../../rules/rule';
import { isLonghornChart, newestVersion, versionsOfChart } from '../../../../semantic/longhorn/installation';
import { describeBounds } from '../../../../semantic/longhorn/invalid-value';
import { storedValue, valueForEngine } from '../../../../semantic/longhorn/setting-value';
import { SETTING } from '../../../../semantic/longhorn/settings';
import { cronInWords } from '../cron-words';
import { choiceList, sentences } from '../phrases';
import { code, type CursorContext, type Provider, type Suggestion } from '../provider';

/** Longhorn's Settings, as resources and under the chart's `defaultSettings`. */
export const settingProvider: Provider = {
  hover(cursor, context) {
    const found = settingAt(cursor, context);
    if (!found) return undefined;
    const { name, facts, version } = found;
    const text = printedText(cursor.resource ? cursor.root.entries.get('value')?.value : cursor.value);
    const chartValue = cursor.resource && chartValueFor(version, name);
    return {
      title: code(name),
      paragraphs: [
        facts.meaning,
        text === undefined ? '' : effectOf(text, found),
        describe(found),
        choiceList(Object.entries(facts.choiceMeanings ?? {})),
        historyOf(facts),
        chartValue ? `The chart's ${code(chartValue)} overwrites it whenever a manager starts.` : '',
      ],
      link: `${SETTINGS_REFERENCE}${facts.anchor ? `#${facts.anchor}` : ''}`,
    };
  },

  complete(cursor, context) {
    if (cursor.on !== 'value') return [];
    if (cursor.resource?.type === SETTING && fits(cursor.path, 'metadata.name')) {
      const version = newestVersion(context.versions);
      return writableSettingsIn(version).map((label) => ({ label, detail: settingIn(version, label)?.meaning }));
    }
    const found = settingAt(cursor, context);
    return found ? valuesOf(found, cursor) : [];
  },
};

interface FoundSetting {
  readonly name: string;
  readonly facts: SettingFacts;
  readonly version: Version;
}

function settingAt(
  { resource, chart, root, path }: CursorContext,
  { versions }: RuleContext,
): FoundSetting | undefined {
  const version = newestVersion(chart ? versionsOfChart(chart) : versions);
  let name: string | undefined;
  if (resource?.type === SETTING && (fits(path, 'metadata.name') || fits(path, 'value'))) {
    name = textAt(root, 'metadata', 'name');
  } else if (chart && isLonghornChart(chart) && fits(path, 'defaultSettings.*')) {
    name = (chartShapeIn(version).values.get(path.join('.')) ?? chartHistoryOf(path.join('.')).at(-1))?.setting;
  }
  const facts = name === undefined ? undefined : (settingIn(version, name) ?? settingInAnyVersion(name));
  return name !== undefined && facts ? { name, facts, version } : undefined;
}

function effectOf(text: string, { facts, version }: FoundSetting): string {
  if (facts.grammar === 'cron') return cronInWords(valueForEngine(text, 'v1')) ?? '';
  const stored = facts.engines ? storedValue(text, { facts, version, isDefault: false }) : undefined;
  return stored === undefined || stored === text ? '' : `Longhorn stores this value as ${code(stored)}.`;
}

const TYPES = { bool: '`true` or `false`', int: 'a whole number', float: 'a number', string: 'text' };

function describe({ facts, version }: FoundSetting): string {
  if (facts.readOnly) return 'Read-only: Longhorn writes it.';
  const choices = facts.choices?.map((choice) => code(String(choice))).join(', ');
  const takes = [choices ? `one of ${choices}` : TYPES[facts.type], describeBounds(facts)].filter(Boolean).join(', ');
  return sentences(
    !facts.choiceMeanings && `Takes ${takes}.`,
    facts.engines && `In ${formatVersion(version)} it has a value for each data engine (${facts.engines.join(', ')}).`,
    facts.default !== undefined && `Default: ${facts.default === '' ? 'empty' : code(facts.default)}.`,
  );
}

function historyOf({ inVersions, replacedBy, successorNote, movedTo }: SettingFacts): string {
  return sentences(
    `In Longhorn ${rangesName(inVersions) || '1.6 and later'}.`,
    replacedBy && `Its successor is ${code(replacedBy)}.`,
    successorNote,
    movedTo &&
      `It became ${code(movedTo.field)} of the BackupTarget \`default\`, and the chart's ${code(movedTo.chartValue)}.`,
  );
}

/** A resource gets the text that Longhorn stores, so that it does not drift. */
function valuesOf({ facts, version }: FoundSetting, { resource }: CursorContext): Suggestion[] {
  const usual = valueForEngine(facts.default ?? '', facts.engines?.[0] ?? '');
  const choices = facts.choices?.map(String) ?? (facts.type === 'bool' ? ['true', 'false'] : [usual].filter(Boolean));
  return choices.map((choice) => ({
    label: (resource && storedValue(choice, { facts, version, isDefault: false })) ?? choice,
    detail: sentences(choice === usual && 'The default.', facts.choiceMeanings?.[choice]) || undefined,
    unquoted: !resource && facts.type !== 'string',
  }));
}
