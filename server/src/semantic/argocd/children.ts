import { APPLICATION } from '../../deployment/kinds';
import type { App, RenderUnit, Resource } from '../../deployment/model';
import { firstStepOf, isCompared } from '../../deployment/sync/order';
import { at } from '../../document/access';
import type { Origin } from '../../document/origin';
import { memoize } from '../../util/memoize';
import { hasCustomHealthCheck } from './health-checks';

/** An app, with the resource by which its parent orders it: its Application or ApplicationSet. */
export interface Child {
  readonly app: App;
  readonly declaration: Resource;
  readonly wave: number;
}

/** By app; none if they are all in one wave. */
export const orderedChildrenOf = memoize(({ resources }: RenderUnit): ReadonlyMap<RenderUnit, Child> => {
  const children = resources.flatMap((declaration) =>
    [declaration, ...declaration.generated].flatMap(({ app, maybe }) => {
      const wave = app && !maybe && isCompared(declaration) ? firstStepOf(declaration)?.wave : undefined;
      return app && wave !== undefined ? { app, declaration, wave } : [];
    }),
  );
  const isOrdered = new Set(children.map(({ wave }) => wave)).size > 1;
  return new Map(isOrdered ? children.map((child) => [child.app, child]) : []);
});

/** What becomes of a child whose sync needs a later wave. Its parent waits for it only if Applications have a health check. */
export function outcomeFor({ app, declaration }: Child): { severity: 'warning' | 'info'; outcome: string } {
  return declaration.type === APPLICATION && hasCustomHealthCheck(app.tree, APPLICATION) === true
    ? { severity: 'warning', outcome: 'fails, and holds up the waves after it' }
    : { severity: 'info', outcome: 'fails until that wave has come' };
}

/** What to move so that a child comes in another wave: its Application, or what makes a generator give its folder. */
export function entryOf({ app }: Child): Origin {
  return (app.resource.generatedBy && at(app.sources[0]?.value, 'path')?.origin) ?? app.origin;
}
