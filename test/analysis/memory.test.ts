import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { Analysis } from '../../server/src/analysis/analysis';
import { resolveFixes } from '../../server/src/analysis/fixes/resolve';
import { memoryReader } from '../../server/src/workspace/files';
import { catalog, workspaceOf } from '../support/repository';
import { FIXTURES } from './fixtures';
import { LAYERED } from './layered-repository';

const EDITS = 6;

async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  // A weak reference holds its target until the task ends.
  await new Promise((resolve) => setImmediate(resolve));
  runInNewContext('gc')();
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
