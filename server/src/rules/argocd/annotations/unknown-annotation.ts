import {
  ARGO_PREFIX,
  argoDocs,
  KEYS_OF_OTHER_TOOLS,
  MEANT_KEYS,
  METADATA_KEYS,
  type MetadataField,
  metadataKeyOf,
} from '../../../catalog/argocd-annotations';
import { entryAt } from '../../../document/access';
import { isPlaceholder } from '../../../document/placeholder';
import { sameValue } from '../../../document/value';
import { didYouMean } from '../../../util/spelling';
import { judgementFix, remove, rename, unsafeFix } from '../../fix';
import type { Rule } from '../../rule';
import { migrationJob } from '../support/examples/resources';
import { FIELD_NAMES, forEachMetadataEntry } from '../support/metadata-entries';
import { isBeyondTheFacts } from '../support/needs-version';
import { meantChoice } from '../support/respelling';

const GUESSED_PREFIX = /^(?:argo-?(?:cd)?\.)?argo(?:proj|cd)?\.(?:io|com|org)\/$/i;

export const unknownAnnotation: Rule = {
  id: 'argocd/unknown-annotation',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'names' },
  docs: {
    summary: "An annotation or label looks like one of Argo CD's, but is not.",
    why: `Argo CD reads its keys by their exact names and checks no others, so a misspelt \`sync-wave\` orders nothing. People also make up
keys under its prefix for selectors and cluster generators, so a label, or a key on a Secret, is reported only if it is close to a real one.`,
    fix: 'Renames the key to the real one, which Argo CD then acts on, or removes it if the real one is already there.',
    bad: migrationJob({ hook: 'PreSync', 'hook-weight': '"-1"' }),
    good: migrationJob({ hook: 'PreSync', 'sync-wave': '"-1"' }),
    references: [argoDocs('user-guide/annotations-and-labels/')],
  },

  ...forEachMetadataEntry(function* ({ key, keyOrigin, field, type, subject, path }, context) {
    if (isReadSomewhere(key) || isPlaceholder(key)) return;
    const meant = meantKey(key, field);
    const ignored = `Argo CD reads no ${FIELD_NAMES[field]} ${key}, so it does nothing.`;
    if (meant) {
      const rival = entryAt(subject.value, ...path.slice(0, -1), meant);
      const isThere = rival !== undefined;
      const isRepeated = sameValue(rival?.value, entryAt(subject.value, ...path)?.value);
      yield {
        at: keyOrigin,
        message: `${ignored} ${isThere ? `Remove it: ${meant} is what counts.` : `Did you mean ${meant}?`}`,
        fixes: [
          isThere
            ? (isRepeated ? unsafeFix : judgementFix)(`Remove ${key}`, remove(subject, path))
            : unsafeFix(`Rename to ${meant}, which then takes effect`, rename(subject, path, meant)),
        ],
      };
    } else if (key.startsWith(ARGO_PREFIX) && field === 'annotations' && type !== 'Secret') {
      const isUnsure = isBeyondTheFacts(context);
      yield {
        at: keyOrigin,
        severity: isUnsure ? 'info' : 'warning',
        message: isUnsure
          ? `No Argo CD version that Synclint knows reads the annotation ${key}. Check its spelling.`
          : `${ignored} Remove it, or give it a prefix of your own.`,
        // It would end the warning, and lose whatever the key was meant to do.
        fixes: [judgementFix(`Remove ${key}`, remove(subject, path))],
      };
    }
  }),
};

function isReadSomewhere(key: string): boolean {
  return (
    Boolean(metadataKeyOf('annotations', key) ?? metadataKeyOf('labels', key)) || KEYS_OF_OTHER_TOOLS.includes(key)
  );
}

function split(key: string): [prefix: string, name: string] {
  const end = key.indexOf('/') + 1;
  return [key.slice(0, end), key.slice(end)];
}

function isTypoOf(prefix: string, real: string): boolean {
  const [written, wanted] = [prefix.split('.'), real.split('.')];
  return written.length === wanted.length && wanted.every((label, index) => meantChoice(written[index] ?? '', [label]));
}

/** Prefix and name are matched apart: a long prefix would make any two names look alike. */
function meantKey(key: string, field: MetadataField): string | undefined {
  const [prefix, name] = split(key);
  const known = METADATA_KEYS[field].filter(({ isManaged }) => !isManaged).map(({ key: one }) => split(one));
  const prefixes = known.map(([one]) => one).filter((one) => one.includes('argoproj'));
  // Other Argo projects have prefixes of their own, a few letters from ours.
  const isGuess = GUESSED_PREFIX.test(prefix) || (prefix === '' && name === 'sync-wave');
  const meantPrefix = isGuess ? ARGO_PREFIX : prefixes.find((one) => isTypoOf(prefix, one));
  if (meantPrefix === undefined) return undefined;
  const names = known.flatMap(([one, known]) => (one === meantPrefix ? known : []));
  if (names.some((one) => (one === '' || one.endsWith('.')) && name.startsWith(one))) return meantPrefix + name;
  const [head = '', ...tail] = name.split('.');
  const family = tail.length > 0 ? didYouMean(`${head}.`, names) : undefined;
  if (family?.endsWith('.')) return meantPrefix + family + tail.join('.');
  const meantName = meantChoice(MEANT_KEYS.get(name) ?? name, names);
  return meantName && !meantName.endsWith('.') ? meantPrefix + meantName : undefined;
}
