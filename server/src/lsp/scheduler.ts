import { noteWork } from './footprint';

const SLICE_MS = 8;

/** Each `yield` lets messages in. After yielding a promise, the work rests until that has settled. */
export type Work = Iterable<void | Promise<unknown>>;

type Steps = Iterator<void | Promise<unknown>>;

/** Runs long work a slice at a time, so that messages are answered in between. The newest work goes first. */
export class Scheduler {
  private readonly tasks = new Map<unknown, Steps>();
  private readonly resting = new Set<Steps>();
  private isAwake = false;
  private changedAt = 0;

  constructor(
    private readonly onIdle: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Drops what the owner was still doing. */
  replace(owner: unknown, work: Work): void {
    this.changedAt = performance.now();
    this.tasks.delete(owner);
    this.tasks.set(owner, work[Symbol.iterator]());
    this.wake();
  }

  /** Looks after each slice, and gives up when no work is left that could bring it about. */
  async until(isMet: () => boolean): Promise<void> {
    while (this.tasks.size > 0 && !isMet()) await new Promise((resolve) => setImmediate(resolve));
  }

  private wake(): void {
    if (!this.isAwake) setImmediate(() => this.runSlice());
    this.isAwake = true;
  }

  private runSlice(): void {
    const deadline = performance.now() + SLICE_MS;
    for (let task = this.next(); task && performance.now() < deadline; task = this.next()) {
      const [owner, steps] = task;
      if (!this.advance(steps) && this.tasks.get(owner) === steps) this.tasks.delete(owner);
    }
    noteWork(performance.now() - this.changedAt);
    this.isAwake = false;
    if (this.next()) this.wake();
    else if (this.tasks.size === 0) this.onIdle();
  }

  /** Older work does not step in while the newest rests, since one step of it may be long. */
  private next(): [unknown, Steps] | undefined {
    const newest = [...this.tasks].at(-1);
    return newest && !this.resting.has(newest[1]) ? newest : undefined;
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
