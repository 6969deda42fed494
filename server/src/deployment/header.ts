import { isAbsent, textAt } from '../document/access';
import { memoizeByContent } from '../document/content-id';
import { groupOf, isClusterScopedKind } from './kinds';
import type { Manifest, Resource } from './model';

/** What a manifest says that it is, wherever it is deployed. */
export interface Header extends Pick<Resource, 'apiVersion' | 'group' | 'kind' | 'type' | 'name' | 'namespace'> {
  /** It names no namespace, and so goes to the destination's. */
  readonly takesNamespace: boolean;
}

export const headerOf = memoizeByContent(({ value: manifest }: Manifest): Header => {
  const apiVersion = textAt(manifest, 'apiVersion') ?? '';
  const group = groupOf(apiVersion);
  const kind = textAt(manifest, 'kind') ?? '';
  const isClusterScoped = isClusterScopedKind(group, kind) === true;
  const namespace = isClusterScoped ? '' : textAt(manifest, 'metadata', 'namespace');
  return {
    apiVersion,
    group,
    kind,
    type: group === '' ? kind : `${group}/${kind}`,
    name: textAt(manifest, 'metadata', 'name'),
    namespace,
    takesNamespace: !isClusterScoped && (namespace === '' || isAbsent(manifest, 'metadata', 'namespace')),
  };
});
