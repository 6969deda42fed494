/** A reference to anything shorter would save nothing. */
const SHORTEST_SHARED = 60;

function mapChildren(node, name, change) {
  const result = { ...node };
  if (node.fields) {
    result.fields = Object.fromEntries(Object.entries(node.fields).map(([key, child]) => [key, change(child, key)]));
  }
  if (node.items) result.items = change(node.items, `${name}Item`);
  if (node.values) result.values = change(node.values, `${name}Value`);
  return result;
}

const contentOf = (node) => JSON.stringify({ ...node, inVersions: undefined });

/** Moves the parts that occur more than once to `defs`, each named after the first field that has it. */
export function shareRepeats(roots) {
  const uses = new Map();
  const count = (node, name) => {
    const content = contentOf(node);
    uses.set(content, (uses.get(content) ?? 0) + 1);
    if (uses.get(content) === 1) mapChildren(node, name, count);
  };
  for (const [name, root] of Object.entries(roots)) count(root, name);

  const defs = new Map();
  const names = new Map();
  const share = (node, name) => {
    const content = contentOf(node);
    if (uses.get(content) === 1 || content.length < SHORTEST_SHARED) return mapChildren(node, name, share);
    if (!names.has(content)) {
      const body = mapChildren({ ...node, inVersions: undefined }, name, share);
      let free = name;
      for (let number = 2; defs.has(free); number++) free = `${name}${number}`;
      names.set(content, free);
      defs.set(free, body);
    }
    return { inVersions: node.inVersions, $ref: names.get(content) };
  };
  const versions = Object.fromEntries(Object.entries(roots).map(([name, root]) => [name, share(root, name)]));
  return { versions, defs: Object.fromEntries(defs) };
}
