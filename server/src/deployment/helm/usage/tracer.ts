import {
  type Command,
  literalText,
  type Node,
  type Operand,
  operandsIn,
  type Pipeline,
  type Template,
} from '../../../template/ast';
import { noteReadsInText, ReadNode } from './read-tree';

/** A dict or list that a template builds. `others` are the members whose keys are not known. */
interface Collection {
  readonly fields: ReadonlyMap<string, Data>;
  readonly others: Data;
}

/** Everything from the values that an expression could be, under any condition. Anything else is left out. */
type Data = readonly (ReadNode | Collection)[];

interface Variable {
  readonly name: string;
  data: Data;
  /** It holds a copy or a new dict, so merging into it changes nothing else. */
  readonly isFresh: boolean;
}

const MAX_STEPS = 1_000_000;
const MAX_DEPTH = 60;
const MAX_TURNS = 4;

const PASS_THROUGH = new Set(
  'deepCopy omit pick unset required default coalesce ternary and or compact uniq'.split(' '),
);
const TESTS = new Set('not empty all any kindIs kindOf typeIs typeOf default coalesce ternary and or'.split(' '));
const JOINS = new Set('append push prepend concat'.split(' '));

/** `mustMerge` is `merge`. */
const plainName = (name: string): string => name.replace(/^must(.)/, (_, letter: string) => letter.toLowerCase());

function union(all: readonly Data[]): Data {
  const members = new Set<Data[number]>();
  for (const data of all) for (const one of data) members.add(one);
  return [...members];
}

/** The templates do more than can be followed. */
export class TooMuchToTrace extends Error {}

/** Follows the values through every branch of a chart's templates, and marks what they could read. */
export class Tracer {
  /** The values of the chart that is being traced. */
  private root = new ReadNode();
  private variables: Variable[] = [];
  private readonly stack: Template[] = [];
  private readonly done = new Set<string>();
  private readonly ids = new Map<object, number>();
  private readonly collections = new Map<string, Collection>();
  private steps = 0;

  constructor(
    private readonly templates: ReadonlyMap<string, readonly Template[]>,
    private readonly hasUnseenTemplates: boolean,
  ) {}

  /** Helm's top-level object. */
  contextOf(values: ReadNode, subcharts: ReadonlyMap<string, Data>): Data {
    return this.collection(
      new Map([
        ['Values', [values]],
        ['Subcharts', this.collection(subcharts)],
      ]),
    );
  }

  trace(template: Template, root: ReadNode, dot: Data): void {
    this.root = root;
    this.invoke(template, dot);
  }

  private invoke(template: Template, dot: Data): void {
    const key = `${this.idOf(template)} ${this.idOf(this.root)} ${this.keyOf(dot)}`;
    if (this.done.has(key)) return;
    // A recursion could go to any depth of what it is given.
    if (this.stack.filter((one) => one === template).length > 1) return this.passOn(dot, 'Values');
    if (this.stack.length > MAX_DEPTH) throw new TooMuchToTrace();
    this.done.add(key);
    const outer = this.variables;
    this.variables = [{ name: '$', data: dot, isFresh: false }];
    this.stack.push(template);
    this.body(template.body, dot);
    this.stack.pop();
    this.variables = outer;
  }

  private body(nodes: readonly Node[], dot: Data): void {
    const { length } = this.variables;
    for (const node of nodes) {
      if (node.type === 'action') {
        const data = this.bind(node.pipeline, dot);
        if (node.pipeline.variables.length === 0) this.passOn(data);
      } else if (node.type === 'template')
        this.include([node.name], true, node.pipeline ? this.bind(node.pipeline, dot) : []);
      else if (node.type === 'choice' || node.type === 'range') this.block(node, dot);
    }
    this.variables.length = length;
  }

  private block(node: Node & { type: 'choice' | 'range' }, dot: Data): void {
    const { length } = this.variables;
    if (node.type === 'choice') {
      for (const { test, rebindsDot, body } of node.branches) {
        const tested = test ? this.bind(test, dot) : [];
        this.test(tested);
        this.body(body, rebindsDot ? tested : dot);
      }
    } else {
      const members = this.membersOf(this.pipeline(node.pipeline, dot));
      node.pipeline.variables.forEach((name, index, { length: count }) =>
        this.variables.push({ name, data: index === count - 1 ? members : [], isFresh: false }),
      );
      // What one turn assigns to an outer variable, the next may read.
      const outer = this.variables.slice(0, length);
      for (
        let turn = 1, before = '';
        before !== (before = outer.map(({ data }) => this.keyOf(data)).join(';')) || turn === 1;
        turn++
      ) {
        if (turn === MAX_TURNS) for (const { data } of outer) this.passOn(data, 'Values');
        if (turn > MAX_TURNS) break;
        this.body(node.body, members);
      }
      this.body(node.otherwise, dot);
    }
    this.variables.length = length;
  }

