export function lineStartOf(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The offset of the line break that ends the line, or of the end of the text. */
export function lineEndOf(text: string, offset: number): number {
  const newline = text.indexOf('\n', offset);
  if (newline < 0) return text.length;
  return newline > offset && text[newline - 1] === '\r' ? newline - 1 : newline;
}

export function nextLineOf(text: string, offset: number): number {
  const newline = text.indexOf('\n', offset);
  return newline < 0 ? text.length : newline + 1;
}

export function lineAt(text: string, offset: number): string {
  const start = lineStartOf(text, offset);
  return text.slice(start, lineEndOf(text, start));
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStartOf(text, offset);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** For a search of YAML, Terraform or Jsonnet as text. */
export function withoutCommentLines(text: string): string {
  return text.replace(/^[ \t]*(?:#|\/\/).*/gm, '');
}

/** A lone carriage return ends a line too. As a line feed it has the same length, and the functions here find it. */
export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
}

export function lineBreakOf(text: string): string {
  if (!text.includes('\n')) return text.includes('\r') ? '\r' : '\n';
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** A line and a column in UTF-16 units, both from 0. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export class LineIndex {
  private readonly starts = [0];

  constructor(readonly text: string) {
    const lines = withLineFeeds(text);
    for (let at = lines.indexOf('\n'); at >= 0; at = lines.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  positionAt(offset: number): Position {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: Math.min(offset, this.text.length) - (this.starts[low] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    const start = this.starts[line];
    return start === undefined ? this.text.length : Math.min(start + character, lineEndOf(this.text, start));
  }
}
