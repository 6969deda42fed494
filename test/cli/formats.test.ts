import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { inFolder } from '../support/program';
import {
  application,
  CLEAN,
  configMap,
  FAULTY,
  findings,
  HOOKED_SECRET,
  RULE,
  SHOP,
  synclint,
  versions,
} from './support';

describe('text', () => {
  it('shows the place, the line and the fix', () => {
    const { stdout } = synclint(inFolder(FAULTY), ['check']);
    const [heading, , source, carets, fix] = stdout.split('\n');
    expect(heading).toBe(`shop/env.yaml:6:35: error ${RULE}`);
    expect(source).toBe('    6 |     argocd.argoproj.io/sync-wave: -1 # early');
    expect(carets).toBe(`      | ${' '.repeat(34)}^^`);
    expect(fix).toMatch(/^ {2}fix: Quote/);
    expect(stdout).toMatch(/\n1 error\. --fix tries 1\.\nChecked/);
  });

  it.each([
    [
      'changes an immutable field',
      'shop/claim.yaml',
      'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\nspec:\n  storageClasName: fast\n' +
        '  accessModes: [ReadWriteOnce]\n  resources: { requests: { storage: 1Gi } }\n',
    ],
    ['turns on pruning', 'apps/shop.yaml', `${application('shop')}  syncPolicy:\n    automated:\n      prunee: true\n`],
  ])('does not count a fix that %s, which --fix leaves out', (_, file, text) => {
    const folder = inFolder({ ...CLEAN, [file]: text });
    const { stdout } = synclint(folder, ['check']);
    expect(stdout).toContain('schema/unknown-field');
    expect(stdout).not.toMatch(/tries|fix:/);
    expect(synclint(folder, ['check', '--diff', '--unsafe-fixes']).stderr).toMatch(/left out.*\n.*nothing to fix/);
  });

  it('counts a fix to a template as unsafe only if it changes objects without the finding', () => {
    const offerFor = (apiVersion, kind, rest) => {
      const template = `{{- range $name, $value := .Values.all }}\n---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: {{ $name }}\n${rest}{{- end }}\n`;
      const folder = inFolder({
        ...SHOP,
        ...versions({ argocd: '3.1' }),
        'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
        'shop/values.yaml': 'all: { a: true, b: "" }\n',
        'shop/templates/all.yaml': template,
      });
      return [synclint(folder, ['check']).stdout.match(/--fix.*/)[0], synclint(folder, ['check', '--diff']).status];
    };
    const claims = `  {{- if $value }}
  annotations: { argocd.argoproj.io/sync-options: ServerSideApply=true }
  {{- end }}
spec:
  selector: { matchLabels: { a: b } }
  template: { metadata: { labels: { a: b } }, spec: { containers: [{ name: a, image: "a:1" }] } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
`;
    expect(offerFor('apps/v1', 'StatefulSet', claims)).toEqual(['--fix --unsafe-fixes tries 1.', 0]);
    expect(offerFor('v1', 'ConfigMap', 'data:\n  a: {{ $value | default "x" }}\n')).toEqual(['--fix tries 1.', 1]);
  });

  it('tries only the first fixes of many, and says that there may be more', () => {
    const many = Array.from({ length: 60 }, (_, index) => configMap(`env${index}`, index)).join('---\n');
    const { stdout } = synclint(inFolder({ ...SHOP, 'shop/env.yaml': many }), ['check']);
    expect(stdout).toMatch(/\n60 errors\. --fix tries 50 or more\.\nChecked/);
  });

  it('gives each repeat of a finding one line', () => {
    const files = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`shop/env${n}.yaml`, configMap(`env${n}`, 1)]));
    const { stdout } = synclint(inFolder({ ...SHOP, ...files }), ['check']);
    expect(stdout.match(/: error /g)).toHaveLength(1);
    expect(stdout).toMatch(/\n {2}4 more like it:\n( {4}shop\/env[2-5]\.yaml:6:35.*\n){4}\n5 errors\./);
  });

  it('is coloured on request, but never under NO_COLOR', () => {
    const folder = inFolder(FAULTY);
    const output = (env) => synclint(folder, ['check'], { env }).stdout;
    expect(output({ FORCE_COLOR: '1' })).toContain('\x1b[31merror');
    expect(output({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b');
  });

  it("keeps users' text from steering the terminal", () => {
    const folder = inFolder({ ...SHOP, 'shop/\x1b[2J.yaml': configMap('env', 1).replace('early', '\u202eearly') });
    const { stdout } = synclint(folder, ['check']);
    expect(stdout).toContain('shop/\uFFFD[2J.yaml');
    expect(stdout).toContain('# \uFFFDearly');
  });

  it('shows the other lines of a file that mentions a Secret', () => {
    const text = 'resources:\n  - gone.yaml\npatches:\n  - { target: { kind: Secret }, patch: "[]" }\n';
    expect(synclint(inFolder({ ...SHOP, 'shop/kustomization.yaml': text }), ['check']).stdout).toContain(
      '|   - gone.yaml',
    );
  });

  it.each([
    ['a repeated key of a Secret', `${HOOKED_SECRET}  licence: hunter3\n`],
    ['a Secret that does not parse', HOOKED_SECRET.replace('hunter2', 'hunter2: x')],
    [
      'a Secret on one line',
      '{ apiVersion: v1, kind: Secret, metadata: { name: a, labels: { a: 1 } }, data: { a: hunter2 } }',
    ],
    [
      'a Secret in a list',
      `apiVersion: v1\nkind: List\nitems:\n  - ${`${HOOKED_SECRET}  licence: hunter3`.replaceAll('\n', '\n    ')}\n`,
    ],
    ['a password elsewhere', `${configMap('a', '"1"')}data:\n  password: hunter2\n  password: hunter3\n`],
  ])('hides %s', (_, text) => {
    const { stdout } = synclint(inFolder({ ...SHOP, 'shop/keys.yaml': text }), ['check']);
    expect(stdout).toContain('(hidden)');
    expect(stdout).not.toContain('hunter');
  });

  it.each(['\n', '\r\n', '\r'])('judges each document of a file on its own, with lines that end in %j', (ending) => {
    const plain = (name) => `${configMap(name, '"1"')}data:\n  colour: red\n  colour: ${name}\n`;
    const text = [plain('green'), `${HOOKED_SECRET}  licence: hunter3\n`, plain('blue')].join('---\n');
    const { stdout } = synclint(inFolder({ ...SHOP, 'shop/keys.yaml': text.replaceAll('\n', ending) }), ['check']);
    expect(stdout.match(/(?<=\| {3})(?:colour|licence): .*/g)).toEqual([
      'colour: green',
      'licence: (hidden)',
      'colour: blue',
    ]);
  });
});

it('json keeps to the contract, with columns in UTF-16 units', () => {
  const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a, labels: { "😀": b, c: 10 } }\n';
  const place = { file: 'shop/a.yaml', line: 3, column: 44, endLine: 3, endColumn: 46 };
  const folder = inFolder({ ...SHOP, 'shop/a.yaml': text });
  expect(findings(folder, ['--rule', RULE])).toEqual([
    {
      rule: RULE,
      severity: 'error',
      message: expect.any(String),
      ...place,
      related: [],
      fixes: [{ title: expect.any(String), safe: true, edits: [{ ...place, text: '"10"' }] }],
    },
  ]);
  expect(text.split('\n')[2].slice(43, 45)).toBe('10');
});

