import type { App, Source } from '../../deployment/model';
import { at, childrenOf, flagAt, isAbsent, isPresent, mapAt, textOr } from '../../document/access';
import type { Value } from '../../document/value';
import { matchesGlob } from '../../util/glob';

const TOOL_BLOCKS = ['helm', 'kustomize', 'directory', 'plugin'] as const;

/** These count as set even when they are empty. */
const PRESENCE_COUNTS = ['valuesObject', 'automated', 'retry', 'managedNamespaceMetadata'];

/** Whether Go reads a block as its zero value, for certain. */
export function isZero(value: Value): boolean {
  if (value.kind === 'unknown' || value.origin.maybe) return false;
  if (value.kind === 'scalar') return !value.value;
  if (value.kind === 'list') return !value.open && value.items.length === 0;
  return (
    !value.open &&
    childrenOf(value).every(([key, one]) => (PRESENCE_COUNTS.includes(String(key)) ? isAbsent(one) : isZero(one)))
  );
}

function isSet(value: Value): boolean {
  if (value.kind === 'unknown' || value.origin.maybe) return false;
  if (value.kind === 'scalar') return Boolean(value.value);
  if (mapAt(value, 'valuesObject') && isPresent(value, 'valuesObject')) return true;
  return childrenOf(value).some(([, one]) => (value.kind === 'list' ? !one.origin.maybe : isSet(one)));
}

/** The blocks that are certain to choose a source's tool. */
export function toolBlocksOf({ merged, overrideFiles }: Source): (typeof TOOL_BLOCKS)[number][] {
  return TOOL_BLOCKS.filter((name) => {
    const block = mapAt(merged, name);
    return (
      block && !block.origin.maybe && (name === 'plugin' || isSet(block) || overrideFiles.includes(block.origin.file))
    );
  });
}

export function looksLikeGit(url: string): boolean {
  return /\.git\/?$|^git@|^ssh:\/\/|^https:\/\/github\.com\/[^/]+\/[^/]+\/?$/.test(url);
}

export function isAmongSeveral({ path }: Source): boolean {
  return path[1] === 'sources';
}

/** The sources that Argo CD reads: none where the hydrator may take their place. */
export function sourcesInUse(app: App): readonly Source[] {
  return at(app.resource.value, 'spec', 'sourceHydrator')?.kind === 'map' ? [] : app.sources;
}

interface DirectoryOptions {
  readonly recurse: boolean;
  readonly include: string;
  readonly exclude: string;
  /** For a path relative to the source's folder. */
  selects(file: string): boolean;
}

/** `undefined` if they are not all known. */
export function directoryOptionsOf({ merged }: Source): DirectoryOptions | undefined {
  const recurse = flagAt(merged, 'directory', 'recurse');
  const [include, exclude] = ['include', 'exclude'].map((key) => textOr('', merged, 'directory', key));
  if (recurse === undefined || include === undefined || exclude === undefined) return undefined;
  const selects = (file: string): boolean =>
    /\.(?:ya?ml|json|jsonnet)$/.test(file) &&
    (recurse || !file.includes('/')) &&
    !matchesGlob(exclude, file) &&
    (include === '' || matchesGlob(include, file));
  return { recurse, include, exclude, selects };
}
