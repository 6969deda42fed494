import { expect, it } from 'vitest';
import { foreseesBystanders } from '../../../server/src/analysis/fixes/effects';
import { firstDraft, proveTogether, resolveFixes } from '../../../server/src/analysis/fixes/resolve';
import { confirmedEdits } from '../../../server/src/analysis/fixes/together';
import { analyse, application, chart, EXAMPLE_REPOSITORY, externalSecret, versions } from '../../support/repository';

const times = (count: number, make: (index: number) => string) => Array.from({ length: count }, (_, n) => make(n));
const misspelt = (name: string) => externalSecret(name, { spec: 'refreshIntervl: 1h' });
const MANY = times(40, (n) => misspelt(`keys${n}`)).join('---\n');
const HOOKED = (n: number) =>
  externalSecret(`keys${n}`, { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' });
const entries = times(40, (n) => `    - secretKey: k${n}\n      remoteRef: { key: a, proprty: k${n} }\n`).join('');

it.each([
  ['in plain documents', { 'shop/all.yaml': MANY }],
  ['that change what is deployed', { 'shop/all.yaml': times(40, HOOKED).join('---\n') }],
  ['in one document', { 'shop/all.yaml': externalSecret('keys').replace('  data:\n', `$&${entries}`) }],
  [
    'of which one is on a line that several resources share',
    chart('shop', { 'a.yaml': MANY, 'b.yaml': `{{- range until 2 }}\n---\n${misspelt('more{{ . }}')}{{- end }}` }),
  ],
  [
    "of which one would break an overlay's patch",
    {
      'shop/all.yaml': MANY,
      'shop/kustomization.yaml': 'resources: [all.yaml]',
      'west/kustomization.yaml':
        "resources: [../shop]\npatches: [{ target: { name: keys7 }, patch: '- { op: remove, path: /spec/refreshIntervl }' }]",
    },
  ],
])('fixes %s come out the same from a shared trial as from their own', (_, files) => {
  const [alone, together] = [0, 1].map(() => analyse({ 'apps/shop.yaml': application('shop'), ...files }));
  const resolved = (analysis) => analysis.findings().map((finding) => resolveFixes(analysis, finding));
  proveTogether(together, together.findings());
  expect(confirmedEdits(together).size).toBeGreaterThan(20);
  expect(resolved(together)).toEqual(resolved(alone));
});

it.each([
  ['only one has the finding', [], true],
  ['both have it', ['ServerSideApply=true'], false],
])('a fix to a template of two apps is proved alone or not, if %s', (_, syncOptions, isAlone) => {
  const source = `repoURL: ${EXAMPLE_REPOSITORY}\npath: keys`;
  const analysis = analyse({
    ...versions({ eso: '0.19.2', argocd: '2.14' }),
    'apps/east.yaml': application('east', { source, syncOptions: ['ServerSideApply=true'] }),
    'apps/west.yaml': application('west', { source, syncOptions }),
    ...chart('keys', { 'a.yaml': externalSecret('{{ .Release.Name }}') }),
  });
  const finding = analysis.findings().find(({ rule }) => rule === 'eso/list-defaults-drift');
  const fix = finding.fixes.find(({ safe }) => safe);
  expect(foreseesBystanders(analysis, firstDraft(analysis, fix, finding))).toBe(isAlone);
  expect(resolveFixes(analysis, finding)[0].title.includes('changes 2 resources')).toBe(isAlone);
});
