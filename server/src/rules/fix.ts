import type { Subject } from '../deployment/model';
import type { Change } from '../document/edit/change';
import type { Location } from '../document/origin';
import type { Path, Plain } from '../document/value';

/** A change to a resource or to a chart's values. The analysis finds the text to edit, and checks the effect. */
export type Intent = Change & { readonly subject: Subject };

/** A change to the text itself, for what has no path: the braces of a template action, say. */
export interface Rewrite {
  readonly op: 'rewrite';
  readonly at: Location;
  readonly text: string;
}

export interface Fix {
  /** Equal for the same fix in another app or overlay. The analysis derives it from the intents, unless the rule sets it. */
  readonly id?: string;
  /** An imperative. An unsafe fix says what it changes. */
  readonly title: string;
  /** It keeps the meaning that the author plainly intended. One that changes what is deployed, or brings ignored configuration to life, is not safe. */
  readonly safe: boolean;
  /** A guess or a trade-off that only a person can weigh: it is offered, and never applied in bulk. */
  readonly needsJudgement?: boolean;
  /** It corrects the syntax of a document that could not be read. */
  readonly makesReadable?: boolean;
  readonly intents: readonly (Intent | Rewrite)[];
}

type Intents = readonly (Intent | Rewrite | readonly (Intent | Rewrite)[])[];

export function safeFix(title: string, ...intents: Intents): Fix {
  return { title, safe: true, intents: intents.flat() };
}

export function unsafeFix(title: string, ...intents: Intents): Fix {
  return { title, safe: false, intents: intents.flat() };
}

/** An unsafe fix that needs judgement. */
export function judgementFix(title: string, ...intents: Intents): Fix {
  return { ...unsafeFix(title, ...intents), needsJudgement: true };
}

export function changesOf({ intents }: Fix): Intent[] {
  return intents.filter((intent) => intent.op !== 'rewrite');
}

export function rewritesOf({ intents }: Fix): Rewrite[] {
  return intents.filter((intent) => intent.op === 'rewrite');
}

/** Sets a field, making the maps that lead to it. */
export function set(subject: Subject, path: Path, value: Plain): Intent {
  return { op: 'set', subject, path, value };
}

/** Adds an item to a list, making the list if need be. */
export function append(subject: Subject, path: Path, value: Plain): Intent {
  return { op: 'append', subject, path, value };
}

/** Removes a field or item. Its comments stay; a map left empty becomes `{}`, or goes if that means the same. */
export function remove(subject: Subject, path: Path): Intent {
  return { op: 'remove', subject, path };
}

export function rename(subject: Subject, path: Path, key: string): Intent {
  return { op: 'rename', subject, path, key };
}

/** Moves a field, as it is written, to another path. */
export function move(subject: Subject, path: Path, to: Path): Intent {
  return { op: 'move', subject, path, to };
}

export function rewrite(at: Location, text: string): Rewrite {
  return { op: 'rewrite', at, text };
}

/** The fix for a misspelt value; none where it is not evident what was meant. */
export function changeTo(subject: Subject, path: Path, meant: string | undefined): Fix[] {
  return meant === undefined ? [] : [unsafeFix(`Change to ${meant}`, set(subject, path, meant))];
}
