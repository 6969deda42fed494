import stored from '../../../schemas/eso-references.json';
import type { Path } from '../document/value';
import { fitsPattern } from './path-patterns';

/**
 * What a provider demands of the `namespace` in a store's reference.
 * - `required`: a ClusterSecretStore must give it, and a SecretStore may only repeat its own. The webhook checks.
 * - `referent`: the same, but a ClusterSecretStore without it looks beside each ExternalSecret.
 * - `authority`: as `required`, for a certificate authority, and checked only when the store connects.
 * - `strictAuthority`: as `required`, and a SecretStore may not even repeat its own.
 * - `neededToConnect`: a ClusterSecretStore cannot connect without it, and a SecretStore ignores it.
 */
export type NamespaceDemand = keyof typeof stored;

export interface ReferenceCheck {
  readonly demand: NamespaceDemand;
  /** The first release that checks it. A ClusterSecretStore has always needed it for an authority. */
  readonly since: string;
}

// The catch-all for authorities yields to the providers that are stricter.
const PRECEDENCE: readonly NamespaceDemand[] = [
  'strictAuthority',
  'required',
  'referent',
  'authority',
  'neededToConnect',
];

const CHECKS = PRECEDENCE.flatMap((demand) =>
  Object.entries<string[]>(stored[demand]).flatMap(([since, patterns]) =>
    patterns.map((pattern) => ({ demand, since, steps: pattern.split('.') })),
  ),
);

/** For the reference at a path below `spec.provider`; `undefined` where we know of no check. */
export function checkOfReference(path: Path): ReferenceCheck | undefined {
  return CHECKS.find(({ steps }) => fitsPattern(steps, path));
}
