import type { Mapping, Value } from '../document/value';
import type { Template } from './ast';

export interface Included {
  readonly value: Value;
  /** What it cost, which is charged again so that the limits do not depend on what is kept. */
  readonly steps: number;
}

/**
 * What includes gave for a chart's top-level object, in one rendering. Most are helpers for names and labels, which
 * every file calls again and again.
 */
export class Includes {
  private readonly known = new Map<Mapping, Map<Template, Included>>();
  /** The maps that can be reached from those objects, as opposed to those that a template makes for itself. */
  private given: Set<Value> | undefined;
  private hasChanged = false;
  private exceptions = 0;

  /** `tops` has the top-level object of the chart and of each dependency by the time that a template runs. */
  constructor(private readonly tops: readonly Mapping[]) {}

  get(template: Template, top: Mapping): Included | undefined {
    return this.known.get(top)?.get(template);
  }

  /** Runs an include, and keeps its result unless something makes an exception of it meanwhile. */
  keep(template: Template, top: Mapping, run: () => Included): Included {
    const { exceptions } = this;
    const included = run();
    if (exceptions === this.exceptions)
      this.known.set(top, (this.known.get(top) ?? new Map<Template, Included>()).set(template, included));
    return included;
  }

  /** The includes under way may give something else the next time. */
  noteException(): void {
    this.exceptions++;
  }

  /** After one change to what was given, any map may have become part of it. */
  noteChangeTo(map: Mapping): void {
    this.hasChanged ||= (this.given ??= collectionsIn(this.tops)).has(map);
    if (!this.hasChanged) return;
    this.noteException();
    this.known.clear();
  }

  /** For the part of the dot that differs between a chart's files: an include that looks into it is not kept. */
  watched({ entries, origin, open }: Mapping): Mapping {
    const look = (): Mapping['entries'] => {
      this.noteException();
      return entries;
    };
    return {
      kind: 'map',
      origin,
      open,
      get entries(): Mapping['entries'] {
        return look();
      },
    };
  }
}

function collectionsIn(roots: readonly Value[]): Set<Value> {
  const found = new Set(roots);
  const add = (value: Value): unknown => value.kind !== 'scalar' && found.add(value);
  for (const value of found) {
    if (value.kind === 'list') value.items.forEach(add);
    if (value.kind === 'map') value.entries.forEach((one) => add(one.value));
  }
  return found;
}
