import { isKustomizationFile } from '../../../deployment/kustomize/kustomization';
import type { Resource } from '../../../deployment/model';
import { at, select, textAt, textOr } from '../../../document/access';
import type { Origin } from '../../../document/origin';
import { readEmbedded } from '../../../document/read';
import type { Value } from '../../../document/value';
import { documentsOf } from '../../../workspace/documents';

/** The places where kustomize finds a resource by its name: patches, their targets, and generators that merge into it. */
export function patchTargetsOf({ tool, kind, unit }: Resource, name: string): Origin[] {
  const { snapshot } = unit.tree.model;
  const nameOfManifest = (value: Value | undefined): Value | undefined =>
    textAt(value, 'kind') === kind ? at(value, 'metadata', 'name') : undefined;
  const inKustomization = (root: Value | undefined): (Value | undefined)[] => [
    ...['patches.*.target', 'patchesJson6902.*.target']
      .flatMap((pattern) => select(root, pattern))
      .map(({ value }) => (textOr(kind, value, 'kind') === kind ? at(value, 'name') : undefined)),
    ...select(root, 'patches.*.patch').flatMap(({ value }) =>
      readEmbedded(value).map((patch) => nameOfManifest(patch.value)),
    ),
    ...select(root, `${kind.replace(/^./, (letter) => letter.toLowerCase())}Generator.*.name`).map(
      ({ value }) => value,
    ),
  ];
  const files = tool === 'kustomize' ? [...unit.files].filter((file) => snapshot.text(file)?.includes(name)) : [];
  return files
    .flatMap((file) =>
      (documentsOf(snapshot, file, 'kustomize') ?? []).flatMap(({ value }) =>
        isKustomizationFile(file) ? inKustomization(value) : nameOfManifest(value),
      ),
    )
    .flatMap((value) => (value && textAt(value) === name ? value.origin : []));
}
