import { PLAN, type PlanNode } from '../../server/src/lsp/protocol';
import type { Server } from './server';

/**
 * The rows that the Sync Plan has shown, by their parent. While VS Code refreshes a tree, its buttons lose their rows,
 * so the view is told only of real changes, and once the new rows are at hand.
 */
export class PlanRows {
  private known = new Map<string | undefined, Promise<PlanNode[]>>();

  constructor(
    private readonly server: Server,
    private readonly showsOnlyChanges: () => boolean,
  ) {}

  below(parent: string | undefined): Promise<PlanNode[]> {
    const rows = this.known.get(parent) ?? this.ask(parent);
    this.known.set(parent, rows);
    return rows;
  }

  /** Returns whether any may have changed. Those of a hidden view are not asked for until it shows them. */
  async update(isVisible: boolean): Promise<boolean> {
    const before = this.known;
    this.known = new Map();
    if (!isVisible) return true;
    const now = [...before.keys()].map((parent) => this.below(parent));
    const [old, fresh] = await Promise.all([Promise.allSettled(before.values()), Promise.allSettled(now)]);
    return JSON.stringify(old) !== JSON.stringify(fresh);
  }

  private async ask(parent: string | undefined): Promise<PlanNode[]> {
    return (await this.server.ask<PlanNode[]>(PLAN, { parent, onlyChanges: this.showsOnlyChanges() })) ?? [];
  }
}
