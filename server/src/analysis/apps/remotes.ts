import {
  type App,
  isApp,
  lineageOf,
  type RenderUnit,
  type RepositoryModel,
  type SourceUse,
} from '../../deployment/model';
import { placeThatBringsIn, sourceUsesOf } from '../../deployment/sources/uses';
import type { Location } from '../../document/origin';
import { configOf, isListed } from '../../workspace/config';
import type { Remote } from '../../workspace/remotes';

export interface NamedRemote {
  readonly remote: Remote;
  /** The place in the working tree that names it, or that names what does. */
  readonly at: Location;
  readonly entry: Location;
  readonly isDownloaded: boolean;
}

/** What a unit names that `synclint fetch` can download. */
export function remotesOf(unit: RenderUnit): NamedRemote[] {
  const { exclude } = configOf(unit.tree.model.snapshot);
  return (unit.isPartial ? [] : sourceUsesOf(unit)).flatMap(
    ({ location: { remote, root }, at: named, entry }: SourceUse) => {
      const at = remote && placeThatBringsIn(named, unit);
      return remote && at && !isListed(at.file, exclude) ? { remote, at, entry, isDownloaded: Boolean(root) } : [];
    },
  );
}

/** Where the things that an app still lacks are named, also those of the ApplicationSet that makes it. */
export function placesToDownload(app: App): Location[] {
  const set = app.resource.generatedBy;
  const ofSet = set
    ? remotesOf(set.unit).filter(({ entry }) => set.generatorUses.some((use) => use.entry === entry))
    : [];
  return [...remotesOf(app), ...ofSet].flatMap(({ at: { file, start, end }, isDownloaded }) =>
    isDownloaded ? [] : { file, start, end },
  );
}

/** The remotes of the apps that are declared in some files or deploy them, and of the apps below those. */
export function remotesNamedIn(model: RepositoryModel, covers: (file: string) => boolean = () => true): NamedRemote[] {
  const isAsked = (app: RenderUnit): boolean => isApp(app) && [app.origin.file, ...app.files].some(covers);
  return model.units.flatMap((unit) => {
    const remotes = remotesOf(unit);
    return remotes.length > 0 && lineageOf(unit).some(isAsked) ? remotes : remotes.filter(({ at }) => covers(at.file));
  });
}
