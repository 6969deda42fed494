import { describe, expect, it } from 'vitest';
import {
  APP,
  application,
  applicationSet,
  argoConfigMap,
  chart,
  CHART,
  edited,
  ignoring,
  inProject,
  replicated,
  sourcedFrom,
  WEB,
  withSource,
} from '../../../rules/argocd/apps/support';
import { completionLabels, definitions, hover } from '../../../support/cursor';

describe('an ignoreDifferences entry', () => {
  const entry = (lines, options = []) => ({ 'web/web.yaml': replicated('web'), ...ignoring(lines, options) });
  const POINTER = 'group: apps\nkind: Deployment\njsonPointers: [/spec/rep‸licas]';

  it('says what it matches, what it hides and what a sync does', () => {
    expect(hover(entry(POINTER))).toMatch(/matches `Deployment web`\.\s+It hides `spec.replicas`.*still writes/);
    expect(hover(entry(POINTER, ['RespectIgnoreDifferences=true']))).toContain('keeps the live value');
    expect(hover({ ...entry(POINTER), ...WEB })).toContain('declares nothing');
  });

  it('tells no match from not knowing', () => {
    expect(hover(entry('ki‸nd: Deployment'))).toContain('matches no resource');
    expect(
      hover({ [APP]: application('web', { source: CHART, spec: 'ignoreDifferences:\n  - ki‸nd: Secret' }) }),
    ).toContain('is not known');
    expect(hover(entry('group: apps\nkind: Deployment\njqPathExpressions: [".. | .‸a?"]'))).toContain('cannot tell');
  });

  it("completes from the app's resources, and leads to them", () => {
    expect(completionLabels(entry('kind: ‸'))).toEqual(['Deployment']);
    expect(completionLabels(entry('kind: Deployment\ngroup: ‸'))).toEqual(['apps']);
    expect(definitions(entry('group: apps\nkind: Deploy‸ment'))).toEqual(['web/web.yaml:4']);
  });
});

describe('an Application', () => {
  const named = (options = {}) => ({ ...WEB, [APP]: application('web', options).replace('name: web', 'name: w‸eb') });

  it('gives its release name with the reason', () => {
    expect(hover(withSource(CHART.replace('chart: web', 'chart: w‸eb')))).toContain(
      "release name is `web`, the Application's name",
    );
    expect(hover(named({ source: `${CHART}\nhelm: { releaseName: site }` }))).toContain(
      '`site`, from `helm.releaseName`',
    );
    expect(hover(named())).not.toContain('release name');
  });

  it('gives its diff strategy with the reason', () => {
    expect(hover(named())).toMatch(/deploys 1 resource\.[^]*client-side.*could turn server-side diff on/);
    expect(hover({ [APP]: application('web', { syncOptions: ['Server‸SideApply=true'] }) })).toMatch(
      /structured merge.*because the Application has ServerSideApply=true/,
    );
    const params = argoConfigMap('controller.diff.server.side: "true"').replace('argocd-cm', 'argocd-cmd-params-cm');
    expect(hover({ ...named(), 'argocd/params.yaml': params })).toContain('because controller.diff.server.side is on');
  });

  it('gives the tool for a path with the reason', () => {
    expect(hover({ ...chart('web', {}), ...sourcedFrom('path: w‸eb') })).toContain(
      'by Helm, because the folder has a `Chart.yaml`',
    );
    expect(hover({ ...chart('web', {}), ...sourcedFrom('path: w‸eb\ndirectory: { recurse: true }') })).toContain(
      'as plain files, because the source has a `directory` block',
    );
  });

  it('says when it deploys another revision than the one checked out', () => {
    expect(hover({ ...WEB, ...sourcedFrom('path: web\ntargetRevision: v‸1') })).toContain('may differ');
    expect(hover({ ...WEB, ...sourcedFrom('path: web\ntargetRevision: ma‸in') })).not.toContain('may differ');
  });

  it("keeps the user's words as text", () => {
    expect(hover(named({ source: `${CHART}\nhelm: { releaseName: "[a](command:x)" }` }))).toContain('`[a](command:x)`');
  });
});

describe('an ApplicationSet', () => {
  const onGenerators = (options = {}) => edited(applicationSet(options), 'generators', 'gener‸ators');

  it('lists what it makes, or why that is not known', () => {
    expect(hover(onGenerators())).toContain('2 Applications: `blog` and `wiki`');
    expect(hover(onGenerators({ generators: '- clusters: {}' }))).toContain('What it makes is not known');
  });

  it('completes parameters in its dialect', () => {
    expect(completionLabels(applicationSet({ name: '"{{ .‸ }}"' }))).toEqual(['.site']);
    expect(completionLabels(applicationSet({ spec: '', generators: '- clusters: {}', name: '"a-{{na‸}}"' }))).toEqual([
      'name',
      'nameNormalized',
      'server',
      'project',
    ]);
    expect(completionLabels(applicationSet({ name: '"a‸"' }))).toEqual([]);
  });
});

it('gives a sync window in words', () => {
  const markdown = hover(inProject({ more: 'syncWindows:\n  - schedule: 0 2‸2 * * *\n    timeZone: Europe/Oslo' }));
  expect(markdown).toMatch(/Opens .*22:00.*`Europe\/Oslo`/);
});
