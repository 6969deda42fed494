import { unknown } from '../document/value';
import type { ParsedTemplate } from './ast';
import { BranchPicker } from './branch-picker';
import { render } from './execution';
import { HELM_FUNCTIONS } from './functions/helm';
import type { Rendering } from './rendering';

const MAX_PASSES = 6;

/** Runs a template with everything unknown, as often as it takes to write out each branch, so its literal parts can be checked. */
export function renderPartially(template: ParsedTemplate, elidesSchemas = false): Rendering[] {
  const picker = new BranchPicker();
  const host = {
    functions: HELM_FUNCTIONS,
    templateNamed: (name: string) => template.defines.get(name),
    hasUnseenTemplates: true,
    isLenient: true,
    elidesSchemas,
  };
  const renderings: Rendering[] = [];
  do renderings.push(render(template, unknown(), host, picker));
  while (picker.nextPass() && renderings.length < MAX_PASSES && !renderings.at(-1)?.failure?.isLimit);
  return renderings;
}
