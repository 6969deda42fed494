import { formatPath } from '../../../../document/access';
import { EXTERNAL_SECRET_TYPES, inSpec } from '../../../../semantic/eso/kinds';
import { resolve } from '../../../../semantic/references/resolve';
import type { CursorContext, Provider } from '../provider';
import { referenceAt } from '../references';
import { describeSecret } from './describe-secret';

/** The Secret that an ExternalSecret writes, seen from the ExternalSecret and from whatever reads it. */
export const secretProvider: Provider = {
  hover(cursor) {
    const reference = referenceAt(cursor)?.reference;
    const [target] = reference?.target.type === 'Secret' ? resolve(reference) : [];
    const writer = target?.resource ?? (isOnOwnSecret(cursor) ? cursor.resource : undefined);
    return writer && EXTERNAL_SECRET_TYPES.includes(writer.type) ? describeSecret(writer) : undefined;
  },
};

function isOnOwnSecret({ resource, path, on }: CursorContext): boolean {
  if (!resource || !EXTERNAL_SECRET_TYPES.includes(resource.type)) return false;
  const places =
    on === 'key' ? [inSpec(resource, 'target')] : [['kind'], ['metadata', 'name'], inSpec(resource, 'target', 'name')];
  return places.some((place) => formatPath(place) === formatPath(path));
}
