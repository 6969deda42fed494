import type { Location } from '../document/origin';
import type { BuildFailure } from './failure';

export const FETCH = 'Run synclint fetch';
const NAME_ROOTS = 'Name the chart and its values files under roots in .synclint.yaml';

/** Every kind of reason why a unit is not fully rendered: what it is, for counting, and how to close it. */
export const GAP_KINDS = {
  'remote-chart': {
    title: 'a chart that is not downloaded',
    remedy: FETCH,
  },
  'chart-alias': {
    title: 'a dependency whose repository is only an alias',
    remedy: "Commit the chart's Chart.lock, which has the URL, or write the URL in Chart.yaml",
  },
  'remote-repository': {
    title: 'files that are not in this repository',
    remedy: `${FETCH}, or name a checkout of that repository with --repository`,
  },
  submodule: { title: 'a submodule that is not fetched', remedy: 'Run git submodule update --init --recursive' },
  'remote-submodule': {
    title: 'a submodule of a downloaded repository',
    remedy: 'Clone that repository with --recurse-submodules, and name the checkout with --repository',
  },
  'missing-revision': { title: 'a tag or commit that Git does not have', remedy: `${FETCH}, or correct the revision` },
  'other-branch': {
    title: 'a branch that is not checked out',
    remedy: 'Check its name and fetch it with Git; if this work is to be merged into it, give it as --base',
  },
  plugin: {
    title: 'a plugin, which is not run',
    remedy: 'If it is just kustomize or Helm, say so under plugins in .synclint.yaml',
  },
  unsupported: { title: 'a tool that is not evaluated', remedy: 'Pipe its output to synclint check -' },
  generator: { title: 'a generator that needs a live system', remedy: undefined },
  'unknown-value': { title: 'a value that is not known', remedy: undefined },
  'unread-values': { title: 'values that could not be read', remedy: undefined },
  'guessed-values': {
    title: "a root chart's values, which are guessed",
    remedy: NAME_ROOTS,
  },
  'guessed-failure': { title: 'a value that a root chart needs, and that its guessed values lack', remedy: NAME_ROOTS },
  'not-deployed': { title: 'a file that nothing is known to deploy', remedy: undefined },
  limit: { title: 'more than Synclint renders', remedy: undefined },
  'missing-path': { title: 'a path that does not exist', remedy: 'Correct the path, or add the files' },
  syntax: { title: 'a file that cannot be parsed', remedy: 'Correct the file' },
  helm: { title: 'a chart that Helm cannot render', remedy: 'Correct the chart or its values' },
  kustomize: { title: 'a kustomization that does not build', remedy: 'Correct the kustomization' },
  'conditional-failure': {
    title: 'a template that fails under a condition that cannot be evaluated',
    remedy: "Correct the chart or its values, or state the cluster's Kubernetes version or helm.apiVersions",
  },
  'ignored-file': { title: 'a file that Git ignores', remedy: 'Commit the file, or stop naming it' },
  'build-option': {
    title: 'a kustomize option that Argo CD is not known to have',
    remedy: 'Keep argocd-cm, with its kustomize.buildOptions, in this repository',
  },
  unfilled: {
    title: 'a placeholder or encrypted value that nothing is known to replace',
    remedy: 'Write the value, or name the plugin that supplies it in the source',
  },
  'old-version': {
    title: "a version older than Synclint's schemas",
    remedy: 'To check against the oldest that it has, state that under versions in .synclint.yaml',
  },
  'alpha-api': { title: 'an alpha API of Kubernetes, which is off unless a cluster switches it on', remedy: undefined },
  excluded: {
    title: 'deployed files that are excluded',
    remedy: 'List them under vendored instead, which keeps their errors',
  },
  applicationset: { title: 'an ApplicationSet that fails', remedy: 'Correct its generators or templates' },
} as const satisfies Record<string, { title: string; remedy: string | undefined }>;

export type GapKind = keyof typeof GAP_KINDS;

/** One reason why what is rendered may not be all. */
export interface Gap {
  readonly kind: GapKind;
  /** A clause without a full stop. It may quote the user's text. */
  readonly message: string;
  readonly at: Location | undefined;
  readonly remedy: string | undefined;
  /** The real tool fails on these files for certain. Otherwise what it makes of them is unknown. */
  readonly fails: boolean;
  /** What a finding says of it, if no syntax error or missing path already does. */
  readonly failure?: BuildFailure;
}

export function gap(kind: GapKind, message: string, at?: Location, fails = false): Gap {
  return { kind, message, at, remedy: GAP_KINDS[kind].remedy, fails };
}

export function messagesOf(gaps: readonly Gap[]): string[] {
  return gaps.map(({ message }) => message);
}
