import { describe, expect, it } from 'vitest';
import { secretFrom, store } from '../../server/src/rules/eso/support/examples';
import { coreObject, EXAMPLE_REPOSITORY } from '../../server/src/rules/examples';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { application, configMap, FAULTY, findings, read, SHOP, synclint, yaml } from './support';

const NAMES = ['a', 'b', 'c'];
const at = (name, path) => application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: "${path}"` });
const forEach = (file) => Object.fromEntries(NAMES.map(file));
const SERVICES = {
  '.synclint.yaml': '',
  ...forEach((name) => [`services/${name}/base/env.yaml`, coreObject('ConfigMap', name)]),
};
const heads = (stdout) => stdout.match(/^\S+(?=: (?:error|warning) )/gm) ?? [];

const chartOfApps = (path, names = NAMES) => ({
  ...SERVICES,
  'root.yaml': at('root', 'apps'),
  'apps/Chart.yaml': 'apiVersion: v2\nname: apps\nversion: 1.0.0\n',
  'apps/values.yaml': `apps:\n${names.map((name) => `  - ${name}\n`).join('')}`,
  'apps/templates/app.yaml': `{{- range .Values.apps }}\n---\n${at('{{ . }}', path)}{{- end }}\n`,
});

describe('a wrong path in a template', () => {
  it.each([
    ['service/{{ . }}/base', 12, 'services'],
    ['services/{{ . }}/baes', 29, 'base'],
  ])('is printed once, at the step of %s, where its fix edits', (path, column, meant) => {
    const folder = inFolder(chartOfApps(path));
    const { stdout } = synclint(folder, ['check']);
    expect(heads(stdout)).toEqual([`apps/templates/app.yaml:12:${column}`]);
    expect(stdout).toContain('3 findings:\n    apps/values.yaml:2:5\n    apps/values.yaml:3:5\n');
    const found = findings(folder);
    expect(found.map(({ file, line }) => `${file}:${line}`)).toEqual([2, 3, 4].map((n) => `apps/values.yaml:${n}`));
    expect(found[0].fixes[0].edits).toMatchObject([{ file: 'apps/templates/app.yaml', column, text: meant }]);
  });

  it('is one annotation, and one item of a diff', () => {
    const folder = inFolder(chartOfApps('services/{{ . }}/base'));
    commitAll(folder);
    writeFiles(folder, chartOfApps('service/{{ . }}/base'));
    const places = 'That gives 3 findings: apps/values.yaml:2, apps/values.yaml:3, apps/values.yaml:4.';
    const lines = (args, pattern) => synclint(folder, args.split(' ')).stdout.match(pattern);
    const [annotation, another] = lines('check --format=github', /^::error.*/gm);
    expect(annotation).toMatch(/^::error file=apps\/templates\/app.yaml,line=12,/);
    expect([annotation.slice(-places.length), another]).toEqual([places, undefined]);
    expect(lines('diff --base=HEAD --format=markdown', /^- \*\*error.*/gm)).toEqual([expect.stringContaining(places)]);
    expect(heads(synclint(folder, ['diff', '--base=HEAD']).stdout)).toEqual(['apps/templates/app.yaml:12:12']);
    const [{ cause }] = JSON.parse(synclint(folder, ['diff', '--base=HEAD', '--format=json']).stdout).findings;
    expect(cause).toEqual(findings(folder)[0].cause);
  });

  it('is named as the cause of each finding in JSON and SARIF, and of no other', () => {
    const folder = inFolder({ ...chartOfApps('service/{{ . }}/base'), 'web/env.yaml': configMap('env', 1) });
    const causes = findings(folder).map(({ cause }) => cause);
    const [first] = causes;
    expect(first).toMatchObject({ id: expect.any(String), file: 'apps/templates/app.yaml', line: 12, column: 12 });
    expect(causes).toEqual([first, first, first, undefined]);
    const { results } = JSON.parse(synclint(folder, ['check', '--format=sarif']).stdout).runs[0];
    expect(results.map(({ properties }) => properties?.cause)).toEqual(causes);
  });

  it('is not blamed where some entries find their folder, or the entries give the step', () => {
    const some = { ...chartOfApps('services/{{ . }}/prod'), 'services/c/prod/env.yaml': coreObject('ConfigMap', 'c') };
    for (const files of [some, chartOfApps('services/{{ . }}/base', ['web', 'db'])])
      expect(heads(synclint(inFolder(files), ['check']).stdout)).toEqual([
        'apps/values.yaml:2:5',
        'apps/values.yaml:3:5',
      ]);
  });
});

it('names the missing folder that several paths lead through, once', () => {
  const folder = inFolder({
    ...FAULTY,
    '.synclint.yaml': `repositories: [${EXAMPLE_REPOSITORY}]`,
    ...forEach((name) => [`apps/${name}.yaml`, at(name, `gone/${name}`)]),
  });
  const { stdout } = synclint(folder, ['check']);
  expect(heads(stdout)).toEqual(['apps/a.yaml:10:11', 'shop/env.yaml:6:35']);
  expect(stdout).toContain('The folder gone does not exist');
  expect(stdout).toContain('4 errors.');
});

describe('a typo in a project', () => {
  const withProject = (url) => ({
    ...SERVICES,
    'root.yaml': at('root', 'apps'),
    ...forEach((name) => [`apps/${name}.yaml`, at(name, `services/${name}/base`).replace('default', 'team')]),
    'apps/project.yaml': yaml`
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: { name: team, namespace: argocd }
      spec:
        sourceRepos:
          - ${url}
        destinations: [{ server: '*', namespace: '*' }]
    `,
  });
  const TYPO = withProject(EXAMPLE_REPOSITORY.replace('gitops', 'gitop'));

  it('is printed once, at the entry, with a fix of that', () => {
    const folder = inFolder(TYPO);
    expect(heads(synclint(folder, ['check']).stdout)).toEqual(['apps/project.yaml:6:7']);
    expect(findings(folder)[0].fixes[0].edits).toMatchObject([{ line: 6, column: 7, text: EXAMPLE_REPOSITORY }]);
  });

  it.each(['gitops-2', 'charts'])('is not seen in the entry for the repository %s', (name) => {
    const { stdout } = synclint(inFolder(withProject(EXAMPLE_REPOSITORY.replace('gitops', name))), ['check']);
    expect(heads(stdout)).toEqual(['apps/project.yaml:5:3']);
    expect(stdout).toContain('Add it to sourceRepos.');
  });

  it("fails a check of the project's file, and of no file that has no part in it", () => {
    const folder = inFolder(TYPO);
    expect(findings(folder, ['apps/project.yaml'])).toHaveLength(3);
    expect(findings(folder, ['services'])).toEqual([]);
  });

  it('is accepted once by a baseline, whichever path it is written for', () => {
    const folder = inFolder(TYPO);
    for (const path of ['apps/a.yaml', 'apps/project.yaml', 'apps/project.yaml'])
      synclint(folder, ['check', '--write-baseline', path]);
    expect(JSON.parse(read(folder, '.synclint-baseline.json')).findings.map(({ count }) => count)).toEqual([1, 1, 1]);
    expect(findings(folder)).toEqual([]);
  });
});

it('reports a finding for its related place, and fixes it only for its own', () => {
  const folder = inFolder({
    ...SHOP,
    'shop/store.yaml': store('ClusterSecretStore', 'vault'),
    'shop/db.yaml': secretFrom('db').replace('vault', 'vualt'),
  });
  const fix = (path) => synclint(folder, ['check', '--fix', '--unsafe-fixes', path]);
  expect(fix('shop/store.yaml')).toMatchObject({
    stdout: expect.stringMatching(/^shop\/db.yaml/),
    stderr: '',
    status: 1,
  });
  expect(fix('shop/db.yaml').status).toBe(0);
});

it('takes an error for new when it reaches another app, and only then', () => {
  const folder = inFolder(FAULTY);
  commitAll(folder);
  writeFiles(folder, { 'apps/web.yaml': application('web'), 'web/env.yaml': coreObject('ConfigMap', 'web') });
  expect(findings(folder, ['--only-new', '--base=HEAD'])).toEqual([]);
  writeFiles(folder, { 'apps/prod.yaml': at('prod', 'shop') });
  expect(findings(folder, ['--only-new', '--base=HEAD', 'apps/prod.yaml'])).toMatchObject([
    { file: 'shop/env.yaml', related: [{ file: 'apps/prod.yaml' }] },
  ]);
});

it('takes no error for new because its app is renamed', () => {
  const shop = application('shop');
  const folder = inFolder({ 'apps/shop.yaml': shop, 'shop/env.yaml': configMap('a', 1) });
  commitAll(folder);
  writeFiles(folder, { 'apps/shop.yaml': shop.replace('name: shop', 'name: store') });
  expect(findings(folder)).toMatchObject([{ severity: 'error' }]);
  expect(findings(folder, ['--only-new', '--base=HEAD'])).toEqual([]);
});

it('says that an Application in test data deploys a file', () => {
  const files = {
    '.synclint.yaml': '',
    'tests/apps/web.yaml': at('web', 'tests/web'),
    'tests/web/a.yaml': configMap('a', 1),
  };
  expect(findings(inFolder(files))).toMatchObject([
    { severity: 'info', message: expect.stringContaining('list it under roots') },
  ]);
});
