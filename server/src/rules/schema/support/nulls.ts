import { TYPE_NAMES } from '../../../catalog/schemas';
import { isBuiltInGroup } from '../../../deployment/kinds';
import type { Resource } from '../../../deployment/model';
import { isAppliedServerSide } from '../../../deployment/sync/options';
import { keyOriginAt } from '../../../document/access';
import { hasUnreadCrd } from '../../../semantic/argocd/api-providers';
import { blankKeysOf } from '../../../semantic/blanks';
import { isCertain } from '../../../semantic/certainty';
import { judgementFix, remove } from '../../fix';
import type { Problem, RuleContext } from '../../rule';
import { placeOfDrift } from '../../support/drift';
import { subjectName } from '../../support/field-wording';
import { isNeverApplied, mayBeDefaulted } from './moot';
import { hedged } from './target';
import { schemaFor } from './violations';

/** The API server drops the nulls of a custom resource as it decodes one, which server-side apply goes around. */
export function* refusedNulls(resource: Resource, context: RuleContext): Generator<Problem> {
  const blanks = isBuiltInGroup(resource.group) ? [] : blankKeysOf(resource).filter(([top]) => top !== 'metadata');
  if (blanks.length === 0) return;
  const { owner } = resource;
  if (!owner || !isAppliedServerSide(resource) || !isCertain(resource, 'complete') || isNeverApplied(resource)) return;
  if (mayBeDefaulted(resource)) return;
  const { target, root } = schemaFor(resource, context) ?? {};
  if (!target || !root || (target.definitions && hasUnreadCrd(resource, target.definitions.crds))) return;
  for (const path of blanks) {
    const { type, nullable, default: given } = root.at(path)?.facts ?? {};
    // What is required is for schema/missing-field.
    const isRequired = root.at(path.slice(0, -1))?.facts.required?.includes(String(path.at(-1)));
    if (!type || type === 'int-or-string' || nullable || given !== undefined || isRequired) continue;
    const { at, isOwn } = placeOfDrift(owner, keyOriginAt(resource.value, ...path));
    yield hedged(target, {
      at,
      message: `${subjectName(path)} must be ${TYPE_NAMES[type]}, not blank, so under ServerSideApply this ${resource.kind} is refused ("must be of type ${type}"). Give it a value, or leave it out.`,
      restsOnAbsence: true,
      cause: isOwn ? undefined : 'chart',
      // {} may have been meant, which turns something on.
      fixes: isOwn && !resource.template ? [judgementFix(`Remove ${path.at(-1)}`, remove(resource, path))] : [],
    });
  }
}
