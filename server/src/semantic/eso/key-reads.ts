import { type Extent, literalText, type Node, type Operand, type Pipeline } from '../../template/ast';
import { memoize } from '../../util/memoize';

/** A place where a template takes a field from its input: `.a.b`, `$.a` or `index . "a"`. */
export interface KeyRead extends Extent {
  readonly fields: readonly string[];
  readonly viaIndex: boolean;
  /** It may not be evaluated. */
  readonly isConditional: boolean;
  /** The action or block that has it. */
  readonly node: Node;
}

export interface Reads {
  readonly keys: readonly KeyRead[];
  /** The same from a dot that `with` or `range` has set, which is therefore not the input. */
  readonly rebound: readonly KeyRead[];
  /** The input is also used as a whole, so any key may be read. */
  readonly usesAll: boolean;
  readonly pipelines: readonly Pipeline[];
}

interface Position {
  readonly isDotInput: boolean;
  readonly isConditional: boolean;
}

export function functionOf(operand: Operand | undefined): string | undefined {
  return operand?.term.type === 'function' ? operand.term.name : undefined;
}

export function stringOf(operand: Operand | undefined): string | undefined {
  return literalText(operand);
}

/** What the nodes of a template read of their input. */
export function readsOf(body: readonly Node[]): Reads {
  const keys: KeyRead[] = [];
  const rebound: KeyRead[] = [];
  const pipelines: Pipeline[] = [];
  let usesAll = false;

  const visitPipeline = (pipeline: Pipeline, node: Node, position: Position): void => {
    pipelines.push(pipeline);
    const isInput = ({ term }: Operand): boolean =>
      term.type === 'dot' ? position.isDotInput : term.type === 'variable' && term.name === '$';
    for (const command of pipeline.commands) {
      const [head, subject, key] = command;
      const indexed =
        functionOf(head) === 'index' && subject?.fields.length === 0 && isInput(subject) ? stringOf(key) : undefined;
      if (key && indexed !== undefined) {
        keys.push({ ...position, start: key.start, end: key.end, fields: [indexed], viaIndex: true, node });
        continue;
      }
      const shortCircuits = functionOf(head) === 'and' || functionOf(head) === 'or';
      for (const [index, operand] of command.entries()) {
        const isConditional = position.isConditional || (shortCircuits && index > 1);
        const { term, fields, start, end } = operand;
        const read = { start, end, fields, viaIndex: false, isConditional, node };
        if (term.type === 'group') visitPipeline(term.pipeline, node, { ...position, isConditional });
        else if (isInput(operand) && fields.length === 0) usesAll = true;
        else if (isInput(operand)) keys.push(read);
        else if (term.type === 'dot' && fields.length > 0) rebound.push(read);
      }
    }
  };

  const visitBody = (nodes: readonly Node[], position: Position): void => {
    const inner = (rebindsDot: boolean): Position => ({
      isDotInput: position.isDotInput && !rebindsDot,
      isConditional: true,
    });
    for (const node of nodes) {
      if ('pipeline' in node && node.pipeline) visitPipeline(node.pipeline, node, position);
      if (node.type === 'range') {
        visitBody(node.body, inner(true));
        visitBody(node.otherwise, inner(false));
      }
      for (const [index, { test, rebindsDot, body: branch }] of node.type === 'choice' ? node.branches.entries() : []) {
        if (test) visitPipeline(test, node, index === 0 ? position : inner(false));
        visitBody(branch, inner(rebindsDot));
      }
    }
  };

  visitBody(body, { isDotInput: true, isConditional: false });
  return { keys, rebound, usesAll, pipelines };
}

export const testedKeysIn = memoize(
  ({ keys }: Reads) =>
    new Set(keys.filter(({ viaIndex, node }) => viaIndex && node.type === 'choice').map(({ fields }) => fields[0])),
);
