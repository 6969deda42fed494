import type { RenderUnit } from '../../deployment/model';
import { indentOf, lineAt, lineBreakOf, lineEndOf, lineStartOf } from '../../document/lines';
import { covers, type Location } from '../../document/origin';
import { type Fix, rewrite, set } from '../../rules/fix';
import { isLonghornChart, newestVersion, versionsOfChart } from '../../semantic/longhorn/installation';
import {
  type DeclaredSetting,
  DRAIN_POLICY,
  EVERYDAY_POLICY,
  MAINTENANCE_POLICY,
  MOVED_BY_POLICY,
  SETTING,
  settingsInChart,
  settingsInResource,
} from '../../semantic/longhorn/settings';
import type { Analysis } from '../analysis';
import { unitsReading } from './cursor';

const RUNBOOK = [
  'Node maintenance:',
  `1. Set ${MAINTENANCE_POLICY}, commit and sync.`,
  '2. Drain one node at a time. Longhorn moves each last healthy replica away, and holds the drain until it has.',
  '3. Wait until all volumes are healthy before the next node.',
  `4. Set ${EVERYDAY_POLICY} again, or every cordon will move data.`,
  'A node that is removed without a drain is not protected, so keep backups.',
];

/** What can be done to the drain policy at an offset: open or close a maintenance window, and write the steps down. */
export function maintenanceActionsAt(analysis: Analysis, file: string, offset: number): Fix[] {
  const text = analysis.snapshot.text(file) ?? '';
  if (!/drain-?policy/i.test(text)) return [];
  const policy = unitsReading(analysis, file)
    .flatMap(drainPoliciesIn)
    .find((setting) => placesOf(setting, text).some((place) => covers(place, file, offset)));
  return policy ? [...windowAction(policy), ...runbookAction(policy, file, text)] : [];
}

function drainPoliciesIn({ resources, charts }: RenderUnit): DeclaredSetting[] {
  return [
    ...resources.filter(({ type }) => type === SETTING).flatMap(settingsInResource),
    ...charts.filter(isLonghornChart).flatMap((chart) => settingsInChart(chart, newestVersion(versionsOfChart(chart)))),
  ].filter(({ name }) => name === DRAIN_POLICY);
}

/** The line of the value and, for a resource, all of it. */
function placesOf({ value, source, home }: DeclaredSetting, text: string): Location[] {
  const places = [value?.origin ?? [], source === 'resource' && home ? home.subject.value.origin : []].flat();
  return places.map(({ file, start, end }) => ({
    file,
    start: lineStartOf(text, start),
    end: lineEndOf(text, Math.max(start, end - 1)),
  }));
}

function windowAction({ text, home }: DeclaredSetting): Fix[] {
  if (text === undefined || !home) return [];
  const [action, policy] = MOVED_BY_POLICY.has(text.trim())
    ? ['End the', EVERYDAY_POLICY]
    : ['Start a', MAINTENANCE_POLICY];
  return [
    {
      title: `${action} maintenance window: set ${policy}`,
      safe: false,
      intents: [set(home.subject, home.path, policy)],
    },
  ];
}

function runbookAction({ value }: DeclaredSetting, file: string, text: string): Fix[] {
  if (value?.origin.file !== file || value.origin.layout !== 'block' || text.includes(`# ${RUNBOOK[0]}`)) return [];
  const start = lineStartOf(text, value.origin.start);
  const line = lineAt(text, start);
  // Only above `key: value` is a comment sure to be one.
  if (!/^\s*["']?\w+["']?:\s/.test(line)) return [];
  const comment = RUNBOOK.map((step) => `${' '.repeat(indentOf(line))}# ${step}${lineBreakOf(text)}`).join('');
  return [
    {
      title: 'Insert the maintenance runbook as a comment',
      safe: true,
      intents: [rewrite({ file, start, end: start }, comment)],
    },
  ];
}
