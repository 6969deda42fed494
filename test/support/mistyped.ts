import fc from 'fast-check';

/** A text after a few typos: each removes some characters, types one of the fragments, or both. */
export function mistyped(text: string, fragments: readonly string[]): fc.Arbitrary<string> {
  const typo = fc.tuple(
    fc.noBias(fc.nat(text.length)),
    fc.constantFrom(0, 0, 1, 2, 6),
    fc.constantFrom('', ...fragments),
  );
  return fc
    .array(typo, { minLength: 1, maxLength: 2 })
    .map((typos) =>
      typos.reduce((result, [at, cut, typed]) => result.slice(0, at) + typed + result.slice(at + cut), text),
    );
}

const YAML = `kind: Sample # what it is
labels: &labels
  team: "retail"
  tier: 'web'
spec:
  selector: *labels
  args: [--port, "80",
    {a: b}]
  items:
  - name: one
    script: |
      echo one

      echo two
  - note: >-
      folded
      text
    plain: runs over
      two lines`;

export const mistypedYaml = mistyped(YAML, [...' \t\n:-#"\'[]{},&*!|>?%@\\', '  ', ': ', '- ', '\n  ', '\n\t', '\r\n']);
