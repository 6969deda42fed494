import { FETCH, type Gap, GAP_KINDS, type GapKind } from '../../deployment/gaps';
import { type App, lineageOf } from '../../deployment/model';
import { standInsOf } from '../../semantic/argocd/branches';
import { secretsAround } from '../../semantic/sensitivity/known-secrets';
import { inheritedRisksOf, risksOf } from '../../semantic/sync-risks';
import { groupBy } from '../../util/group-by';
import { lazy, memoize } from '../../util/memoize';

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
