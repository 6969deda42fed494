import { isVendored } from '../../deployment/discovery';
import type { BuildFailure } from '../../deployment/failure';
import { isApp, type RenderUnit } from '../../deployment/model';
import { readsStandIn } from '../../deployment/sources/location';
import type { Location, Origin } from '../../document/origin';
import { isDeployed } from '../../semantic/certainty';
import type { Snapshot } from '../../workspace/snapshot';
import { type Fix, rewrite } from '../fix';
import type { Problem } from '../rule';

/** Those that lie in one file, whatever it is given and whoever deploys it. */
const INTRINSIC: readonly BuildFailure['cause'][] = ['chart', 'function', 'kustomization'];

/** Whether the unit is really built from the files that we see. */
export function isBuiltAsSeen(unit: RenderUnit): boolean {
  return isDeployed(unit) && !(isApp(unit) && unit.sources.some(readsStandIn));
}

/** The failures of one cause in a unit, each at the first of its places that the user can change. */
export function* buildFailures(unit: RenderUnit, cause: BuildFailure['cause'], snapshot: Snapshot): Generator<Problem> {
  for (const { failure, fails } of unit.incomplete) {
    if (failure?.cause !== cause || !(fails || failure.onlyBy)) continue;
    if (!INTRINSIC.includes(cause) && !isBuiltAsSeen(unit)) continue;
    if (isBrokenHeader(failure.at, unit)) continue;
    const { problem, error, advice } = failure;
    const isOwn = ({ file }: Location): boolean => file !== '' && !isVendored(snapshot, file);
    const places = [
      { at: failure.at, message: 'It fails here' },
      ...(failure.related ?? []),
      ...(isApp(unit) && !INTRINSIC.includes(cause)
        ? [{ at: unit.origin, message: 'This app cannot be rendered' }]
        : []),
    ];
    const place = places.find(({ at }) => isOwn(at)) ?? (isApp(unit) ? { at: unit.origin } : failure);
    const tool =
      cause === 'kustomization' || cause === 'build' ? 'kustomize cannot build this' : 'The chart cannot be rendered';
    yield {
      at: place.at,
      severity: fails ? undefined : 'warning',
      message: `${tool}${fails ? '' : ` by ${failure.onlyBy}`}, as ${problem} ("${error}").${advice ? ` ${advice}` : ''}`,
      inVersions: failure.since ? { argocd: { since: failure.since } } : undefined,
      related: places.filter((other) => other !== place),
      fixes: place.at === failure.at ? corrections(failure, snapshot) : [],
    };
  }
}

/** That is for schema/unknown-kind. */
function isBrokenHeader({ file, start }: Location, unit: RenderUnit): boolean {
  return unit.problems.some(
    ({ cause, at, meant }) => cause === 'header' && at.file === file && at.start === start && (meant ?? isApp(unit)),
  );
}

function corrections({ at, correction }: BuildFailure, snapshot: Snapshot): Fix[] {
  const written = snapshot.text(at.file)?.slice(at.start, at.end) ?? '';
  // Text that a template computed, or that is quoted or escaped, is not replaced.
  if (!correction || !/^[\w./+-]+$/.test(written) || (at as Origin).via) return [];
  const { text, isSafe = false } = correction;
  return [{ title: `Change to ${text}`, safe: isSafe, needsJudgement: !isSafe, intents: [rewrite(at, text)] }];
}
