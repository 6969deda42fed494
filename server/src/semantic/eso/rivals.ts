import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import type { Resource } from '../../deployment/model';
import { isCompared } from '../../deployment/sync/order';
import { byName } from '../lookup';
import { placeKeyOf, placeOf } from '../places';
import type { Target } from './targets';
import { isDeployed } from '../certainty';

/** The manifest, if there is one, that certainly declares the very Secret that an ExternalSecret writes. */
export function manifestOfTarget(target: Target): Resource | undefined {
  const secrets = target.name === undefined ? undefined : byName(target.resource.unit.tree, 'Secret').get(target.name);
  const key = placeKeyOf(target);
  return secrets && key !== undefined ? comparedByPlace(secrets).get(key)?.[0] : undefined;
}

const comparedByPlace = memoize((secrets: readonly Resource[]) =>
  groupBy(secrets.filter(isDeployed).filter(isCompared), (secret) => placeKeyOf(placeOf(secret))),
);
