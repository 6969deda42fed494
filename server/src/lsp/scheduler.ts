import { setFlagsFromString } from 'node:v8';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';

const SLICE_MS = 8;
/** The connection takes one turn of the event loop to read each message, and several to write an answer. */
const TURNS_BETWEEN_SLICES = 16;
const LONG_WORK_MS = 1000;

/** The time that this process has worked, which a busy machine does not stretch. */
const cpuMs = (): number => process.cpuUsage().user / 1000;

/** Each `yield` lets messages in. After yielding a promise, the work rests until that has settled. */
export type Work = Iterable<void | Promise<unknown>>;

type Steps = Iterator<void | Promise<unknown>>;

function stopIfCancelled(token: CancellationToken | undefined): void {
  if (token?.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
}

/** Runs long work a slice at a time, so that messages are answered in between. The newest work goes first. */
export class Scheduler {
  private readonly tasks = new Map<unknown, Steps>();
  /** Work that a request waits for goes before all other. */
  private readonly urgent = new Set<Steps>();
  private readonly resting = new Set<Steps>();
  private readonly waiting = new Set<() => void>();
  private isAwake = false;
  private turnsLeft = 0;
  private busySince = 0;
  private isFrugal = true;

  constructor(
    private readonly onIdle: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {
    // A server idles in every window. V8's optimising compiler, a growing nursery and threads to sweep it wait until some work has lasted.
    setFlagsFromString('--no-opt --semi-space-growth-factor=1 --no-parallel-scavenge');
  }

  /** Drops what the owner was still doing. */
  replace(owner: unknown, work: Work): void {
    if (this.tasks.size === 0) this.busySince = cpuMs();
    this.tasks.delete(owner);
    this.tasks.set(owner, work[Symbol.iterator]());
    this.wake();
  }

  /** Works out the answer to a request, unless that is cancelled meanwhile. */
  answer<Result>(work: Iterator<void, Result>, token: CancellationToken): Promise<Result> {
    return new Promise((resolve, reject) => {
      const next = (): IteratorResult<void> => {
        try {
          stopIfCancelled(token);
          const step = work.next();
          if (step.done) resolve(step.value);
          return step;
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
          return { done: true, value: undefined };
        }
      };
      this.urgent.add({ next });
      this.wake();
    });
  }

  /** Looks after each slice, and gives up when no work is left that could bring it about. */
  async until(isMet: () => boolean, token?: CancellationToken): Promise<void> {
    while (this.tasks.size > 0 && !token?.isCancellationRequested && !isMet())
      await new Promise<void>((resolve) => this.waiting.add(resolve));
    stopIfCancelled(token);
  }

  private wake(): void {
    if (!this.isAwake) setImmediate(() => this.takeTurn());
    this.isAwake = true;
    this.turnsLeft = TURNS_BETWEEN_SLICES;
  }

  private takeTurn(): void {
    if (--this.turnsLeft > 0) return void setImmediate(() => this.takeTurn());
    const wasBusy = this.tasks.size > 0;
    const deadline = performance.now() + SLICE_MS;
    for (let steps = this.next(); steps && performance.now() < deadline; steps = this.next())
      if (!this.advance(steps)) this.drop(steps);
    if (this.isFrugal && wasBusy && cpuMs() - this.busySince > LONG_WORK_MS) {
      this.isFrugal = false;
      setFlagsFromString('--opt --semi-space-growth-factor=2 --parallel-scavenge');
    }
    for (const resolve of this.waiting) resolve();
    this.waiting.clear();
    this.isAwake = false;
    if (this.next()) this.wake();
    if (wasBusy && this.tasks.size === 0) this.onIdle();
  }

  /** Older work does not step in while the newest rests, since one step of it may be long. */
  private next(): Steps | undefined {
    const newest = [...this.tasks.values(), ...this.urgent].at(-1);
    return newest && !this.resting.has(newest) ? newest : undefined;
  }

  private drop(steps: Steps): void {
    this.urgent.delete(steps);
    for (const [owner, own] of this.tasks) if (own === steps) this.tasks.delete(owner);
  }

  private advance(steps: Steps): boolean {
    try {
      const step = steps.next();
      if (!step.done && step.value) void this.rest(steps, step.value);
      return !step.done;
    } catch (error) {
      this.onFailure(error);
      return false;
    }
  }

  private async rest(steps: Steps, until: Promise<unknown>): Promise<void> {
    this.resting.add(steps);
    await Promise.allSettled([until]);
    this.resting.delete(steps);
    if (this.next()) this.wake();
  }
}
