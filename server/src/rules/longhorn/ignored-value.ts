import { chartShapeIn, isChartNewerThanKnown } from '../../catalog/longhorn-chart';
import { LONGHORN_DOCS, settingIn } from '../../catalog/longhorn-settings';
import { isInRange, type Version } from '../../catalog/version';
import type { ChartUse } from '../../deployment/model';
import { at, entriesAt, entryAt, isAbsent } from '../../document/access';
import { isPlaceholder } from '../../document/placeholder';
import { set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';
import { alsoUnderFlux, forLonghornChart } from './support/across-versions';
import { longhornApp, NO_PRE_UPGRADE_JOB } from './support/examples';
import { diagnose, hasOtherUse, isRenamedSection, isWrapper, moving, saysSomething } from './support/unknown-values';

const backupTo = (section: string): string =>
  longhornApp(`${NO_PRE_UPGRADE_JOB}\n${section}:\n  backupTarget: nfs://nas.example.com:/backups`);

export const ignoredValue: Rule = alsoUnderFlux({
  id: 'longhorn/ignored-value',
  severity: 'warning',
  docs: {
    summary: "A value for Longhorn's chart is misspelt, moved, in the wrong section or otherwise never read.",
    why: `The chart has no schema, so Helm drops what it does not know without a word. In 1.8 the backup target moved from \`defaultSettings\` to
\`defaultBackupStore\`; left behind, no backup is made. A selector needs its \`enable\`, and a few keys are broken in the chart
itself. Empty values, \`global\`, anchors and keys that the
umbrella chart's templates read are left alone. The values of a Flux HelmRelease are checked too.`,
    fix: 'Renames or moves the key, or turns its switch on. The value then takes effect.',
    bad: { 'apps/longhorn.yaml': backupTo('defaultSettings') },
    good: { 'apps/longhorn.yaml': backupTo('defaultBackupStore') },
    references: [`${LONGHORN_DOCS}/references/helm-values/`],
  },

  checkChart: forLonghornChart(function* (chart, version) {
    yield* unknownKeysIn(chart, [], version);
    yield* notSwitchedOn(chart, version);
    yield* brokenInTheChart(chart, version);
  }, 'names'),
});

function* unknownKeysIn(chart: ChartUse, section: readonly string[], version: Version): Generator<Problem> {
  const { sections } = chartShapeIn(version);
  for (const entry of entriesAt(chart.value, ...section)) {
    const { key, keyOrigin, value } = entry;
    const path = [...section, key];
    const name = path.join('.');
    if (sections.get(section.join('.'))?.has(key) || isRenamedSection(name)) {
      if (sections.has(name) || isRenamedSection(name)) yield* unknownKeysIn(chart, path, version);
      continue;
    }
    const isCondition = chart.parent !== undefined && name === 'enabled';
    if (
      isCondition ||
      section[0] === 'global' ||
      isPlaceholder(key) ||
      !saysSomething(value) ||
      hasOtherUse(chart, entry, path)
    )
      continue;
    if (section.length === 0 && isWrapper(entry, version)) continue;
    const diagnosis = diagnose(section.join('.'), key, value, version);
    if (!diagnosis && (chart.rendered || isChartNewerThanKnown(version))) continue;
    yield {
      at: keyOrigin,
      // A file of values may serve other charts too.
      severity: diagnosis || section.length > 0 ? 'warning' : 'info',
      message: `Longhorn's chart silently ignores ${name}. ${diagnosis?.advice ?? 'It has no such value.'}`,
      fixes: diagnosis?.home ? moving(chart, path, diagnosis.home.split('.')) : [],
    };
  }
}

function* notSwitchedOn(chart: ChartUse, version: Version): Generator<Problem> {
  const { values } = chartShapeIn(version);
  for (const { key, keyOrigin, value } of entriesAt(chart.value, 'persistence')) {
    const path = ['persistence', key, 'enable'];
    const isGiven = entriesAt(value).some(
      (entry) => values.has(`persistence.${key}.${entry.key}`) && saysSomething(entry.value),
    );
    if (!values.has(path.join('.')) || !isAbsent(chart.value, ...path) || !isGiven) continue;
    const misspelt = entryAt(value, 'enabled');
    if (!misspelt)
      yield {
        at: keyOrigin,
        restsOnAbsence: true,
        message: `The chart ignores persistence.${key} unless it has enable: true.`,
        fixes: [unsafeFix('Add enable: true, so that new volumes get it', set(chart, path, true))],
      };
  }
}

function* brokenInTheChart(chart: ChartUse, version: Version): Generator<Problem> {
  const { values } = chartShapeIn(version);
  for (const { key, keyOrigin, value } of entriesAt(chart.value, 'defaultSettings')) {
    const facts = values.get(`defaultSettings.${key}`);
    if (!facts || !saysSomething(value)) continue;
    const needsLimit = key.startsWith('defaultUblk') && isInRange(version, { before: '1.12' });
    if (needsLimit && !at(chart.value, 'defaultSettings', 'replicaRebuildingBandwidthLimit'))
      yield {
        at: keyOrigin,
        restsOnAbsence: true,
        message: `By a mistake of its own, this chart passes ${key} on only if replicaRebuildingBandwidthLimit is set too.`,
      };
    if (facts.setting && settingIn(version, facts.setting)) continue;
    const loss =
      facts.setting && isInRange(version, { before: '1.10' }) ? 'every default setting is ignored' : 'it has no effect';
    yield {
      at: keyOrigin,
      message: `By a mistake of its own, this chart does not pass ${key} on under a name that Longhorn knows, so ${loss}. Declare a Setting resource instead.`,
    };
  }
}
