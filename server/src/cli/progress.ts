import type { Analysis } from '../analysis/analysis';

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** Does the analysis step by step, and on a terminal says how far it is once that takes a while. */
export function analyseWithProgress(analysis: Analysis, activity = 'Checking'): void {
  const isWatched = process.stderr.isTTY && process.env.TERM !== 'dumb';
  let drawnAt: number | undefined;
  const show = (text: string): void => {
    const now = performance.now();
    if (!isWatched || now < QUIET_MS || now - (drawnAt ?? 0) < REDRAW_MS) return;
    drawnAt = now;
    process.stderr.write(`${CLEAR_LINE}${text}`);
  };
  try {
    while (analysis.model.step()) show(`Finding out who deploys what (${Math.round(performance.now() / 1000)} s)`);
    const units = analysis.units();
    for (const [index, unit] of units.entries()) {
      show(`${activity}: ${Math.floor((100 * index) / units.length)}%`);
      analysis.check(unit);
    }
  } finally {
    if (drawnAt !== undefined) process.stderr.write(CLEAR_LINE);
  }
}
