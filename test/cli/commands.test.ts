import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { version } from '../../package.json';
import { chartApplication } from '../../server/src/rules/support/change-examples';
import { inFolder, PROGRAM, writeFiles } from '../support/program';
import { chart } from '../support/repository';
import {
  application,
  CLEAN,
  configMap,
  expectRefusal,
  FAULTY,
  HOOKED_SECRET,
  read,
  RULE,
  SHOP,
  synclint,
} from './support';

const longhorn = { 'apps/longhorn.yaml': chartApplication('longhorn', 'longhorn', '1.9.2') };
const json = (folder, args) => JSON.parse(synclint(folder, [...args, '--format', 'json']).stdout);

it('prints its version and help', () => {
  const folder = inFolder({});
  expect(synclint(folder, ['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
  expect(synclint(folder, ['check', '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--base') });
  expect(synclint(folder, [])).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage:') });
});

it('keeps its verdict when the reader closes the pipe', async () => {
  const child = spawn(process.execPath, [PROGRAM, 'check'], { cwd: inFolder(FAULTY) });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([status, stderr]).toEqual([1, []]);
});

describe('apps', () => {
  it('keeps to the contract', () => {
    expect(json(inFolder({ ...CLEAN, ...longhorn }), ['apps'])).toMatchObject({
      apps: [
        {
          name: 'longhorn',
          file: 'apps/longhorn.yaml',
          line: 4,
          resources: [],
          incomplete: [expect.stringContaining('not in this')],
        },
        {
          name: 'shop',
          file: 'apps/shop.yaml',
          line: 4,
          resources: [
            { apiVersion: 'v1', kind: 'ConfigMap', name: 'env', namespace: 'shop', file: 'shop/env.yaml', line: 2 },
          ],
          incomplete: [],
        },
      ],
      versions: [{ component: 'longhorn', version: '1.9.2', file: 'apps/longhorn.yaml', line: 11 }],
    });
  });

  it('prints text, with where each version comes from', () => {
    const { stdout } = synclint(inFolder({ ...CLEAN, ...longhorn }), ['apps', '--argocd-version', '3.1']);
    expect(stdout).toContain('shop  apps/shop.yaml:4\n  ConfigMap env  shop/env.yaml:2\n');
    expect(stdout).toContain('Argo CD 3.1, from --argocd-version\n');
    expect(stdout).toContain('Longhorn 1.9.2, from the longhorn chart 1.9.2  apps/longhorn.yaml:11\n');
    expect(synclint(inFolder({}), ['apps']).stdout).toBe('No Applications.\n');
  });
});

describe('render', () => {
  const documents = (folder, args) =>
    parseAllDocuments(synclint(folder, ['render', ...args]).stdout).map((one) => one.toJS());

  it("prints an app's manifests, without the data of Secrets", () => {
    const templates = {
      'env.yaml': configMap('{{ .Release.Name }}-{{ .Values.tier }}', '"1"'),
      'keys.yaml': HOOKED_SECRET,
    };
    expect(documents(inFolder({ ...SHOP, ...chart('shop', templates, 'tier: web') }), ['shop'])).toMatchObject([
      { kind: 'ConfigMap', metadata: { name: 'shop-web' } },
      { kind: 'Secret', stringData: { licence: '<hidden>' } },
    ]);
  });

  it('keeps the tabs in a value', () => {
    const folder = inFolder({
      ...SHOP,
      'shop/make.yaml': `${configMap('make', '"1"')}data:\n  file: "all:\\n\\techo\\n"\n`,
    });
    expect(documents(folder, ['shop'])).toMatchObject([{ data: { file: 'all:\n\techo\n' } }]);
  });

  it('renders a remote chart from a folder of pulled ones', () => {
    const folder = inFolder({ 'apps/a.yaml': chartApplication('a', 'shop', '0.1.0') });
    const charts = inFolder(chart('shop', { 'env.yaml': configMap('env', '"1"') }));
    expect(synclint(folder, ['render', 'a']).stdout).toMatch(/^# Incomplete: the chart shop 0.1.0/);
    expect(documents(folder, ['a', '--charts', charts])).toMatchObject([{ metadata: { name: 'env' } }]);
  });

  it('prefers a pulled release to its release candidate', () => {
    const folder = inFolder({ 'apps/a.yaml': chartApplication('a', 'shop', '">=1.0.0-0"') });
    const pulled = (name: string, version: string) => ({
      ...chart(name, { 'env.yaml': configMap(name, '"1"') }),
      [`${name}/Chart.yaml`]: `apiVersion: v2\nname: shop\nversion: ${version}\n`,
    });
    const charts = inFolder({ ...pulled('release', '1.0.0'), ...pulled('trial', '1.0.0-rc.1') });
    expect(documents(folder, ['a', '--charts', charts])).toMatchObject([{ metadata: { name: 'release' } }]);
  });

  it('chooses among namesakes by the path', () => {
    const folder = inFolder({
      ...CLEAN,
      'edge/shop.yaml': application('shop').replace('path: shop', 'path: kiosk'),
      'kiosk/env.yaml': configMap('kiosk', '"1"'),
    });
    expect(synclint(folder, ['render', 'shop']).stderr).toContain('2 apps have this name');
    expect(documents(folder, ['shop', 'edge'])).toMatchObject([{ metadata: { name: 'kiosk' } }]);
  });

  it('refuses an unknown app or profile', () => {
    expectRefusal(synclint(inFolder(CLEAN), ['render', 'shpo']), 'did you mean shop?');
    expectRefusal(synclint(inFolder(CLEAN), ['render', 'shop', '--profile', 'big.yaml']), 'not deployed with big.yaml');
  });
});

it('lists and explains the rules', () => {
  const folder = inFolder({});
  expect(json(folder, ['rules']).rules).toContainEqual({
    id: RULE,
    severity: 'error',
    hasFix: true,
    needsBase: false,
    summary: expect.any(String),
  });
  expect(synclint(folder, ['rules']).stdout).toMatch(/^argocd\/hook-removed +info +A hook.* \(--base\)$/m);
  expect(synclint(folder, ['explain', RULE]).stdout).toMatch(new RegExp(`^# ${RULE}\\n[^]*## Why[^]*## Fixed`));
  expectRefusal(synclint(folder, ['explain', 'xyzzy']), '`synclint rules` lists the');
  expectRefusal(synclint(folder, ['explain', 'argocd/lasting-hok']), 'did you mean argocd/lasting-hook');
  expect(synclint(folder, ['explain', 'metadata.annotations:', 'Too long']).stdout).toMatch(/^# kubernetes\/too-large/);
  expect(synclint(folder, ['explain', 'OutOfSync']).stdout).toMatch(/^These rules may fit.*\n\n- \w+\//);
});

describe('init', () => {
  it('writes a configuration that pins nothing, and whose examples are valid', () => {
    const folder = inFolder({ ...longhorn, '.git/HEAD': '' });
    expect(synclint(folder, ['init', 'apps']).status).toBe(0);
    const text = read(folder, '.synclint.yaml');
    expect(text).toContain('# longhorn: "1.9.2" # found in apps/longhorn.yaml');
    expect(json(folder, ['apps']).versions).toMatchObject([{ file: 'apps/longhorn.yaml' }]);
    writeFiles(folder, { '.synclint.yaml': text.replaceAll('\n  # ', '\n  ') });
    expect(json(folder, ['apps']).versions).toHaveLength(4);
  });

  it('never overwrites one', () => {
    const folder = inFolder({ '.synclint.yaml': 'exclude: [old]\n' });
    expectRefusal(synclint(folder, ['init']), 'already exists');
    expect(read(folder, '.synclint.yaml')).toBe('exclude: [old]\n');
  });
});
