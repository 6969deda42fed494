import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { resolveFixes } from '../../server/src/analysis/fixes/resolve';
import { isApp } from '../../server/src/deployment/model';
import { memoryReader } from '../../server/src/workspace/files';
import { application, catalog, chart, workspaceOf } from '../support/repository';
import { FIXTURES } from './fixtures';
import { LAYERED } from './layered-repository';

const EDITS = 6;

async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  setFlagsFromString('--allow-natives-syntax');
  // A weak reference holds its target until the task ends.
  await new Promise((resolve) => setImmediate(resolve));
  // So does a closure that waits for V8's background compiler.
  runInNewContext('%FinalizeOptimization(); gc()');
}

/** What a server keeps, and the snapshots of its edits. */
function edited({ name, files, base: baseFiles }) {
  const workspace = workspaceOf(files);
  const base = workspace.snapshotOf(memoryReader(baseFiles));
  const snapshots = Array.from({ length: EDITS }, (_, edit) => {
    for (const file in files) workspace.setBuffer(file, `${'# a note\n'.repeat(edit)}${files[file]}`);
    const analysis = new Analysis(workspace.snapshot(), { catalog, base });
    for (const finding of analysis.findings()) resolveFixes(analysis, finding);
    workspace.sweep();
    return new WeakRef(analysis.snapshot);
  });
  return { name, workspace, base, snapshots };
}

it('lets go of earlier edits while the base revision stays', async () => {
  const changed = [...FIXTURES.filter(({ base }) => base), { name: 'layered', files: LAYERED, base: LAYERED }];
  const servers = changed.map(edited);
  await collectGarbage();
  const isGrowing = ({ snapshots }) => snapshots.filter((one) => one.deref()).length > EDITS / 2;
  expect(servers.filter(isGrowing).map(({ name }) => name)).toEqual([]);
});

describe('typing', () => {
  const KEYS = 12;
  const VALUES = 'root/values.yaml';
  const alive = (references) => references.filter((one) => one.deref()).length;

  it('frees the apps of earlier keys though no analysis completes', async () => {
    const workspace = workspaceOf(LAYERED);
    const renderings = Array.from({ length: KEYS }, (_, key) => {
      workspace.setBuffer(VALUES, `${'# a note\n'.repeat(key)}${LAYERED[VALUES]}`);
      const { model } = new Analysis(workspace.snapshot(), { catalog });
      const app = model.units.filter(isApp).find(({ charts }) => charts.some(({ rendered }) => rendered));
      return new WeakRef(app.problems);
    });
    await collectGarbage();
    expect(alive(renderings)).toBeLessThanOrEqual(3);
    expect(workspace.snapshot().text(VALUES)).toContain('a note');
  });

  it('in two charts by turns keeps no earlier revision alive', async () => {
    const template = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n';
    const appWithChart = (name) => ({
      ...chart(name, { 'a.yaml': template }),
      [`apps/${name}.yaml`]: application(name),
    });
    const workspace = workspaceOf({ ...appWithChart('a'), ...appWithChart('b') });
    const revisions = Array.from({ length: KEYS }, (_, key) => {
      workspace.setBuffer(`${key % 2 ? 'a' : 'b'}/values.yaml`, `name: n${key}\n`);
      new Analysis(workspace.snapshot(), { catalog }).findings();
      workspace.sweep();
      return new WeakRef(workspace.snapshot().inputs);
    });
    await collectGarbage();
    expect(alive(revisions)).toBeLessThanOrEqual(2);
    expect(workspace.snapshot().text('a/values.yaml')).toBe(`name: n${KEYS - 1}\n`);
  });

  it('in one file after another keeps no earlier model alive', async () => {
    const workspace = workspaceOf(LAYERED);
    const models = Object.entries(LAYERED).map(([file, text]) => {
      workspace.setBuffer(file, `${text}\n`);
      const analysis = new Analysis(workspace.snapshot(), { catalog });
      analysis.findings();
      workspace.sweep();
      return new WeakRef(analysis.model);
    });
    await collectGarbage();
    expect(alive(models)).toBe(1);
    expect(workspace.snapshot().text(VALUES)).toBe(`${LAYERED[VALUES]}\n`);
  });
});