  private bind(pipeline: Pipeline, dot: Data): Data {
    const data = this.pipeline(pipeline, dot);
    for (const name of pipeline.variables) {
      const variable = pipeline.assigns ? this.variable(name) : undefined;
      if (variable) variable.data = union([variable.data, data]);
      else this.variables.push({ name, data, isFresh: makesFresh(pipeline) });
    }
    return data;
  }

  private variable(name: string): Variable | undefined {
    return this.variables.findLast((one) => one.name === name);
  }

  private pipeline({ commands }: Pipeline, dot: Data): Data {
    return commands.reduce<Data | undefined>((piped, command) => this.command(command, piped, dot), undefined) ?? [];
  }

  private command([head, ...operands]: Command, piped: Data | undefined, dot: Data): Data {
    if (++this.steps > MAX_STEPS) throw new TooMuchToTrace();
    const args = [...operands.map((operand) => this.command([operand], undefined, dot)), ...(piped ? [piped] : [])];
    const { term, fields } = head;
    if (term.type === 'function') return this.call(plainName(term.name), args, operands);
    // The arguments of a method.
    for (const data of args) this.passOn(data);
    noteReadsInText(literalText(head) ?? '', this.root);
    const start =
      term.type === 'dot'
        ? dot
        : term.type === 'group'
          ? this.bind(term.pipeline, dot)
          : term.type === 'variable'
            ? this.variable(term.name)?.data
            : [];
    return fields.reduce<Data>((data, field) => this.field(data, field), start ?? []);
  }

  private field(data: Data, key: string | undefined): Data {
    if (key === 'AsMap' || (data.length === 0 && key !== 'Values')) return data;
    if (key === 'YAML' || key === 'Table' || key === 'PathValue') this.passOn(data);
    const found = data.map((one): Data => {
      if (one instanceof ReadNode) return [one.child(key)];
      return [...(key === undefined ? [...one.fields.values()].flat() : (one.fields.get(key) ?? [])), ...one.others];
    });
    // The top-level object may have come by a way that is not followed.
    return union(key === 'Values' && found.every(({ length }) => length === 0) ? [[this.root]] : found);
  }

  private call(name: string, args: readonly Data[], operands: readonly Operand[]): Data {
    const [first = [], second = []] = args;
    const keyAt = (index: number): string | undefined => keyIn(operands[index]);
    if (TESTS.has(name)) args.forEach((data) => this.test(data));
    if (name === 'pick') for (let index = 1; index < args.length; index++) this.field(first, keyAt(index));
    if (name === 'ternary') return union([first, second]);
    if (PASS_THROUGH.has(name)) return union(args);
    if (TESTS.has(name)) return [];
    if (JOINS.has(name))
      return this.collection(
        new Map(),
        name === 'concat' ? this.membersOf(union(args)) : union([this.membersOf(first), second]),
      );
    switch (name) {
      case 'list':
      case 'tuple':
        return this.collection(new Map(args.map((data, index) => [String(index), data])));
      case 'dict':
        return this.dict(args, keyAt);
      case 'first':
        return this.field(first, '0');
      case 'last':
        return this.field(first, undefined);
      case 'hasKey':
        return this.field(first, keyAt(1)).slice(0, 0);
      case 'index':
      case 'get':
        return args.slice(1).reduce((data, _, index) => this.field(data, keyAt(index + 1)), first);
      case 'dig':
        return union([
          args.slice(0, -2).reduce((data, _, index) => this.field(data, keyAt(index)), args.at(-1) ?? []),
          args.at(-2) ?? [],
        ]);
      case 'pluck':
        return this.collection(new Map(), this.field(union(args.slice(1)), keyAt(0)));
      case 'set':
        this.store(args[2] ?? [], this.field(first, keyAt(1)));
        return first;
      case 'merge':
      case 'mergeOverwrite':
        return this.merge(args, operands[0]);
      case 'include':
        this.include(fragmentsOf(operands[0]), literalText(operands[0]) !== undefined, second);
        return [];
      case 'tpl':
        // What the text reads of `.Values` is found in the text.
        for (const data of args) this.passOn(data, 'Values');
        return [];
      default:
        for (const data of args) this.passOn(data);
        return [];
    }
  }

