import { argoDocs, type MetadataKey, metadataKeyOf } from '../../../catalog/argocd-annotations';
import { APPLICATION, APPLICATION_SET, isBuiltInGroup } from '../../../deployment/kinds';
import type { Resource, Subject } from '../../../deployment/model';
import { podSpecPathOf } from '../../../deployment/pods';
import { annotationPath, SYNC_WAVE } from '../../../deployment/sync/options';
import { entriesAt, entryAt, isAbsent, isPresent, rawTextAt } from '../../../document/access';
import type { Path } from '../../../document/value';
import { alsoReaches, type MetadataEntry, metadataOf } from '../../../semantic/argocd/metadata';
import { APP_PROJECT } from '../../../semantic/references/fields';
import { kindOf } from '../../../semantic/references/references';
import { listed } from '../../../semantic/wording';
import { workload } from '../../examples';
import { type Fix, move, remove, unsafeFix } from '../../fix';
import type { Problem, Rule } from '../../rule';
import { forEachMetadataEntry } from '../support/metadata-entries';

const web = (field: string): Record<string, string> => ({
  'web/deployment.yaml': workload('Deployment', 'web', { metadata: `${field}:\n  argocd.argoproj.io/sync-wave: "1"` }),
});

const entries = forEachMetadataEntry(function* (entry) {
  const problem = entry.known
    ? (onWrongKind(entry, entry.known) ?? keptInGit(entry, entry.known))
    : inWrongField(entry);
  if (problem) yield problem;
});

export const misplacedAnnotation: Rule = {
  id: 'argocd/misplaced-annotation',
  severity: 'warning',
  restsOn: { component: 'argocd', facts: 'behaviour' },
  docs: {
    summary: "One of Argo CD's annotations or labels stands where Argo CD does not read it.",
    why: `A wave under \`labels\`, a hook in a pod template, \`secret-type\` as an annotation or an Application's annotation on its ApplicationSet is
accepted and does nothing, and so is a wave in an ApplicationSet's template. A request such as \`refresh\` is removed by the controller, so Git never matches the cluster. The rule is quiet
where the key also stands in its right place, as after kustomize's \`commonAnnotations\`.`,
    fix: 'Moves the key to where it is read, so that it takes effect, or removes a request.',
    bad: web('labels'),
    good: web('annotations'),
    references: [argoDocs('user-guide/annotations-and-labels/')],
  },

  checkChart: entries.checkChart,

  *checkResource(resource, context) {
    yield* entries.checkResource(resource, context);
    yield* outsideOwnAnnotations(resource);
    if (resource.type === APPLICATION_SET) yield* waveInTemplate(resource);
  },
};

const isReadByArgo = (known: MetadataKey | undefined): known is MetadataKey =>
  known !== undefined && !known.isManaged && !known.key.startsWith('helm.sh/');

function moveTo(subject: Subject, path: Path, home: Path): Fix[] {
  const title = `Move it to ${home.slice(0, -1).join('.')}, where it takes effect`;
  return [unsafeFix(title, move(subject, path, home))];
}

function inWrongField({ key, keyOrigin, field, subject, resource, path }: MetadataEntry): Problem | undefined {
  const other = field === 'labels' ? 'annotations' : 'labels';
  const home = [...path.slice(0, -2), other, key];
  if (!isReadByArgo(metadataKeyOf(other, key)) || !isAbsent(subject.value, ...home)) return undefined;
  // An ExternalSecret's template may give the Secret the label that the ExternalSecret itself has as an annotation.
  if (resource && metadataOf(resource).some((entry) => entry.key === key && entry.known)) return undefined;
  if (!resource && path.at(-2) !== field) return undefined;
  const consequence = key.endsWith('/secret-type') ? 'it never finds this Secret' : 'here it does nothing';
  return {
    at: keyOrigin,
    message: `Argo CD reads ${key} only as ${other === 'labels' ? 'a label' : 'an annotation'}, so ${consequence}. Move it to ${other}.`,
    fixes: moveTo(subject, path, home),
    restsOnAbsence: true,
  };
}

