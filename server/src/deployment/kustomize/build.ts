import { at, itemsAt, spellingAt } from '../../document/access';
import { opened } from '../../document/update';
import type { Value } from '../../document/value';
import { documentsOf } from '../../workspace/documents';
import { query, type Snapshot } from '../../workspace/snapshot';
import { Rendered } from '../rendered';
import { Accumulator, type Layer } from './accumulator';
import { fieldSpecsIn } from './field-specs';
import { runGenerators } from './generators';
import { inflateCharts } from './helm-charts';
import { asKustomizeReads } from './item';
import { foldersReachedFrom, kustomizationIn, MAX_FOLDERS } from './kustomization';
import { settleNames } from './name-references';
import { applyPatches } from './patches';
import { applyReplacements } from './replacements';
import {
  applyAffixes,
  applyAnnotations,
  applyImages,
  applyLabels,
  applyNamespace,
  applyReplicas,
} from './transformers';

const MAX_ITEMS = 50_000;
const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

const accumulated = query((snapshot, folder): Layer => {
  const build = new Accumulator(snapshot, folder);
  applyFolder(build, folder, { left: MAX_FOLDERS });
  return build.result();
});

const finished = query((snapshot, folder): Rendered => settled(snapshot.ask(accumulated, folder)));

const resourceFile = query((snapshot, file): Layer => {
  const rendered = new Rendered().addDocuments(file, documentsOf(snapshot, file, 'kustomize') ?? []);
  rendered.manifests = rendered.manifests.map((manifest) => ({ ...manifest, value: asKustomizeReads(manifest.value) }));
  return { rendered, fieldSpecs: [], hasOwnSchema: false };
});

/** What `kustomize build` gives for a folder, with the overrides of an Application's `kustomize` block. */
export function renderKustomization(snapshot: Snapshot, folder: string, overrides?: Value): Rendered {
  if (overrides?.kind !== 'map' || overrides.entries.size === 0) return snapshot.ask(finished, folder);
  const build = new Accumulator(snapshot, folder);
  include(build, snapshot.ask(accumulated, folder));
  applyKustomization(build, overrides, { left: MAX_FOLDERS });
  return settled(build.result());
}

function settled({ rendered: unsettled, fieldSpecs }: Layer): Rendered {
  const rendered = new Rendered().addNotes(unsettled);
  rendered.manifests = settleNames(unsettled.manifests, fieldSpecs).filter(
    ({ value }) => (spellingAt(value, 'metadata', 'annotations', LOCAL_CONFIG) ?? 'false') === 'false',
  );
  return rendered;
}

function include(build: Accumulator, { rendered, fieldSpecs, hasOwnSchema }: Layer): void {
  if (build.items.length + rendered.manifests.length > MAX_ITEMS) {
    build.refuse('has more than 50,000 resources');
    return;
  }
  build.notes.addNotes(rendered);
  build.items = build.items.concat(rendered.manifests);
  if (fieldSpecs.length > 0) build.fieldSpecs = [...new Set([...build.fieldSpecs, ...fieldSpecs])];
  build.hasOwnSchema ||= hasOwnSchema;
}

function applyFolder(build: Accumulator, folder: string, budget: { left: number }): void {
  const kustomization = kustomizationIn(build.snapshot, folder);
  if (!kustomization)
    return void build.notes.noteGap('kustomize', `${folder || '.'} has no kustomization`, undefined, true);
  if (budget.left-- <= 0 || foldersReachedFrom(build.snapshot, folder).length > MAX_FOLDERS)
    return build.refuse(`draws on more than ${MAX_FOLDERS} folders`);
  const outer = build.folder;
  build.folder = folder;
  build.notes.noteFile(kustomization.file, documentsOf(build.snapshot, kustomization.file, 'kustomize') ?? []);
  applyKustomization(build, kustomization.value, budget);
  if (['generators', 'transformers'].some((field) => itemsAt(kustomization.value, field).length > 0))
    applyPlugins(build, kustomization.value);
  build.folder = outer;
}

function applyKustomization(build: Accumulator, kustomization: Value, budget: { left: number }): void {
  const { snapshot } = build;
  const field = (key: string): Value | undefined => at(kustomization, key);
  for (const reference of ['resources', 'bases'].flatMap((key) => itemsAt(field(key)))) {
    const path = acyclicPathOf(build, reference);
    if (path !== undefined)
      include(build, snapshot.ask(snapshot.kindOf(path) === 'file' ? resourceFile : accumulated, path));
  }
  for (const reference of itemsAt(field('configurations')))
    build.fieldSpecs = build.fieldSpecs.concat(fieldSpecsIn(build.readNamed(reference)[0]?.value));
  build.hasOwnSchema ||= at(kustomization, 'openapi', 'path') !== undefined;
  runGenerators(build, kustomization);
  inflateCharts(build, kustomization);
  for (const reference of itemsAt(field('components'))) {
    const path = acyclicPathOf(build, reference);
    if (path !== undefined) applyFolder(build, path, budget);
  }
  applyPatches(build, field('patchesStrategicMerge'));
  applyPatches(build, field('patches'));
  applyNamespace(build, field('namespace'));
  applyAffixes(build, field('namePrefix'), field('nameSuffix'));
  applyLabels(build, kustomization);
  applyAnnotations(build, field('commonAnnotations'));
  applyPatches(build, field('patchesJson6902'));
  applyReplicas(build, field('replicas'));
  applyImages(build, field('images'));
  applyReplacements(build, field('replacements'));
}

function acyclicPathOf(build: Accumulator, reference: Value): string | undefined {
  const path = build.pathOf(reference);
  if (
    path === undefined ||
    build.snapshot.kindOf(path) === 'file' ||
    !foldersReachedFrom(build.snapshot, path).includes(build.folder)
  )
    return path;
  build.notes.noteGap('kustomize', `${path || '.'} is part of a cycle of kustomizations`, reference.origin, true);
  build.notes.problems.push({
    at: reference.origin,
    message: 'This kustomization includes itself, so kustomize stops with "cycle detected"',
    cause: 'limit',
  });
  return undefined;
}

/** A generator plugin may add anything, and a transformer may change anything. */
function applyPlugins(build: Accumulator, kustomization: Value): void {
  const plugins = at(kustomization, 'generators') ?? at(kustomization, 'transformers');
  build.notes.noteGap('plugin', `${build.folder || '.'} uses kustomize plugins, which are not run`, plugins?.origin);
  if (at(kustomization, 'transformers')) {
    build.notes.blindPatches.push({});
    build.change((item) => ({ ...item, value: opened(item.value), maybe: true }));
  }
}
