import { isJqFunction } from '../../catalog/jq-functions';
import { EACH, type FieldPath } from './field-paths';
import { JqSyntaxError, type JqToken, tokenizeJq } from './jq-lexer';

// Follows gojq's grammar, and where its versions differ, the most lenient: what is refused here is refused by all.
// Nothing is ever run.

/** The fields that a piece of jq selects in its input; `undefined` if it does more than select. */
type Selection = readonly FieldPath[] | undefined;

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 100;
const MAX_PATHS = 100;
const ITSELF: Selection = [{ steps: [], isFiltered: false }];
const OPERATORS = new Set('// = |= += -= *= /= %= //= or and == != < <= > >= + - * / %'.split(' '));
const KEYWORDS = new Set('or and module import include def as then elif else end catch'.split(' '));

class TooDeep extends Error {}

/** Why Argo CD, which pastes an expression into `del(…)`, cannot compile it; `undefined` if it may. */
export function jqError(expression: string): string | undefined {
  const result = parse(`del(${expression})`);
  return result instanceof JqSyntaxError ? result.message : undefined;
}

/** The paths of an expression made of fields, indexes, `[]`, pipes, commas and `select`; `undefined` for anything else. */
export function pathsOfJq(expression: string): readonly FieldPath[] | undefined {
  const result = parse(expression);
  return result instanceof JqSyntaxError || result?.some(({ steps }) => steps.length === 0) ? undefined : result;
}

function parse(program: string): Selection | JqSyntaxError {
  if (program.length > MAX_LENGTH) return undefined;
  try {
    return new JqParser(tokenizeJq(program)).program();
  } catch (error) {
    if (error instanceof JqSyntaxError) return error;
    if (error instanceof TooDeep) return undefined;
    throw error;
  }
}

function stepTo(step: FieldPath['steps'][number]): Selection {
  return [{ steps: [step], isFiltered: false, strictSteps: step === EACH ? [0] : [] }];
}

function piped(outer: Selection, inner: Selection): Selection {
  if (!outer || !inner || outer.length * inner.length > MAX_PATHS) return undefined;
  return outer.flatMap((first) =>
    inner.map((second) => ({
      steps: [...first.steps, ...second.steps],
      isFiltered: first.isFiltered || second.isFiltered,
      strictSteps: [...(first.strictSteps ?? []), ...(second.strictSteps ?? []).map((at) => at + first.steps.length)],
    })),
  );
}

function keyOf({ text }: JqToken): string {
  return JSON.parse(`"${text.replace(/\p{Cc}/gu, (raw) => JSON.stringify(raw).slice(1, -1))}"`) as string;
}

class JqParser {
  private index = 0;
  private depth = 0;
  /** Scopes are not followed: a name that is defined anywhere counts everywhere. */
  private readonly defined = new Set(['$ENV', '$__loc__', 'true', 'false', 'null']);
  private readonly used: JqToken[] = [];

  constructor(private readonly tokens: readonly JqToken[]) {}

  program(): Selection {
    const selection = this.query();
    if (this.peek()) throw this.unexpected();
    const unexpected = this.used.find(({ text }) => !this.defined.has(text) && !isJqFunction(text));
    if (unexpected)
      throw new JqSyntaxError(
        `${unexpected.type === 'word' ? 'function' : 'variable'} not defined: ${unexpected.text}`,
      );
    return selection;
  }

  private query(): Selection {
    let selection = ITSELF;
    do selection = piped(selection, this.alternatives());
    while (this.take('|'));
    return selection;
  }

  private alternatives(): Selection {
    let selection = this.stage();
    while (this.take(',')) {
      const next = this.stage();
      selection = selection && next && [...selection, ...next];
    }
    return selection;
  }

  private stage(): Selection {
    if (this.take('def')) {
      this.definition();
      return void this.nested(() => this.query());
    }
    const selection = this.expression();
    if (!this.take('as')) return selection;
    do this.pattern();
    while (this.take('?//'));
    this.expect('|');
    return void this.nested(() => this.query());
  }

  private definition(): void {
    this.define('word');
    if (this.take('(')) {
      do this.define('word', 'variable');
      while (this.take(';'));
      this.expect(')');
    }
    this.expect(':');
    this.queryUpTo(';');
  }

  private pattern(): void {
    this.nested(() => {
      if (this.take('[')) {
        do this.pattern();
        while (this.take(','));
        this.expect(']');
      } else if (this.take('{')) {
        do {
          if (this.peek()?.type === 'variable') this.define('variable');
          else this.objectKey();
          if (this.take(':')) this.pattern();
        } while (this.take(','));
        this.expect('}');
      } else this.define('variable');
    });
  }

  private expression(): Selection {
    let selection = this.term();
    while (OPERATORS.has(this.syntax())) {
      this.index++;
      selection = void this.term();
    }
    return selection;
  }

