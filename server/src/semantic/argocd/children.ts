import { APPLICATION } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { firstStepOf, isCompared } from '../../../deployment/sync/order';
import { hasCustomHealthCheck } from '../../../semantic/argocd/health-checks';

/** An app, with the resource by which its parent orders it: its Application or ApplicationSet. */
export interface Child {
  readonly app: App;
  readonly declaration: Resource;
  readonly wave: number;
}

export function childrenOf({ resources }: App): Child[] {
  return resources.flatMap((declaration) =>
    [declaration, ...declaration.generated].flatMap(({ app, maybe }) => {
      const wave = app && !maybe && isCompared(declaration) ? firstStepOf(declaration)?.wave : undefined;
      return app && wave !== undefined ? { app, declaration, wave } : [];
    }),
  );
}

/** What becomes of a child whose sync needs a later wave. Its parent waits for it only if Applications have a health check. */
export function outcomeFor({ app, declaration }: Child): { severity: 'warning' | 'info'; outcome: string } {
  return declaration.type === APPLICATION && hasCustomHealthCheck(app.tree, APPLICATION) === true
    ? { severity: 'warning', outcome: 'fails, and holds up the waves after it' }
    : { severity: 'info', outcome: 'fails until that wave has come' };
}
