import { headOf, rawTextAt } from '../../document/access';
import { isJson } from '../../document/json-syntax';
import { readEmbedded } from '../../document/read';
import { mapOrigins, opened, setIn } from '../../document/update';
import type { Mapping, Value } from '../../document/value';
import { strategicMerge } from '../kustomize/strategic-merge';
import { type SetFailure, unreadable } from './failures';

/** An Application with its filled `templatePatch`. Where that cannot be read, anything may be added to it. */
export function patched(application: Mapping, text: Value): Mapping {
  const [document] = readEmbedded(text);
  if (!document && text.kind === 'scalar') return application;
  if (document?.value?.kind !== 'map') return opened(application);
  const patch = setIn(document.maybe ? doubtful(document.value) : document.value, ['spec', 'project'], undefined);
  return strategicMerge(application, patch, 'replaced') ?? application;
}

function doubtful(patch: Mapping): Mapping {
  return mapOrigins(opened(patch), (origin) => ({ ...origin, maybe: true }));
}

/** Why Argo CD refuses a filled `templatePatch` that is known in full. */
export function faultOfPatch(text: Value): Pick<SetFailure, 'problem' | 'at'> | undefined {
  const whole = rawTextAt(text);
  const [document] = whole === undefined ? [] : readEmbedded(text);
  if (!whole || !document) return undefined;
  const { problem, value } = document;
  if (problem?.cause === 'syntax' && !problem.isIgnored)
    return { at: problem.at.via ?? problem.at, problem: `the filled templatePatch ${unreadable(problem)}` };
  const head = headOf(value);
  if (!head || value?.kind === 'unknown') return undefined;
  const at = head.via ?? head;
  if (value?.kind !== 'map')
    return { at, problem: `the filled templatePatch is ${value?.kind === 'list' ? 'a list' : 'text'} and not a map` };
  return /^\s*\{/.test(whole) && !isJson(whole)
    ? { at, problem: 'the filled templatePatch starts with { and is not JSON' }
    : undefined;
}
