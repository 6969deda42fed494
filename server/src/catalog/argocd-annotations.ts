import facts from '../../../schemas/argocd-annotations.json';

/** Something that Argo CD recognises in a manifest. */
export interface Term {
  /** Markdown. */
  readonly text: string;
  /** Its page in Argo CD's documentation. */
  readonly page?: string;
  /** The first version that reads it, where that is not the oldest supported. */
  readonly since?: string;
  /** By resource type, where that came later. */
  readonly sinceOn?: Readonly<Partial<Record<string, string>>>;
  /** The resource types that it works on; any if absent. */
  readonly on?: readonly string[];
  /** Argo CD writes it by itself. */
  readonly isManaged?: boolean;
}

/** A value of an annotation or label, or a finalizer. */
export interface Choice extends Term {
  readonly value: string;
  /** Before this version it works only as the whole value. */
  readonly inListSince?: string;
}

export type Syntax = 'text' | 'choice' | 'list' | 'integer' | 'boolean' | 'time' | 'url' | 'paths' | 'recipients';
export type MetadataField = 'annotations' | 'labels';

export interface MetadataKey extends Term {
  readonly key: string;
  readonly syntax: Syntax;
  readonly values?: readonly Choice[];
  readonly ignoresCase?: boolean;
  /** The user chooses the rest of the key. */
  readonly isPrefix?: boolean;
  /** For a prefix: a usual ending. */
  readonly example?: string;
  /** The controller removes it once it has acted. */
  readonly isOneShot?: boolean;
  /** It is also read from objects that a workload makes, so it belongs in a pod template too. */
  readonly isForChildren?: boolean;
  /** Other tools read it as well. */
  readonly isShared?: boolean;
}

export type OptionLevel = 'app' | 'resource';

/** Each level holds the first version that reads the option there, and is absent if none does. */
interface SyncOption extends Choice, Partial<Readonly<Record<OptionLevel, string>>> {}

export const METADATA_KEYS: Readonly<Record<MetadataField, readonly MetadataKey[]>> = {
  annotations: facts.annotations as MetadataKey[],
  labels: facts.labels as MetadataKey[],
};

export const FINALIZERS: readonly Choice[] = facts.finalizers;
export const KNOWN_SYNC_OPTIONS: readonly SyncOption[] = facts.syncOptions;

/** The options that only say what holds anyway, each with what people wrongly expect of it, if anything. */
export const DEFAULT_SYNC_OPTIONS: ReadonlyMap<string, string> = new Map(Object.entries(facts.defaultSyncOptions));

/** Keys under Argo CD's prefix that its operator reads. */
export const KEYS_OF_OTHER_TOOLS: readonly string[] = facts.keysOfOtherTools;

export const ARGO_PREFIX = 'argocd.argoproj.io/';

/** Names under that prefix that people guess, each with the real one. */
export const MEANT_KEYS: ReadonlyMap<string, string> = new Map(Object.entries(facts.meantKeys));

/** The first version that reads a term on a type of resource. */
export function sinceFor({ since, sinceOn }: Term, type: string | undefined): string | undefined {
  return sinceOn?.[type ?? ''] ?? since;
}

export function metadataKeyOf(field: MetadataField, key: string): MetadataKey | undefined {
  return METADATA_KEYS[field].find((known) => (known.isPrefix ? key.startsWith(known.key) : key === known.key));
}

export function syncOptionOf(text: string): SyncOption | undefined {
  return KNOWN_SYNC_OPTIONS.find(({ value }) => value === text);
}

/** The values that a key takes; for `sync-options`, the options that some version reads from a resource. */
export function choicesOf({ key, values = [] }: MetadataKey): readonly Choice[] {
  return key.endsWith('/sync-options') ? syncOptionsAt('resource') : values;
}

export function syncOptionsAt(level: OptionLevel): Choice[] {
  return KNOWN_SYNC_OPTIONS.filter((option) => option[level]).map((option) => ({ ...option, since: option[level] }));
}

export function argoDocs(page: string): string {
  return `https://argo-cd.readthedocs.io/en/stable/${page}`;
}
