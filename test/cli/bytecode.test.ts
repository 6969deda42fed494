import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { PROGRAM } from '../support/program';

// A refusal only makes each start slower, so nothing else would tell.
const IS_REFUSED = `
  const [source, cachedData] = [fs.readFileSync(process.argv[1] + '.js', 'latin1'), fs.readFileSync(process.argv[1] + '.cache')];
  new vm.Script(source, { cachedData }).cachedDataRejected`;

it.each(['cli', 'server'])('Node takes the bytecode that the build keeps for %s.js', (name) => {
  const bundle = join(dirname(PROGRAM), name);
  expect(execFileSync(process.execPath, ['--print', IS_REFUSED, bundle], { encoding: 'utf8' })).toBe('false\n');
});
