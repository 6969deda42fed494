import { noteWork } from './footprint';

const SLICE_MS = 8;

/** Runs long work a slice at a time, so that messages are answered in between. The newest work goes first. */
export class Scheduler {
  private readonly tasks = new Map<unknown, Iterator<void>>();
  private isAwake = false;
  private changedAt = 0;

  constructor(
    private readonly onIdle: () => void,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Drops what the owner was still doing. */
  replace(owner: unknown, work: Iterator<void>): void {
    this.changedAt = performance.now();
    this.tasks.delete(owner);
    this.tasks.set(owner, work);
    this.wake();
  }

  /** Looks after each slice, and gives up when no work is left that could bring it about. */
  async until(isMet: () => boolean): Promise<void> {
    while (this.isAwake && !isMet()) await new Promise((resolve) => setImmediate(resolve));
  }

  private wake(): void {
    if (!this.isAwake) setImmediate(() => this.runSlice());
    this.isAwake = true;
  }

  private runSlice(): void {
    const deadline = performance.now() + SLICE_MS;
    while (this.tasks.size > 0 && performance.now() < deadline) {
      const [owner, work] = [...this.tasks].at(-1) ?? [];
      if (!this.advance(work) && this.tasks.get(owner) === work) this.tasks.delete(owner);
    }
    noteWork(performance.now() - this.changedAt);
    this.isAwake = false;
    if (this.tasks.size > 0) this.wake();
    else this.onIdle();
  }

  private advance(work: Iterator<void> | undefined): boolean {
    try {
      return work?.next().done === false;
    } catch (error) {
      this.onFailure(error);
      return false;
    }
  }
}
