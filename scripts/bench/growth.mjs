import { join } from 'node:path';
import { Client } from './client.mjs';
import {
  externalSecret,
  generatedRepository,
  misreadKeys,
  mixedDocuments,
  pulledCharts,
  referringWorkloads,
  sharedFolder,
  times,
  writeFiles,
} from './inputs.mjs';
import { median, medianOf, memoryMiBOf, timeNode } from './usage.mjs';

const misspelt = (count) => ({
  'keys.yaml': times(count, (index) =>
    externalSecret(`keys${index}`, 2).replace('refreshInterval', 'refreshIntervl'),
  ).join('---\n'),
});

const INPUTS = {
  files: [
    500,
    (count) =>
      Object.fromEntries(
        times(count, (index) => [`team${index % 50}/keys${index}.yaml`, externalSecret(`keys${index}`, 2)]),
      ),
  ],
  documents: [1000, (count) => ({ 'all.yaml': mixedDocuments(count) })],
  keys: [2500, (count) => ({ 'keys.yaml': externalSecret('keys', count) })],
  'misread keys': [500, (count) => ({ 'keys.yaml': misreadKeys(count) })],
  'apps of one folder': [100, sharedFolder],
  apps: [20, (count) => generatedRepository(count, 0)],
  references: [300, referringWorkloads],
  'pulled charts': [30, pulledCharts, ['--charts', '../pulled']],
  // JSON has the edits of every fix, and each must have been tried.
  findings: [300, misspelt, ['--format', 'json']],
  'findings to fix': [300, misspelt, ['--fix', '--unsafe-fixes']],
};
const EDITS = 10_000;

export const GROWING = Object.keys(INPUTS);

export function measureGrowth({ scratch, synclint, runs }, name) {
  const [count, make, flags = []] = INPUTS[name];
  const [theirs, ours] = [count, count * 10].map((size) => {
    // A fix changes its input, so each run writes that anew.
    const fresh = () => writeFiles(join(scratch, `${name}-${size}`, 'repository'), make(size));
    return medianOf(
      times(Math.min(runs, 3), () => timeNode([synclint, 'check', ...flags], fresh())),
      'ms',
    );
  });
  return [
    {
      work: `Cold check of ${count * 10} ${name}`,
      unit: 'ms',
      ours,
      against: `${count} ${name}`,
      theirs,
      goal: 12,
    },
  ];
}

/** Every edit gives a text that was never seen before, so no cache can be why memory stays flat. */
export async function measureLongSession({ scratch, synclint }) {
  const text = externalSecret('keys', 12).replace('name: vault', 'name: vault00000');
  const folder = writeFiles(join(scratch, 'session'), { 'keys.yaml': text });
  const client = new Client([synclint, 'lsp']);
  const memory = [];
  try {
    await client.open(folder, join(folder, 'keys.yaml'), text);
    await client.diagnostics();
    for (let edit = 1; edit <= EDITS; edit++) {
      client.replace(text.indexOf('00000'), 5, String(edit).padStart(5, '0'));
      await client.diagnostics();
      if (edit % 50 === 0) memory.push(memoryMiBOf(client.server.pid, 'VmRSS'));
    }
  } finally {
    client.stop();
  }
  const fifth = (index) => median(memory.slice((index * memory.length) / 5, ((index + 1) * memory.length) / 5));
  return [
    {
      work: 'Memory in edits 8,001 to 10,000',
      unit: 'MiB',
      ours: fifth(4),
      against: 'edits 2,001 to 4,000',
      theirs: fifth(1),
      goal: 1.1,
    },
  ];
}
