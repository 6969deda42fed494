import type { Extent } from '../../template/ast';
import { groupBy } from '../../util/group-by';

const WORD = /\w+/g;

/** Finds the occurrences of a part in a text, by way of the part's rarest word if it has one. */
class Concordance {
  private readonly words: ReadonlyMap<string, readonly RegExpExecArray[]>;

  constructor(private readonly text: string) {
    this.words = groupBy(text.matchAll(WORD), ([word]) => word);
  }

  /** The rarest word of a part that the part does not cut short, with its offset in the part. */
  anchorOf({ start, end }: Extent): RegExpExecArray | undefined {
    const isWhole = ({ index, 0: word }: RegExpExecArray): boolean =>
      !/\w/.test(this.text.charAt(start + index - 1) + this.text.charAt(start + index + word.length));
    const countOf = ([word]: RegExpExecArray): number => this.words.get(word)?.length ?? 0;
    return [...this.text.slice(start, end).matchAll(WORD)].filter(isWhole).sort((a, b) => countOf(a) - countOf(b))[0];
  }

  offsetsOf(part: string, anchor: RegExpExecArray | undefined): number[] {
    const { text, words } = this;
    if (anchor) {
      const offsets = (words.get(anchor[0]) ?? []).map(({ index }) => index - anchor.index);
      return offsets.filter((at) => at >= 0 && text.startsWith(part, at));
    }
    const offsets: number[] = [];
    for (let at = text.indexOf(part); at >= 0 && part !== ''; at = text.indexOf(part, at + 1)) offsets.push(at);
    return offsets;
  }
}

/**
 * Finds where a part of a string starts in the source that spells the string. Quotes, indentation and Helm's escapes lie
 * between the two, so the part is matched by counting its occurrences in both.
 */
export function counterpartsIn(source: string, text: string): (extent: Extent) => number | undefined {
  const [ofSource, ofText] = [new Concordance(source), new Concordance(text)];
  const known = new Map<string, Map<number, number | undefined>>();
  return (extent) => {
    const [part, anchor] = [text.slice(extent.start, extent.end), ofText.anchorOf(extent)];
    const key = `${anchor?.index} ${part}`;
    if (!known.has(key)) {
      const [inText, inSource] = [ofText.offsetsOf(part, anchor), ofSource.offsetsOf(part, anchor)];
      const pairs = inText.length === inSource.length ? inText.map((at, nth) => [at, inSource[nth]] as const) : [];
      known.set(key, new Map(pairs));
    }
    return known.get(key)?.get(extent.start);
  };
}
