import facts from '../../../schemas/argocd-releases.json';
import type { ResolvedVersion } from './floating';
import { isBeyondSchemas } from './schemas/kinds';
import { isInRange, parseVersion } from './version';

/** The largest file of a chart that Helm loads, from 3.17.3. */
export const HELM_FILE_BYTES = 5 * 2 ** 20;

export type HelmMajor = 3 | 4;

export interface HelmVersion {
  readonly major: HelmMajor;
  /** "3.19.4", if that much is known. */
  readonly exact?: string;
}

/** The Helm in Argo CD's image, as far as all these versions of it agree. */
export function helmOfArgo(versions: readonly ResolvedVersion[]): HelmVersion | undefined {
  const helms = versions.map(({ version, orNewer }): HelmVersion => {
    const [, shipped] = Object.entries(facts.helm).findLast(([since]) => isInRange(version, { since })) ?? [];
    const exact = orNewer || isBeyondSchemas('argocd', version) ? undefined : shipped;
    return { major: shipped?.startsWith('4') ? 4 : 3, exact };
  });
  const [first] = helms;
  if (!first || helms.some(({ major }) => major !== first.major)) return undefined;
  return helms.every(({ exact }) => exact === first.exact) ? first : { major: first.major };
}

/** Whether it is this release or a later one; `undefined` if that is not known. */
export function isHelmFrom(helm: HelmVersion | undefined, since: string): boolean | undefined {
  if (!helm) return undefined;
  const bounds = [0, Infinity].map((minor) => parseVersion(helm.exact ?? '') ?? { major: helm.major, minor });
  const [oldest, newest] = bounds.map((version) => isInRange(version, { since }));
  return oldest === newest ? oldest : undefined;
}

/** The template functions that this Helm is certain to lack, each with the version that brought it. */
export function functionsMissingFrom(helm: HelmVersion): Map<string, string> {
  return new Map(Object.entries(facts.helmFunctions).filter(([, since]) => isHelmFrom(helm, since) === false));
}
