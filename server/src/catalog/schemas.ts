// The schemas of Kubernetes, Argo CD, Longhorn and External Secrets by version, and of any CRD. See docs/schemas.md.
export { fieldsNamedBy } from './schemas/alternatives';
export { type ListDefault, listDefaults, listDefaultsIn } from './schemas/defaults';
export { type Facts, FieldSchema, type FieldType } from './schemas/field-schema';
export { FORMATS } from './schemas/formats';
export { schemaFromCrd } from './schemas/from-crd';
export {
  componentOf,
  groupsOf,
  isBeyondSchemas,
  isClusterScoped,
  isKnownKind,
  kindsOf,
  servedRanges,
  servedVersions,
  splitApiVersion,
} from './schemas/kinds';
export { fieldSchemaAt, schemaOf } from './schemas/load';
export { validate, type SchemaViolation, violationsByPath } from './schemas/validate';
export { rangesName, TYPE_NAMES } from './schemas/wording';
