import { ANYTHING, count, deprecated, type Fields, flag, listOf, mapOf, struct, structs, text } from './shape';

export const KUSTOMIZATION_DOCS = 'https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/';

export const KUSTOMIZATION_VERSIONS = {
  Kustomization: 'kustomize.config.k8s.io/v1beta1',
  Component: 'kustomize.config.k8s.io/v1alpha1',
} as const;

const TYPE: Fields = {
  group: text('The API group, such as `apps`.'),
  version: text('The API version without its group, such as `v1`.'),
  kind: text('The kind.'),
};

const IDENTITY: Fields = {
  ...TYPE,
  name: text('The name, before or after any prefix or suffix.'),
  namespace: text('The namespace, before or after any change.'),
};

const SELECTOR: Fields = {
  ...IDENTITY,
  labelSelector: text('Labels that the resource must have, such as `app=web,tier!=db`.'),
  annotationSelector: text('Annotations that the resource must have, written like a label selector.'),
};

const FIELD_SPEC: Fields = {
  ...TYPE,
  path: text('The path of the field, with `/` between its steps.'),
  create: flag('Adds the field if it is missing.'),
};

const TRANSFORMERS = `namePrefix nameSuffix namespace commonLabels labels templateLabels volumeClaimTemplateLabels
  commonAnnotations varReference images replicas`.split(/\s+/);

/** A file that `configurations` names. */
export const CONFIGURATION_SHAPE = struct('', {
  ...Object.fromEntries(TRANSFORMERS.map((name) => [name, structs('', FIELD_SPEC)])),
  nameReference: structs('', { ...TYPE, fieldSpecs: structs('', FIELD_SPEC) }),
});

const PATCH: Fields = {
  path: text('A file that holds the patch. Give this or `patch`.'),
  patch: text('The patch as text: part of a manifest, or a list of JSON patch operations. Give this or `path`.'),
  target: struct(
    'Selects resources by regular expressions; if none matches, nothing happens. A JSON patch needs one. Without it, the patch must have the API version, kind, name and namespace of exactly one resource.',
    SELECTOR,
  ),
  // Older versions take any key here.
  options: mapOf('`allowNameChange` and `allowKindChange` let the patch change those.', flag('')),
};

const IMAGE: Fields = {
  name: text('The image as the manifests have it, without its tag. One that no container uses is ignored.'),
  newName: text('Replaces the name.'),
  newTag: text('Replaces the tag. Quote one that looks like a number.'),
  digest: text('Replaces the tag with a digest.'),
  tagSuffix: text('Is added to the end of the tag.'),
};

const GENERATOR_OPTIONS: Fields = {
  disableNameSuffixHash: flag(
    'Keeps the name as it is, so a change of the data no longer restarts the pods that use it.',
  ),
  labels: mapOf('Labels for what is generated.'),
  annotations: mapOf('Annotations for what is generated.'),
  immutable: flag('Sets `immutable` on what is generated.'),
};

const GENERATOR: Fields = {
  name: text('The name, to which a hash of the data is added. References to it are updated.'),
  namespace: text('The namespace. To merge or replace, it must be that of the existing object.'),
  behavior: text('`merge` and `replace` need an object of this name from a base; `create` needs there to be none.', [
    'create',
    'merge',
    'replace',
  ]),
  literals: listOf('Entries written as `KEY=value`.'),
  files: listOf("Files that each become an entry, under the file's name or written as `key=path`."),
  envs: listOf('Files of `KEY=value` lines.'),
  env: deprecated(text('One file of `KEY=value` lines. `envs` replaces it.')),
  options: struct('Like `generatorOptions`, for this generator alone.', GENERATOR_OPTIONS),
};

const FIELD_OPTIONS = struct('Selects a part of the field, or creates it.', {
  delimiter: text('Splits the text into parts.'),
  index: count('Which part, counted from 0.'),
  create: flag('Adds the field to a target that lacks it, which otherwise fails the build.'),
  encoding: deprecated(text('Has no effect.')),
});

const REPLACEMENT: Fields = {
  source: struct('The one resource and field that the value is taken from.', {
    ...IDENTITY,
    fieldPath: text('A dotted path, such as `spec.ports.[name=http].port`. The default is `metadata.name`.'),
    options: FIELD_OPTIONS,
  }),
  sourceValue: text('A fixed value, in place of `source`.'),
  targets: structs('Where the value is written.', {
    select: struct('The resources to write to.', SELECTOR),
    reject: structs('Resources to leave out.', SELECTOR),
    fieldPaths: listOf('Dotted paths of the fields to write. The default is `metadata.name`.'),
    options: FIELD_OPTIONS,
  }),
  path: text('A file that holds the replacement.'),
};

const HELM_CHART: Fields = {
  name: text("The chart's name."),
  repo: text('The repository to pull it from. Without one, it must be in the `charts` folder.'),
  version: text("The chart's version. Quote one that looks like a number."),
  releaseName: text('What templates read as `.Release.Name`. The default is `release-name`.'),
  namespace: text('What templates read as `.Release.Namespace`.'),
  valuesFile: text("The path or URL of a file with values, which are laid over the chart's defaults."),
  valuesInline: mapOf('Values for the chart.', ANYTHING),
  valuesMerge: text('Whether `valuesInline` overrides `valuesFile`, only fills it in (`merge`), or replaces it.', [
    'override',
    'merge',
    'replace',
  ]),
  additionalValuesFiles: listOf('Values files that are laid over all the others.'),
  includeCRDs: flag("Renders the chart's `crds/` folder, which is otherwise left out."),
  skipHooks: flag('Leaves out Helm hooks.'),
  skipTests: flag('Leaves out Helm tests.'),
  apiVersions: listOf('What `.Capabilities.APIVersions` has.'),
  kubeVersion: text('What templates read as `.Capabilities.KubeVersion`.'),
  nameTemplate: text('A template for the name of the release.'),
  debug: flag('Passes `--debug` to Helm.'),
  devel: flag('Lets the version be a pre-release.'),
};

