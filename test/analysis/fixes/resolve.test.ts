import { describe, expect, it } from 'vitest';
import { resolveFix } from '../../../server/src/analysis/fixes/resolve';
import { remove } from '../../../server/src/rules/fix';
import { GENERIC_APPS } from '../../support/generic-apps';
import { analyse, application, chart, check, externalSecret } from '../../support/repository';

describe('removing a field that a shared line of a template writes', () => {
  const titleFor = (path) => {
    const analysis = analyse(chart('root', { 'apps.yaml': GENERIC_APPS }, 'apps:\n  mail: {}\n  media: {}\n'));
    const [{ resource }] = analysis.model.trees[0].apps;
    return resolveFix(analysis, { title: 'Remove', safe: false, intents: [remove(resource, path)] })?.title;
  };

  it('is offered, with its reach, if every app loses the same', () => {
    expect(titleFor(['spec', 'destination', 'server'])).toBe('Remove (changes 2 apps)');
  });

  it('is withheld if another app would lose something else', () => {
    expect(titleFor(['spec', 'destination'])).toBeUndefined();
  });
});

it("a fix that moves a field is withheld if an overlay's patch needs it where it is", () => {
  const overlay = (operation) =>
    `resources: [../base]\npatches:\n  - target: { kind: Application }\n    patch: '[${operation}]'\n`;
  const fixesWith = (operation) =>
    check(
      {
        'base/kustomization.yaml': 'resources: [app.yaml]\n',
        'base/app.yaml': application('web', { spec: 'automated: { prune: true }' }),
        'east/kustomization.yaml': 'resources: [../base]\n',
        'west/kustomization.yaml': overlay(operation),
      },
      { only: ['schema/unknown-field'] },
    )[0].fixes;
  expect(fixesWith('{ op: replace, path: /spec/project, value: west }')).toHaveLength(1);
  expect(fixesWith('{ op: replace, path: /spec/automated/prune, value: false }')).toEqual([]);
});

it("a fix is withheld if an overlay's patch tests for the value that it changes", () => {
  const fixesWith = (operation) =>
    check(
      {
        'base/kustomization.yaml': 'resources: [keys.yaml]\n',
        'base/keys.yaml': externalSecret('keys', { spec: 'target: { immutable: "true" }' }),
        'west/kustomization.yaml': `resources: [../base]\npatches:\n  - target: { name: keys }\n    patch: '- ${operation}'\n`,
      },
      { only: ['schema/wrong-type'] },
    )[0].fixes;
  expect(fixesWith('{ op: test, path: /kind, value: ExternalSecret }')).toHaveLength(1);
  expect(fixesWith('{ op: test, path: /spec/target/immutable, value: "true" }')).toEqual([]);
});

it("a fix to a template is withheld if it breaks with another app's values", () => {
  const giving = (wave) =>
    `repoURL: https://git.example.com/acme/gitops.git\npath: waves\nhelm: { valuesObject: { wave: ${wave} } }`;
  const metadata = 'annotations:\n  argocd.argoproj.io/sync-wave: {{ .Values.wave }}';
  const fixesWith = (wave) =>
    check(
      {
        ...chart('waves', { 'keys.yaml': externalSecret('keys', { metadata }) }),
        'apps/east.yaml': application('east', { source: giving('1') }),
        'apps/west.yaml': application('west', { source: giving(wave) }),
      },
      { only: ['kubernetes/metadata-not-a-string'] },
    )[0].fixes;
  expect(fixesWith('2')).toHaveLength(1);
  expect(fixesWith(`'"2"'`)).toEqual([]);
});
