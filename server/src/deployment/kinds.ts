import { componentOf, isClusterScoped } from '../catalog/schemas';
import { textAt } from '../document/access';
import type { Mapping, Truth } from '../document/value';

export const APPLICATION = 'argoproj.io/Application';
export const APPLICATION_SET = 'argoproj.io/ApplicationSet';
export const CRD = 'apiextensions.k8s.io/CustomResourceDefinition';

const OUR_GROUPS = /^(?:argoproj\.io|longhorn\.io|(?:generators\.)?external-secrets\.io)$/;

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function typeOf(value: Mapping): string {
  const group = groupOf(textAt(value, 'apiVersion') ?? '');
  return `${group && `${group}/`}${textAt(value, 'kind') ?? ''}`;
}

export function isBuiltInGroup(group: string): boolean {
  return componentOf(group) === 'kubernetes';
}

/** Known for Kubernetes' own kinds and for ours. */
export function isClusterScopedKind(group: string, kind: string): Truth {
  if (isBuiltInGroup(group)) return isClusterScoped(group, kind) ?? false;
  return OUR_GROUPS.test(group) ? kind.startsWith('Cluster') : undefined;
}

/** What most objects may be called, and what the prefix of a label must be. */
export function isDnsName(name: string): boolean {
  return name.length <= 253 && name.split('.').every((part) => /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/.test(part));
}