function onWrongKind(entry: MetadataEntry, { on, isShared }: MetadataKey): Problem | undefined {
  const { key, keyOrigin, resource, type, path } = entry;
  if (!on || !resource || type === undefined || on.includes(type)) return undefined;
  // Operators copy metadata to what they make, and Argo Rollouts reads the notification keys.
  const isArgos = type === APPLICATION || type === APPLICATION_SET || type === APP_PROJECT;
  if (!isArgos && (isShared || !isBuiltInGroup(resource.group))) return undefined;
  if (alsoReaches(on, entry)) return undefined;
  const inTemplate = ['spec', 'template', ...path];
  const isForTemplate = type === APPLICATION_SET && on.includes(APPLICATION);
  if (isForTemplate && !isAbsent(resource.value, ...inTemplate)) return undefined;
  const kinds = listed(on.map(kindOf), 4, 'or');
  return {
    at: keyOrigin,
    message: `Argo CD reads ${key} only on ${/^A/.test(kinds) ? 'an' : 'a'} ${kinds}, so on this ${resource.kind} it does nothing. Move it ${isForTemplate ? 'into the template' : 'there'}.`,
    fixes: isForTemplate ? moveTo(resource, path, inTemplate) : [],
  };
}

function keptInGit(
  { key, keyOrigin, resource, path }: MetadataEntry,
  { isOneShot, on }: MetadataKey,
): Problem | undefined {
  if (!isOneShot || !resource?.owner || !on?.includes(resource.type)) return undefined;
  return {
    at: keyOrigin,
    message: `The controller removes ${key} once it has acted, so the app that deploys this ${resource.kind} turns OutOfSync after every sync. Remove it from Git.`,
    fixes: [unsafeFix(`Remove ${key}`, remove(resource, path))],
  };
}

/** The ApplicationSet controller creates its apps all at once; no sync ever orders them. */
function* waveInTemplate({ value }: Resource): Iterable<Problem> {
  const wave = entryAt(value, 'spec', 'template', ...annotationPath(SYNC_WAVE));
  const isOrderedOtherwise = !isAbsent(value, ...annotationPath(SYNC_WAVE)) || !isAbsent(value, 'spec', 'strategy');
  if (wave)
    yield {
      at: wave.keyOrigin,
      severity: isOrderedOtherwise ? 'info' : 'warning',
      message:
        'An ApplicationSet creates its apps all at once, so a sync wave in its template orders nothing. Put the wave on the set itself, or use a RollingSync strategy.',
      cause: isOrderedOtherwise ? undefined : 'waves in templates',
    };
}

/** Annotations in a pod template, or straight under the `metadata` of a kind that no schema covers. */
function* outsideOwnAnnotations(resource: Resource): Iterable<Problem> {
  const { type, kind, value, group } = resource;
  const template = podSpecPathOf(type)?.slice(0, -1) ?? [];
  const hasSchema = /^(?:argoproj\.io\/App|longhorn\.io\/|(?:generators\.)?external-secrets\.io\/)/.test(type);
  const places: Path[] = [
    ...(hasSchema || group.endsWith('.config.k8s.io') ? [] : [['metadata'], ['metadata', 'annotation']]),
    ...(template.length > 0 ? [[...template, 'metadata', 'annotations']] : []),
    ...(type === 'batch/CronJob' ? [['spec', 'jobTemplate', 'metadata', 'annotations']] : []),
  ];
  for (const place of places) {
    for (const { key, keyOrigin } of entriesAt(value, ...place).filter((entry) => entry.key.includes('argoproj'))) {
      const known = metadataKeyOf('annotations', key);
      const home = ['metadata', 'annotations', key];
      if (!isReadByArgo(known) || known.isForChildren || known.on) continue;
      if (!isAbsent(value, ...home) || !isPresent(value, ...place, key)) continue;
      // Pods and a CronJob's Jobs that inherit the tracking label are kept from pruning this way.
      if (place[0] === 'spec' && key.endsWith('-options') && isAboutLeftovers(resource, [...place, key])) continue;
      yield {
        at: keyOrigin,
        message: `Argo CD reads ${key} only from the ${kind}'s own metadata.annotations, so ${place[0] === 'spec' ? 'in its template' : 'here'} it does nothing. Move it there.`,
        fixes: moveTo(resource, [...place, key], home),
        restsOnAbsence: true,
      };
    }
  }
}

function isAboutLeftovers({ value }: Resource, path: Path): boolean {
  return /IgnoreExtraneous|Prune=|Delete=/.test(rawTextAt(value, ...path) ?? '');
}
