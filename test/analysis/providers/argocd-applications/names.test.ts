import { describe, expect, it } from 'vitest';
import {
  APP,
  applicationSet,
  chart,
  CHART,
  chartWithValues,
  edited,
  HERE,
  inProject,
  sourcedFrom,
  WEB,
  withSource,
  withSources,
} from '../../../rules/argocd/apps/support';
import { complete, completionLabels, definitions, hover, references } from '../../../support/cursor';

describe('a project', () => {
  const naming = (text: string) => edited(inProject(), 'project: shop', `project: ${text}`);

  it('is completed in an Application and in a set', () => {
    expect(completionLabels(naming('‸'))).toEqual(['shop', 'default']);
    expect(completionLabels({ ...inProject(), ...edited(applicationSet(), 'project: default', 'project: ‸') })).toEqual(
      ['shop', 'default'],
    );
  });

  it('leads to its AppProject, and back', () => {
    expect(definitions(naming('sh‸op'))).toEqual(['apps/shop.yaml:4']);
    expect(definitions(naming('oth‸er'))).toEqual([]);
    expect(references(edited(inProject(), 'name: shop', 'name: sh‸op'))).toEqual([`${APP}:7`]);
  });

  it('shows its limits', () => {
    expect(hover(naming('sh‸op'))).toMatch(
      /Destinations: `web on https:\/\/kubernetes.default.svc`\n- Cluster-scoped kinds: none/,
    );
  });
});

const repository = {
  ...WEB,
  ...chart('charts/site', { 'a.yaml': '' }),
  'charts/site/prod.yaml': '',
  'base/kustomization.yaml': '',
  'settings/web.yaml': 'a: 1\n',
};
const withValues = (file: string) => ({
  ...repository,
  ...sourcedFrom(`path: charts/site\nhelm:\n  valueFiles:\n    - ${file}`),
});

describe('a source path', () => {
  it('is completed with the folders of this repository', () => {
    expect(completionLabels({ ...repository, ...sourcedFrom('path: ‸') })).toEqual([
      'apps',
      'base',
      'settings',
      'web',
      'charts/site',
    ]);
    expect(complete({ ...repository, ...sourcedFrom('path: charts/s‸') }, 'charts/site')).toContain(
      'path: charts/site\n',
    );
    expect(
      completionLabels({ ...repository, ...withSource('repoURL: https://git.example.com/other.git\npath: ‸') }),
    ).toEqual([]);
  });

  it.each([
    ['charts/site', ['charts/site/Chart.yaml:1']],
    ['base', ['base/kustomization.yaml:1']],
    ['web', ['web/web.yaml:1']],
    ['gone', []],
  ])('%s leads to what is rendered', (path, expected) => {
    expect(definitions({ ...repository, ...sourcedFrom(`path: ‸${path}`) })).toEqual(expected);
  });

  it('leads there from the values of a chart that makes apps', () => {
    const root = chart('root', { 'web.yaml': sourcedFrom('path: {{ .Values.path }}')[APP] }, 'path: ba‸se\n');
    expect(definitions({ ...repository, ...root })).toEqual(['base/kustomization.yaml:1']);
  });
});

describe('a values file', () => {
  it("is completed from the chart's folder, or through a ref", () => {
    expect(completionLabels(withValues('‸'))).toEqual(['prod.yaml', 'values.yaml']);
    expect(completionLabels(withValues('../../settings/‸'))).toEqual(['../../settings/web.yaml']);
    expect(
      complete({ ...repository, ...chartWithValues('$values/settings/‸') }, '$values/settings/web.yaml'),
    ).toContain('- $values/settings/web.yaml\n');
  });

  it.each(['pr‸od.yaml', '/charts/site/pr‸od.yaml'])('%s leads to the file', (file) => {
    expect(definitions(withValues(file))).toEqual(['charts/site/prod.yaml:1']);
  });

  it('leads through a ref to the file, and from the name to the ref', () => {
    expect(definitions({ ...repository, ...chartWithValues('$values/settings/w‸eb.yaml') })).toEqual([
      'settings/web.yaml:1',
    ]);
    expect(definitions({ ...repository, ...chartWithValues('$val‸ues/settings/web.yaml') })).toEqual([`${APP}:16`]);
  });

  it('of a remote chart does not lead to a namesake here', () => {
    expect(
      definitions({
        ...repository,
        ...withSources(`${CHART}\nhelm: { valueFiles: [settings/w‸eb.yaml] }`, `${HERE}\nref: values`),
      }),
    ).toEqual([]);
  });
});
