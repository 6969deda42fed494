import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';

const scratch = mkdtempSync(join(tmpdir(), 'synclint-extract-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A Git repository with one commit for each tag. */
function upstream(filesByTag) {
  const folder = mkdtempSync(join(scratch, 'upstream-'));
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false', 'tag.gpgsign=false'];
  const git = (...args) => execFileSync('git', ['-C', folder, ...settings.flatMap((one) => ['-c', one]), ...args]);
  git('init', '-q');
  for (const [tag, files] of Object.entries(filesByTag)) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    git('add', '.');
    git('commit', '-q', '--allow-empty', '-m', tag);
    git('tag', tag);
  }
  return folder;
}

function run(script, ...args) {
  const output = join(mkdtempSync(join(scratch, 'output-')), 'result');
  const path = fileURLToPath(new URL(`../../scripts/${script}.mjs`, import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [path, ...args, output], { encoding: 'utf8' });
  return { status, stderr, read: (file = '') => JSON.parse(readFileSync(join(output, file), 'utf8')) };
}

const crd = (properties) =>
  stringify(
    {
      kind: 'CustomResourceDefinition',
      metadata: { name: 'widgets.example.com' },
      spec: {
        group: 'example.com',
        names: { kind: 'Widget' },
        scope: 'Cluster',
        versions: [{ name: 'v1', served: true, schema: { openAPIV3Schema: { type: 'object', properties } } }],
      },
    },
    { aliasDuplicateObjects: false },
  );

describe('extract-crds', () => {
  const at = (properties) => ({ 'deploy/longhorn.yaml': crd(properties) });
  const TEXT = { type: 'string' };

  it('records to the patch when each field and fact holds', () => {
    const { read } = run(
      'extract-crds',
      'longhorn',
      upstream({
        'v1.5.0': at({ ancient: TEXT }),
        'v1.6.0': at({ mode: { ...TEXT, default: 'a', description: 'Not ours to copy.' }, status: TEXT }),
        'v1.6.1': at({ mode: TEXT, backported: TEXT }),
        'v1.7.0-rc1': at({ dropped: TEXT }),
        'v1.7.0': at({ mode: TEXT }),
        'v1.10.0': at({ mode: TEXT, backported: TEXT }),
      }),
    );
    expect(read('longhorn/Widget.json').versions.v1.fields).toEqual({
      mode: { ...TEXT, varies: [{ before: '1.6.1', default: 'a' }] },
      backported: { ...TEXT, inVersions: [{ since: '1.6.1', before: '1.7.0' }, { since: '1.10.0' }] },
    });
    expect(read('index.json').longhorn.newest).toEqual(['1.6.1', '1.7.0', '1.10.0']);
  });

  it('shares a repeated part', () => {
    const ref = { type: 'object', required: ['name'], properties: { name: TEXT, namespace: TEXT } };
    const file = run('extract-crds', 'longhorn', upstream({ 'v1.6.0': at({ from: ref, to: ref }) })).read(
      'longhorn/Widget.json',
    );
    expect(file.versions.v1.fields).toEqual({ from: { $ref: 'from' }, to: { $ref: 'from' } });
    expect(file.defs.from.fields).toEqual(ref.properties);
  });

  it.each([
    ['longhorn', { 'v1.6.0': at({ size: { multipleOf: 2 } }) }, 'Widget.size uses the keyword "multipleOf"'],
    ['longhorn', { 'v1.0.0': at({}) }, 'has no tag vX.Y.Z from 1.6.0 on'],
    ['eso', { 'v1.6.0': at({}) }, 'has no CRD under deploy/crds/bundle.yaml at v1.6.0'],
    ['flux', {}, 'Usage:'],
  ])('stops on what it cannot take (%#)', (project, tags, message) => {
    expect(run('extract-crds', project, upstream(tags))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe('extract-large-crds', () => {
  it('counts the bytes that Go writes, and reads the switch from the template', () => {
    const chart = (character) => ({
      'charts/argo-cd/values.yaml': 'crds:\n  install: true\n',
      'charts/argo-cd/templates/crds/widget.yaml': `{{- if .Values.crds.install }}\n${crd({
        spec: { description: character.repeat(45_000) },
      })}{{- end }}\n`,
    });
    const tags = { 'argo-cd-6.0.0': chart('a'), 'argo-cd-6.1.0': chart('<'), 'argo-cd-7.0.0': chart('b') };
    expect(run('extract-large-crds', 'argo-cd', upstream(tags)).read()['argo-cd'].large).toEqual([
      {
        since: '6.1.0',
        before: '7.0.0',
        folder: 'templates',
        crds: { 'widgets.example.com': ['crds.install'] },
        defaults: { 'crds.install': true },
      },
    ]);
  });
});
