import fc from 'fast-check';
import { mutated, mutation } from './mutations';
import { type Files, versions } from './repository';

const VALUES = ['true', '"1"', '1h', 'Owner', 'PreSync', 'ServerSideApply=true', 'Replace=true', 'plain', 'service'];
const SETTINGS: Files[] = [
  versions({ argocd: '2.9.0', eso: '0.10.0', longhorn: '1.6.0' }),
  versions({ argocd: '3.1.0', eso: '0.19.2', kubernetes: '1.33.0' }),
  { '.synclint.yaml': 'rules:\n  argocd/lasting-hook: "off"\n' },
  { '.gitignore': '' },
];

const inParts = (separator: string, change: (parts: string[], index: number) => string[]) => (text, place) => {
  const parts = text.split(separator);
  return change(parts, place % parts.length).join(separator);
};
const inLine = (change: (line: string, place: number) => string) => (text, place) =>
  inParts('\n', (lines, index) => lines.with(index, change(lines[index], place)))(text, place);

const IN_TEXT = {
  'add a line on top': (text) => `# a note\n${text}`,
  'add a line': inParts('\n', (lines, index) => lines.toSpliced(index, 0, '')),
  'change a value': inLine((line, place) => line.replace(/(?<=: |- )[^:]+$/, VALUES[place % VALUES.length])),
  'change a letter': inLine((line) => line.replace(/[a-z](?=[^a-z]*$)/, 'q')),
  'quote a value': inLine((line) => line.replace(/(?<=: )[^"]+$/, '"$&"')),
  'repeat a document': inParts('---\n', (parts, index) => parts.toSpliced(index, 0, parts[index])),
  'delete a document': inParts('---\n', (parts, index) => parts.toSpliced(index, 1)),
  'reverse the documents': inParts('---\n', (parts) => parts.toReversed()),
  mistype: (text, _, typo) => mutated(text, typo),
};

const without = (files: Files, file: string) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => path !== file));

const IN_FILES = {
  'delete a file': without,
  'copy a file': (files, file) => ({ ...files, [file.replace('.yaml', '-copy.yaml')]: files[file] }),
  'move a file into another': (files, file, other) => ({
    ...without(files, file),
    [other]: `${files[other]}---\n${files[file]}`,
  }),
  'ignore a file': (files, file) => ({ ...files, '.gitignore': `${file}\n` }),
  configure: (files, _file, _other, place) => ({ ...files, ...SETTINGS[place % SETTINGS.length] }),
};

const index = fc.noBias(fc.nat(9999));

/** What people do to a repository, as `apply` from its files to new ones. */
export const edits = fc
  .tuple(fc.noBias(fc.constantFrom(...Object.keys({ ...IN_TEXT, ...IN_FILES }), 'mistype')), index, index, mutation)
  .map(([action, which, place, typo]) => ({
    action,
    which,
    place,
    typo,
    apply(files: Files): Files {
      const paths = Object.keys(files);
      const [file, other] = [which, place].map((number) => paths[number % paths.length]);
      if (file === undefined) return files;
      return (
        IN_FILES[action]?.(files, file, other, place) ?? { ...files, [file]: IN_TEXT[action](files[file], place, typo) }
      );
    },
  }));
