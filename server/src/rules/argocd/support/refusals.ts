import { at, headOf, keyOriginAt } from '../../../document/access';
import type { Related } from '../../rule';
import type { Refusal } from '../../../semantic/argocd/project-limits';
import type { Verdict } from '../../../semantic/argocd/projects';

/** Where a project says no: at the entry that denies, or at the list that lacks one. */
export function refusalPlace({ project, refusal }: Verdict<Refusal>, list: string): Related {
  return refusal.deniedBy
    ? { at: headOf(refusal.deniedBy) ?? project.origin, message: 'This entry denies it' }
    : { at: keyOriginAt(project.value, 'spec', list), message: `The project's ${list}` };
}
