import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from '../find-program.mjs';
import { Client } from './client.mjs';
import { times } from './inputs.mjs';
import { median, memoryMiBOf } from './usage.mjs';

const KEYS = 100;
const KEY_MS = 120;
const KEYS_PER_REQUEST = 10;
const HEAP_MB = 700;
const SAMPLE_MS = 20;
const PATIENCE_MS = 600_000;

/** Types into a values file at a steady pace, whether or not the server keeps up. */
export async function measureTyping({ synclint, folder, values, typeAfter, hover, runs }) {
  const helm = findProgram('helm');
  if (!helm) throw new Error('The part `typing` needs helm on PATH.');
  const path = join(folder, values);
  const text = readFileSync(path, 'utf8');
  if (!text.includes(typeAfter) || !text.includes(hover))
    throw new Error(`--type-after and --hover need texts that are in ${values}.`);
  const helmMs = times(runs, () => {
    const started = performance.now();
    execFileSync(helm, ['template', '--skip-schema-validation', dirname(path), '--values', path], { stdio: 'ignore' });
    return performance.now() - started;
  });

  const client = new Client([`--max-old-space-size=${HEAP_MB}`, synclint, 'lsp']);
  try {
    await client.open(folder, path, text);
    await client.next('synclint/analysed', undefined, PATIENCE_MS);
    await timeHover(client, hover);
    const indexedMiB = memoryMiBOf(client.server.pid, 'VmRSS');
    const { peakMiB, hoverMs } = await client.unlessItDies(
      type(client, text.indexOf(typeAfter) + typeAfter.length, hover),
      {},
    );
    return [
      {
        work: `Peak memory over ${KEYS} keys in a values file`,
        unit: 'MiB',
        ours: peakMiB,
        against: 'memory once indexed',
        theirs: indexedMiB,
        goal: 1.3,
      },
      {
        work: 'The slowest hover meanwhile',
        unit: 'ms',
        ours: hoverMs,
        against: 'helm template',
        theirs: median(helmMs),
        goal: 0.25,
      },
    ];
  } finally {
    client.stop();
  }
}

async function type(client, offset, hover) {
  let peakMiB = 0;
  const sampler = setInterval(() => (peakMiB = Math.max(peakMiB, memoryMiBOf(client.server.pid, 'VmRSS'))), SAMPLE_MS);
  client.server.once('exit', () => clearInterval(sampler));
  const [hovers, actions] = [[], []];
  // Its failure is met once the typing is over.
  const later = (answer) => (answer.catch(() => {}), answer);
  for (let key = 1; key <= KEYS && client.server.exitCode === null && !client.server.signalCode; key++) {
    await sleep(KEY_MS);
    client.replace(offset + key - 1, 0, String.fromCharCode(97 + (key % 26)));
    if (key % KEYS_PER_REQUEST !== 0) continue;
    hovers.push(later(timeHover(client, hover)));
    actions.push(later(client.codeActions(offset + key)));
  }
  // The memory of the last analysis counts too.
  const [hoverMs] = await Promise.all([Promise.all(hovers), Promise.all(actions), client.caughtUp(PATIENCE_MS)]);
  clearInterval(sampler);
  return { peakMiB, hoverMs: Math.max(...hoverMs) };
}

async function timeHover(client, text) {
  const started = performance.now();
  if (!(await client.hover(text))) throw new Error(`There was no hover on ${text}.`);
  return performance.now() - started;
}
