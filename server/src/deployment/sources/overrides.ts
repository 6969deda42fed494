import { entriesAt } from '../../document/access';
import { type Mapping, mapping } from '../../document/value';
import { documentsOf, mappingIn } from '../../workspace/documents';
import { joinPath } from '../../workspace/paths';
import type { Snapshot } from '../../workspace/snapshot';
import { layer } from '../helm/values';
import type { App } from '../model';

/** Argo CD puts these back after it has merged an override. */
export const FIXED_SOURCE_FIELDS = ['repoURL', 'path', 'chart', 'targetRevision'];

/** The files with which a folder overrides an app's source, weakest first. */
export function overrideFilesOf(snapshot: Snapshot, folder: string | undefined, { name, resource }: App): string[] {
  if (folder === undefined) return [];
  const found = (suffix: string): string | undefined => {
    const file = joinPath(folder, `.argocd-source${suffix}.yaml`);
    return snapshot.kindOf(file) === 'file' ? file : undefined;
  };
  // An Application outside Argo CD's own namespace goes by both names.
  const own = found(`-${resource.namespace}_${name}`) ?? found(`-${name}`);
  return [found(''), own].filter((file) => file !== undefined);
}

export function readOverride(snapshot: Snapshot, file: string): Mapping {
  return mappingIn(documentsOf(snapshot, file) ?? [], file);
}

/** A JSON merge patch: a null stays in the result, where it reads as absent. */
export function withOverrides(snapshot: Snapshot, source: Mapping, files: readonly string[]): Mapping {
  return files.reduce((merged, file) => {
    const override = readOverride(snapshot, file);
    const entries = entriesAt(override).filter(({ key }) => !FIXED_SOURCE_FIELDS.includes(key));
    return layer(merged, mapping(entries, override.origin, override.open));
  }, source);
}
