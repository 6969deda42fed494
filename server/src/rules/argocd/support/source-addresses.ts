// What the form of a source's repoURL tells, without asking the server.
import type { App, Source } from '../../../deployment/model';
import { isOfThisRepository } from '../../../deployment/sources/location';
import { knownAddressesOf, repositoryKey } from '../../../deployment/sources/repository';
import { at, isBlank, isFilled, keyOriginAt, textAt } from '../../../document/access';
import { looksLikeGit } from '../../../semantic/argocd/source-blocks';
import { nameOf } from '../../../workspace/paths';
import { set, unsafeFix } from '../../fix';
import type { Problem } from '../../rule';

/** A registry, an owner in one or a folder of charts, rather than one artifact. */
const REGISTRY_URL = /^oci:\/\/[^/]+(?:\/[^/]+)?\/?$|(?:charts|\/helm)\/?$/;
/** It starts with a letter, but not as `v1.2` or `x.x` do. */
const BRANCH_NAME = /^(?!v?(?:\d|x(?:\.|$)))[a-z][\w./-]*$/i;
const CHART_REPOSITORY_URL = /^https?:\/\/(?:(?:charts|helm)\.[^/]+|[^/]+\.github\.io)(?:\/|$)/;

/** An address that cannot work, why, and what to put in place of the match. */
type Form = readonly [wrong: RegExp, message: string, replacement?: string];

/** `git@host/path` is not among them: it works where it matches a repository that is registered as `git@host:path`. */
const GIT_FORMS: readonly Form[] = [
  [
    /^((?:ssh|https?):\/\/(?:[\w.-]+@)?[\w.-]+):(?=[A-Za-z][\w.-]*\/[^@]*$)/,
    'With a scheme, what follows the colon is a port, so Argo CD refuses this address. Write a slash there.',
    '$1/',
  ],
  [
    /^(?=[\w-]+(?:\.[\w-]+)+\/[^:]*$)/,
    'Without a scheme, Git takes this for a local folder, so the repository is not found. Add https://, or oci:// for an artifact; only a source with chart may have none.',
  ],
  [
    /^https:\/\/(?:github\.com\/[^/]+\/[^/]+|gitlab\.com\/.+\/-)\/(?:tree|blob)\//,
    'This is the address of a web page, which Git cannot clone. End it at the repository, and name the rest in targetRevision and path.',
  ],
];

const CHART_FORMS: readonly Form[] = [
  [
    /^https:\/\/(?=(?:ghcr\.io|(?:registry-1\.)?docker\.io|registry\.k8s\.io|public\.ecr\.aws)(?:\/|$))/,
    'This is an OCI registry, and with https:// Argo CD looks in it for an index.yaml. Leave the scheme out.',
    '',
  ],
  [
    /^(?=[\w-]+\.github\.io(?:\/|$))/,
    'Without a scheme, Argo CD takes this for an OCI registry, so the chart is not found. Add https://.',
    'https://',
  ],
  [
    /(?<=^https?:.*)\/index\.yaml$/,
    'Argo CD adds /index.yaml to this address, so the chart is not found. Leave it out.',
    '',
  ],
];

export function malformedAddress({ value, path }: Source, app: App): Problem | undefined {
  const [url, origin] = [textAt(value, 'repoURL'), at(value, 'repoURL')?.origin];
  const isGit = isBlank(value, 'chart');
  const forms = isGit ? GIT_FORMS : isFilled(value, 'chart') ? CHART_FORMS : [];
  const form = url && !url.includes('{{') ? forms.find(([wrong]) => wrong.test(url)) : undefined;
  if (!url || !origin || !form) return undefined;
  const [wrong, message, replacement] = form;
  const meant = replacement === undefined ? undefined : url.replace(wrong, replacement);
  return {
    at: origin,
    severity: isGit ? 'error' : 'warning',
    message,
    fixes: meant ? [unsafeFix(`Change to ${meant}`, set(app.resource, [...path, 'repoURL'], meant))] : [],
  };
}

/** Only an `oci://` artifact may have any tag. Helm itself asks a registry for versions alone. */
export function branchAsVersion({ value }: Source): Problem | undefined {
  const revision = at(value, 'targetRevision');
  const isArtifact = textAt(value, 'repoURL')?.startsWith('oci://') ?? true;
  const text = textAt(revision) ?? '';
  if (!revision || isArtifact || !isFilled(value, 'chart') || !BRANCH_NAME.test(text)) return undefined;
  return {
    at: revision.origin,
    message: `A chart's targetRevision is a version or a range, and ${text} is neither, so the chart cannot be fetched. Name a version, or "*" for the newest.`,
  };
}

export function wrongAddress(source: Source, app: App): Problem | undefined {
  const { value, path } = source;
  const url = textAt(value, 'repoURL');
  const origin = at(value, 'repoURL')?.origin;
  if (!url || !origin) return undefined;
  const chart = textAt(value, 'chart');
  if (url.startsWith('oci://')) {
    const isTooOld = app.versions.isWithin('argocd', { before: '3.1' }) === true;
    const namesRegistry =
      Boolean(chart) && REGISTRY_URL.test(url) && !nameOf(url.replace(/\/$/, '')).includes(chart ?? '');
    if (!isTooOld && !namesRegistry) return undefined;
    const bare = url.slice('oci://'.length);
    return {
      at: origin,
      severity: isTooOld ? 'error' : 'warning',
      message: isTooOld
        ? 'Argo CD before 3.1 cannot fetch from an oci:// address. Name the registry with no scheme, and the chart in chart.'
        : `With oci://, Argo CD pulls this address as the artifact and does not add ${chart} to it. Leave the scheme out.`,
      fixes: namesRegistry ? [unsafeFix(`Change to ${bare}`, set(app.resource, [...path, 'repoURL'], bare))] : [],
    };
  }
  const isGit =
    Boolean(chart) && knownAddressesOf(app.tree.model.snapshot).includes(repositoryKey(url)) && url.includes(':');
  if (chart && (isGit || looksLikeGit(url)))
    return {
      at: keyOriginAt(value, 'chart'),
      severity: isGit || branchAsVersion(source) ? 'error' : 'warning',
      message: `chart makes Argo CD look for an index.yaml at repoURL, which ${isGit ? 'is' : 'looks like'} a Git repository. ${isFilled(value, 'path') ? 'It wins over path, so remove it.' : 'For a chart in Git, use path.'}`,
    };
  if (
    isOfThisRepository(source) ||
    !isBlank(value, 'chart') ||
    !isFilled(value, 'path') ||
    looksLikeGit(url) ||
    !CHART_REPOSITORY_URL.test(url)
  )
    return undefined;
  return {
    at: keyOriginAt(value, 'path'),
    severity: 'warning',
    message:
      'path makes Argo CD clone repoURL with Git, and it looks like a chart repository. Use chart, or the address of the Git repository.',
  };
}
