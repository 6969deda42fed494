import type { Plain } from '../document/value';

/** Fields, each with the value at which the API server leaves it out of what it stores. */
export type DroppedValues = Readonly<Record<string, Plain>>;

/** By type, with `*` for each item. Argo CD has Go types for the other built-in kinds, and so drops such values itself. */
export const DROPPED_VALUES: Readonly<Record<string, DroppedValues>> = {
  'apiextensions.k8s.io/CustomResourceDefinition': {
    'metadata.labels': {},
    'metadata.annotations': {},
    'spec.names.categories': [],
    'spec.names.shortNames': [],
    'spec.versions.*.deprecated': false,
    'spec.versions.*.selectableFields': [],
    'spec.versions.*.additionalPrinterColumns': [],
    'spec.versions.*.additionalPrinterColumns.*.description': '',
    'spec.versions.*.additionalPrinterColumns.*.format': '',
    'spec.versions.*.additionalPrinterColumns.*.priority': 0,
  },
  'apiregistration.k8s.io/APIService': { 'spec.insecureSkipTLSVerify': false },
};

/** The API server keeps the rest of a custom resource as it is written. */
export const DROPPED_IN_CUSTOM_KINDS: DroppedValues = {
  'metadata.labels': {},
  'metadata.annotations': {},
  'metadata.finalizers': [],
};

/** At any depth of a CRD's schema. */
export const DROPPED_IN_SCHEMAS: DroppedValues = {
  description: '',
  enum: [],
  exclusiveMaximum: false,
  exclusiveMinimum: false,
  format: '',
  nullable: false,
  pattern: '',
  properties: {},
  required: [],
  title: '',
  uniqueItems: false,
  'x-kubernetes-embedded-resource': false,
  'x-kubernetes-int-or-string': false,
  'x-kubernetes-validations': [],
};
