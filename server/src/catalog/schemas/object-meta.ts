import type { StoredNode } from './field-schema';

const TEXT: StoredNode = { type: 'string' };
const FREE_LIST: StoredNode = { type: 'array', items: { type: 'object', keepsUnknown: true } };

/** The types of the values of labels and annotations have a rule of their own. */
const FIELDS: Readonly<Record<string, StoredNode>> = {
  annotations: { type: 'object', keyFormat: 'annotation-key', values: {} },
  creationTimestamp: TEXT,
  deletionGracePeriodSeconds: { type: 'integer' },
  deletionTimestamp: TEXT,
  finalizers: { type: 'array', items: TEXT, listType: 'set' },
  generateName: TEXT,
  generation: { type: 'integer' },
  labels: { type: 'object', keyFormat: 'label-key', values: { format: 'label-value' } },
  managedFields: FREE_LIST,
  name: { ...TEXT, format: 'dns-subdomain' },
  namespace: { ...TEXT, format: 'dns-label' },
  ownerReferences: FREE_LIST,
  resourceVersion: TEXT,
  selfLink: TEXT,
  uid: TEXT,
};

/** A CRD's schema with the fields that it leaves to the API server. */
export function asManifest(root: StoredNode, isClusterScoped: boolean): StoredNode {
  const fields = isClusterScoped ? { ...FIELDS, namespace: TEXT } : FIELDS;
  const metadata: StoredNode = { type: 'object', required: ['name'], fields };
  return {
    ...root,
    required: [...new Set([...(root.required ?? []), 'metadata'])],
    fields: { ...root.fields, apiVersion: TEXT, kind: TEXT, metadata },
  };
}
