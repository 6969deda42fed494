import { describe, expect, it } from 'vitest';
import { commitAll } from '../support/git';
import { inFolder, writeFiles } from '../support/program';
import { chart } from '../support/repository';
import { application, configMap, findings, read, SHOP, synclint } from './support';

const pod = (container: string) =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: app\n      image: app:1\n      ${container}\n`;
const env = (...items: string[]) =>
  pod(`env:${items.map((item) => item.replace(/(\w+)=(.*)/, '\n        - name: $1\n          value: $2')).join('')}`);
const file = (text: string) => ({ 'shop/a.yaml': text });
const ports = (...items: string[]) => file(pod(`ports: [${items.map((item) => `{ ${item} }`).join(', ')}]`));

function onlyNew(before, after) {
  const folder = inFolder({ ...SHOP, ...before });
  commitAll(folder);
  writeFiles(folder, after);
  expect(findings(folder)).not.toEqual([]);
  return findings(folder, ['--only-new', '--base=HEAD']);
}

function unaccepted(before, after) {
  const folder = inFolder({ ...SHOP, ...before });
  synclint(folder, ['check', '--write-baseline']);
  writeFiles(folder, after);
  return findings(folder);
}

describe.each([
  ['--only-new', onlyNew],
  ['a baseline', unaccepted],
])('%s', (_, reported) => {
  const template = (text: string) =>
    `{{- if .Values.up }}\n${text.replace('app:1', '{{ .Values.image }}')}{{- end }}\n`;
  const inNamespace = (name: string, wave: string) =>
    configMap('a', wave).replace('name: a', `$&\n  namespace: ${name}`);

  it.each([
    ['another item', (a, b) => file(env(`A=${a}`, `B=${b}`))],
    ['another item in flow style', (a, b) => file(pod(`env: [{ name: A, value: ${a} }, { name: B, value: ${b} }]`))],
    ['a template', (a, b) => chart('shop', { 'a.yaml': template(env(`A=${a}`, `B=${b}`)) }, 'up: true\nimage: a:1\n')],
    ['another namespace', (a, b) => file(`${inNamespace('one', a)}---\n${inNamespace('two', b)}`)],
    [
      "another file's object of that name",
      (a, b) => ({ ...file(env(`A=${a}`)), 'apps/blog.yaml': application('blog'), 'blog/a.yaml': env(`A=${b}`) }),
    ],
  ])('reports the repaired mistake when it is made in %s', (_, files) => {
    expect(reported(files('1', '"1"'), files('"1"', '1'))).toHaveLength(1);
  });

  it('reports the new one of two like items, even above the old', () => {
    expect(reported(file(env('A=1')), file(env('B=1', 'A=1')))).toMatchObject([{ line: 11 }]);
  });

  it('leaves out an item that moves, or has a field edited', () => {
    expect(reported(file(env('A=1', 'B=b')), file(env('C=c', 'B=b', 'A=1').replace('app:1', 'app:2')))).toEqual([]);
    const typo = 'containerPort: 80, protocol: tcp';
    expect(reported(ports(typo), ports('containerPort: 81', typo))).toEqual([]);
    expect(reported(ports(typo), ports(`${typo}, hostPort: 80`))).toEqual([]);
  });
});

describe('--only-new', () => {
  it('tells apart items without a name', () => {
    const rule = (a: string, b: string) =>
      file(
        pod(
          `ports:\n        - containerPort: 80\n          protocol: ${a}\n        - containerPort: 81\n          protocol: ${b}`,
        ),
      );
    expect(onlyNew(rule('tcp', 'TCP'), rule('TCP', 'tcp'))).toMatchObject([{ line: 13 }]);
  });

  it('reports another error in the same place', () => {
    const scaler = (field: string) =>
      file(`apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: a\nspec:\n  ${field}\n`);
    const target = 'scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a }';
    expect(onlyNew(scaler(target), scaler('maxReplicas: 2'))).toMatchObject([{ severity: 'error' }]);
  });
});

describe('a baseline', () => {
  const FILE = '.synclint-baseline.json';

  it('accepts any item with an entry that names none', () => {
    const folder = inFolder({ ...SHOP, ...file(env('A=1', 'B="1"')) });
    synclint(folder, ['check', '--write-baseline']);
    writeFiles(folder, { ...file(env('A="1"', 'B=1')), [FILE]: read(folder, FILE).replace(/ *"within".*\n/, '') });
    expect(findings(folder)).toEqual([]);
  });

  it('holds no hash of a name that is a secret', () => {
    const written = (name: string) => {
      const secret = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  a:\n    - { name: ${name}, b: 1, b: 2 }\n`;
      const folder = inFolder({ ...SHOP, ...file(secret) });
      synclint(folder, ['check', '--write-baseline']);
      return read(folder, FILE);
    };
    expect(written('hunter2')).toContain('yaml/repeated-key');
    expect(written('hunter2')).toBe(written('hunter3'));
  });
});
