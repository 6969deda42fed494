import { isCrdText } from '../../document/crd-schemas';
import {
  type Command,
  literalText,
  type Node,
  type Operand,
  type ParsedTemplate,
  type Pipeline,
  type Template,
  TemplateSyntaxError,
} from '../../template/ast';
import { lazy } from '../../util/memoize';
import { templateOf } from '../../workspace/documents';
import { query, type Snapshot } from '../../workspace/snapshot';
import { secretsInText } from './in-text';
import { SECRET_KEY_HINT } from './keys';
import { joined, overlapping, type Range, shifted } from './ranges';
import { topZone } from './zone';

// Rendering tells nothing of a branch that is not taken, or of a chart that fails, so this reads the templates instead.

/** A part of the chart's root context that an expression may hold, under the keys of the `dict`s that wrap it. */
interface Source {
  readonly path: readonly string[];
  readonly under: readonly string[];
}

interface Scope {
  readonly dot: readonly Source[];
  readonly variables: Map<string, readonly Source[]>;
  /** The helpers that are being followed. */
  readonly calls: readonly string[];
}

const ROOT: readonly Source[] = [{ path: [], under: [] }];
const MAX_STEPS = 20_000;
const MAX_CALL_DEPTH = 12;
const MAX_SOURCES = 200;
/** Their result holds none of their arguments. */
const TESTS = /^(?:eq|ne|lt|le|gt|ge|not|empty|len|has\w*|contains|kindIs|typeIs|lookup|keys|fail|rand\w+)$/;

/** The dotted paths of the Helm values that some templates print into secrets, on whichever branch. */
export function valuesPrintedIntoSecrets(snapshot: Snapshot, files: readonly string[]): readonly string[] {
  return files.length === 0 ? [] : snapshot.ask(printedBy, files.join('\0'));
}

/** Once for all the apps of a chart. */
const printedBy = query((snapshot, list: string): readonly string[] => {
  const files = list.split('\0');
  const parsed = (file: string): ParsedTemplate | undefined => {
    const template = templateOf(snapshot, file);
    return template instanceof TemplateSyntaxError ? undefined : template;
  };
  const helpers = lazy(() => new Map(files.flatMap((file) => [...(parsed(file)?.defines ?? [])])));
  return files.flatMap((file) => {
    const places = snapshot.ask(secretPlacesIn, file);
    if (places.length === 0) return [];
    const template = parsed(file);
    if (!template) {
      const written = places.map(({ start, end }) => snapshot.text(file)?.slice(start, end)).join('\n');
      return [...written.matchAll(/\.Values\.([\w.]+)/g)].map(([, path = '']) => path);
    }
    const tracer = new Tracer(helpers);
    return [template, ...template.defines.values()]
      .flatMap(({ body }) => tracer.printedBy(body, scopeOf(ROOT, []), (node) => overlapping(places, node).length > 0))
      .flatMap(({ path: [top, ...path] }) => (top === 'Values' && path.length > 0 ? path.join('.') : []));
  });
});

