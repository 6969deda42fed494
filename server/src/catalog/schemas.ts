// What the CRDs of Argo CD, Longhorn and External Secrets say, by version. The format is in docs/schemas.md.
export { type ListDefault, listDefaults } from './schemas/defaults';
export { type Facts, FieldSchema, type FieldType } from './schemas/field-schema';
export {
  componentOf,
  groupsOf,
  isBeyondSchemas,
  isClusterScoped,
  kindsOf,
  servedRanges,
  servedVersions,
  splitApiVersion,
} from './schemas/kinds';
export { fieldSchemaAt, schemaOf } from './schemas/load';
export { validate, type SchemaViolation } from './schemas/validate';
export { rangesName, TYPE_NAMES } from './schemas/wording';
