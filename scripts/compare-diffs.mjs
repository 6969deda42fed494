// Compares `synclint diff` with the real helm and kustomize over the history of any checkouts. See docs/diff.md.
import { basename, resolve } from 'node:path';
import { importSource } from './import-source.mjs';

const [count, ...folders] = process.argv.slice(2);
if (!(Number(count) > 0) || folders.length === 0) {
  console.error('Usage: node scripts/compare-diffs.mjs COMMITS CHECKOUT...');
  process.exit(2);
}

const { compareHistory, RealTools } = await importSource(`
  export { compareHistory } from './test/oracle/rendering/history';
  export { RealTools } from './test/oracle/rendering/tools';
`);

const tallies = {};
const tools = new RealTools();
try {
  for (const folder of folders) {
    const tally = { replayed: 0, commits: 0, equal: 0, declined: 0, different: 0, resources: 0 };
    tallies[basename(folder)] = tally;
    for (const { commit, apps } of compareHistory(resolve(folder), tools)) {
      for (const { app, verdict, changed, missed, invented } of apps) {
        tally[verdict]++;
        tally.resources += changed;
        if (verdict !== 'equal')
          console.log(`${verdict}: ${folder} ${commit.slice(0, 9)} ${app}: missed [${missed}], invented [${invented}]`);
      }
      tally.replayed++;
      if (apps.length > 0 && ++tally.commits === Number(count)) break;
    }
    console.log(basename(folder), JSON.stringify(tally));
  }
} finally {
  tools.dispose();
}
process.exitCode = Number(Object.values(tallies).some(({ different }) => different > 0));
