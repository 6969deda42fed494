import { KUBERNETES_KINDS } from '../../catalog/kubernetes-kinds';
import { groupsOf, kindsOf } from '../../catalog/schemas';
import { COMPONENTS } from '../../catalog/version';
import { CRD } from '../../deployment/kinds';
import type { AppTree } from '../../deployment/model';
import { textAt } from '../../document/access';
import { isGlob } from '../../util/glob';
import { groupBy } from '../../util/group-by';
import { memoize } from '../../util/memoize';
import { didYouMean } from '../../util/spelling';
import { listed } from '../wording';

/** Why a group and kind can match no resource. */
interface GroupKindError {
  readonly field: 'group' | 'kind';
  /** A clause. */
  readonly reason: string;
  /** What the field should be, where that is evident. */
  readonly meant?: string;
}

/** Core kinds that no manifest has, and so the catalog lacks, but that lists of all kinds do name. */
const NEVER_STORED = ['Binding', 'ComponentStatus', 'Event'];

/** The kinds of each group that Kubernetes, our catalog or the tree knows. */
const knownKinds = memoize((tree: AppTree): ReadonlyMap<string, ReadonlySet<string>> => {
  const known = new Map([...KUBERNETES_KINDS].map(([group, kinds]) => [group, new Set(kinds)]));
  const add = (group: string | undefined, kind: string | undefined): void => {
    if (group && kind) known.set(group, (known.get(group) ?? new Set<string>()).add(kind));
  };
  for (const kind of NEVER_STORED) known.get('')?.add(kind);
  for (const group of COMPONENTS.filter((one) => one !== 'kubernetes').flatMap(groupsOf))
    for (const kind of kindsOf(group)) add(group, kind);
  for (const { group, kind } of tree.resources) add(group, kind);
  for (const { value } of tree.ofType(CRD)) add(textAt(value, 'spec', 'group'), textAt(value, 'spec', 'names', 'kind'));
  return known;
});

const groupsByKind = memoize((tree: AppTree) =>
  groupBy(
    [...knownKinds(tree)].flatMap(([group, kinds]) => [...kinds].map((kind) => ({ group, kind }))),
    ({ kind }) => kind,
  ),
);

const groupName = (group: string): string => (group === '' ? 'the core group' : `the group ${group}`);

/** Either may be a glob, which is taken on trust. */
export function groupKindError(group: string, kind: string, tree: AppTree): GroupKindError | undefined {
  if (isGlob(group)) return undefined;
  const known = knownKinds(tree);
  const homes = (groupsByKind(tree).get(kind) ?? []).map((home) => home.group);
  // Other projects have a Deployment or a Node too; Kubernetes' own is what people mean.
  const [likeliest, rival] = homes.some((one) => KUBERNETES_KINDS.has(one))
    ? homes.filter((one) => KUBERNETES_KINDS.has(one))
    : homes;
  const home = rival === undefined ? likeliest : undefined;

  const bare = bareGroup(group);
  if (bare !== group) {
    const why =
      bare === '' ? 'the core group is written ""' : 'a group has no version, capitals or punctuation but . and -';
    const meant = bare === '' && !homes.includes('') ? (home ?? bare) : bare;
    return { field: 'group', reason: `"${group}" is not an API group (${why})`, meant };
  }
  if (isGlob(kind) || kind === '' || homes.includes(group)) return undefined;

  const kinds = [...(known.get(group) ?? [])];
  const isClosedGroup = KUBERNETES_KINDS.has(group);
  const respelt = kinds.find((one) =>
    [one, `${one}s`, `${one}es`].some((form) => form.toLowerCase() === kind.toLowerCase()),
  );
  if (respelt && (isClosedGroup || /^[a-z]/.test(kind)))
    return { field: 'kind', reason: `the kind is written ${respelt}`, meant: respelt };
  if (isClosedGroup && homes.length > 0) {
    const where = home === undefined ? listed(homes, 3, 'or') : groupName(home);
    const omitted = group === '' ? ', which is what an empty or omitted group means' : '';
    return { field: 'group', reason: `${kind} is in ${where}, not in ${groupName(group)}${omitted}`, meant: home };
  }
  const similar = isClosedGroup ? didYouMean(kind, kinds) : undefined;
  if (similar) return { field: 'kind', reason: `${groupName(group)} has ${similar} but no ${kind}`, meant: similar };
  if (group === '')
    return { field: 'group', reason: `an empty or omitted group means the core group, which has no ${kind}` };
  const meant = known.has(group) ? undefined : didYouMean(group, homes);
  return meant === undefined ? undefined : { field: 'group', reason: `${kind} is in ${groupName(meant)}`, meant };
}

/** A group without the version or extra characters that people write with it. */
function bareGroup(group: string): string {
  const bare = group
    .replace(/\/.*/s, '')
    .toLowerCase()
    .replace(/[^a-z0-9.-]/g, '');
  return /^(?:v\d+(?:(?:alpha|beta)\d+)?|core)$/.test(bare) ? '' : bare;
}

export const crdScopesIn = memoize(
  (tree: AppTree) =>
    new Map(
      tree
        .ofType(CRD)
        .map(({ value }) => [
          `${textAt(value, 'spec', 'group')}/${textAt(value, 'spec', 'names', 'kind')}`,
          textAt(value, 'spec', 'scope'),
        ]),
    ),
);
