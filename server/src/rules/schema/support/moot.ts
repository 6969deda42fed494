// When the API server's objection to a manifest does not matter, as it never sees the manifest like that.
import { isKnownKind, type SchemaViolation } from '../../../catalog/schemas';
import { mutatedGroups } from '../../../deployment/custom-kinds';
import { discoveryOf, isNamedAsPatch } from '../../../deployment/discovery';
import { HEADER_KEYS } from '../../../deployment/missing-header';
import type { Resource } from '../../../deployment/model';
import { containersOf, podSpecPathOf } from '../../../deployment/pods';
import { hasSyncOption, isAppliedServerSide } from '../../../deployment/sync/options';
import { timingOf } from '../../../deployment/sync/order';
import { at, isAbsent, isPresent, rawTextAt, select, startsWith, stepsOf, textOr } from '../../../document/access';
import type { Path, Value } from '../../../document/value';
import { isTentative } from '../../../semantic/certainty';

const LOCAL_CONFIG = ['metadata', 'annotations', 'config.kubernetes.io/local-config'];
const SELECTING = ['apps/Deployment', 'apps/StatefulSet', 'apps/DaemonSet'];

/** Argo CD leaves out Helm's tests and its own Skip hooks, and kustomize its local configuration. Nobody applies a dump. */
export function isNeverApplied(resource: Resource): boolean {
  // Every map of a fragment is open, which is no reason to think that it has the annotation.
  const isLocal = resource.maybe
    ? isPresent(resource.value, ...LOCAL_CONFIG)
    : !isAbsent(resource.value, ...LOCAL_CONFIG);
  const isAppliedAsIs = resource.tool === 'directory' || (resource.tool === 'helm' && !!resource.owner);
  const isDump = isPresent(resource.value, 'metadata', 'uid') && !resource.owner;
  return isDump || timingOf(resource)?.phases.length === 0 || (isLocal && !isAppliedAsIs);
}

const hasBody = ({ value }: Resource): boolean => [...value.entries.keys()].some((key) => !HEADER_KEYS.includes(key));

/** An Application applies it in the usual way, and it names every image. */
function isNewWorkload(resource: Resource): boolean {
  const containers = containersOf(resource);
  const hasImages = containers.length > 0 && containers.every(({ value }) => isPresent(value, 'image'));
  return hasImages && isAppliedServerSide(resource) === false;
}

/** Whether it may be applied over an object that is there already, or be rendered with more, so that it need not be whole. */
export function mayBePartial(resource: Resource): boolean {
  const { type, value } = resource;
  if (isTentative(resource) || (resource.template !== undefined && !resource.owner)) return true;
  if (!hasBody(resource)) return true;
  const spec = at(value, 'spec');
  // A pattern for others to fill in.
  if (!resource.tool && spec?.kind === 'map' && spec.entries.size === 0) return true;
  const lacksAll = (...keys: string[]): boolean => !!spec && keys.every((key) => isAbsent(spec, ...key.split('.')));
  if (SELECTING.includes(type) && lacksAll('selector', 'template.metadata.labels') && !isNewWorkload(resource))
    return true;
  if (!resource.tool && isNamedAsPatch(resource.file)) return true;
  // Flux applies server-side, so this may add to what a chart installs.
  const isBare = podSpecPathOf(type) !== undefined && containersOf(resource).length === 0;
  if (isBare && !resource.owner && discoveryOf(resource.unit.tree.model.snapshot).hasFlux) return true;
  if (type === 'Service' && lacksAll('selector', 'ports', 'externalName')) return true;
  // This resizes a claim that an operator has made.
  if (type === 'PersistentVolumeClaim' && spec?.kind === 'map' && [...spec.entries.keys()].join() === 'resources')
    return true;
  // Argo CD's own way to patch an object.
  return hasSyncOption(resource, 'Validate=false') === true && isAppliedServerSide(resource) !== false;
}

/** An operator's webhook fills in defaults before the server validates. */
export function mayBeDefaulted(resource: Resource): boolean {
  return (
    !isKnownKind(resource.group, resource.kind) && mutatedGroups(resource.unit.tree.model).includes(resource.group)
  );
}

/** Parts that the server validates only while a field beside them has one of some values. */
const SWITCHED: readonly (readonly [type: string, part: string, field: string, choices: readonly string[]])[] = [
  ['apps/DaemonSet', 'spec.updateStrategy.rollingUpdate', 'type', ['RollingUpdate', '']],
  ['Service', 'spec.externalName', 'type', ['ExternalName']],
  ['Service', 'spec.sessionAffinityConfig', 'sessionAffinity', ['ClientIP']],
];

/** A StatefulSet's claim takes the place of a volume with its name. */
function isReplacedVolume(manifest: Value, path: Path): boolean {
  if (!startsWith(path, ['spec', 'template', 'spec', 'volumes'])) return false;
  const name = rawTextAt(manifest, ...path.slice(0, 5), 'name');
  return select(manifest, 'spec.volumeClaimTemplates.*.metadata.name').some(
    (claim) => name && rawTextAt(claim.value) === name,
  );
}

export function mayBeIgnored({ type, value }: Resource, path: Path): boolean {
  if (type === 'apps/StatefulSet') return isReplacedVolume(value, path);
  return SWITCHED.some(([owner, part, field, choices]) => {
    if (owner !== type || !startsWith(path, stepsOf(part))) return false;
    const choice = at(value, ...stepsOf(part).slice(0, -1), field);
    return choice?.origin.maybe === true || !choices.includes(textOr('', choice) ?? 'unknown');
  });
}

export const looksLikeSample = (value: Value | undefined): boolean => /[A-Z]{3}|[$%<]/.test(rawTextAt(value) ?? '');

export function mayBeMoot({ keyword, path, value }: SchemaViolation, resource: Resource): boolean {
  if (isNeverApplied(resource) || at(resource.value, 'apiVersion')?.origin.maybe) return true;
  if (keyword !== 'type' && keyword !== 'unknown' && mayBeIgnored(resource, path)) return true;
  if (keyword === 'required' && path[0] === 'metadata') return isTentative(resource);
  if (keyword === 'required' || keyword === 'anyOf') return mayBePartial(resource) || mayBeDefaulted(resource);
  if (keyword !== 'format' && keyword !== 'pattern') return false;
  // The controller replaces these.
  if (resource.type === 'apps/StatefulSet' && /^spec,template,spec,(?:hostname|subdomain)$/.test(path.join()))
    return true;
  // A patch's name may be a pattern, a chart's text is made of guessed values, and a sample has NAMES to fill in.
  const mayBePatch = resource.maybe || (!resource.tool && mayBePartial(resource) && hasBody(resource));
  if (mayBePatch && path.length === 2 && path[0] === 'metadata') return true;
  return !resource.owner && (resource.template !== undefined || looksLikeSample(value));
}