  private term(): Selection {
    let before = ITSELF;
    let last = this.nested(() => this.primary());
    for (;;) {
      if (this.take('?')) last = last?.map((path) => ({ ...path, strictSteps: [] }));
      else if (this.peek()?.type === 'field' || this.syntax() === '[' || this.take('.'))
        [before, last] = [piped(before, last), this.accessor()];
      else return piped(before, last);
    }
  }

  private accessor(): Selection {
    const token = this.peek();
    if (this.isAtString()) {
      this.string();
      return token?.type === 'string' ? stepTo(keyOf(token)) : undefined;
    }
    if (token?.type === 'field') return stepTo(this.next().text.slice(1));
    this.expect('[');
    return this.take(']') ? stepTo(EACH) : this.subscript();
  }

  private subscript(): Selection {
    const [start, first] = [this.index, this.peek()];
    if (this.take(':')) return void this.queryUpTo(']');
    this.nested(() => this.query());
    if (this.take(':') && this.syntax() !== ']') this.nested(() => this.query());
    this.expect(']');
    if (!first || this.index !== start + 2) return undefined;
    if (first.type === 'string') return stepTo(keyOf(first));
    return /^\d+$/.test(first.text) ? stepTo(Number(first.text)) : undefined;
  }

  private primary(): Selection {
    const type = this.peek()?.type;
    if (type === 'field') return this.accessor();
    if (this.take('.')) return this.isAtString() ? this.accessor() : ITSELF;
    if (this.take('(')) return this.queryUpTo(')');
    if (type === 'word') return this.word();
    if (this.isAtString()) this.string();
    else if (this.take('+') || this.take('-')) this.term();
    else if (this.take('{')) this.object();
    else if (this.take('[')) {
      if (!this.take(']')) this.queryUpTo(']');
    } else if (type === 'variable') this.used.push(this.next());
    else if (type === 'format') {
      this.index++;
      if (this.isAtString()) this.string();
    } else if (type === 'number') this.index++;
    else this.expect('..');
    return undefined;
  }

  private word(): Selection {
    if (KEYWORDS.has(this.syntax())) throw this.unexpected();
    if (this.take('if')) this.conditional();
    else if (this.take('try')) {
      this.expression();
      if (this.take('catch')) this.expression();
    } else if (this.take('reduce') || this.take('foreach')) {
      this.expression();
      this.expect('as');
      this.pattern();
      this.expect('(');
      this.restOfArguments();
    } else if (this.take('label')) {
      this.define('variable');
      this.expect('|');
      this.query();
    } else if (this.take('break')) this.used.push(this.next('variable'));
    else {
      const name = this.next();
      this.used.push(name);
      const count = this.take('(') ? this.restOfArguments() : 0;
      if (name.text === 'select' && count === 1) return [{ steps: [], isFiltered: true }];
    }
    return undefined;
  }

  private restOfArguments(): number {
    let count = 1;
    for (this.query(); this.take(';'); count++) this.query();
    this.expect(')');
    return count;
  }

  private conditional(): void {
    do {
      this.queryUpTo('then');
      this.query();
    } while (this.take('elif'));
    if (this.take('else')) this.query();
    this.expect('end');
  }

  private object(): void {
    while (!this.take('}')) {
      this.objectKey();
      if (this.take(':')) {
        do this.expression();
        while (this.take('|'));
      }
      if (this.syntax() !== '}') this.expect(',');
    }
  }

  private objectKey(): void {
    if (this.take('(')) this.queryUpTo(')');
    else if (this.isAtString()) this.string();
    else this.next('word', 'variable');
  }

  private string(): void {
    while (this.next('string', 'head').type === 'head') this.queryUpTo(')');
  }

  private queryUpTo(closer: string): Selection {
    const selection = this.nested(() => this.query());
    this.expect(closer);
    return selection;
  }

  private define(...types: JqToken['type'][]): void {
    const { text } = this.next(...types);
    // A parameter `$x` is also the function `x`.
    this.defined.add(text).add(text.replace('$', ''));
  }

  private nested<T>(parse: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new TooDeep();
    const result = parse();
    this.depth--;
    return result;
  }

  private peek(): JqToken | undefined {
    return this.tokens[this.index];
  }

  /** The next token's text, if it is a symbol or a word. */
  private syntax(): string {
    const token = this.peek();
    return token?.type === 'symbol' || token?.type === 'word' ? token.text : '';
  }

  private isAtString(): boolean {
    return this.peek()?.type === 'string' || this.peek()?.type === 'head';
  }

  private next(...types: JqToken['type'][]): JqToken {
    const token = this.peek();
    if (!token || (types.length > 0 && !types.includes(token.type))) throw this.unexpected();
    this.index++;
    return token;
  }

  private take(text: string): boolean {
    return this.syntax() === text && ++this.index > 0;
  }

  private expect(text: string): void {
    if (!this.take(text)) throw this.unexpected();
  }

  private unexpected(): JqSyntaxError {
    const token = this.peek();
    return new JqSyntaxError(token ? `unexpected token "${token.text.slice(0, 40)}"` : 'unexpected EOF');
  }
}
