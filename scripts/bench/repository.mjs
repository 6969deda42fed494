import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../find-program.mjs';
import { Client } from './client.mjs';
import { times } from './inputs.mjs';
import { median, medianOf, timeNode } from './usage.mjs';

const EDITS = 20;

export function measureColdCheck({ synclint, folder, runs }) {
  const yardstick = fileURLToPath(new URL('parse-all.mjs', import.meta.url));
  const pairs = times(Math.min(runs, 3), () => [timeNode([synclint, 'check'], folder), timeNode([yardstick], folder)]);
  const [ours, theirs] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  return [
    {
      work: 'Cold check',
      unit: 'ms',
      ours: medianOf(ours, 'ms'),
      against: 'parseAllDocuments',
      theirs: medianOf(theirs, 'ms'),
      goal: 0.25,
    },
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