  private dict(args: readonly Data[], keyAt: (index: number) => string | undefined): Data {
    const fields = new Map<string, Data>();
    const others: Data[] = [];
    for (let index = 0; index < args.length; index += 2) {
      const [key, data = []] = [keyAt(index), args[index + 1]];
      if (key === undefined) others.push(data);
      else fields.set(key, data);
    }
    return this.collection(fields, union(others));
  }

  private merge(args: readonly Data[], target: Operand | undefined): Data {
    const merged = union(args);
    const { term, fields } = target ?? {};
    const variable = term?.type === 'variable' && fields?.length === 0 ? this.variable(term.name) : undefined;
    if (variable?.isFresh) variable.data = merged;
    else if (!(
      term?.type === 'function' ||
      (term?.type === 'group' && fields?.length === 0 && makesFresh(term.pipeline))
    ))
      this.store(merged, args[0] ?? []);
    return merged;
  }

  /** What is put into a map that others hold may be read through them in any way, unless it was there already. */
  private store(data: Data, present: Data): void {
    this.passOn(
      data.filter((one) => !present.includes(one)),
      'Values',
    );
  }

  /** A computed name may be that of any template that has all its literal parts. */
  private include(fragments: readonly string[], isLiteral: boolean, dot: Data): void {
    const names = isLiteral
      ? fragments
      : [...this.templates.keys()].filter((name) => fragments.every((part) => name.includes(part)));
    const called = names.flatMap((name) => this.templates.get(name) ?? []);
    if (called.length === 0 || (this.hasUnseenTemplates && !isLiteral)) this.passOn(dot);
    for (const template of called) this.invoke(template, dot);
  }

  private membersOf(data: Data): Data {
    this.passOn(data.filter((one) => one instanceof ReadNode));
    return this.field(
      data.filter((one) => !(one instanceof ReadNode)),
      undefined,
    );
  }

  private test(data: Data): void {
    for (const one of data) if (one instanceof ReadNode) one.isTested = true;
  }

  private passOn(data: Data, exceptField?: string): void {
    if (data.length === 0) return;
    const pending = new Set(data);
    for (const one of pending) {
      this.steps++;
      if (one instanceof ReadNode) one.isWhole = true;
      else
        for (const [key, members] of [...one.fields, ['', one.others] as const])
          if (key !== exceptField) members.forEach((member) => pending.add(member));
    }
  }

  /** Equal collections are one object, so that a helper is traced once for each distinct argument. */
  private collection(fields: ReadonlyMap<string, Data>, others: Data = []): Data {
    const filled = [...fields].filter(([, data]) => data.length > 0);
    if (filled.length + others.length === 0) return [];
    const key = JSON.stringify([filled.map(([name, data]) => [name, this.keyOf(data)]), this.keyOf(others)]);
    const found = this.collections.get(key) ?? { fields: new Map(filled), others };
    this.collections.set(key, found);
    return [found];
  }

  private keyOf(data: Data): string {
    this.steps += data.length;
    return data.map((one) => this.idOf(one)).join();
  }

  private idOf(object: object): number {
    if (!this.ids.has(object)) this.ids.set(object, this.ids.size);
    return this.ids.get(object) ?? 0;
  }
}

function keyIn(operand: Operand | undefined): string | undefined {
  const constant = operand?.term.type === 'literal' ? operand.term.value : undefined;
  return constant?.kind === 'scalar' ? String(constant.value) : undefined;
}

function makesFresh({ commands }: Pipeline): boolean {
  const term = commands.at(-1)?.[0].term;
  return term?.type === 'function' && ['dict', 'deepCopy', 'fromYaml'].includes(plainName(term.name));
}

/** The literal parts of a name such as `(printf "%s/config.yaml" $.Template.BasePath)`. */
function fragmentsOf(operand: Operand | undefined): string[] {
  if (operand?.term.type !== 'group') return [literalText(operand) ?? []].flat();
  const { pipeline } = operand.term;
  const isJoined = [...operandsIn(pipeline)].every(
    ({ term }) => term.type !== 'function' || term.name.startsWith('print'),
  );
  return isJoined
    ? (pipeline.commands[0] ?? []).flatMap((part) => literalText(part)?.split(/%[-+# \d.]*\w/) ?? [])
    : [];
}
