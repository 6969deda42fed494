// Measures Synclint beside a yardstick, in one run. The method is in docs/figures.md.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { program } from 'commander';
import { measureLargeEdits, measureSmallEdits, measureSpawn } from './editing.mjs';
import { GROWING, measureGrowth, measureLongSession } from './growth.mjs';
import { generatedRepository, writeFiles } from './inputs.mjs';
import { installPeer } from './peer.mjs';
import { measureCharts, measureColdCheck, measureDiff, measureValuesEdit } from './repository.mjs';
import { measureTyping } from './typing.mjs';

/** The text before a colon names a group. */
const MEASURES = {
  'editing:spawn': measureSpawn,
  'editing:small': measureSmallEdits,
  'editing:large': measureLargeEdits,
  check: measureColdCheck,
  charts: measureCharts,
  diff: measureDiff,
  values: measureValuesEdit,
  typing: measureTyping,
  ...Object.fromEntries(
    GROWING.map((name) => [`growth:${name.replace(/\W+/g, '-')}`, (bench) => measureGrowth(bench, name)]),
  ),
  session: measureLongSession,
};
const PARTS = Object.keys(MEASURES);
const partsNamed = (name) => PARTS.filter((part) => part === name || part.startsWith(`${name}:`));

program
  .name('npm run bench --')
  .argument(
    '[folder]',
    'a repository for the parts `check`, `charts`, `diff`, `values` and `typing`, in place of a generated one',
  )
  .option('--only <parts...>', `of ${PARTS.join(', ')}; or a group, such as editing (default: all)`)
  .option(
    '--values <file>',
    'in that folder: the values file of the chart that makes the Applications',
    'root/values.yaml',
  )
  .option('--toggle <texts...>', 'a text in that file, and one that changes a finding in another file', [
    'ServerSideApply=true',
    'ServerSideApply=false',
  ])
  .option('--type-after <text>', 'in that file: where the part `typing` types', 'CreateNamespace=true')
  .option('--hover <text>', 'in that file: where it asks for hovers', 'ServerSideApply=true')
  .option('--runs <count>', 'cold starts for each median', Number, 5)
  .parse();

const options = program.opts();
const unknown = options.only?.find((name) => partsNamed(name).length === 0);
if (unknown) program.error(`There is no part ${unknown}.`);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'synclint-bench-')));
try {
  execFileSync(process.execPath, [fileURLToPath(new URL('../build.mjs', import.meta.url)), join(scratch, 'dist')]);
  const [given] = program.args;
  const folder = given ? resolve(given) : writeFiles(join(scratch, 'repository'), generatedRepository(40));
  let installed;
  const peer = () => (installed ??= installPeer(scratch));
  const bench = { ...options, scratch, folder, peer, synclint: join(scratch, 'dist/synclint.js') };

  console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  console.log('| Work | Synclint | Against | Its figure | Ratio | Goal |\n| --- | --- | --- | --- | --- | --- |');
  for (const part of options.only?.flatMap(partsNamed) ?? PARTS) {
    for (const { work, unit, ours, against, theirs, goal } of await MEASURES[part](bench)) {
      const shown = (value) => `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`;
      const hasDied = ours === undefined;
      const ratio = ours / theirs;
      const cells = [
        work,
        hasDied ? 'the server died' : shown(ours),
        against,
        shown(theirs),
        hasDied ? '' : ratio.toFixed(2),
        `${goal ?? 'none'}${hasDied || ratio > goal ? ', missed' : ''}`,
      ];
      console.log(`| ${cells.join(' | ')} |`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
