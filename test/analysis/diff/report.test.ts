import { describe, expect, it } from 'vitest';
import { LEAK, PLANTED } from '../../support/planted-secrets';
import { EXAMPLE_REPOSITORY } from '../../support/repository';
import { app, chart, claim, configMap, diffOf, workload } from './support';

const sharing = (name: string) => app(name, { source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: web` });

describe('the cause of a change', () => {
  const base = {
    ...sharing('shop'),
    ...chart(
      'web',
      {
        'a.yaml': configMap('a', 'theme: {{ .Values.theme }}\nconfig: |\n  size={{ .Values.size }}\n  mode=fast'),
        'b.yaml': `{{- if .Values.banner }}\n${configMap('b')}{{- end }}\n`,
        'c.yaml': configMap('c', 'a: b\n{{- if .Values.debug }}\nlevel: debug\n{{- end }}'),
      },
      'theme: light\n\nsize: 1\n\nbanner: true\n\ndebug: false\n',
    ),
  };
  const causesOf = (edits) =>
    Object.fromEntries(
      diffOf(base, edits)
        .app('shop')
        .resources.map(({ name, causes }) => [
          name,
          causes.lines.map(({ file, line, isRemoved }) => `${file}:${line}${isRemoved ? '-' : ''}`),
        ]),
    );

  it('is the value that it prints or tests, among several edits', () => {
    expect(
      causesOf({ 'web/values.yaml': '# Why.\n\ntheme: light\n\nsize: 2\n\nbanner: false\n\ndebug: true\n' }),
    ).toEqual({
      a: ['web/values.yaml:5'],
      b: ['web/values.yaml:7'],
      c: ['web/values.yaml:9'],
    });
  });

  it('is the line of a template, or the one that was removed', () => {
    const [a, c] = ['web/templates/a.yaml', 'web/templates/c.yaml'];
    expect(causesOf({ [a]: base[a].replace('fast', 'slow'), [c]: undefined })).toEqual({
      a: [`${a}:9`],
      c: [`${c}:2-`],
    });
  });

  it("is a kustomization's image", () => {
    const kustomization = (tag: string) => ({
      'shop/kustomization.yaml': `resources: [a.yaml]\nimages:\n  - name: registry.example.com/acme/web\n    newTag: ${tag}\n`,
    });
    const diff = diffOf(
      { ...app('shop'), 'shop/a.yaml': workload('Deployment', 'web'), ...kustomization('v1') },
      kustomization('v2'),
    );
    expect(diff.app('shop').resources[0].causes).toEqual({
      lines: [{ file: 'shop/kustomization.yaml', line: 4, isRemoved: false }],
      areCandidates: false,
    });
  });
});

describe('the report', () => {
  const base = {
    ...sharing('shop'),
    ...sharing('blog'),
    ...app('media'),
    'web/a.yaml': configMap('a'),
    'media/a.yaml': claim('photos'),
    'media/b.yaml': configMap('b'),
  };
  const diff = diffOf(base, { 'web/a.yaml': configMap('a', 'a: c'), 'media/a.yaml': undefined });

  it('puts loss of data first, and shows a shared change once', () => {
    expect(diff.print()).toMatchSnapshot();
    expect(diff.print('markdown')).toMatchSnapshot();
  });

  it("keeps users' text from becoming Markdown, HTML, a mention or a terminal command", () => {
    const text = '"```\\n</details><img src=x> @team \\e[2J"';
    const odd = diffOf(
      { ...app('shop'), 'shop/*a*.yaml': configMap('a') },
      { 'shop/*a*.yaml': configMap('"<i [x](y) @all #1"', `a: ${text}`) },
    );
    const markdown = odd.print('markdown');
    const outside = markdown.replace(/^````diff\n[^]*?\n````$/gm, '');
    expect(outside).toContain('ConfigMap &lt;i \\[x\\](y) @&ZeroWidthSpace;all #&ZeroWidthSpace;1');
    expect(outside).toContain('shop/\\*a\\*.yaml');
    expect(outside).not.toMatch(/<img|@team|```/);
    expect(markdown + odd.print()).not.toContain('\x1b');
  });

  it.each([40, 700])('fits a comment by cutting detail, with %i apps', (count) => {
    const names = Array.from({ length: count }, (_, index) => `app-${index}`);
    const data = (name: string, word: string) =>
      Array.from({ length: count > 100 ? 1 : 60 }, (_, index) => `k${index}: ${name}-${word}`).join('\n');
    const manifests = (word: string) =>
      Object.fromEntries(names.map((name) => [`${name}/a.yaml`, configMap(name, data(name, word))]));
    const markdown = diffOf(Object.assign(manifests('old'), ...names.map((name) => app(name))), manifests('new')).print(
      'markdown',
    );
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toContain(`- **Changed:** ${names.toSorted((a, b) => a.localeCompare(b, 'en')).join(', ')}\n`);
    expect(markdown).toContain('Some detail is left out');
    expect(markdown.split('<details').length).toBe(markdown.split('</details>').length);
  });
});

describe('a secret', () => {
  const planted = Object.assign({}, ...Object.values(PLANTED).map((files, index) => files(`app${index}`)));
  const mapped = (change) => Object.fromEntries(Object.entries(planted).map(([file, text]) => [file, change(text)]));
  const rotated = mapped((text) => text.replaceAll('hunter', 'hunterhunter').replaceAll('99887766', '998877661'));

  it.each([
    ['is added', {}, planted],
    ['is removed', planted, mapped(() => undefined)],
    ['changes', planted, rotated],
  ])('is in no format when it %s', (_, base, edits) => {
    const diff = diffOf(base, edits);
    expect(diff.fates.length).toBeGreaterThan(30);
    for (const format of ['text', 'markdown', 'json'] as const)
      expect(
        diff
          .print(format)
          .split('\n')
          .filter((line) => LEAK.test(line)),
      ).toEqual([]);
  });

  it('is said to change, by its key, and so is its checksum', () => {
    const secret =
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\nstringData:\n  word: {{ .Values.word }}\n  user: web\n';
    const digest = configMap('a', 'a: b', 'annotations:\n  checksum/secret: {{ .Values.word | sha256sum }}');
    const base = { ...app('shop'), ...chart('shop', { 'a.yaml': secret, 'b.yaml': digest }, 'word: hunter-1\n') };
    const text = diffOf(base, { 'shop/values.yaml': 'word: hunter-2\n' }).print();
    expect(text).toContain('stringData.word: changed (hidden)');
    expect(text).toContain('checksum/secret: changed (hidden)');
    expect(text).not.toMatch(/stringData\.user|hunter/);
  });

  it('stays hidden where it moves out of a Secret', () => {
    const [secret, plain] = ['Secret', 'ConfigMap'].map((kind) =>
      configMap('a', 'x: {{ .Values.word }}').replace('ConfigMap', kind),
    );
    const diff = diffOf(
      { ...app('shop'), ...chart('shop', { 'a.yaml': secret }, 'word: hunter-1\n') },
      { 'shop/templates/a.yaml': plain },
    );
    expect(diff.fates).toContain('shop: ConfigMap a created');
    expect(diff.print()).not.toMatch(LEAK);
  });
});
