import { childrenOf, isAbsent } from '../document/access';
import { altered } from '../document/altered';
import { withoutDoubts } from '../document/doubts';
import { NOWHERE, type Origin } from '../document/origin';
import type { YamlDocument } from '../document/read';
import { type Entry, type Mapping, mapping, type Value } from '../document/value';
import type { ContentCache } from '../util/content-cache';
import { memoize } from '../util/memoize';
import type { ChartInstall, Rendered } from './rendered';

const DETACHED = '\0';

export const hasSlot = ({ file, via }: Origin): boolean => file === DETACHED || via?.file === DETACHED;

const collectionsIn = memoize((root: Value): ReadonlySet<Value> => {
  const found = new Set([root]);
  for (const value of found)
    for (const [, child] of childrenOf(value)) if (child.kind === 'map' || child.kind === 'list') found.add(child);
  return found;
});

/**
 * Inputs of a rendering with numbers in place of their origins. An edit above an Application moves its origins without
 * changing what it says, and several profiles give the same inputs, so renderings are kept by content and re-attached.
 */
export class Detached {
  readonly values: Mapping;
  readonly origins: Origin[] = [];
  private readonly fingerprint: string[] = [];
  private readonly inFiles: readonly ReadonlySet<Value>[];

  /** The collections of the values `files` keep their origins, as they move only when their own file is edited. */
  constructor(
    given: Mapping,
    files: readonly YamlDocument[],
    private readonly cache: ContentCache,
  ) {
    // A manifest's inline values must be detached wherever it has moved to.
    this.inFiles = files.flatMap(({ value }) => (value && isAbsent(value, 'kind') ? [collectionsIn(value)] : []));
    const certain = withoutDoubts(given, (part) => this.isInFile(part));
    this.values = this.detach(certain.kind === 'map' ? certain : mapping([], certain.origin, true));
  }

  /** Equal for equal inputs. */
  get key(): string {
    return this.fingerprint.join(',');
  }

  private isInFile(value: Value): boolean {
    return value.kind !== 'scalar' && this.inFiles.some((collections) => collections.has(value));
  }

  private detach<T extends Value>(value: T): T {
    const node: Value = value;
    if (this.isInFile(node)) {
      this.fingerprint.push(`#${this.cache.idOf(node)}`);
      return value;
    }
    const origin = this.slotFor(value.origin);
    if (node.kind === 'scalar' || node.kind === 'unknown') {
      this.fingerprint.push(
        node.kind === 'scalar' ? JSON.stringify(node.value) + (node.integer ? 'i' : (node.spelling ?? '')) : '?',
      );
      return altered(node, node.trace ? { origin, trace: undefined } : { origin }) as T;
    }
    this.fingerprint.push(
      `${node.kind}${node.kind === 'list' ? node.items.length : node.entries.size}${node.open ? '+' : ''}`,
    );
    if (node.kind === 'list') return altered(node, { origin, items: node.items.map((item) => this.detach(item)) }) as T;
    const entries = new Map<string, Entry>();
    for (const { key, keyOrigin, value: item } of node.entries.values()) {
      this.fingerprint.push(JSON.stringify(key));
      entries.set(key, { key, keyOrigin: this.slotFor(keyOrigin), value: this.detach(item) });
    }
    return altered(node, { origin, entries }) as T;
  }

  private slotFor(origin: Origin): Origin {
    if (origin === NOWHERE) {
      this.fingerprint.push('-');
      return origin;
    }
    const start = this.origins.push(origin) - 1;
    if (origin.maybe) this.fingerprint.push('~');
    return { file: DETACHED, start, end: start, layout: 'block' };
  }
}

export function attach(rendered: Rendered, detached: () => Detached, top?: Partial<ChartInstall>): Rendered {
  const change = (origin: Origin): Origin => {
    const real = origin.file === DETACHED ? detached().origins[origin.start] : undefined;
    const via = origin.via?.file === DETACHED ? detached().origins[origin.via.start] : origin.via;
    if (!real) return via === origin.via ? origin : { ...origin, via };
    return {
      file: real.file,
      start: real.start,
      end: real.end,
      layout: origin.layout === 'derived' ? 'derived' : real.layout,
      maybe: real.maybe ?? origin.maybe,
      via: via ?? real.via,
    };
  };
  return rendered.withOrigins(change, top);
}
