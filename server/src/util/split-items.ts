/** The items of a list in text, trimmed and without the empty ones. */
export function splitItems(text: string, separator: string | RegExp = ','): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
