import { ENUMS, FACTS, NAME_FORMATS, NOT_VALIDATED, OPTIONAL, REQUIRED } from './kubernetes-rules.mjs';

const TEXT = { type: 'string' };
const FREE_MAP = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** The one type that holds itself. */
export const RECURSIVE = 'JSONSchemaProps';

/** Go's own types, and those that have their own JSON form. */
const LEAVES = {
  string: TEXT,
  bool: { type: 'boolean' },
  int: { type: 'integer' },
  // Not OpenAPI's `int32`, which the server does not enforce in a CRD.
  int32: { type: 'integer', format: 'go-int32' },
  int64: { type: 'integer' },
  float64: { type: 'number' },
  '[]byte': { type: 'string', format: 'base64' },
  Quantity: { type: 'quantity', format: 'quantity' },
  IntOrString: { type: 'int-or-string' },
  Time: TEXT,
  MicroTime: TEXT,
  Duration: TEXT,
  UID: TEXT,
  NodeName: TEXT,
  FieldsV1: FREE_MAP,
  RawExtension: {},
  JSON: {},
  JSONSchemaPropsOrBool: {},
  JSONSchemaPropsOrStringArray: {},
  JSONSchemaPropsOrArray: { $ref: RECURSIVE },
};

/** Other rules judge these values, and know what kustomize and placeholders do to them. */
const OVERRIDES = {
  'ObjectMeta.labels': { type: 'object', additionalProperties: {} },
  'ObjectMeta.annotations': { type: 'object', additionalProperties: {} },
  'Secret.data': { type: 'object', additionalProperties: TEXT },
};

function withFacts(schema, { keyFormat, ...facts } = {}) {
  if (schema.items) return { ...schema, items: withFacts(schema.items, facts) };
  if (!schema.additionalProperties) return { ...schema, ...facts };
  return { ...schema, keyFormat, additionalProperties: withFacts(schema.additionalProperties, facts) };
}

/** Go reads an absent number or boolean as its zero. */
const takesZero = ({ type, minimum = 0 }) => type === 'boolean' || (type === 'integer' && minimum <= 0);

/** Makes OpenAPI schemas of one release's Go types. Markers are taken from `compared`, as they were corrected over time. */
export class SchemaBuilder {
  constructor(packages, compared) {
    this.packages = packages;
    this.compared = compared;
  }

  /** The schema of a manifest, without `status`. */
  kind(path, kind) {
    const nameFormat = /\/v\d+$/.test(path) ? NAME_FORMATS.get(kind) : undefined;
    const root = this.of(`${path}:${kind}`, nameFormat !== undefined);
    const { metadata } = root.properties;
    delete root.properties.status;
    if (!nameFormat) return root;
    metadata.properties.name = { ...TEXT, format: nameFormat, maxLength: { CronJob: 52 }[kind] };
    if (!this.#declared(this.packages, `${path}:${kind}`).markers.includes('genclient:nonNamespaced'))
      metadata.properties.namespace = { ...TEXT, format: 'dns-label' };
    metadata.required = ['name'];
    return { ...root, required: [...(root.required ?? []).filter((name) => name !== 'status'), 'metadata'] };
  }

  of(expression, isValidated, isTop = false) {
    const type = expression.replace(/^\*/, '');
    const name = type.replace(/^[\w./-]+:/, '');
    if (Object.hasOwn(LEAVES, name)) return LEAVES[name];
    if (name === RECURSIVE && !isTop) return { $ref: RECURSIVE };
    if (type.startsWith('[]')) return { type: 'array', items: this.of(type.slice(2), isValidated) };
    if (type.startsWith('map['))
      return { type: 'object', additionalProperties: this.of(type.slice(type.indexOf(']') + 1), isValidated) };

    const declared = this.#declared(this.packages, type);
    if (!declared) throw new Error(`The Go type ${type} is not declared in the files that were read.`);
    if (declared.fields) return this.#struct(type, isValidated);
    const isEnum = ENUMS.has(name) || this.#declared(this.compared, type)?.markers.includes('enum');
    const choices = isValidated && isEnum && this.packages.get(type.split(':')[0]).constants.get(name);
    return choices ? { ...TEXT, enum: [...new Set(choices)].sort() } : this.of(declared.underlying, isValidated);
  }

  #declared(packages, type) {
    const [path, name] = type.split(':');
    return packages.get(path)?.types.get(name);
  }

  /** With those of embedded types, each with the names by which the rules may know it, the outermost first. */
  #fieldsOf(packages, type) {
    const { name: owner, fields = [], underlying } = this.#declared(packages, type) ?? {};
    if (underlying) return this.#fieldsOf(packages, underlying);
    return fields
      .flatMap((field) => (field.name === '' ? this.#fieldsOf(packages, field.type.replace(/^\*/, '')) : field))
      .map((field) => ({ ...field, keys: [`${owner}.${field.name}`, ...(field.keys ?? [])] }));
  }

  #struct(type, isValidated) {
    const compared = new Map(this.#fieldsOf(this.compared, type).map((field) => [field.name, field]));
    const properties = {};
    const required = [];
    for (const { name, type: fieldType, keys } of this.#fieldsOf(this.packages, type)) {
      const isIn = (set) => keys.some((key) => set.has(key));
      const isJudged = isValidated && compared.has(name) && !isIn(NOT_VALIDATED);
      const schema = OVERRIDES[keys[0]] ?? this.of(fieldType, isJudged && compared.get(name).type === fieldType);
      properties[name] = isJudged ? withFacts(schema, FACTS.get(keys.find((key) => FACTS.has(key)))) : schema;
      const isMarked = isJudged && compared.get(name).isRequired && !takesZero(properties[name]) && !isIn(OPTIONAL);
      if (isMarked || (isJudged && isIn(REQUIRED))) required.push(name);
    }
    const typeName = isValidated ? type.split(':')[1] : undefined;
    return { type: 'object', typeName, properties, ...(required.length > 0 && { required }) };
  }
}
