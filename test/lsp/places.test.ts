import { describe, expect, it } from 'vitest';
import { application, EXAMPLE_REPOSITORY, workload } from '../../server/src/rules/examples';
import { chart } from '../support/repository';
import { opened } from './editor';

const VS_CODE = { settings: { showsRendered: true } };
const appOf = (name: string, path: string, more = '') =>
  application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${path}\n${more}` });
const titlesIn = async (editor, path: string) => (await editor.lenses(path)).map(({ title }) => title);

describe('a resource whose kind comes from shared values', () => {
  const TEMPLATE = 'generic/templates/workload.yaml';
  const FILES = {
    ...chart(
      'generic',
      { 'workload.yaml': workload('Deployment', 'web').replace('Deployment', '{{ .Values.kind }}') },
      'kind: Deployment\n',
    ),
    'apps/shop.yaml': appOf('shop', 'generic', 'helm:\n  valueFiles: [../values/shop.yaml]'),
    'apps/blog.yaml': appOf('blog', 'generic', 'helm:\n  valuesObject: { size: 2 }'),
    'values/shop.yaml': 'size: 1\n',
  };

  it("stands at its template in the plan, which offers the app's own values", async () => {
    const editor = await opened(FILES, TEMPLATE);
    const placesOf = async (app: string) => {
      const [{ location, values }] = await editor.plan(app, 'Sync, wave 0');
      return [location, values].map(({ uri, range }) => `${editor.pathOf(uri)}:${range.start.line + 1}`);
    };
    expect(await placesOf('shop')).toEqual([`${TEMPLATE}:2`, 'values/shop.yaml:1']);
    expect(await placesOf('blog')).toEqual([`${TEMPLATE}:2`, 'apps/blog.yaml:12']);
  });

  it('has its lenses there, and the values files say who reads them', async () => {
    const editor = await opened(FILES, TEMPLATE, VS_CODE);
    const lenses = await editor.lenses(TEMPLATE);
    expect(lenses.map(({ title }) => title)).toEqual([
      'Deployed by blog · Sync, wave 0',
      'Deployed by shop · Sync, wave 0',
      'Values of blog and shop',
    ]);
    expect(lenses[2].arguments[0].map(({ target }) => editor.pathOf(target.uri))).toEqual([
      'apps/blog.yaml',
      'values/shop.yaml',
    ]);
    for (const path of ['generic/values.yaml', 'values/shop.yaml']) await editor.open(path);
    expect(await titlesIn(editor, 'generic/values.yaml')).toEqual(['Read by blog and shop']);
    expect(await titlesIn(editor, 'values/shop.yaml')).toEqual(['Read by shop']);
  });
});

describe('apps of one name on two clusters', () => {
  const on = (cluster: string) => ({
    [`apps/${cluster}.yaml`]: appOf('web', cluster).replace(
      'server: https://kubernetes.default.svc',
      `name: ${cluster}`,
    ),
    [`${cluster}/kustomization.yaml`]: 'resources: [../base]\npatches:\n  - path: patch.yaml\n',
    [`${cluster}/patch.yaml`]: 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 2\n',
  });
  const FILES = {
    ...on('east'),
    ...on('west'),
    'base/kustomization.yaml': 'resources: [web.yaml]\n',
    'base/web.yaml': workload('Deployment', 'web'),
  };

  it('are told apart in the plan, and in the lenses of kustomizations, patches and manifests', async () => {
    const editor = await opened(FILES, 'base/web.yaml');
    for (const path of ['base/kustomization.yaml', 'east/patch.yaml']) await editor.open(path);
    expect((await editor.plan()).map(({ label }) => label)).toEqual(['web on east', 'web on west']);
    expect(await titlesIn(editor, 'base/kustomization.yaml')).toEqual(['Read by web on east and web on west']);
    expect(await titlesIn(editor, 'east/patch.yaml')).toEqual(['Read by web on east']);
    expect(await titlesIn(editor, 'base/web.yaml')).toEqual([
      'Deployed by web on east · Sync, wave 0',
      'Deployed by web on west · Sync, wave 0',
    ]);
  });
});

it('says who reads a kustomization and a patch whose target is not downloaded', async () => {
  const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 2\n';
  const files = {
    'apps/web.yaml': appOf('web', 'web'),
    'web/kustomization.yaml': `resources: [https://example.com/web.yaml]\npatches:\n  - path: patch.yaml\n  - patch: |\n${patch.replace(/^(?=.)/gm, '      ')}`,
    'web/patch.yaml': patch,
  };
  const editor = await opened(files, 'web/patch.yaml');
  await editor.open('web/kustomization.yaml');
  for (const path of ['web/patch.yaml', 'web/kustomization.yaml'])
    expect(await titlesIn(editor, path)).toEqual(['Read by web']);
});
