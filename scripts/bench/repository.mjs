import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../find-program.mjs';
import { importSource } from '../import-source.mjs';
import { Client } from './client.mjs';
import { times } from './inputs.mjs';
import { median, medianOf, timeNode } from './usage.mjs';

const EDITS = 20;

function coldCheck({ synclint, folder, runs }, against, goal, timeYardstick) {
  const pairs = times(Math.min(runs, 3), () => [timeNode([synclint, 'check'], folder), timeYardstick()]);
  const [ours, theirs] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  return [
    { work: 'Cold check', unit: 'ms', ours: medianOf(ours, 'ms'), against, theirs: median(theirs), goal },
    {
      work: 'Its peak memory',
      unit: 'MiB',
      ours: medianOf(ours, 'peakMiB'),
      against: 'a fixed cap',
      theirs: 400,
      goal: 1,
    },
  ];
}

export function measureColdCheck(bench) {
  const yardstick = fileURLToPath(new URL('parse-all.mjs', import.meta.url));
  return coldCheck(bench, 'parseAllDocuments', 0.25, () => timeNode([yardstick], bench.folder).ms);
}

/** For a repository that is mostly templates. Helm gets the values that Synclint finds for each app. */
export async function measureCharts(bench) {
  const helm = findProgram('helm');
  if (!helm) throw new Error('The part `charts` needs helm on PATH.');
  const { DiskReader, listApps, modelOf, toPlain, Workspace } = await importSource(`
    export { listApps } from './server/src/analysis/apps/list';
    export { modelOf } from './server/src/deployment/repository-model';
    export { toPlain } from './server/src/document/value';
    export { DiskReader } from './server/src/host/disk';
    export { Workspace } from './server/src/workspace/workspace';
  `);
  const installs = listApps(modelOf(new Workspace(new DiskReader(bench.folder)).snapshot()))
    .flatMap(({ app }) => app.charts.find(({ folder }) => folder !== undefined) ?? [])
    .map(({ folder, given }) => ({ chart: join(bench.folder, folder), input: JSON.stringify(toPlain(given)) }));
  if (installs.length === 0) throw new Error('The part `charts` needs apps that deploy charts of the repository.');
  return coldCheck(bench, `helm template for ${installs.length} apps`, 0.3, () => {
    const started = performance.now();
    for (const { chart, input } of installs)
      spawnSync(helm, ['template', '--skip-schema-validation', chart, '--values', '-'], {
        input,
        stdio: ['pipe', 'ignore', 'ignore'],
      });
    return performance.now() - started;
  });
}

/** In a committed copy, so that the given folder is left alone. */
export function measureDiff({ synclint, scratch, folder, runs, values, toggle: [before, after] }) {
  const copy = join(scratch, 'committed');
  cpSync(folder, copy, { recursive: true, filter: (path) => basename(path) !== '.git' });
  const git = (...command) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...command], {
      cwd: copy,
      stdio: 'ignore',
    });
  git('init');
  const remote = spawnSync('git', ['config', 'remote.origin.url'], { cwd: folder, encoding: 'utf8' }).stdout.trim();
  if (remote) git('remote', 'add', 'origin', remote);
  git('add', '--all', '--force');
  git('commit', '--no-gpg-sign', '--message=Start');
  git('gc');
  const text = readFileSync(join(copy, values), 'utf8');
  if (!text.includes(before) || after === undefined)
    throw new Error(`--toggle needs a text that is in ${values}, and one to put in its place.`);
  writeFileSync(join(copy, values), text.replace(before, after));
  const pairs = times(Math.min(runs, 3), () =>
    [['diff', '--base', 'HEAD'], ['check']].map((command) => timeNode([synclint, ...command], copy)),
  );
  const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].ms)));
  return [{ work: 'Diff of a one-line change', unit: 'ms', ours, against: 'a cold check', theirs, goal: 1.5 }];
}

export async function measureValuesEdit({ synclint, folder, values, toggle: [before, after] }) {
  const helm = findProgram('helm');
  if (!helm) throw new Error('The part `values` needs helm on PATH.');
  const path = join(folder, values);
  const text = readFileSync(path, 'utf8');
  const offset = text.indexOf(before);
  if (offset < 0 || after === undefined)
    throw new Error(`--toggle needs a text that is in ${values}, and one to put in its place.`);

  const client = new Client([synclint, 'lsp']);
  const [ours, theirs] = [[], []];
  try {
    await client.open(folder, path, text);
    await client.next('synclint/analysed');
    for (let edit = 0; edit < EDITS; edit++) {
      await sleep(200);
      const [old, fresh] = edit % 2 === 0 ? [before, after] : [after, before];
      const typed = performance.now();
      const done = client.next('synclint/analysed');
      client.replace(offset, old.length, fresh);
      await client.diagnostics({ elsewhere: true });
      ours.push(performance.now() - typed);
      await done;
      await sleep(200);
      const started = performance.now();
      execFileSync(helm, ['template', '--skip-schema-validation', dirname(path)], { stdio: 'ignore' });
      theirs.push(performance.now() - started);
    }
  } finally {
    client.stop();
  }
  const work = "Edit of an app's values to findings in another file";
  return [{ work, unit: 'ms', ours: median(ours), against: 'helm template', theirs: median(theirs), goal: 1.5 }];
}
