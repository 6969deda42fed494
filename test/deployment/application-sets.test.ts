import { describe, expect, it } from 'vitest';
import { messagesOf } from '../../server/src/deployment/gaps';
import { check, EXAMPLE_REPOSITORY, yaml } from '../support/repository';
import { configMap, deploy, plainAt, UNKNOWN, valueAt } from './support';

const FOLDERS = {
  'teams/retail/Shop_App/a.yaml': configMap('a'),
  'teams/retail/web/a.yaml': configMap('b'),
  'teams/retail/old/a.yaml': configMap('c'),
  'clusters/east/config.json': '{"cluster": {"name": "east", "size": 3}}',
  'clusters/west/config.yaml': '- cluster: { name: west-1 }\n- cluster: { name: west-2 }',
};

const GO = 'goTemplate: true';
const git = (selection: string) => `git: { repoURL: "${EXAMPLE_REPOSITORY}", ${selection} }`;
const list = (...elements: string[]) => `list: { elements: [${elements.map((one) => `{ ${one} }`).join(', ')}] }`;

const applicationSet = (generator: string, name: string, spec = '', path = 'teams/retail/web') => yaml`
  apiVersion: argoproj.io/v1alpha1
  kind: ApplicationSet
  metadata: { name: all, namespace: argocd }
  spec:
    ${spec}
    generators:
      - ${generator}
    template:
      metadata:
        name: '${name}'
      spec:
        project: default
        source: { repoURL: "${EXAMPLE_REPOSITORY}", path: '${path}' }
        destination: { name: in-cluster }
`;

function expand(...parts: Parameters<typeof applicationSet>) {
  const result = deploy({ ...FOLDERS, 'apps/all.yaml': applicationSet(...parts) });
  return { ...result, set: result.model.ofType('argoproj.io/ApplicationSet')[0] };
}

describe('in both dialects', () => {
  const directories = git('directories: [{ path: teams/retail/old, exclude: true }, { path: "teams/*/*" }]');
  const files = git('files: [{ path: "clusters/*/config.*" }]');
  const matrix = (pattern: string) =>
    `matrix: { generators: [{ ${list('team: retail')} }, { ${git(`directories: [{ path: "teams/${pattern}/w*" }]`)} }] }`;
  const merge = `merge: { mergeKeys: [name], generators: [{ ${list('name: a, size: small', 'name: b, size: small')} }, { ${list('name: b, size: large', 'name: c, size: large')} }] }`;

  it.each([
    ['list', list('name: a', 'name: b'), '{{ name }}', '{{ .name }}', ['a', 'b']],
    [
      'git directories',
      directories,
      '{{path[1]}}-{{path.basenameNormalized}}',
      '{{ index .path.segments 1 }}-{{ .path.basenameNormalized }}',
      ['retail-shop-app', 'retail-web'],
    ],
    [
      'git files',
      files,
      '{{cluster.name}}.{{path.basename}}',
      '{{ .cluster.name }}.{{ .path.basename }}',
      ['east.east', 'west-1.west', 'west-2.west'],
    ],
    [
      'prefixed git',
      git('pathParamPrefix: app, directories: [{ path: "teams/*" }]'),
      '{{app.path.basename}}',
      '{{ .app.path.basename }}',
      ['retail'],
    ],
    ['merge', merge, '{{name}}-{{size}}', '{{ .name }}-{{ .size }}', ['a-small', 'b-large']],
    [
      'selected list',
      `{ ${list('name: a', 'name: b')}, selector: { matchLabels: { name: b } } }`,
      '{{name}}',
      '{{ .name }}',
      ['b'],
    ],
  ])('a %s generator makes its Applications', (_, generator, older, go, names) => {
    expect(expand(generator, older).names).toEqual(names);
    expect(expand(generator, go, GO).names).toEqual(names);
    expect(expand(generator, go, GO).set.generatedIncomplete).toEqual([]);
  });

  it("a matrix hands the first generator's parameters to the second", () => {
    expect(expand(matrix('{{team}}'), '{{team}}-{{path.basename}}').names).toEqual(['retail-web']);
    expect(expand(matrix('{{ .team }}'), '{{ .team }}-{{ .path.basename }}', GO).names).toEqual(['retail-web']);
  });

  it("a generator's values are filled from its parameters", () => {
    const generator = (tag: string) => git(`directories: [{ path: "teams/*" }], values: { id: "team-${tag}" }`);
    expect(expand(generator('{{path.basename}}'), '{{values.id}}').names).toEqual(['team-retail']);
    expect(expand(generator('{{ .path.basename }}'), '{{ .values.id }}', GO).names).toEqual(['team-retail']);
  });

  it("the other dialect's tag is not filled in", () => {
    expect(plainAt(expand(list('name: a'), '{{ .name }}').set.generated[0], 'metadata.name')).toBe('{{ .name }}');
    expect(plainAt(expand(list('name: a'), '{{ name }}', GO).set.generated[0], 'metadata.name')).toBe(UNKNOWN);
  });
});

