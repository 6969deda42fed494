import { argoDocs } from '../../../catalog/argocd-annotations';
import type { App, Source } from '../../../deployment/model';
import { isOfThisRepository } from '../../../deployment/sources/location';
import { knownAddressesOf, repositoryKey } from '../../../deployment/sources/repository';
import {
  at,
  entriesAt,
  isAbsent,
  isBlank,
  isClosed,
  isFilled,
  keyOriginAt,
  spellingAt,
  textAt,
} from '../../../document/access';
import { meantRevision } from '../../../semantic/argocd/branches';
import { isAmongSeveral, looksLikeGit, sourcesInUse, toolBlocksOf } from '../../../semantic/argocd/source-blocks';
import { isCertain, isDeployed } from '../../../semantic/certainty';
import { listed } from '../../../semantic/wording';
import { nameOf, resolvePath } from '../../../workspace/paths';
import { judgementFix, safeFix, set, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { sourcedFrom, WEB } from '../support/examples/apps';
import { changeToGuess } from '../support/respelling';

/** A registry, an owner in one or a folder of charts, rather than one artifact. */
const REGISTRY_URL = /^oci:\/\/[^/]+(?:\/[^/]+)?\/?$|(?:charts|\/helm)\/?$/;
/** It starts with a letter, but not as `v1.2` or `x.x` do. */
const BRANCH_NAME = /^(?!v?(?:\d|x(?:\.|$)))[a-z][\w./-]*$/i;
const CHART_REPOSITORY_URL = /^https?:\/\/(?:(?:charts|helm)\.[^/]+|[^/]+\.github\.io)(?:\/|$)/;

export const invalidSource: Rule = {
  id: 'argocd/invalid-source',
  severity: 'error',
  docs: {
    summary: 'An Application has no source, or a source whose fields are missing or contradict each other.',
    symptoms: [
      'multiple application sources defined',
      'app path outside root',
      'app path is absolute',
      'unable to resolve … to a commit SHA',
    ],
    why: `The CRD accepts it, and the app then shows an InvalidSpecError or ComparisonError. A source needs \`path\` or \`chart\` (among
\`sources\`, \`ref\` will do); a chart needs a version or a range in \`targetRevision\`, not \`HEAD\` or a branch; a path is relative to the repository; and only one of \`helm\`, \`kustomize\`,
\`directory\` and \`plugin\` may be set, counting the folder's \`.argocd-source.yaml\`. \`chart\` goes with a chart repository and \`path\` with Git. A chart in an OCI registry takes a
\`repoURL\` with no scheme; \`oci://\`, from Argo CD 3.1, names the artifact itself. What is judged only by the look of a URL is a warning.
So is a revision of this repository that Git lacks, where it has one that is a typo away, differs by a leading \`v\`, or is \`main\` for \`master\`
or the reverse. Nothing is said of that in a shallow or single-branch clone.`,
    fix: 'Makes an absolute path relative, removes `oci://` from the address of a chart registry, or names the similar revision.',
    bad: { ...WEB, ...sourcedFrom('path: /web') },
    good: sourcedFrom('path: web'),
    references: [argoDocs('user-guide/application-specification/'), argoDocs('user-guide/oci/')],
  },

  *checkApp(app) {
    const isWhole = isCertain(app.resource, 'values');

    if (isWhole && hasNoSource(app))
      yield {
        at: keyOriginAt(app.resource.value, 'spec'),
        message: 'This Application has neither source nor sources, so Argo CD shows an InvalidSpecError.',
      };
    for (const source of sourcesInUse(app)) {
      const problem =
        (isWhole ? incomplete(source) : undefined) ??
        rivalTools(source) ??
        badPath(source, app) ??
        wrongAddress(source, app) ??
        branchAsVersion(source) ??
        misspeltRevision(source, app);
      if (problem) yield problem;
    }
  },
};

function misspeltRevision(source: Source, app: App): Problem | undefined {
  const [written, meant] = [at(source.value, 'targetRevision'), meantRevision(source, app)];
  if (!written || meant === undefined || !isDeployed(app) || !isCertain(app.resource, 'values')) return undefined;
  return {
    at: written.origin,
    severity: 'warning',
    message: `This clone has no branch or tag ${spellingAt(written)}, and without one the app shows "unable to resolve" and cannot sync. Did you mean ${meant}?`,
    fixes: [changeToGuess(meant, set(app.resource, [...source.path, 'targetRevision'], meant))],
  };
}

function hasNoSource({ resource }: App): boolean {
  const spec = at(resource.value, 'spec');
  if (!isAbsent(spec, 'source')) return false;
  const sources = at(spec, 'sources');
  const hasNoList = !sources || (sources.kind === 'list' && isClosed(sources) && sources.items.length === 0);
  // A misspelt or misplaced source is for the schema rules, and without a destination this is only a fragment.
  const hasUnknownFields = entriesAt(spec).some(({ key, value }) => key === 'repoURL' || !isAbsent(value, 'repoURL'));
  return hasNoList && isAbsent(spec, 'sourceHydrator') && !hasUnknownFields && isFilled(spec, 'destination');
}

function incomplete(source: Source): Problem | undefined {
  const { value } = source;
  const choices = ['path', 'chart', ...(isAmongSeveral(source) ? ['ref'] : [])];
  if (choices.every((field) => isBlank(value, field)))
    return {
      at: keyOriginAt(value, 'repoURL'),
      message: `A source needs ${listed(choices, 3, 'or')}, or Argo CD shows an InvalidSpecError. For the root of a repository write path: .`,
    };
  if (!isFilled(value, 'chart') || !isBlank(value, 'targetRevision')) return undefined;
  return {
    at: keyOriginAt(value, 'chart'),
    message: 'A chart needs its version in targetRevision, or Argo CD shows an InvalidSpecError.',
  };
}

function rivalTools(source: Source): Problem | undefined {
  const blocks = toolBlocksOf(source);
  const [, second] = blocks;
  if (!second) return undefined;
  const overridden = blocks.some((block) => isAbsent(source.value, block))
    ? ' once .argocd-source.yaml is merged in'
    : '';
  return {
    at: keyOriginAt(source.merged, second),
    message: `A source takes one tool, and this one has ${listed(blocks)}${overridden}, so rendering fails with "multiple application sources defined".`,
  };
}

function badPath({ value, path }: Source, app: App): Problem | undefined {
  const written = textAt(value, 'path');
  const origin = at(value, 'path')?.origin;
  if (!written || !origin || !isBlank(value, 'chart')) return undefined;
  if (!written.startsWith('/')) {
    const message = 'This path leads out of the repository, so rendering fails with "app path outside root".';
    return resolvePath('', written) === undefined ? { at: origin, message } : undefined;
  }
  const relative = written.replace(/^\/+/, '') || '.';
  return {
    at: origin,
    message:
      'A path is relative to the root of the repository. With a leading / rendering fails with "app path is absolute".',
    // The root may hold far more than the app.
    fixes: [
      (relative === '.' ? judgementFix : safeFix)(
        `Change to ${relative}`,
        set(app.resource, [...path, 'path'], relative),
      ),
    ],
  };
}

/** Only an `oci://` artifact may have any tag. Helm itself asks a registry for versions alone. */
function branchAsVersion({ value }: Source): Problem | undefined {
  const revision = at(value, 'targetRevision');
  const isArtifact = textAt(value, 'repoURL')?.startsWith('oci://') ?? true;
  const text = textAt(revision) ?? '';
  if (!revision || isArtifact || !isFilled(value, 'chart') || !BRANCH_NAME.test(text)) return undefined;
  return {
    at: revision.origin,
    message: `A chart's targetRevision is a version or a range, and ${text} is neither, so the chart cannot be fetched. Name a version, or "*" for the newest.`,
  };
}

function wrongAddress(source: Source, app: App): Problem | undefined {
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
