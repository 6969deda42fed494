import { expect, it } from 'vitest';
import { analyse, application, chart, externalSecret, type Files } from '../support/repository';
import { LAYERED } from './layered-repository';

const LONGHORN = 'dependencies:\n  - name: longhorn\n    version: 1.8.1\n    repository: https://charts.longhorn.io\n';
const INTERVAL = chart('shop', {
  'keys.yaml': externalSecret('keys', { spec: 'refreshInterval: {{ .Values.every }}' }),
});
const OVERRIDE = 'helm:\n  valuesObject:\n    every: 1 day\n';
const SOUTH = 'teams/south.yaml';

// The editor asks for the findings of an open file alone.
it.each<[string, string, string[], Files]>([
  ['a file that a git generator reads', SOUTH, ['argocd/ignored-sync-option'], LAYERED],
  [
    'a needless comment in such a file',
    SOUTH,
    ['yaml/unused-suppression'],
    {
      ...LAYERED,
      [SOUTH]: `# synclint-ignore argocd/lasting-hook\n${LAYERED[SOUTH].replace('Prune=flase', 'Validate=false')}`,
    },
  ],
  ...['shop/.argocd-source.yaml', 'shop/.argocd-source-shop.yaml'].map((file): [string, string, string[], Files] => [
    file,
    file,
    ['eso/invalid-duration'],
    { 'apps/shop.yaml': application('shop'), ...INTERVAL, [file]: OVERRIDE },
  ]),
  [
    "an old chart's list of dependencies",
    'longhorn-system/requirements.yaml',
    ['longhorn/pre-upgrade-job'],
    {
      'apps/longhorn.yaml': application('longhorn-system'),
      ...chart('longhorn-system', {}),
      'longhorn-system/requirements.yaml': LONGHORN,
    },
  ],
])('a file alone has the findings that it has among all: %s', (_, file, rules, files) => {
  const rulesIn = (findings) => findings.filter(({ at }) => at.file === file).map(({ rule }) => rule);
  expect({ all: rulesIn(analyse(files).findings()), alone: rulesIn(analyse(files).findingsIn(file)) }).toEqual({
    all: rules,
    alone: rules,
  });
});
