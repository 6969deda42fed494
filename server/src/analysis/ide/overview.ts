import { formatResolved } from '../../catalog/floating';
import type { VersionSource } from '../../catalog/versions';
import { FETCH, type Gap, GAP_KINDS, type GapKind } from '../../deployment/gaps';
import { type App, lineageOf, type RepositoryModel } from '../../deployment/model';
import { locationKey } from '../../document/origin';
import { sameValue } from '../../document/value';
import { standInsOf } from '../../semantic/argocd/branches';
import { fullValueOf } from '../../semantic/changes/compare';
import { secretsAround } from '../../semantic/sensitivity/known-secrets';
import { inheritedRisksOf, risksOf } from '../../semantic/sync-risks';
import { firstOfEach, groupBy } from '../../util/group-by';
import { lazy, memoize } from '../../util/memoize';
import { yamlOf } from '../diff/printed-fields';

/** An app, and the profiles under which it is the same. */
export interface ListedApp {
  readonly app: App;
  readonly profiles: readonly string[];
}

/** Every app of every tree, once for each way in which it is deployed. */
export function listApps({ trees }: RepositoryModel): ListedApp[] {
  const listed: { app: App; profiles: string[] }[] = [];
  for (const group of groupBy(
    trees.flatMap(({ apps }) => apps),
    (app) => `${locationKey(app.resource.origin)} ${app.name}`,
  ).values()) {
    const variants: typeof listed = [];
    for (const app of group) {
      const same = variants.find((variant) => sameValue(variant.app.resource.value, app.resource.value));
      const profiles = app.tree.profile === undefined ? [] : [app.tree.profile];
      if (same) same.profiles.push(...profiles);
      else variants.push({ app, profiles });
    }
    listed.push(...variants);
  }
  return listed;
}

/** A reason why what is shown of an app may not be all, or not quite it. */
export interface Doubt {
  readonly kind: GapKind;
  readonly verdict: 'Fails to render' | 'Not fully rendered';
  /** In a few words, and in full. */
  readonly summary: string;
  readonly message: string;
  readonly remedy: string | undefined;
  /** The remedy is a download, which an editor can start itself. */
  readonly needsDownload: boolean;
  /** Absent for values that were taken to be empty. */
  readonly gap: Gap | undefined;
}

export const doubtsOf = memoize((app: App): Doubt[] => {
  const sets = [app.resource.generatedBy ?? [], app.resources].flat();
  const all: { message: string; gap?: Gap; isGuess?: boolean }[] = [
    ...[...standInsOf(app), ...inheritedRisksOf(app), ...app.incomplete].map((gap) => ({ message: gap.message, gap })),
    ...app.assumptions.map((why) => ({ message: `${why}, so it counts as empty` })),
    ...sets.flatMap(({ name = '', generatedIncomplete }) =>
      generatedIncomplete.map((gap) => ({ message: `the ApplicationSet ${name} may make more: ${gap.message}`, gap })),
    ),
    ...lineageOf(app)
      .slice(1)
      .flatMap((unit) =>
        unit.assumptions.map((why) => ({
          message: `its Application may differ: ${why}`,
          isGuess: !unit.parent && !!unit.tree.profile,
        })),
      ),
    ...risksOf(app).map((gap) => ({ message: gap.message, gap })),
  ];
  const secrets = lazy(() => secretsAround([app]));
  return [...groupBy(all, ({ message }) => message)].map(([message, [{ gap, isGuess } = {}]]) => ({
    kind: gap?.kind ?? (isGuess ? 'guessed-values' : 'unread-values'),
    verdict: gap?.fails ? 'Fails to render' : 'Not fully rendered',
    summary: gap ? GAP_KINDS[gap.kind].title : 'values that are assumed',
    get message(): string {
      return secrets().hide(message);
    },
    remedy: gap?.remedy,
    needsDownload: gap?.remedy?.startsWith(FETCH) ?? false,
    gap,
  }));
});

export function doubtsAbout(app: App): string[] {
  return doubtsOf(app).map(({ message }) => message);
}

export function versionsInUse(model: RepositoryModel): VersionSource[] {
  const all = [model.versions, ...model.trees.flatMap(({ apps }) => apps.map(({ versions }) => versions))].flatMap(
    ({ sources }) => sources,
  );
  return firstOfEach(all, (source) => `${source.component} ${formatResolved(source)} ${locationKey(source.at)}`);
}

/** An app's manifests as YAML, with what is unknown marked and secrets hidden. */
export function renderApp(app: App): string {
  const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ');
  const secrets = secretsAround([app]);
  const documents = app.resources.map((resource) => {
    const text = yamlOf(secrets.shown(fullValueOf(resource)));
    return `---\n# ${oneLine(resource.file)}${resource.maybe ? ' (perhaps not deployed, or not like this)' : ''}\n${text}\n`;
  });
  const doubts = doubtsOf(app);
  const remedies = new Set(doubts.flatMap(({ remedy }) => remedy ?? []));
  const notes = [
    ...doubts.map(({ message }) => `Incomplete: ${message}`),
    ...[...remedies].map((one) => `Remedy: ${one}`),
  ];
  return [...notes.map((note) => `# ${oneLine(note)}\n`), ...documents].join('');
}
