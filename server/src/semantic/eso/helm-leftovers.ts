import type { Resource } from '../../deployment/model';
import { tracedFrom } from '../../document/traced-text';
import { type Action, type Node, nodesIn, TemplateSyntaxError } from '../../template/ast';
import { parseTemplate } from '../../template/parser';
import { memoize } from '../../util/memoize';
import { functionOf, readsOf, stringOf } from './key-reads';
import { fetchedKeysOf } from './keys';
import { type OperatorTemplate, templatesOf } from './templates';

/** An action that prints another action as text, as one does to get it past Helm. */
export interface Escape {
  readonly action: Action;
  readonly inner: string;
}

function printedText(node: Node): string | undefined {
  const [command, ...others] =
    node.type === 'action' && node.pipeline.variables.length === 0 ? node.pipeline.commands : [];
  if (!command || others.length > 0) return undefined;
  const isPrint = command.length === 2 && ['print', 'printf'].includes(functionOf(command[0]) ?? '');
  return isPrint || command.length === 1 ? stringOf(command.at(-1)) : undefined;
}

const readsNothing = memoize((resource: Resource) =>
  templatesOf(resource).every(({ reads }) => reads?.keys.length === 0 && !reads.usesAll),
);

/** A Secret may well hold another program's template, so an escape counts only if it reads what this one fetches. */
export function leftoverEscapesOf({ parsed, resource, holder, input, text }: OperatorTemplate): Escape[] {
  if (parsed instanceof TemplateSyntaxError || input !== 'fetched') return [];
  const { known, isOpen } = fetchedKeysOf(resource);

  return [...nodesIn(parsed.body)].flatMap((action) => {
    const inner = printedText(action);
    const template = inner?.includes('{{') ? parseTemplate(tracedFrom(inner)) : undefined;
    if (action.type !== 'action' || inner === undefined || !template || template instanceof TemplateSyntaxError)
      return [];
    const { keys } = readsOf(template.body);
    const isWholeValue = text.trim() === text.slice(action.start, action.end) && template.body.length === 1;
    const isForOperator =
      keys.every(({ fields }) => fields.length === 1) &&
      (keys.every(({ fields: [key = ''] }) => known.has(key)) || (isOpen && isWholeValue && readsNothing(holder)));
    return keys.length > 0 && isForOperator ? { action, inner } : [];
  });
}
