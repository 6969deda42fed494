/** A place in a chart's values that some template could look at. */
export class ReadNode {
  readonly children = new Map<string, ReadNode>();
  /** What is read below a key that a template computes. */
  anyChild: ReadNode | undefined;
  /** It is printed, iterated or passed to a function, so everything below it counts as read. */
  isWhole = false;
  /** A condition asks whether it is empty, which any key below it changes. */
  isTested = false;

  child(key: string | undefined): ReadNode {
    if (key === undefined) return (this.anyChild ??= new ReadNode());
    const found = this.children.get(key) ?? new ReadNode();
    this.children.set(key, found);
    return found;
  }

  at(path: readonly string[]): ReadNode {
    return path.reduce<ReadNode>((node, key) => node.child(key), this);
  }
}

/** The nodes that stand for a key below some others. */
export function nodesBelow(nodes: readonly ReadNode[], key: string): ReadNode[] {
  return nodes.flatMap(({ children, anyChild }) => [children.get(key) ?? [], anyChild ?? []].flat());
}

/** Marks what a text reads if it is handed to `tpl`, without parsing it: all below each path that it names. */
export function noteReadsInText(text: string, root: ReadNode): void {
  if (!text.includes('{{')) return;
  for (const [, path = ''] of text.matchAll(/[."]Values\b((?:\.\w+){0,20})/g))
    root.at(
      path
        .replace(/\.(?:AsMap|YAML|Table|PathValue)\b.*/, '')
        .split('.')
        .slice(1),
    ).isWhole = true;
}
