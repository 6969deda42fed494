import { describe, expect, it } from 'vitest';
import { completionLabels, definitions, hover } from '../../support/cursor';
import { application, chart, EXAMPLE_REPOSITORY } from '../../support/repository';
import { configMap } from '../../support/servers';

const web = (folder = 'web') =>
  chart(
    folder,
    { 'a.yaml': `${configMap('a')}data:\n  a: {{ .Values.theme.colour }}\n` },
    'theme:\n  # The paint.\n  colour: blue\n',
  );
const indented = (text: string, by: number) => text.replace(/^(?=.)/gm, ' '.repeat(by));
const withHelm = (helm: string) =>
  application('web', { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web\nhelm:\n${indented(helm, 2)}` });
const inSet = (app: string) =>
  `apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata:\n  name: all\nspec:\n  generators: [{ list: { elements: [{ a: b }] } }]\n  template:\n${indented(app.slice(app.indexOf('metadata:')), 4)}`;

describe.each([
  ['valuesObject', (values) => ({ ...web(), 'app.yaml': withHelm(`valuesObject:\n${indented(values, 2)}`) })],
  ['a values text', (values) => ({ ...web(), 'app.yaml': withHelm(`values: |\n${indented(values, 2)}`) })],
  ['an ApplicationSet', (values) => ({ ...web(), 'set.yaml': inSet(withHelm(`values: |\n${indented(values, 2)}`)) })],
  ['a values file', (values) => ({ ...web(), 'app.yaml': withHelm('valueFiles: [../own.yaml]'), 'own.yaml': values })],
  [
    'valuesInline',
    (values) => ({
      ...web('site/charts/web'),
      'app.yaml': application('site'),
      'site/kustomization.yaml': `helmCharts:\n  - name: web\n    valuesInline:\n${indented(values, 6)}`,
    }),
  ],
  [
    "a dependency's section",
    (values) => ({
      ...web('site/charts/web'),
      ...chart('site', {}, `web:\n${indented(values, 2)}`),
      'app.yaml': application('site'),
    }),
  ],
])('the values in %s', (_, giving) => {
  it('are completed', () => {
    expect(completionLabels(giving('theme:\n  co‸\n'))).toContain('colour');
    expect(completionLabels(giving('th‸\n'))).toContain('theme');
  });

  it("show the chart's comment and default, and lead to it", () => {
    const files = giving('theme:\n  col‸our: red\n');
    expect(hover(files)).toMatch(/The paint\.[^]*"blue"/);
    expect(definitions(files)).toEqual([expect.stringMatching(/web\/values.yaml:3$/)]);
  });
});

it('follows a schema below keys that match a pattern, and keeps the words beside a reference', () => {
  const schema = {
    properties: { pods: { patternProperties: { '^[a-z]+$': { $ref: '#/$defs/pod' } } } },
    $defs: { pod: { properties: { size: { $ref: '#/$defs/count', description: 'How many.' } } }, count: {} },
  };
  const giving = (values: string) => ({
    ...web(),
    'web/values.schema.json': JSON.stringify(schema),
    'app.yaml': withHelm(`valuesObject:\n  pods:\n${indented(values, 4)}`),
  });
  expect(completionLabels(giving('main:\n  ‸\n'))).toContain('size');
  expect(completionLabels(giving('MAIN:\n  ‸\n'))).not.toContain('size');
  expect(hover(giving('main:\n  si‸ze: 1\n'))).toContain('How many.');
});