describe('a generated Application', () => {
  it('deploys its folder', () => {
    const { app } = expand(git('directories: [{ path: "teams/*/*" }]'), '{{path.basename}}', '', '{{path}}');
    expect(app('web').resources).toMatchObject([{ name: 'b', owner: { name: 'web' } }]);
  });

  it('has its origins in the element and in the template', () => {
    const { set, written } = expand(list('name: shop'), '{{ .name }}', GO);
    const origins = ['metadata.name', 'spec.project'].map((path) => valueAt(set.generated[0], path).origin);
    expect(origins.map(written)).toEqual(['apps/all.yaml: shop', 'apps/all.yaml: default']);
  });

  it("takes Sprig's functions and Argo CD's own", () => {
    expect(
      expand(list('name: My_App'), '{{ .name | normalize }}-{{ .size | default "small" | upper }}', GO).names,
    ).toEqual(['my-app-SMALL']);
  });

  it("takes its generator's own template over the set's", () => {
    const generator =
      'list: { elements: [{ name: a }], template: { metadata: {}, spec: { project: retail, destination: {} } } }';
    expect(plainAt(expand(generator, '{{name}}').set.generated[0], 'spec')).toMatchObject({
      project: 'retail',
      destination: { name: 'in-cluster' },
    });
  });

  it('takes the templatePatch, but not its project', () => {
    const patch = `${GO}\ntemplatePatch: |\n  spec:\n    project: other\n  {{- if .large }}\n    syncPolicy:\n      syncOptions: [ServerSideApply=true]\n  {{- end }}`;
    const { generated } = expand(list('name: a, large: true', 'name: b, large: false'), '{{ .name }}', patch).set;
    expect(generated.map((one) => [plainAt(one, 'spec.project'), plainAt(one, 'spec.syncPolicy.syncOptions')])).toEqual(
      [
        ['default', ['ServerSideApply=true']],
        ['default', undefined],
      ],
    );
  });
});

describe('a generator that cannot be run offline', () => {
  it.each([
    ['clusters: {}', 'its clusters generator cannot be run offline'],
    ['plugin: { configMapRef: { name: a } }', 'its plugin generator cannot be run offline'],
    ['scmProvider: { github: { organization: acme } }', 'its scmProvider generator cannot be run offline'],
    [
      'git: { repoURL: "https://github.com/acme/other.git", directories: [{ path: "*" }] }',
      'its git generator reads paths that are not known to be here',
    ],
  ])('leaves its parameters unknown, and the literal parts known: %s', (generator, reason) => {
    const { set, apps } = expand(generator, 'web-{{name}}');
    expect(messagesOf(set.generatedIncomplete)).toEqual([reason]);
    expect(set.generated).toMatchObject([{ name: undefined, maybe: true }]);
    expect(apps[0].resources).toMatchObject([{ name: 'b' }]);
  });

  it('keeps the known half of a matrix', () => {
    const generator = `matrix: { generators: [{ clusters: {} }, { ${git('directories: [{ path: "teams/*/*" }]')} }] }`;
    const { apps } = expand(generator, '{{ .name }}-{{ .path.basename }}', GO, '{{ .path.path }}');
    expect(apps.map(({ name, resources }) => [name, resources[0].name])).toEqual([
      [undefined, 'a'],
      [undefined, 'c'],
      [undefined, 'b'],
    ]);
  });

  it('keeps what is known of a source that its templatePatch writes as JSON', () => {
    const source = `dict "repoURL" "${EXAMPLE_REPOSITORY}" "path" "teams/retail/old" "targetRevision" .revision`;
    const patch = `${GO}\ntemplatePatch: |\n  spec:\n    sources:\n      - {{ ${source} | toJson }}`;
    const files = { ...FOLDERS, 'apps/all.yaml': applicationSet('clusters: {}', '{{ .name }}', patch) };
    const [generated] = deploy(files).model.ofType('argoproj.io/Application');
    expect(plainAt(generated, 'spec.sources.0')).toMatchObject({ path: 'teams/retail/old', targetRevision: UNKNOWN });
    expect(generated.app.resources.map(({ name }) => name)).toEqual(['c']);
  });

  it('gets no finding that its templatePatch might avert', () => {
    const patch = `${GO}\ntemplatePatch: |\n  {{- if .metadata.labels.large }}\n  spec:\n    syncPolicy:\n      syncOptions: [ServerSideApply=true]\n  {{- end }}`;
    const files = { ...FOLDERS, 'apps/all.yaml': applicationSet('clusters: {}', '{{ .name }}', patch) };
    const [generated] = deploy(files).model.ofType('argoproj.io/Application');
    expect(valueAt(generated, 'spec.syncPolicy.syncOptions.0').origin.maybe).toBe(true);
    expect(check(files).filter(({ severity }) => severity === 'error' || severity === 'warning')).toEqual([]);
  });
});
