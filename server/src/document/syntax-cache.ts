import { composeSyntax } from './compose';
import type { Reader, Syntax } from './syntax';

// An edit changes one document of a file, and most of a chart renders the same for every app, so parses are kept by text.

/** Enough for all that the charts of a large repository render, so that the next profile finds them. */
const MAX_CHARACTERS = 6_000_000;
const KEPT_ROUNDS = 8;

export interface KnownSyntax extends Syntax {
  /** Its own copy, which keeps no larger text alive. */
  readonly text: string;
  /** Stands for the text, without keeping its values alive. */
  readonly content: object;
}

const parses = new Map<string, { readonly syntax: KnownSyntax; usedIn: number }>();
let characters = 0;
let round = 0;

export function cachedSyntax(text: string, dialect: Reader): KnownSyntax {
  const key = dialect === 'kubectl' ? text : `\0${dialect} ${text}`;
  let known = parses.get(key);
  if (!known) {
    if (characters > MAX_CHARACTERS) forget(() => characters > MAX_CHARACTERS / 2);
    // A slice would keep the whole file that it was cut from alive, and so would each string cut from the slice.
    const own = structuredClone(key);
    const copy = own.slice(own.length - text.length);
    known = {
      syntax: { ...composeSyntax(copy, dialect), text: copy, content: {} },
      usedIn: round,
    };
    parses.set(own, known);
    characters += key.length;
  }
  known.usedIn = round;
  return known.syntax;
}

/** Forgets the texts that the last few rounds did not meet, such as those of earlier keystrokes. */
export function endParsingRound(): void {
  round++;
  forget((usedIn) => usedIn < round - KEPT_ROUNDS);
}

/** Oldest first. */
function forget(isUnwanted: (usedIn: number) => boolean): void {
  for (const [key, { usedIn }] of parses) {
    if (!isUnwanted(usedIn)) continue;
    parses.delete(key);
    characters -= key.length;
  }
}
