import type { Files } from '../repository';
import { kustomized, withBlock } from './kustomize';

// More of BUILD_CASES: replacements and vars.

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: { app: web, app.kubernetes.io/name: web }
  annotations: { settings: "a: b" }
spec:
  containers:
    - name: web-server
      image: nginx:1
      args: [--verbose]
      ports: [{ containerPort: 80 }]
      env: [{ name: A, value: a }]
`;
const WEB = 'spec.containers.[name=web-server]';
const NO_FIELD = 'in replacement target';
const INCOMPLETE = 'replacements must specify a source and at least one target';

const withPod = (lines: string, more: Files = {}) =>
  kustomized(`  - pod.yaml\n${lines}`, { 'web/pod.yaml': POD, ...more });
const replacement = (source: string, target: string) =>
  `replacements:\n  - source: { ${source} }\n    targets:\n      - { ${target} }`;
const COLOUR = 'kind: ConfigMap, fieldPath: data.colour';
const writing = (field: string, rest = '') =>
  replacement(COLOUR, `select: { kind: Pod }, fieldPaths: [${field}], ${rest}`);
const into = (field: string, rest = '', more = {}) => withPod(writing(field, rest), more);
const from = (source: string, more = {}) =>
  withPod(replacement(source, 'select: { kind: ConfigMap }, fieldPaths: [data.colour]'), more);
const inFile = (text: string) => withPod('replacements: [{ path: r.yaml }]', { 'web/r.yaml': text });
const CREATE = 'options: { create: true }';

const varOf = (name: string, field = 'metadata.name') =>
  `{ name: ${name}, objref: { apiVersion: v1, kind: Pod, name: web }, fieldref: { fieldpath: ${field} } }`;
const overlaid = (base: string, overlay: string) =>
  kustomized('', {
    'web/kustomization.yaml': `resources: [base]\n${overlay}\n`,
    'web/base/kustomization.yaml': `resources: [pod.yaml, config.yaml]\n${base}\n`,
    'web/base/config.yaml': kustomized('')['web/config.yaml'],
    'web/base/pod.yaml': POD,
  });

export const REPLACEMENT_CASES = {
  hits: [
    { name: 'a filter that fits no item', files: into('«"spec.containers.[name=api].image"»'), says: NO_FIELD },
    { name: 'a second filter that fits none', files: into(`«"${WEB}.env.[name=B].value"»`), says: NO_FIELD },
    { name: 'a field that no item has', files: into('«spec.containers.*.workingDir»'), says: NO_FIELD },
    { name: 'an index that is no step', files: into('«"spec.containers[0].image"»'), says: NO_FIELD },
    { name: 'a list taken for a map', files: into('«spec.containers.image»', CREATE), says: NO_FIELD },
    { name: 'an index after the next', files: into('«spec.containers.2.image»', CREATE), says: NO_FIELD },
    { name: 'brackets around a key without dots', files: into('«"metadata.labels.[app]"»'), says: NO_FIELD },
    {
      name: 'a key with dots and no brackets',
      files: into('«metadata.labels.app.kubernetes.io/name»', CREATE),
      says: 'unable to find or create field',
    },
    {
      name: 'an annotation of an object that has none',
      files: withPod(replacement(COLOUR, 'select: { kind: ConfigMap }, fieldPaths: [«metadata.annotations.a»]')),
      says: NO_FIELD,
    },
    {
      name: "a missing field beside an Application's images",
      files: into('«spec.hostname»', '', withBlock('images: [nginx:2]')),
      says: NO_FIELD,
    },
    {
      name: 'a word for a number',
      files: into('«spec.containers.0.ports.0.containerPort»'),
      says: 'cannot decode !!str',
    },
    {
      name: 'a part of a map',
      files: into('«metadata.labels»', 'options: { delimiter: "-" }'),
      says: 'delimiter option can only be used with scalar nodes',
    },
    {
      name: 'a word for a null',
      files: into('«spec.hostname»', '', { 'web/pod.yaml': `${POD}  hostname:\n` }),
      says: 'cannot decode !!str',
    },
    {
      name: 'a null as a source',
      files: from('kind: Pod, «fieldPath»: spec.hostname', { 'web/pod.yaml': `${POD}  hostname:\n` }),
      says: 'is missing for replacement source',
    },
    { name: 'two sources', files: from('«name»: web'), says: 'multiple matches for selector' },
    {
      name: "a part of a name in a source's filter",
      files: from('kind: Pod, «fieldPath»: "spec.containers.[name=web].image"'),
      says: 'is missing for replacement source',
    },
    {
      name: 'a wildcard in a source',
      files: from('kind: Pod, «fieldPath»: spec.containers.*.image'),
      says: 'error looking up replacement source',
    },
    {
      name: 'a part after the last',
      files: from(`${COLOUR}, options: { delimiter: ., «index»: 1 }`),
      says: 'options.index 1 is out of bounds',
    },
    { name: 'no targets', files: withPod('replacements: [{ «source»: { kind: Pod } }]'), says: INCOMPLETE },
    {
      name: 'a file that repeats the key',
      files: inFile(writing('metadata.labels.app').replace(/\w+/, '«$&»')),
      says: INCOMPLETE,
    },
    {
      name: 'a target without select',
      files: withPod(replacement(COLOUR, '«fieldPaths»: [data.colour]')),
      says: 'target must specify resources to select',
    },
    {
      name: 'a var of a missing field',
      files: withPod(`vars: [${varOf('A', '«spec.hostname»')}]`),
      says: 'not found in corresponding resource',
    },
    {
      name: 'a var that a base has too',
      files: overlaid(`vars: [${varOf('A')}]`, `vars: [${varOf('«A»')}]`),
      says: "var 'A' already encountered",
    },
  ],
  misses: [
    { name: "a part of a name in a target's filter", files: into('"spec.containers.[name=web].image"') },
    { name: 'a pattern in a filter', files: into('"spec.containers.[name=w.*r].image"') },
    { name: 'a filter of plain items', files: into(`"${WEB}.args.[=--verbose]"`) },
    { name: 'an item that is created', files: into(`"${WEB}.env.[name=B].value", "${WEB}.args.1"`, CREATE) },
    {
      name: 'a key with dots, in brackets or escaped',
      files: into(`"metadata.labels.[app.kubernetes.io/name]", 'metadata.labels.app\\.kubernetes\\.io/name'`),
    },
    { name: 'a field inside text that is YAML', files: into('metadata.annotations.settings.a'), isUnknown: true },
    { name: 'an empty field', files: into('spec.hostname', '', { 'web/pod.yaml': `${POD}  hostname: ''\n` }) },
    {
      name: 'a null annotation',
      files: into('metadata.annotations.settings', '', { 'web/pod.yaml': POD.replace('"a: b"', 'null') }),
    },
    {
      name: 'an object that half of a reject fits',
      files: into('spec.hostname', 'reject: [{ name: other, labelSelector: app=web }]'),
    },
    { name: 'the last item as a source', files: from('kind: Pod, fieldPath: spec.containers.-.image') },
    {
      name: 'the last part',
      files: from('kind: Pod, fieldPath: spec.containers.0.image, options: { delimiter: ":", index: 1 }'),
    },
    {
      name: 'keys of a file in another case',
      files: inFile('Source: { kind: Pod }\nTargets: [{ Select: { kind: Pod }, fieldpaths: [metadata.labels.app] }]'),
    },
    {
      name: 'a label that fields adds',
      files: withPod(
        `labels: [{ pairs: { a: b }, fields: [{ kind: Pod, path: spec/nodeSelector, create: true }] }]\n${writing('spec.nodeSelector.a')}`,
      ),
    },
    {
      name: 'a word for a number that an overlay replaces again',
      files: overlaid(
        writing('spec.containers.0.ports.0.containerPort'),
        replacement(
          'kind: ConfigMap, fieldPath: sizes.0',
          'select: { kind: Pod }, fieldPaths: [spec.containers.0.ports.0.containerPort]',
        ),
      ),
    },
    {
      name: 'a var of a field that an overlay adds',
      files: overlaid(`vars: [${varOf('A', 'metadata.namespace')}]`, `namespace: shop\nvars: [${varOf('B')}]`),
    },
    {
      name: 'an item whose name is not known',
      files: into('"spec.containers.[name=api].image"', '', { 'web/pod.yaml': POD.replace('web-server', '${name}') }),
      isUnknown: true,
    },
    {
      name: 'a target beside a remote base',
      files: withPod(`  - https://example.com/install.yaml\n${writing('"spec.containers.[name=api].image"')}`),
      isUnknown: true,
    },
    {
      name: 'a target that only newer versions select',
      files: withPod(replacement(COLOUR, 'select: { kind: "P.*" }, fieldPaths: [spec.hostname]')),
      isUnknown: true,
    },
    {
      name: 'a namespace that the Application sets',
      files: from('kind: Pod, fieldPath: metadata.namespace', withBlock('namespace: shop')),
      isUnknown: true,
    },
  ],
};
