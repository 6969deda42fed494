import { mapTimeline, namesOn, rangesWhere, stretches, wherePresent } from './timeline.mjs';

/** OpenAPI keywords that are kept, with our name for each. */
const FACTS = {
  type: 'type',
  enum: 'enum',
  default: 'default',
  required: 'required',
  format: 'format',
  pattern: 'pattern',
  nullable: 'nullable',
  minimum: 'minimum',
  maximum: 'maximum',
  minLength: 'minLength',
  maxLength: 'maxLength',
  minItems: 'minItems',
  maxItems: 'maxItems',
  minProperties: 'minProperties',
  maxProperties: 'maxProperties',
  'x-kubernetes-list-type': 'listType',
  'x-kubernetes-map-type': 'mapType',
  'x-kubernetes-preserve-unknown-fields': 'keepsUnknown',
  // Ours, for Kubernetes' own kinds.
  keyFormat: 'keyFormat',
  typeName: 'typeName',
  $ref: '$ref',
};
const STRUCTURE = ['properties', 'items', 'additionalProperties'];
const LEFT_OUT = ['description', 'example', 'x-kubernetes-validations', 'x-kubernetes-list-map-keys'];

function factsOf(schema, path) {
  const { 'x-kubernetes-int-or-string': intOrString, ...rest } = schema;
  if (intOrString) delete rest.anyOf;
  const facts = intOrString ? { type: 'int-or-string' } : {};
  for (const [keyword, value] of Object.entries(rest)) {
    if (keyword in FACTS) facts[FACTS[keyword]] = keyword === 'required' ? value.toSorted() : value;
    else if (!STRUCTURE.includes(keyword) && !LEFT_OUT.includes(keyword)) {
      throw new Error(`${path} uses the keyword "${keyword}", which the format does not have yet.`);
    }
  }
  if (typeof schema.additionalProperties === 'boolean') {
    throw new Error(`${path} has a boolean additionalProperties, which the format does not have yet.`);
  }
  return facts;
}

/** One node for a timeline of OpenAPI schemas. Its ranges count only within the releases in which its parent exists. */
export function merge(timeline, path) {
  const present = wherePresent(timeline);
  const node = present.length < timeline.length ? { inVersions: rangesWhere(timeline, Boolean) } : {};

  const facts = mapTimeline(present, (schema) => factsOf(schema, path));
  const varies = [];
  for (const name of Object.values(FACTS)) {
    const parts = stretches(mapTimeline(facts, (all) => all[name]));
    if (parts.length === 1) node[name] = parts[0].value;
    else varies.push(...wherePresent(parts).map(({ range, value }) => ({ ...range, [name]: value })));
  }
  if (varies.length > 0) node.varies = varies;

  const child = (pick, step) => {
    const children = mapTimeline(present, pick);
    return wherePresent(children).length > 0 ? merge(children, `${path}.${step}`) : undefined;
  };
  const names = namesOn(present, (schema) => Object.keys(schema.properties ?? {}));
  if (names.length > 0) {
    node.fields = Object.fromEntries(names.map((name) => [name, child((schema) => schema.properties?.[name], name)]));
  }
  node.items = child((schema) => schema.items, '*');
  node.values = child((schema) => schema.additionalProperties, '*');
  return node;
}
