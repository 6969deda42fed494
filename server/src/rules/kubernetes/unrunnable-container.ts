import type { Resource } from '../../deployment/model';
import { containersOf, WORKLOAD_TYPES } from '../../deployment/pods';
import { at, rawTextAt, textAt } from '../../document/access';
import type { Path } from '../../document/value';
import { isCertain } from '../../semantic/certainty';
import { isMentioned } from '../../workspace/scripts';
import { application, workload } from '../examples';
import { set, unsafeFix } from '../fix';
import type { Problem, Rule } from '../rule';

const EMPTY_TAG = /^[a-z][\w./-]*:$/;
const NO_VALUE = /<nil>|<no value>/;
/** What gives an app parameters that are not in Git. */
const SUPPLIERS = 'image-updater|kargo|argocd app (?:set|create)|--helm-set';

/** Only slips are listed, since any other odd name may be a placeholder that a webhook or a pipeline replaces. */
const WRONG_IMAGES: readonly (readonly [RegExp, string])[] = [
  [/:\d(?:\.\d+)?e\+\d+$/, 'its tag is a number that Helm printed with an exponent. Quote the tag in the values'],
  [NO_VALUE, 'a value that it is made of is missing'],
  [/%!\w\(/, 'a value that it is made of has the wrong type'],
  [/^https?:\/\/[a-z]/, 'it starts with a scheme. Leave that out'],
  [/^[a-z][\w./-]*:[a-z\d][\w.-]*:[\w.-]+$/, 'it has two tags'],
  [/^(?:ghcr|docker|quay)\.io\/(?![^:@]*(?:[A-Z]{3}|Your))[\w./-]*[A-Z]/, 'its path has a capital letter'],
  [EMPTY_TAG, 'its tag is empty'],
];

const limited = (memory: string): string =>
  workload('Deployment', 'web', { container: `resources:\n  limits:\n    memory: ${memory}` });

export const unrunnableContainer: Rule = {
  id: 'kubernetes/unrunnable-container',
  severity: 'warning',
  types: WORKLOAD_TYPES,
  docs: {
    summary:
      'A container is accepted and can never start: its image name is malformed, or its memory limit is a few bytes at most.',
    symptoms: ['InvalidImageName', 'invalid reference format', 'container init was OOM-killed (memory limit too low?)'],
    why: `The sync succeeds and the rollout hangs. Helm prints an unquoted tag such as \`20240101\` as \`2.0240101e+07\`, and a missing one as
nothing. \`512m\` of memory is 512 thousandths of a byte. Only what an app deploys is judged, and a missing value not where the repository
uses Image Updater, Kargo or \`argocd app set\`, which may supply it.`,
    fix: 'Writes the memory limit in `Mi`.',
    bad: { 'apps/web.yaml': application('web'), 'web/web.yaml': limited('512m') },
    good: { 'web/web.yaml': limited('512Mi') },
    references: ['https://kubernetes.io/docs/concepts/containers/images/#image-names'],
  },

  *checkResource(resource) {
    for (const { path } of containersOf(resource))
      for (const problem of [wrongImage(resource, path), tinyLimit(resource, path)])
        if (problem && resource.owner && isCertain(resource, 'complete')) yield problem;
  },
};

function wrongImage(resource: Resource, container: Path): Problem | undefined {
  const image = at(resource.value, ...container, 'image');
  const [pattern, reason] = WRONG_IMAGES.find(([wrong]) => wrong.test(rawTextAt(image) ?? '')) ?? [];
  if (!image || !reason || image.origin.maybe) return undefined;
  const isMissing = pattern === EMPTY_TAG || pattern === NO_VALUE;
  if (isMissing && isMentioned(resource.unit.tree.model.snapshot, SUPPLIERS)) return undefined;
  return { at: image.origin, message: `The pod cannot start with the image ${rawTextAt(image)}, as ${reason}.` };
}

function tinyLimit(resource: Resource, container: Path): Problem | undefined {
  const path = [...container, 'resources', 'limits', 'memory'];
  const limit = at(resource.value, ...path);
  const [written, amount] = /^([1-9]\d{0,5})m$/.exec(textAt(limit) ?? '') ?? [];
  if (!limit || !written || limit.origin.maybe) return undefined;
  return {
    at: limit.origin,
    message: `${written} is thousandths of a byte, so the container cannot start. Did you mean ${amount}Mi?`,
    fixes: [unsafeFix(`Change to ${amount}Mi`, set(resource, path, `${amount}Mi`))],
  };
}
