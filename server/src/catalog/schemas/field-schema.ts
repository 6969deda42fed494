import type { Path, Plain, Primitive } from '../../document/value';
import { isInAnyRange, isInRange, type Version, type VersionRange } from '../version';
import type { Alternative } from './alternatives';

export type FieldType = 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'int-or-string' | 'quantity';

/** What a schema says of one value, leaving aside the values in it. The names are OpenAPI's. */
export interface Facts {
  /** Absent where anything goes. */
  readonly type?: FieldType;
  readonly enum?: readonly Primitive[];
  readonly default?: Plain;
  readonly required?: readonly string[];
  readonly format?: string;
  /** The format of the keys of a map. */
  readonly keyFormat?: string;
  /** In Go's dialect. */
  readonly pattern?: string;
  readonly nullable?: boolean;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly alternatives?: Alternative;
  readonly listType?: 'atomic' | 'set' | 'map';
  /** No two items of a list may agree in these fields or, with none, be equal. */
  readonly uniqueBy?: readonly string[];
  readonly mapType?: 'atomic' | 'granular';
  /** Fields that it does not name are stored too. */
  readonly keepsUnknown?: boolean;
  /** The Go type of a part of a built-in kind that the server validates. */
  readonly typeName?: string;
}

/** A field over all versions, as schemas/crds has it. */
export interface StoredNode extends Facts {
  readonly $ref?: string;
  /** Absent if it exists whenever its parent does. */
  readonly inVersions?: readonly VersionRange[];
  readonly varies?: readonly (VersionRange & Facts)[];
  readonly fields?: Readonly<Record<string, StoredNode>>;
  readonly items?: StoredNode;
  readonly values?: StoredNode;
}

/** The nodes of one file as one version has them. A part that is shared by `$ref` is resolved once. */
export class Resolver {
  private readonly resolved = new Map<StoredNode, FieldSchema>();

  constructor(
    readonly version: Version,
    private readonly defs: Readonly<Record<string, StoredNode>>,
    readonly isBuiltIn = false,
  ) {}

  resolve(use: StoredNode | undefined): FieldSchema | undefined {
    if (!use || (use.inVersions && !isInAnyRange(this.version, use.inVersions))) return undefined;
    const node = this.follow(use);
    let schema = this.resolved.get(node);
    if (!schema) this.resolved.set(node, (schema = new FieldSchema(node, this)));
    return schema;
  }

  follow(use: StoredNode): StoredNode {
    const node = use.$ref === undefined ? use : this.defs[use.$ref];
    if (!node) throw new Error(`A schema refers to "${use.$ref}" and does not define it.`);
    return node;
  }
}

/** A field as one version has it. */
export class FieldSchema {
  readonly facts: Facts;
  private named?: ReadonlyMap<string, FieldSchema>;
  private withDefault?: readonly string[];

  constructor(
    private readonly node: StoredNode,
    private readonly resolver: Resolver,
  ) {
    const varied = node.varies?.filter((range) => isInRange(resolver.version, range));
    this.facts = varied ? (Object.assign({}, node, ...varied) as Facts) : node;
  }

  /** It is read into a Go type, to which null, an empty string and an empty list are the same as nothing. */
  get isBuiltIn(): boolean {
    return this.resolver.isBuiltIn;
  }

  /** The fields of an object. */
  get fields(): ReadonlyMap<string, FieldSchema> {
    return (this.named ??= new Map(
      Object.entries(this.node.fields ?? {}).flatMap(([name, use]) => {
        const field = this.resolver.resolve(use);
        return field ? [[name, field] as const] : [];
      }),
    ));
  }

  field(name: string): FieldSchema | undefined {
    const { fields } = this.node;
    return fields && Object.hasOwn(fields, name) ? this.resolver.resolve(fields[name]) : undefined;
  }

  /** The fields that the server fills in when they are left out. */
  get defaulted(): readonly string[] {
    return (this.withDefault ??= [...this.fields].flatMap(([name, { facts }]) => ('default' in facts ? [name] : [])));
  }

  /** The items of a list. */
  get items(): FieldSchema | undefined {
    return this.resolver.resolve(this.node.items);
  }

  /** The values of a map whose keys are free. */
  get values(): FieldSchema | undefined {
    return this.resolver.resolve(this.node.values);
  }

  /** Whether it is an object that has no fields but its named ones. */
  get isClosed(): boolean {
    return this.facts.type === 'object' && !this.facts.keepsUnknown && !this.values;
  }

  child(step: string | number): FieldSchema | undefined {
    return typeof step === 'number' ? this.items : (this.field(step) ?? this.values);
  }

  at(path: Path): FieldSchema | undefined {
    return path.reduce<FieldSchema | undefined>((schema, step) => schema?.child(step), this);
  }

  /** The versions in which this object has a field: none if it never does, and one without bounds if it always does. */
  versionsOf(field: string): readonly VersionRange[] {
    const { fields = {} } = this.node;
    return Object.hasOwn(fields, field) ? (fields[field]?.inVersions ?? [{}]) : [];
  }

  /** The values that one of its facts takes, each with its versions. Empty if the fact never changes. */
  historyOf<Name extends keyof Facts>(fact: Name): { range: VersionRange; value: NonNullable<Facts[Name]> }[] {
    return (this.node.varies ?? []).flatMap((part) => {
      const value = (part as Facts)[fact];
      return value === undefined || value === null
        ? []
        : [{ range: { since: part.since, before: part.before }, value }];
    });
  }
}
