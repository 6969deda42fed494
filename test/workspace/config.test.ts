import { describe, expect, it } from 'vitest';
import schema from '../../schemas/synclint.schema.json';
import { COMPONENTS, formatVersion } from '../../server/src/catalog/version';
import { configOf } from '../../server/src/workspace/config';
import { workspaceOf } from '../support/repository';

const read = (text: string) => configOf(workspaceOf({ '.synclint.yaml': text, 'chart/prod.yaml': '' }).snapshot());

describe('.synclint.yaml', () => {
  it.each([
    '',
    '# nothing yet\n',
    'versions:\nrules:\nexclude:\nvendored:\nrepositories:\nroots:\n',
    'versions:\n  eso:\n',
    'roots: [chart, { path: chart, valueFiles: }]',
  ])('may be %j', (text) => expect(read(text).problems).toEqual([]));

  it('takes versions and levels as they are spelt', () => {
    const { versions, rules, problems } = read('versions: { longhorn: 1.10, eso: v0.19.2 }\nrules: { a/b: off }');
    expect(versions.map(({ version }) => formatVersion(version))).toEqual(['1.10', '0.19.2']);
    expect([rules.get('a/b').level, problems]).toEqual(['off', []]);
  });

  it.each([
    ['«[a]»', 'The configuration must be a map'],
    ['«exlude»: []', 'Unknown key "exlude"; did you mean "exclude"?'],
    ['«__proto__»: {}', expect.stringContaining('Unknown key "__proto__"; expected one of versions, clusters')],
    ['versions: { «helm»: 3.1 }', 'Unknown key "helm"; expected one of argocd, longhorn, eso, kubernetes'],
    ['versions: { eso: «3» }', 'versions.eso must be a version such as "1.9" or "1.9.2"'],
    ['versions: { eso: «[1]» }', 'versions.eso must be a string'],
    ['versions: { eso: «yes» }', 'versions.eso must be a string'],
    ['rules: «[a]»', 'rules must be a map'],
    ['rules: { a/b~c: «no» }', 'rules.a/b~c must be one of off, hint, info, warning, error'],
    ['exclude: «old»', 'exclude must be a list'],
    ['vendored: [a, «1»]', 'vendored[1] must be a string'],
    ['roots: [«[a]»]', 'roots[0] must be a string or a map'],
    ['roots: [«{ valueFiles: [] }»]', 'roots[0] needs a path'],
    ['roots: [{ path: chart, «values»: [] }]', 'Unknown key "values"; expected one of path, valueFiles'],
    ['roots: [«nowhere»]', 'A root needs the path of a file or folder in this repository'],
    ['roots: [«{ path: chart, valueFiles: [dev.yaml] }»]', 'There is no dev.yaml in chart'],
  ])('gets one placed problem for %s', (marked, message) => {
    const at = { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 };
    expect(read(marked.replace(/[«»]/g, '')).problems).toMatchObject([{ at, message }]);
  });

  it('keeps what is valid beside a mistake', () => {
    const config = read('exclude: [1, old]\nroots: [3, { path: chart, valueFiles: [prod.yaml] }]');
    expect(config).toMatchObject({ exclude: ['old'], roots: [{ path: 'chart', valueFiles: ['chart/prod.yaml'] }] });
  });

  it('has a schema that names every component', () => {
    expect(Object.keys(schema.properties.versions.properties)).toEqual(COMPONENTS);
  });
});
