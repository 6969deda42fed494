import stored from '../../../schemas/eso-references.json';
import { fits } from '../document/access';
import type { Path } from '../document/value';

// What providers do with the `namespace` in a store's reference. Every path is below `spec.provider`.

/**
 * What a provider checks.
 * - `required`: a ClusterSecretStore must give it, and a SecretStore may only repeat its own. The webhook checks.
 * - `optional`: the same, but the webhook admits a ClusterSecretStore without it.
 * - `authority`: as `required`, for a certificate authority, and checked only when the store connects.
 * - `strictAuthority`: as `required`, and a SecretStore may not even repeat its own.
 */
type NamespaceDemand = keyof typeof stored.checks;

export interface ReferenceCheck {
  readonly demand: NamespaceDemand;
  /** The first version that checks it. A ClusterSecretStore has always needed it for an authority. */
  readonly since: string;
}

// The catch-all for authorities yields to the providers that are stricter.
const PRECEDENCE: readonly NamespaceDemand[] = ['strictAuthority', 'required', 'optional', 'authority'];

const isAmong = (patterns: readonly string[], path: Path): boolean => patterns.some((pattern) => fits(path, pattern));

function versionFor(byVersion: Readonly<Record<string, readonly string[]>>, path: Path): string | undefined {
  return Object.entries(byVersion).find(([, patterns]) => isAmong(patterns, path))?.[0];
}

/** `undefined` where we know of no check. */
export function checkOfReference(path: Path): ReferenceCheck | undefined {
  for (const demand of PRECEDENCE) {
    const since = versionFor(stored.checks[demand], path);
    if (since) return { demand, since };
  }
  return undefined;
}

/**
 * Whether a ClusterSecretStore that is admitted without the namespace then fails. The operator tries a store with no
 * ExternalSecret to take a namespace from, and only some providers put off their login. `if-alone`: the provider puts it
 * off for the sake of its other references, so this one works only if one of them has no namespace either.
 */
export function failureWithoutNamespace(path: Path): 'always' | 'if-alone' | undefined {
  if (isAmong(stored.neededToConnect, path)) return 'always';
  return isAmong(stored.neededIfAlone, path) ? 'if-alone' : undefined;
}

/** The version before which even a SecretStore read from the namespace that it names. */
export function crossedNamespacesBefore(path: Path, type: string | undefined): string | undefined {
  if (path.at(-1) === 'caProvider') return type === 'Secret' ? undefined : '2.4.0';
  return versionFor(stored.honouredBefore, path);
}
