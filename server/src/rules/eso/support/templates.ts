import type { Resource } from '../../../deployment/model';
import { keyOriginAt } from '../../../document/access';
import { templatePathOf } from '../../../semantic/eso/kinds';
import type { OperatorTemplate } from '../../../semantic/eso/templates';
import { type Fix, set, unsafeFix } from '../../fix';
import type { Related } from '../../rule';

export function keepFetchedKeys(resource: Resource): Fix {
  return unsafeFix(
    'Keep all fetched keys too, with mergePolicy Merge',
    set(resource, [...templatePathOf(resource), 'mergePolicy'], 'Merge'),
  );
}

/** What a problem in a ConfigMap needs to say who reads it. */
export function readerOf({ resource, holder }: OperatorTemplate): Related[] {
  if (resource === holder) return [];
  const at = keyOriginAt(resource.value, ...templatePathOf(resource), 'templateFrom');
  return [{ at, message: `This ${resource.kind} has the operator run it as a template` }];
}

/** Advice for an action that may belong to the program that reads the Secret. */
export const ESCAPE_ADVICE = "If the action is another program's, escape it, as in {{ `{{ .Status }}` }}.";
