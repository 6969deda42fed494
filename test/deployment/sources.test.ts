import { describe, expect, it } from 'vitest';
import { formatVersion } from '../../server/src/catalog/version';
import { messagesOf } from '../../server/src/deployment/gaps';
import { parseRemoteBase } from '../../server/src/deployment/sources/remote-bases';
import { analyse, application, chart, EXAMPLE_REPOSITORY, yaml } from '../support/repository';
import { configMap } from '../support/servers';

const appsOf = (files) =>
  Object.fromEntries(analyse(files).model.trees.flatMap(({ apps }) => apps.map((app) => [app.name, app])));
const names = (app) => app.resources.map(({ name }) => name);

it.each([
  ['github.com/acme/tools/deploy/base?ref=v1', 'https://github.com/acme/tools', 'v1', '/deploy/base'],
  ['https://github.com/acme/tools/deploy', 'https://github.com/acme/tools', '', '/deploy'],
  ['https://git.example.com/a/b/c//base?version=main&timeout=90', 'https://git.example.com/a/b/c', 'main', 'base'],
  ['git::https://git.example.com/a/b/c.git/base', 'https://git.example.com/a/b/c.git', '', '/base'],
  ['git@git.example.com:acme/tools.git//base?ref=a/b', 'git@git.example.com:acme/tools.git', 'a/b', 'base'],
  ['ssh://git@git.example.com:22/acme/tools/base', 'ssh://git@git.example.com:22/acme/tools', '', '/base'],
  ['https://git.example.com/a/b/_git/tools/base', 'https://git.example.com/a/b/_git/tools', '', '/base'],
])('splits the remote base %s', (reference, url, revision, folder) => {
  expect(parseRemoteBase(reference)).toEqual({ url, revision, folder });
});

it.each([
  'https://github.com/acme/tools/releases/download/v1/install',
  'https://example.com/a/b/c.yaml?x=1',
  'https://example.com/latest',
])('takes %s for a file', (reference) => expect(parseRemoteBase(reference)).toBeUndefined());

describe('a plugin', () => {
  const using = (name: string, plugin: string) => ({
    [`apps/${name}.yaml`]: application(name, {
      source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: ${name}\nplugin: ${plugin}`,
    }),
  });
  const FILES = {
    ...using('built', '{ name: build }'),
    'built/kustomization.yaml': 'namePrefix: my-\nresources: [a.yaml]',
    'built/a.yaml': configMap('a'),
    ...using('charted', '{ env: [{ name: ARGS, value: --set=a=b }] }'),
    ...chart('charted', { 'a.yaml': configMap('{{ .Release.Name }}') }),
  };

  it('is rendered as the tool that the configuration names, and no other is', () => {
    const { built, charted } = appsOf({ ...FILES, '.synclint.yaml': 'plugins: { build: kustomize }' });
    expect([names(built), built.incomplete]).toEqual([['my-a'], []]);
    expect(messagesOf(charted.incomplete)).toEqual(['a config management plugin renders it']);
  });

  it('leaves the values of a chart open if it is given arguments', () => {
    const { built, charted } = appsOf({ ...FILES, '.synclint.yaml': 'plugins: { build: kustomize, "*": helm }' });
    expect([names(built), names(charted)]).toEqual([['my-a'], ['charted']]);
    expect(charted.assumptions).toEqual([expect.stringContaining('env')]);
  });
});

it('gives each cluster its own versions, and an unknown cluster those of all', () => {
  const on = (name: string, destination: string) => ({
    [`apps/${name}.yaml`]: application(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web` }).replace(
      /server: .*/,
      destination,
    ),
  });
  const apps = appsOf({
    ...on('edge', 'name: edge'),
    ...on('home', 'server: https://kubernetes.default.svc'),
    ...on('other', 'name: other'),
    ...on('unknown', 'name: <CLUSTER>'),
    ...chart('web', { 'a.yaml': configMap('minor-{{ .Capabilities.KubeVersion.Minor }}') }),
    '.synclint.yaml': yaml`
      versions: { kubernetes: '1.33', longhorn: '1.9' }
      clusters:
        edge: { versions: { kubernetes: '1.30' } }
        in-cluster: { versions: { longhorn: '1.8' } }
    `,
  });
  const seen = (app) => [...names(app), ...app.versions.candidates('longhorn').map(formatVersion)];
  expect([apps.edge, apps.home, apps.other, apps.unknown].map(seen)).toEqual([
    ['minor-30', '1.9'],
    ['minor-33', '1.8'],
    ['minor-33', '1.9'],
    [undefined, '1.8', '1.9'],
  ]);
});
