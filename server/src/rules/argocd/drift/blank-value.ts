import { argoDocs } from '../../../catalog/argocd-annotations';
import { fieldSchemaAt } from '../../../catalog/schemas';
import type { VersionRanges } from '../../../catalog/version';
import { CRD, isBuiltInGroup } from '../../../deployment/kinds';
import type { App, Resource } from '../../../deployment/model';
import { selectInPod } from '../../../deployment/pods';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import { isIgnored, mayIgnoreManagers } from '../../../deployment/sync/ignore-rules';
import { hasSyncOption, isAppliedClientSide } from '../../../deployment/sync/options';
import { timingOf } from '../../../deployment/sync/order';
import { defaultTrackingMethodOf, isTrackedIn, trackingMethodOf } from '../../../deployment/sync/tracking';
import { at, entryAt, flagAt, formatPath, isBlank, keyOriginAt, select, textOr } from '../../../document/access';
import { isFullyKnown, isNull, type Path, type Value } from '../../../document/value';
import { isKeptInSync } from '../../../semantic/argocd/exclusions';
import { isZero } from '../../../semantic/argocd/source-blocks';
import { blankKeysOf } from '../../../semantic/blanks';
import { isCertain } from '../../../semantic/certainty';
import { kindAndName, listed, theApp } from '../../../semantic/wording';
import { coreObject } from '../../examples';
import { judgementFix, remove, safeFix } from '../../fix';
import type { Example, Problem, Rule, RuleContext } from '../../rule';
import { placeOfDrift } from '../../support/drift';
import { webApp } from '../support/examples/apps';

const service = (port: string): Example => ({
  'web/service.yaml': coreObject('Service', 'web', {
    body: `spec:\n  type: NodePort\n  selector: { app: web }\n  ports:\n    - port: 80${port}`,
  }),
});

export const blankValue: Rule = {
  id: 'argocd/blank-value',
  severity: 'error',
  judgesTypes: true,
  docs: {
    summary: 'A key with no value stops Argo CD from comparing an app, or keeps the app OutOfSync.',
    symptoms: [
      'accessor error: contains non-string value in the map under key … <nil> is of the type <nil>, expected string',
      'map: map[] does not contain declared merge key: name',
    ],
    why: `Kubernetes takes such a manifest, as a template leaves it when it has nothing to print. Argo CD does not, in these places:

| Blank | Effect |
| --- | --- |
| A resource's own annotation under annotation tracking, or its label under label tracking | The app cannot be rendered, even if the resource is a hook. Where the method is not known, that is a warning. |
| The name in a built-in kind's \`imagePullSecrets\` | Under the client-side diff, the app cannot be compared once it has been synced. |
| A Service's \`clusterIP\`, \`clusterIPs\`, \`ipFamilies\`, \`ipFamilyPolicy\`, or a \`nodePort\` that it needs | The API server fills it in, so the app stays OutOfSync, except under server-side diff or \`Replace=true\`. |
| A value among a built-in kind's labels, annotations, selectors, limits, requests or data | From Argo CD 2.13, client-side apply drops the key and the diff expects it, so the app stays OutOfSync. |

Nothing is said where some values could not be read, of a null that goes through kustomize, of one in \`valuesObject\` unless the Application is applied server-side, or of drift that an ignore rule may cover. For someone else's chart the rule reports at the Application.`,
    fix: 'Removes the key, unless a template prints it. Only the fields that Kubernetes fills in are removed in bulk, since elsewhere it may be the value that was forgotten.',
    bad: { ...webApp(), ...service('\n      nodePort:') },
    good: service(''),
    references: [argoDocs('user-guide/diffing/')],
  },

  *checkResource(resource, context) {
    const blanks = {
      keys: blankKeysOf(resource),
      // The lists of a custom kind have no merge key.
      names: isBuiltInGroup(resource.group)
        ? selectInPod(resource, 'imagePullSecrets.*').filter(({ value }) => isNameless(value))
        : [],
      allocated: resource.type === 'Service' ? allocatedBlanksOf(resource) : [],
    };
    if (Object.values(blanks).every(({ length }) => length === 0)) return;
    const { owner } = resource;
    if (!owner || !isCertain(resource, 'complete') || mayBeSkippedTest(resource)) return;
    const { name: strategy, inVersions } = diffStrategyOf(owner, resource);
    const drifts = (path: Path): boolean =>
      isIgnored(owner, resource, path) === false && !mayIgnoreManagers(owner, resource);
    const stays = `${theApp(owner)} stays OutOfSync`;

    const method = trackingMethodOf(owner);
    const likelyMethod = method ?? defaultTrackingMethodOf(owner);
    // Argo CD does not track a CRD.
    const keys = resource.type === CRD ? [] : blanks.keys;
    const tracked = keys.filter((path) => isOwnMetadata(path) && likelyMethod && isTrackedIn(path[1], likelyMethod));
    yield* report(owner, resource, tracked, {
      effect: `Argo CD${method ? '' : ', as it tracks by default,'} fails to render ${theApp(owner)} ("contains non-string value")`,
      severity: method ? 'error' : undefined,
    });
    if (!isKeptInSync(resource)) return;
    // A replaced object keeps no record of the blank.
    if (strategy && strategy !== 'server-side' && hasSyncOption(resource, 'Replace=true') === false)
      yield* report(owner, resource, blanks.allocated.filter(drifts), {
        effect: `the API server fills that in, and ${stays}`,
        inVersions,
        isSafe: true,
      });
    if (strategy !== 'client-side' || !isAppliedClientSide(resource)) return;
    yield* report(owner, resource, blanks.names.map(({ path }) => path).filter(drifts), {
      effect: `Argo CD cannot compare ${theApp(owner)} after its first sync ("does not contain declared merge key: name")`,
      severity: 'error',
    });
    const dropped = keys.filter(
      (path) => !tracked.includes(path) && isInFreeMap(resource, path, context) && drifts(path),
    );
    const doubtful = likelyMethod ? [] : dropped.filter(isOwnMetadata);
    yield* report(owner, resource, doubtful, {
      effect: `${stays} or cannot be rendered, depending on how Argo CD tracks it`,
    });
    yield* report(
      owner,
      resource,
      dropped.filter((path) => !doubtful.includes(path)),
      {
        effect: `a sync drops that while the comparison expects it, and ${stays}`,
        inVersions: { argocd: { since: '2.13' } },
      },
    );
  },
};