export const KUSTOMIZATION_SHAPE = struct('', {
  apiVersion: text(
    '`v1beta1` for a Kustomization, `v1alpha1` for a Component. It may be left out.',
    Object.values(KUSTOMIZATION_VERSIONS),
  ),
  kind: text(
    'A Component is listed under `components`, and changes the resources of what lists it.',
    Object.keys(KUSTOMIZATION_VERSIONS),
  ),
  metadata: struct('Describes this file. It has no effect on the resources.', {
    name: text(),
    namespace: text('Has no effect. The top-level `namespace` sets that of the resources.'),
    labels: mapOf(''),
    annotations: mapOf(''),
  }),
  resources: listOf('Manifest files in or below this folder, folders that have a kustomization, and URLs.'),
  components: listOf('Folders of Components, applied in order after the resources and generators.'),
  namespace: text(
    "Replaces the namespace of every namespaced resource, and so wins over the Application's destination.",
  ),
  namePrefix: text('Goes before every name. References to the names are updated.'),
  nameSuffix: text('Goes after every name. References to the names are updated.'),
  labels: structs('Labels for every resource.', {
    pairs: mapOf('The labels.'),
    includeSelectors: flag(
      "Also adds them to selectors and pod templates. A workload's selector cannot be changed later.",
    ),
    includeTemplates: flag('Also adds them to pod templates, but not to selectors.'),
    includeVolumeClaimTemplates: flag("Also adds them to a StatefulSet's claim templates."),
    fields: structs('Further places to add them.', FIELD_SPEC),
  }),
  commonAnnotations: mapOf('Annotations for every resource and pod template.'),
  patches: structs('Strategic-merge and JSON patches, applied in order, before the namespace and names change.', PATCH),
  images: structs('Changes the images of containers.', IMAGE),
  replicas: structs('Sets the replicas of a Deployment, StatefulSet, ReplicaSet or ReplicationController.', {
    name: text('The name of the workload, which must exist.'),
    count: count('The number of replicas.'),
  }),
  configMapGenerator: structs('Makes ConfigMaps from files and literals.', GENERATOR),
  secretGenerator: structs('Makes Secrets from files and literals.', {
    ...GENERATOR,
    type: text('The type of the Secret. The default is `Opaque`.'),
  }),
  generatorOptions: struct('Options for every generator of this file.', GENERATOR_OPTIONS),
  replacements: structs('Copies a field of one resource into others, after all other changes.', REPLACEMENT),
  helmCharts: structs(
    'Charts to render. Argo CD needs `--enable-helm` in `kustomize.buildOptions` for them.',
    HELM_CHART,
  ),
  helmGlobals: struct('Options for all of `helmCharts`.', {
    chartHome: text('The folder that holds the charts. The default is `charts`.'),
    configHome: text("The folder for Helm's own configuration."),
  }),
  configurations: listOf('Files that tell the built-in transformers about the fields of custom resources.'),
  crds: listOf('Files of OpenAPI definitions, from which kustomize learns the references in custom resources.'),
  openapi: mapOf('With `path`, a schema that says how the lists of custom resources merge.'),
  generators: listOf('Configurations of plugins that add resources.'),
  transformers: listOf('Configurations of plugins that change resources.'),
  validators: listOf('Configurations of plugins that check resources.'),
  buildMetadata: listOf(
    'Records on each resource how it was built.',
    text('', ['originAnnotations', 'transformerAnnotations', 'managedByLabel']),
  ),
  sortOptions: struct('The order of the output. Argo CD applies resources in an order of its own.', {
    order: text('`fifo` keeps the order of the files, and `legacy` sorts by kind.', ['fifo', 'legacy']),
    legacySortOptions: struct('The kinds that come first and last.', { orderFirst: listOf(''), orderLast: listOf('') }),
  }),
  bases: deprecated(listOf('The older form of `resources`.')),
  commonLabels: deprecated(mapOf('Labels for every resource, selector and pod template. `labels` replaces it.')),
  patchesStrategicMerge: deprecated(listOf('Files of strategic-merge patches. `patches` replaces it.')),
  patchesJson6902: deprecated(structs('JSON patches, applied after the names change. `patches` replaces it.', PATCH)),
  imageTags: deprecated(structs('The older form of `images`.', IMAGE)),
  vars: deprecated(
    structs('Fills in `$(NAME)` in some fields. `replacements` replaces it.', {
      name: text('The name, which no other var of the build may have.'),
      objref: struct('The resource that the value is taken from.', {
        ...IDENTITY,
        apiVersion: text('The API version.'),
      }),
      fieldref: struct('The field that the value is taken from.', {
        fieldPath: text('A dotted path. The default is `metadata.name`.'),
      }),
    }),
  ),
  helmChartInflationGenerator: deprecated(listOf('The older form of `helmCharts`.', mapOf('', ANYTHING))),
});
