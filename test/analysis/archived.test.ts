import { describe, expect, it } from 'vitest';
import { application, chart, check, EXAMPLE_REPOSITORY, type Files } from '../support/repository';

const GONE = application('gone');
const severities = (files: Files) => check(files, { only: ['argocd/missing-path'] }).map(({ severity }) => severity);
const deploying = (path: string) => application('root', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}` });

describe('a file that is archived', () => {
  it.each<[string, Files]>([
    ['in an archive', { 'apps/archive/gone.yaml': GONE }],
    ['in a former folder', { 'apps_old/gone.yaml': GONE }],
    ['in a hidden folder', { '.Not_Used/gone/app.yaml': GONE }],
    ['a pattern to copy', { 'services/_template/gone.yaml': GONE }],
    ['a pattern that sorts first', { '0-template/gone.yaml': GONE }],
    ['a draft', { '_draft/gone.yaml': GONE }],
    ['commented out', { 'apps/gone.yaml': GONE, 'apps/kustomization.yaml': 'resources:\n  # - ./gone.yaml\n' }],
    [
      'a patch that is commented out',
      { 'gone.yaml': GONE, 'kustomization.yaml': 'resources: []\n#- path: gone.yaml\n' },
    ],
    ['with its kustomization', { 'old/gone.yaml': GONE, 'old/kustomization.yaml': 'resources: [gone.yaml]\n' }],
  ])('is only noted when %s', (_, files) => {
    expect(severities(files)).toEqual(['info']);
  });

  it.each<[string, Files]>([
    ['the folder only sounds like an archive', { 'archivebox/gone.yaml': GONE }],
    ['the folder has the name of an app', { 'apps/attic/app.yaml': GONE.replace('name: gone', 'name: attic') }],
    ['the folder is about the snapshots of volumes', { 'longhorn/snapshots/gone.yaml': GONE }],
    ['the folder is of a test cluster', { 'clusters/test/resources/gone.yaml': GONE }],
    ['a plain folder of templates is not at the root', { 'apps/templates/gone.yaml': GONE }],
    ['a live app deploys it', { 'archive/gone.yaml': GONE, 'root.yaml': deploying('archive') }],
    ['an app in the same folder deploys it', { 'old/apps/gone.yaml': GONE, 'old/root.yaml': deploying('old/apps') }],
    ['a live kustomization lists it', { 'old/gone.yaml': GONE, 'kustomization.yaml': 'resources: [old/gone.yaml]\n' }],
    ['only its parent is archived', { 'apps/gone.yaml': GONE, 'old/root.yaml': deploying('apps') }],
    ['another file is commented out', { 'apps/gone.yaml': GONE, 'apps/kustomization.yaml': '# - long-gone.yaml\n' }],
    ['it is a stated root', { 'old/gone.yaml': GONE, '.synclint.yaml': 'roots:\n  - path: old\n' }],
  ])('is judged in full when %s', (_, files) => {
    expect(severities(files)).toEqual(['error']);
  });
});

describe("a folder's name", () => {
  const broken = { 'old/keys.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\ntype: kubernetes.io/tls\n' };
  const levels = (files: Files) => check(files, { only: ['kubernetes/secret-missing-key'] }).map((one) => one.severity);

  it('lowers a finding only in a repository that has Applications', () => {
    expect(levels({ ...broken, 'gone.yaml': GONE })).toEqual(['info']);
    expect(levels(broken)).toEqual(['error']);
  });
});

describe('test data', () => {
  const misspelt = application('web').replace('project:', 'projct:');
  const suite = (input: string) => ({
    'policy/bad/app.yaml': misspelt,
    'policy/suite.yaml': `kind: Suite\napiVersion: test.gatekeeper.sh/v1alpha1\ntests:\n  - ${input}\n`,
  });
  const outcomes = (files: Files) =>
    check(files, { only: ['schema/unknown-field'] }).map(({ severity, fixes }) => [severity, fixes.length > 0]);

  it.each<[string, Files]>([
    ['alone', { 'tests/data/app.yaml': misspelt }],
    ['below a package', { 'pkg/sync/testdata/app.yaml': misspelt }],
    ['as the sample of a suite', { 'policy/samples/bad/app.yaml': misspelt, 'policy/suite.yaml': 'kind: Suite\n' }],
    ['as the object of a case', suite('cases: [{ object: bad/app.yaml }]')],
    ['as the inventory of a case', suite('cases: [{ inventory: [./bad/app.yaml] }]')],
    ['deployed by other test data', { 'tests/apps/app.yaml': misspelt, 'tests/root.yaml': deploying('tests/apps') }],
  ])('is only noted, and gets no fix, %s', (_, files) => {
    expect(outcomes(files)).toEqual([['info', false]]);
  });

  it.each<[string, Files]>([
    ['the folder is an environment', { 'test/app.yaml': misspelt }],
    ['a live app deploys it', { 'tests/app.yaml': misspelt, 'root.yaml': deploying('tests') }],
    ['a suite names another file', suite('cases: [{ object: bad/other.yaml }]')],
    ['it is what a suite tests', suite('constraint: bad/app.yaml')],
    [
      'a live app deploys a case',
      { ...suite('cases: [{ object: bad/app.yaml }]'), 'root.yaml': deploying('policy/bad') },
    ],
    ['it is a stated root', { 'tests/app.yaml': misspelt, '.synclint.yaml': 'roots:\n  - path: tests\n' }],
  ])('is judged in full when %s', (_, files) => {
    expect(outcomes(files)).toEqual([['error', true]]);
  });
});

it.each<[string, Files, string]>([
  ['that nothing deploys', {}, 'warning'],
  ['that an app deploys', { 'root.yaml': deploying('shop/examples') }, 'error'],
])("judges a chart's example %s", (_, files, severity) => {
  expect(severities({ ...chart('shop', {}), 'shop/examples/gone.yaml': GONE, ...files })).toEqual([severity]);
});

describe('a kustomization that lists nothing', () => {
  const levels = (text: string, files: Files = {}) =>
    check(
      { 'gone.yaml': GONE, 'next/kustomization.yaml': text, ...files },
      { only: ['kustomize/invalid-kustomization'] },
    ).map(({ severity }) => severity);

  it.each(['', '# resources:\n#   - ../base\n', 'kind: Kustomization\n'])('is only noted while unused: %j', (text) => {
    expect(levels(text)).toEqual(['info']);
  });

  it.each<[string, Files]>([
    ['an app deploys it', { 'root.yaml': deploying('next') }],
    ['a kustomization lists it', { 'all/kustomization.yaml': 'resources: [../next]\n' }],
    ['it is a stated root', { '.synclint.yaml': 'roots:\n  - path: next\n' }],
  ])('is an error when %s', (_, files) => {
    expect(levels('kind: Kustomization\n', files)).toEqual(['error']);
  });

  it('is an error when a field is misspelt', () => {
    expect(levels('resource: [a.yaml]\n')).toEqual(['error']);
  });
});
