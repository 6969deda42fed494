import type { SchemaObject } from 'ajv';
import { unescapeStep } from '../../document/pointer';
import { compileRegex } from '../../util/regex';

type Schema = SchemaObject | boolean;

/** Counts each use of a `$ref`, since a few of them can multiply without end. */
export const STEP_KEYWORD = 'step';

export const isObject = (data: unknown): data is Record<string, unknown> =>
  typeof data === 'object' && data !== null && !Array.isArray(data);

const PLAIN =
  `description type enum const required minimum maximum minLength maxLength minItems maxItems uniqueItems minProperties
  maxProperties`.split(/\s+/);
/** Helm's validators differ in these, by version and by draft, so they are not checked. */
const UNCHECKED =
  `format multipleOf dependencies dependentRequired dependentSchemas contains prefixItems additionalItems
  unevaluatedProperties unevaluatedItems $dynamicRef $recursiveRef`.split(/\s+/);

/** The least that every Helm asks of these formats. From draft 2019-09, newer ones take a format for a comment. */
export const FORMATS = { email: /@/, uri: /^[a-z][a-z\d+.-]*:/i, ipv4: /\d\.\d{1,3}\.\d{1,3}\.\d{1,3}$/ };
const ASSERTS_FORMATS = /^https?:\/\/json-schema\.org\/draft-0[467]\/schema#?$/;

/**
 * A chart's values.schema.json as a schema that refuses only what every Helm refuses. What cannot be checked, such as
 * a `$ref` to a file that is not among `others`, accepts anything; where accepting could cause a refusal, as under `not`, that keyword goes too.
 */
export function portableSchema(root: unknown, others: ReadonlyMap<string, unknown>): SchemaObject {
  const translation = new Translation(root, others);
  return { allOf: [translation.translate(root, root)], definitions: translation.definitions };
}

class Translation {
  readonly definitions: Record<string, Schema> = {};
  private readonly resources = new Map<string, unknown>();
  private readonly addresses = new Map<unknown, string>();
  private readonly targets = new Map<unknown, { name: string; isExact: boolean }>();
  /** Grows whenever something is left unchecked. */
  private omissions = 0;

  constructor(root: unknown, others: ReadonlyMap<string, unknown>) {
    for (const [address, file] of others) this.add(address, file);
    const pending = [...others.values(), root];
    for (const node of pending) {
      if (isObject(node) && isResource(node)) this.add(String(node.$id).replace(/#$/, ''), node);
      if (typeof node === 'object' && node) for (const child of Object.values(node)) pending.push(child);
    }
  }

  private add(address: string, resource: unknown): void {
    this.resources.set(address, resource);
    this.addresses.set(resource, address);
  }

  translate(node: unknown, outer: unknown): Schema {
    if (!isObject(node)) return typeof node === 'boolean' ? node : this.omit();
    const resource = isResource(node) ? node : outer;
    const inner = (child: unknown): Schema => this.translate(child, resource);
    if ('$ref' in node) {
      // Older drafts ignore what stands beside it.
      if (Object.keys(node).some((key) => !/^(?:\$\w+|title|description|default|definitions)$/.test(key))) this.omit();
      const target = this.reference(String(node.$ref), resource);
      return typeof target === 'object' && 'description' in node
        ? { ...target, description: node.description }
        : target;
    }
    const schema: SchemaObject = {};
    for (const key of PLAIN) if (key in node) schema[key] = node[key];
    for (const key of ['exclusiveMinimum', 'exclusiveMaximum'].filter((one) => one in node))
      if (typeof node[key] === 'number') schema[key] = node[key];
      else this.omit();
    if (UNCHECKED.some((key) => key in node)) this.omit();
    if (
      isObject(resource) &&
      ASSERTS_FORMATS.test(String(resource.$schema)) &&
      Object.hasOwn(FORMATS, String(node.format))
    )
      schema.format = node.format;
    if (typeof node.pattern === 'string' && compileRegex(node.pattern)) schema.pattern = node.pattern;
    else if ('pattern' in node) this.omit();
    for (const key of ['properties', 'patternProperties']) {
      const members = node[key];
      if (isObject(members))
        schema[key] = Object.fromEntries(Object.entries(members).map(([name, one]) => [name, inner(one)]));
    }
    for (const key of ['additionalProperties', 'propertyNames', 'items'])
      if (key in node && !(key === 'items' && 'prefixItems' in node)) schema[key] = inner(node[key]);
    return { ...schema, ...this.combinations(node, inner) };
  }

  private combinations(node: Record<string, unknown>, inner: (child: unknown) => Schema): SchemaObject {
    const exactly = <T>(translate: () => T): T | undefined => {
      const before = this.omissions;
      const result = translate();
      return this.omissions === before ? result : undefined;
    };
    const listed = (key: string): Schema[] | undefined => (Array.isArray(node[key]) ? node[key].map(inner) : undefined);
    const before = this.omissions;
    const choices = listed('oneOf');
    const choice = choices ? [this.omissions === before ? { oneOf: choices } : { anyOf: choices }] : [];
    const allOf = [...(listed('allOf') ?? []), ...choice];
    const anyOf = listed('anyOf');
    const not = 'not' in node ? exactly(() => inner(node.not)) : undefined;
    const test = 'if' in node ? exactly(() => inner(node.if)) : undefined;
    return {
      ...(allOf.length > 0 && { allOf }),
      ...(anyOf && { anyOf }),
      ...(not !== undefined && { not }),
      ...(test !== undefined && { if: test, then: inner(node.then ?? true), else: inner(node.else ?? true) }),
    };
  }

  private reference(address: string, outer: unknown): Schema {
    const [base = '', pointer = ''] = address.split('#');
    const resource =
      base === ''
        ? outer
        : (this.resources.get(base) ?? this.resources.get(addressFrom(this.addresses.get(outer) ?? '', base) ?? ''));
    const target = pointer.split('/').slice(1).reduce(stepInto, resource);
    if (target === undefined || !/^(?:\/|$)/.test(pointer)) return this.omit();
    let known = this.targets.get(target);
    if (!known) {
      this.targets.set(target, (known = { name: `d${this.targets.size}`, isExact: false }));
      const before = this.omissions;
      this.definitions[known.name] = this.translate(target, resource);
      known.isExact = this.omissions === before;
    } else if (!known.isExact) this.omit();
    return { [STEP_KEYWORD]: true, allOf: [{ $ref: `#/definitions/${known.name}` }] };
  }

  private omit(): true {
    this.omissions++;
    return true;
  }
}

/** The address that a reference stands for in the file at another. */
export function addressFrom(file: string, reference: string): string | undefined {
  const base = URL.canParse(file) ? file : undefined;
  return URL.canParse(reference, base) ? new URL(reference, base).href : undefined;
}

export const isResource = ({ $id }: Record<string, unknown>): boolean =>
  typeof $id === 'string' && /^[^#]+#?$/.test($id);

export function stepInto(node: unknown, step: string): unknown {
  const key = unescapeStep(decodeURIComponent(step));
  return typeof node === 'object' && node && Object.hasOwn(node, key)
    ? (node as Record<string, unknown>)[key]
    : undefined;
}
