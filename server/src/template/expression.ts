import { isNull, unknown, type Value } from '../document/value';
import type { Command, Pipeline } from './ast';
import { type Call, dependingOn, type Functions, NIL, type Struct, TemplateFailure, truthOf } from './data';
import type { Scope } from './scope';

export interface Evaluation extends Call {
  readonly functions: Functions;
  readonly failsOnMissingKey: boolean;
}

export function evaluatePipeline(pipeline: Pipeline, dot: Value, scope: Scope, call: Evaluation): Value {
  let value: Value | undefined;
  for (const command of pipeline.commands) value = evaluateOperand(command, 0, value, dot, scope, call);
  return value ?? NIL;
}

/** Evaluates a pipeline and declares or assigns its variable. */
export function evaluateBinding(pipeline: Pipeline, dot: Value, scope: Scope, call: Evaluation): Value {
  const value = evaluatePipeline(pipeline, dot, scope, call);
  for (const name of pipeline.variables) {
    if (pipeline.assigns) scope.assign(name, value);
    else scope.declare(name, value);
  }
  return value;
}

/** The operand at `index`, called with those after it only if it heads the command. */
function evaluateOperand(
  command: Command,
  index: number,
  piped: Value | undefined,
  dot: Value,
  scope: Scope,
  call: Evaluation,
): Value {
  call.spend(1);
  const { term, fields } = command[index] ?? command[0];
  const called = index === 0 ? command : undefined;
  let value: Value;
  switch (term.type) {
    case 'function':
      if (term.name === 'and' || term.name === 'or')
        return shortCircuit(operandsOf(called, piped, dot, scope, call), term.name === 'or');
      value = callFunction(term.name, fields.length === 0 ? argumentsOf(called, piped, dot, scope, call) : [], call);
      break;
    case 'dot':
      value = dot;
      break;
    case 'variable':
      value = scope.get(term.name);
      break;
    case 'literal':
      value = term.value;
      break;
    case 'group':
      value = evaluateBinding(term.pipeline, dot, scope, call);
  }
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (isNull(value) && at > 0 && !call.isLenient)
      throw new TemplateFailure(`nil pointer evaluating interface {}.${field}`);
    const method = value.kind === 'map' && 'methods' in value ? own((value as Struct).methods, field) : undefined;
    value = method
      ? method(at === fields.length - 1 ? argumentsOf(called, piped, dot, scope, call) : [], call)
      : fieldOf(value, field, call);
  }
  return value;
}

function argumentsOf(
  command: Command | undefined,
  piped: Value | undefined,
  dot: Value,
  scope: Scope,
  call: Evaluation,
): Value[] {
  const args: Value[] = [];
  for (let index = 1; command && index < command.length; index++)
    args.push(evaluateOperand(command, index, undefined, dot, scope, call));
  if (piped) args.push(piped);
  return args;
}

/** The arguments, each evaluated only when it is needed. */
function operandsOf(
  command: Command | undefined,
  piped: Value | undefined,
  dot: Value,
  scope: Scope,
  call: Evaluation,
): (() => Value)[] {
  const operands = command
    ?.slice(1)
    .map((_, at) => () => evaluateOperand(command, at + 1, undefined, dot, scope, call));
  return [...(operands ?? []), ...(piped ? [() => piped] : [])];
}

function own(functions: Functions, name: string): Functions[string] | undefined {
  return Object.hasOwn(functions, name) ? functions[name] : undefined;
}

function callFunction(name: string, args: readonly Value[], call: Evaluation): Value {
  for (const arg of args) if (arg.kind === 'scalar' && typeof arg.value === 'string') call.spend(arg.value.length >> 5);
  const result = own(call.functions, name)?.(args, call) ?? unknown(dependingOn(args));
  if (result.kind === 'scalar' && typeof result.value === 'string') call.spend(result.value.length >> 6);
  if (result.kind === 'list') call.spend(result.items.length);
  return result;
}

function fieldOf(value: Value, field: string, call: Evaluation): Value {
  if (value.kind === 'list' || (value.kind === 'scalar' && value.value !== null)) {
    throw new TemplateFailure(`can't evaluate field ${field} of something that is not a map`);
  }
  if (call.failsOnMissingKey && value.kind === 'map' && !value.open && !value.entries.has(field)) {
    throw new TemplateFailure(`map has no entry for key "${field}"`);
  }
  return call.lookUp(value, field);
}

/** `and` and `or`: the first operand whose truth is `decisive`, else the last. */
function shortCircuit(operands: readonly (() => Value)[], decisive: boolean): Value {
  let doubt: Value | undefined;
  let value: Value = NIL;
  for (const operand of operands) {
    try {
      value = operand();
    } catch (error) {
      // Go may never have reached this operand.
      if (doubt && error instanceof TemplateFailure) return doubt;
      throw error;
    }
    const truth = truthOf(value);
    // After an unknown operand, `and` is still false; `or` is true, but with which value is not known.
    if (truth === decisive)
      return doubt && decisive && !(value.kind === 'scalar' && value.value === true) ? doubt : value;
    if (truth === undefined) doubt ??= unknown(value.origin);
  }
  return doubt ?? value;
}
