import type { Resource } from '../../../deployment/model';
import { type Fix, set } from '../../fix';
import { templatePathOf } from '../../../semantic/eso/kinds';
import { keyOriginAt } from '../../../document/access';
import type { Related } from '../../rule';
import type { OperatorTemplate } from '../../../semantic/eso/templates';

export function keepFetchedKeys(resource: Resource): Fix {
  return {
    title: 'Keep all fetched keys too, with mergePolicy Merge',
    safe: false,
    intents: [set(resource, [...templatePathOf(resource), 'mergePolicy'], 'Merge')],
  };
}

/** What a problem in a ConfigMap needs to say who reads it. */
export function readerOf({ resource, holder }: OperatorTemplate): Related[] {
  if (resource === holder) return [];
  const at = keyOriginAt(resource.value, ...templatePathOf(resource), 'templateFrom');
  return [{ at, message: `This ${resource.kind} has the operator run it as a template` }];
}

/** Advice for an action that may belong to the program that reads the Secret. */
export const ESCAPE_ADVICE = "If the action is another program's, escape it, as in {{ `{{ .Status }}` }}.";