const secretPlacesIn = query((snapshot, file: string): readonly Range[] => {
  const places: Range[] = [];
  const text = snapshot.text(file) ?? '';
  let offset = 0;
  // CRDs are most of the bytes of many charts, and only describe secrets.
  for (const part of isCrdText(text) ? text.split(/^(?=---\s)/m) : [text]) {
    const isOnlyCrd = isCrdText(part) && !/^kind: *["']?\w*Secret\b/m.test(part);
    if (!isOnlyCrd && part.includes('{{') && SECRET_KEY_HINT.test(part))
      secretsInText(part, topZone(), { onValue: (place) => places.push(...shifted([place], offset)) });
    offset += part.length;
  }
  return joined(places);
});

function scopeOf(dot: readonly Source[], calls: readonly string[]): Scope {
  return { dot, variables: new Map([['$', dot]]), calls };
}

function fieldOf(sources: readonly Source[], field: string): Source[] {
  return sources.flatMap(({ path, under: [first, ...under] }) =>
    first === undefined ? { path: [...path, field], under } : first === field ? { path, under } : [],
  );
}

/** Follows values through variables, `with`, `range` and helpers. An item of a list has the path of its list. */
class Tracer {
  private steps = 0;

  constructor(private readonly helpers: () => ReadonlyMap<string, Template>) {}

  printedBy(body: readonly Node[], scope: Scope, counts: (node: Node) => boolean): readonly Source[] {
    const within = (nodes: readonly Node[], dot: readonly Source[]): readonly Source[] =>
      this.printedBy(nodes, { ...scope, dot }, counts);
    return body.flatMap((node) => {
      switch (node.type) {
        case 'action':
          if (node.pipeline.variables.length === 0) return counts(node) ? this.pipeline(node.pipeline, scope) : [];
          this.pipeline(node.pipeline, scope);
          return [];
        case 'template':
          return counts(node)
            ? this.call(node.name, node.pipeline ? this.pipeline(node.pipeline, scope) : [], scope)
            : [];
        case 'range':
          return [...within(node.body, this.pipeline(node.pipeline, scope)), ...within(node.otherwise, scope.dot)];
        case 'choice':
          return node.branches.flatMap(({ test, rebindsDot, body }) => {
            const tested = test && (rebindsDot || test.variables.length > 0) ? this.pipeline(test, scope) : [];
            return within(body, rebindsDot ? tested : scope.dot);
          });
        default:
          return [];
      }
    });
  }

  private call(name: string | undefined, argument: readonly Source[], { calls }: Scope): readonly Source[] {
    const helper = name === undefined ? undefined : this.helpers().get(name);
    if (name === undefined || !helper) return argument;
    if (calls.includes(name) || calls.length > MAX_CALL_DEPTH || this.steps > MAX_STEPS) return argument;
    return this.printedBy(helper.body, scopeOf(argument, [...calls, name]), () => true);
  }

  private pipeline({ commands, variables, assigns }: Pipeline, scope: Scope): readonly Source[] {
    this.steps++;
    let result: readonly Source[] | undefined;
    for (const command of commands) result = this.command(command, result, scope).slice(0, MAX_SOURCES);
    const [name, sources = []] = [variables.at(-1), result];
    if (name !== undefined)
      scope.variables.set(name, [...sources, ...((assigns && scope.variables.get(name)) || [])].slice(0, MAX_SOURCES));
    return sources;
  }

  private command([head, ...rest]: Command, piped: readonly Source[] | undefined, scope: Scope): readonly Source[] {
    if (head.term.type !== 'function') return this.operand(head, scope);
    const { name } = head.term;
    if (TESTS.test(name)) return [];
    const given = [...rest.map((operand) => this.operand(operand, scope)), ...(piped ? [piped] : [])];
    const [first = [], second = []] = given;
    switch (name) {
      case 'include':
        return this.call(literalText(rest[0]), second, scope);
      case 'index':
      case 'get':
        return rest.flatMap((key, at) => (at > 0 && literalText(key)) || []).reduce(fieldOf, first);
      case 'dig':
        return rest
          .flatMap((key, at) => (at < given.length - 2 && literalText(key)) || [])
          .reduce(fieldOf, given.at(-1) ?? []);
      case 'dict':
        return given.flatMap((sources, at) => {
          const key = literalText(rest[at - 1]);
          return key === undefined ? sources : sources.map(({ path, under }) => ({ path, under: [key, ...under] }));
        });
      case 'tpl':
        return first;
      case 'ternary':
        return [...first, ...second];
      default:
        return given.flat();
    }
  }

  private operand({ term, fields }: Operand, scope: Scope): readonly Source[] {
    if (term.type === 'dot') return fields.reduce(fieldOf, scope.dot);
    if (term.type === 'variable') return fields.reduce(fieldOf, scope.variables.get(term.name) ?? []);
    return term.type === 'group' ? fields.reduce(fieldOf, this.pipeline(term.pipeline, scope)) : [];
  }
}
