const MAX_TEXTS = 2000;
const MAX_LENGTH = 200;

/** A function of a short text that comes up again and again, worked out once for each. */
export function oncePerText<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, { readonly result: T }>();
  return (text) => {
    if (text.length > MAX_LENGTH) return compute(text);
    let memo = known.get(text);
    if (!memo && known.size >= MAX_TEXTS) known.clear();
    // A slice would keep alive the text that it was cut from.
    if (!memo) known.set(structuredClone(text), (memo = { result: compute(text) }));
    return memo.result;
  };
}
