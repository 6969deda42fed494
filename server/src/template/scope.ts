import type { Condition } from '../document/traced-text';
import { sameValue, unknown, type Value } from '../document/value';
import { NIL, TemplateFailure } from './data';

interface Variable {
  readonly name: string;
  value: Value;
  readonly declaredUnder: Condition | undefined;
}

/** The variables of one template invocation. */
export class Scope {
  private readonly variables: Variable[] = [];

  constructor(
    dot: Value,
    private readonly condition: () => Condition | undefined,
  ) {
    this.declare('$', dot);
  }

  declare(name: string, value: Value): void {
    this.variables.push({ name, value, declaredUnder: this.condition() });
  }

  /** An assignment that may not happen leaves the variable unknown. */
  assign(name: string, value: Value): void {
    const variable = this.find(name);
    if (!variable) throw new TemplateFailure(`undefined variable: ${name}`);
    const isCertain =
      variable.declaredUnder === this.condition() || (value.kind === 'scalar' && sameValue(value, variable.value));
    variable.value = isCertain ? value : unknown(value.origin);
  }

  get(name: string): Value {
    return this.find(name)?.value ?? NIL;
  }

  /** Runs a block, and forgets the variables that it declared. */
  block<T>(run: () => T): T {
    const count = this.variables.length;
    try {
      return run();
    } finally {
      while (this.variables.length > count) this.variables.pop();
    }
  }

  private find(name: string): Variable | undefined {
    return this.variables.findLast((variable) => variable.name === name);
  }
}
