import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const REPORT_PEAK = `data:text/javascript,import{writeSync}from'node:fs';process.on('exit',()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export const medianOf = (samples, field) => median(samples.map((sample) => sample[field]));

/** Over all threads, from Linux's scheduler. */
export function cpuMsOf(pid) {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((task) =>
    Number(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8').split(' ')[0]),
  );
  return nanoseconds.reduce((sum, one) => sum + one) / 1e6;
}

/** `VmRSS` now, or `VmHWM` at its peak; 0 for a process that is ending. */
export function memoryMiBOf(pid, field) {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
}

/** Wall time and peak memory of a fresh Node process. Exit code 1 means findings, so it is no failure. */
export function timeNode(parameters, cwd) {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_PEAK, ...parameters], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status !== 0 && (status !== 1 || output[2].length > 0))
    throw new Error(`${parameters.join(' ')} failed: ${output[2]}`);
  return { ms: performance.now() - started, peakMiB: Number(output[3]) / 1024 };
}
