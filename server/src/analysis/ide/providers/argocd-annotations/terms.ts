import {
  argoDocs,
  type Choice,
  DEFAULT_SYNC_OPTIONS,
  KNOWN_SYNC_OPTIONS,
  type OptionLevel,
  sinceFor,
  syncOptionOf,
  type Term,
} from '../../../../catalog/argocd-annotations';
import { formatVersion, isInRange, supportedMinors } from '../../../../catalog/version';
import type { Versions } from '../../../../catalog/versions';
import { APPLICATION, APPLICATION_SET } from '../../../../deployment/kinds';
import type { Path } from '../../../../document/value';
import { kindOf } from '../../../../semantic/references/references';
import { code, type CursorContext, type Explanation, type Suggestion } from '../provider';

/** A cursor as the object that it describes has it: in an ApplicationSet's template, that is an Application. */
export function describedBy({ resource, path }: CursorContext): { type: string | undefined; path: Path } {
  const template = resource?.type === APPLICATION_SET ? path.indexOf('template') : -1;
  return template < 0 ? { type: resource?.type, path } : { type: APPLICATION, path: path.slice(template + 1) };
}

function versionNote(since: string | undefined, versions: Versions): string {
  if (since === undefined || supportedMinors('argocd').every((minor) => isInRange(minor, { since }))) return '';
  const inUse = versions.version('argocd');
  return inUse && !isInRange(inUse, { since })
    ? `Needs Argo CD ${since}; ${formatVersion(inUse)} is in use.`
    : `From Argo CD ${since}.`;
}

export function explainTerm(name: string, term: Term, versions: Versions, more = ''): Explanation {
  const kinds = term.on?.map(kindOf).join(' or ');
  const notes = [
    kinds && `Read only on ${/^[AEIOU]/.test(kinds) ? 'an' : 'a'} ${kinds}.`,
    term.isManaged && 'Argo CD writes it by itself.',
    versionNote(term.since, versions),
  ];
  return {
    title: code(name),
    paragraphs: [term.text, more, notes.filter(Boolean).join(' ')].filter(Boolean),
    link: term.page && argoDocs(term.page),
  };
}

const ONLY_READ_FROM: Readonly<Record<OptionLevel, string>> = {
  app: "It does nothing here: it is read only from a resource's `argocd.argoproj.io/sync-options` annotation.",
  resource: "It does nothing here: it is read only from an Application's `spec.syncPolicy.syncOptions`.",
};

export function explainSyncOption(text: string, level: OptionLevel, versions: Versions): Explanation | undefined {
  const option = syncOptionOf(text);
  if (option) {
    const since = option[level];
    return explainTerm(text, { ...option, since }, versions, since ? '' : ONLY_READ_FROM[level]);
  }
  const caveat = DEFAULT_SYNC_OPTIONS.get(text);
  const opposite = KNOWN_SYNC_OPTIONS.find(({ value }) => value.split('=')[0] === text.split('=')[0]);
  if (caveat === undefined || !opposite) return undefined;
  const term = { text: `This restates the default. ${caveat}`.trim(), page: opposite.page };
  return explainTerm(text, term, versions, `${code(opposite.value)}: ${opposite.text}`);
}

/** Whether a person would write it on this type of resource, for the version in use. */
export function isOnOffer(term: Term, type: string | undefined, versions: Versions): boolean {
  if (term.isManaged || (term.on && !term.on.includes(type ?? ''))) return false;
  const since = sinceFor(term, type);
  return versions.sourcesOf('argocd').length === 0
    ? supportedMinors('argocd').some((minor) => isInRange(minor, { since }))
    : versions.isWithin('argocd', { since }) !== false;
}

/** Leaves out what is already there, and the other values of an option that is. */
export function suggestChoices(choices: readonly Choice[], taken: readonly string[], replaces?: number): Suggestion[] {
  const names = taken.map((item) => item.split('=')[0]);
  return choices
    .filter(({ value }) => !names.includes(value.split('=')[0]))
    .map(({ value, text }) => ({ label: value, detail: text, replaces }));
}