const isOwnMetadata = ([top, map, ...below]: Path): boolean =>
  top === 'metadata' && (map === 'labels' || map === 'annotations') && below.length === 1;

const mayBeSkippedTest = (resource: Resource): boolean =>
  !timingOf(resource)?.phases.length && flagAt(resource.source?.merged, 'helm', 'skipTests') !== false;

const isNameless = (item: Value): boolean => item.kind === 'map' && isFullyKnown(item) && isBlank(item, 'name');

function allocatedBlanksOf({ value, tool }: Resource): Path[] {
  const type = textOr('ClusterIP', value, 'spec', 'type');
  if (type === undefined || type === 'ExternalName') return [];
  const allocates = entryAt(value, 'spec', 'allocateLoadBalancerNodePorts');
  const hasNodePorts = type === 'NodePort' || (type === 'LoadBalancer' && (!allocates || flagAt(allocates.value)));
  return [
    ...['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy'].map((key) => ['spec', key]),
    ...(hasNodePorts ? select(value, 'spec.ports.*') : []).map(({ path }) => [...path, 'nodePort']),
  ].filter((path) => {
    const entry = entryAt(value, ...path);
    return entry && !entry.keyOrigin.maybe && isZero(entry.value) && !(tool === 'kustomize' && isNull(entry.value));
  });
}

/** A map of a built-in kind whose keys are the author's own. */
function isInFreeMap({ apiVersion, kind }: Resource, path: Path, { catalog, versions }: RuleContext): boolean {
  const version = versions.candidates('kubernetes').at(-1);
  const map = version && fieldSchemaAt(catalog, apiVersion, kind, version, path.slice(0, -1));
  return !!map?.isBuiltIn && !!map.values && !/^(?:object|array)$/.test(map.values.facts.type ?? '');
}

interface Consequence {
  readonly effect: string;
  readonly severity?: 'error';
  readonly inVersions?: VersionRanges;
  /** Removing it changes nothing in the cluster. */
  readonly isSafe?: boolean;
}

function report(app: App, resource: Resource, paths: readonly Path[], consequence: Consequence): Problem[] {
  const { effect, severity = 'warning', inVersions, isSafe } = consequence;
  const [first, ...others] = paths.map((path) => keyOriginAt(resource.value, ...path));
  if (!first) return [];
  const { at: place, isOwn } = placeOfDrift(app, first);
  // A pull secret may be named under a wrong key, and a key with no colon, as in {a:b} or {a: b,c}, is part of a value.
  const holdsText = paths.some((path) => {
    const [value, entry] = [at(resource.value, ...path), entryAt(resource.value, ...path)];
    return value
      ? !isZero(value)
      : entry?.keyOrigin.layout === 'flow' && entry.value.origin.start === entry.keyOrigin.end;
  });
  const removal = (isSafe ? safeFix : judgementFix)(
    'Remove what is blank',
    paths.toReversed().map((path) => remove(resource, path)),
  );
  return [
    {
      at: place,
      severity,
      message: `${kindAndName(resource)} leaves ${listed(paths.map(formatPath), 3)} blank, so ${effect}. Give it a value, or leave it out.`,
      related: isOwn ? others.map((other) => ({ at: other, message: 'This is blank too' })) : [],
      inVersions,
      restsOnAbsence: true,
      cause: isOwn ? undefined : `chart ${effect}`,
      // In a template the field may hold something for another app.
      fixes: isOwn && !resource.template && !holdsText ? [removal] : [],
    },
  ];
}