describe('sarif', () => {
  const sarif = (files) => JSON.parse(synclint(inFolder(files), ['check', '--format', 'sarif']).stdout);

  it('has a rule, a URI, a region and a fix for each result', () => {
    const { version, runs } = sarif({ ...SHOP, 'shop/my env#1.yaml': configMap('env', -1) });
    const artifactLocation = { uri: 'shop/my%20env%231.yaml' };
    const region = { startLine: 6, startColumn: 35, endLine: 6, endColumn: 37 };
    const replacements = [{ deletedRegion: region, insertedContent: { text: '"-1"' } }];
    expect(version).toBe('2.1.0');
    expect(runs).toMatchObject([
      {
        tool: { driver: { name: 'Synclint', rules: [{ id: RULE, defaultConfiguration: { level: 'error' } }] } },
        results: [
          {
            ruleId: RULE,
            ruleIndex: 0,
            level: 'error',
            locations: [{ physicalLocation: { artifactLocation, region } }],
            fixes: [{ artifactChanges: [{ artifactLocation, replacements }] }],
          },
        ],
      },
    ]);
  });

  it('has an empty run for a clean repository', () => expect(sarif(CLEAN).runs[0].results).toEqual([]));
});

describe('github', () => {
  it('prints one escaped command for each finding', () => {
    const folder = inFolder({ ...SHOP, 'shop/a,b%::c\n::error::x.yaml': configMap('env', -1) });
    const { stdout } = synclint(folder, ['check', '--format', 'github']);
    expect(stdout.split('\n')).toEqual([expect.any(String), expect.stringMatching(/^Checked /), '']);
    expect(stdout).toContain(
      `::error file=shop/a%2Cb%25%3A%3Ac\uFFFD%3A%3Aerror%3A%3Ax.yaml,line=6,endLine=6,col=35,endColumn=37,title=${RULE}::`,
    );
  });

  it('names files from the top of the checkout', () => {
    const folder = inFolder(FAULTY);
    const { stdout } = synclint(join(folder, 'shop'), ['check', '--format', 'github'], {
      env: { GITHUB_WORKSPACE: folder },
    });
    expect(stdout).toMatch(/^::error file=shop\/env.yaml,/);
  });
});
