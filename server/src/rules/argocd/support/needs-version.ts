import { isOlderThanKnown } from '../../../catalog/version';
import type { Location } from '../../../document/origin';
import type { Problem, RuleContext } from '../../rule';

interface Feature {
  readonly what: string;
  readonly since: string;
  readonly at: Location;
  /** What an older version does. */
  readonly otherwise?: string;
  readonly wayOut?: string;
}

/** Whoever uses a new feature most likely has it, so it takes a known older version to make this a warning. */
export function needsVersion(feature: Feature, { versions }: RuleContext): Problem {
  const { what, since, at, otherwise = 'ignores it', wayOut = 'Upgrade, or do without it.' } = feature;
  return {
    at,
    severity: versions.sourcesOf('argocd').length > 0 ? 'warning' : 'info',
    message: `${what} needs Argo CD ${since.replace(/^(\d+\.\d+)\.0$/, '$1')}; an older version ${otherwise}. ${wayOut}`,
    inVersions: { argocd: { before: since } },
  };
}

/** Whether a name that the facts lack may simply be newer or older than they are. */
export function isBeyondTheFacts({ versions }: RuleContext): boolean {
  return (
    versions.isBeyondData('argocd', 'behaviour') ||
    versions.candidates('argocd').some((version) => isOlderThanKnown('argocd', version))
  );
}
