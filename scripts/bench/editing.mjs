import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from './client.mjs';
import { externalSecret, mixedDocuments, writeFiles } from './inputs.mjs';
import { PEER } from './peer.mjs';
import { cpuMsOf, median, medianOf, memoryMiBOf } from './usage.mjs';

const EDITS = 10;
const SMALL = externalSecret('keys', 12);
const LARGE = mixedDocuments(208);

const isTypo = ({ message }) => message.includes('rxefresh');

/** One cold start, and then edits that each add or remove a typo that the server has to report. */
async function session(parameters, settings, folder, text) {
  const client = new Client(parameters, settings);
  const { pid } = client.server;
  try {
    await client.open(folder, join(folder, 'manifests.yaml'), text);
    await client.diagnostics();
    await sleep(700);
    const offset = text.indexOf('refreshInterval', text.length > 10_000 ? text.length / 2 : 0) + 1;
    const cpuBefore = cpuMsOf(pid);
    const latencies = [];
    for (let edit = 0; edit < EDITS; edit++) {
      const hasTypo = edit % 2 === 0;
      const typed = performance.now();
      client.replace(offset, hasTypo ? 0 : 1, hasTypo ? 'x' : '');
      const diagnostics = await client.diagnostics();
      latencies.push(performance.now() - typed);
      if (diagnostics.some(isTypo) !== hasTypo) throw new Error(`${parameters[0]} did not follow the edit.`);
      await sleep(50);
    }
    const editCpuMs = (cpuMsOf(pid) - cpuBefore) / EDITS;
    return { editMs: median(latencies), editCpuMs, peakMiB: memoryMiBOf(pid, 'VmHWM') };
  } finally {
    client.stop();
  }
}

/** From spawn to the report of a typo in the open file, with a large file beside it. */
async function start(parameters, settings, folder, text) {
  const started = performance.now();
  const client = new Client(parameters, settings);
  try {
    await client.open(folder, join(folder, 'manifests.yaml'), text);
    await client.next('textDocument/publishDiagnostics', ({ diagnostics }) => diagnostics.some(isTypo));
    return { firstMs: performance.now() - started };
  } finally {
    client.stop();
  }
}

/** Runs both servers in turn. Returns a function that makes a row of one of their figures. */
async function compare({ scratch, synclint, runs, peer }, name, measure, text, beside = {}) {
  const { parameters, settingsFor } = await peer();
  const folder = writeFiles(join(scratch, name), { 'manifests.yaml': text, ...beside });
  const [ours, theirs] = [[], []];
  for (let run = 0; run < runs; run++) {
    ours.push(await measure([synclint, 'lsp'], {}, folder, text));
    theirs.push(await measure(parameters, settingsFor(text), folder, text));
  }
  return (work, field, goal) => ({
    work: `${work}, ${[text, ...Object.values(beside)].map((one) => one.split('\n').length - 1).join(' lines beside ')} lines`,
    unit: field.endsWith('MiB') ? 'MiB' : 'ms',
    ours: medianOf(ours, field),
    against: PEER,
    theirs: medianOf(theirs, field),
    goal,
  });
}

export async function measureSpawn(bench) {
  const text = SMALL.replace('refreshInterval', 'rxefreshInterval');
  const row = await compare(bench, 'spawn', start, text, { 'large.yaml': LARGE });
  // VS Code has a Node of its own, which refuses the bytecode that the build keeps.
  const bare = join(bench.scratch, 'without-bytecode');
  cpSync(dirname(bench.synclint), bare, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  const asInEditor = await compare({ ...bench, synclint: join(bare, 'synclint.js') }, 'spawn', start, text, {
    'large.yaml': LARGE,
  });
  return [row('Spawn to first diagnostics', 'firstMs', 0.45), asInEditor('The same in VS Code', 'firstMs')];
}

export async function measureSmallEdits(bench) {
  const row = await compare(bench, 'small', session, SMALL);
  return [row('Edit to diagnostics', 'editMs', 0.1), row('Peak memory', 'peakMiB', 0.95)];
}

export async function measureLargeEdits(bench) {
  const row = await compare(bench, 'large', session, LARGE);
  return [
    row('Edit to diagnostics', 'editMs', 0.1),
    row('CPU per edit', 'editCpuMs', 0.2),
    row('Peak memory', 'peakMiB', 0.6),
  ];
}
