import { yaml } from '../../support/repository';
import { manifest } from './manifests';

/** A CRD with one of each thing that a schema can say. */
export const WIDGETS = yaml`
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: widgets.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: { kind: Widget, plural: widgets }
    versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                required: [colour, size]
                properties:
                  colour: { type: string, enum: [red, green] }
                  size: { type: integer, minimum: 1, maximum: 9, default: 3 }
                  label: { type: string, pattern: '^[a-z]+$', minLength: 2, maxLength: 8 }
                  note: { type: string, nullable: true }
                  ratio: { type: number }
                  enabled: { type: boolean }
                  since: { type: string, format: date-time }
                  port: { x-kubernetes-int-or-string: true }
                  tags: { type: object, maxProperties: 2, additionalProperties: { type: string } }
                  extra: { type: object, x-kubernetes-preserve-unknown-fields: true, properties: { id: { type: string } } }
                  parts:
                    type: array
                    minItems: 1
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: { type: string }
                        weight: { type: integer, default: 1 }
`;

export const widget = (spec, apiVersion = 'example.com/v1') => manifest(apiVersion, 'Widget', `spec: { ${spec} }`);

/** The same with fields that exclude each other, in the forms that CRD generators write, and lists of unique items. */
export const EXCLUSIVE = WIDGETS.replace(/^( *)ratio:.*/m, (line, indent) =>
  [
    line,
    'source: { type: object, properties: { file: { type: string }, url: { type: string } }, oneOf: [{ required: [file] }, { required: [url], properties: { url: {} } }] }',
    'limit: { type: object, properties: { soft: { type: integer }, hard: { type: integer } }, oneOf: [{ not: { anyOf: [{ required: [soft] }, { required: [hard] }] } }, { required: [soft] }, { required: [hard] }] }',
    'owner: { type: object, properties: { user: { type: string }, team: { type: string } }, anyOf: [{ required: [user] }, { required: [team] }] }',
    'zones: { type: array, x-kubernetes-list-type: set, items: { type: string } }',
    'ports: { type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol], items: { type: object, required: [port], properties: { port: { type: integer }, protocol: { type: string, default: TCP } } } }',
  ].join(`\n${indent}`),
);

/** Lines of a Widget's spec, each with whether that CRD takes it. */
export const EXCLUSIVE_SPECS: [string, boolean][] = [
  ['source: { file: a, url: b }', false],
  ['source: {}', false],
  ['source: { file: a, url: null }', true],
  ['limit: { soft: 1, hard: 2 }', false],
  ['limit: { hard: 1 }', true],
  ['limit: {}', true],
  ['owner: { user: a, team: b }', true],
  ['owner: { user: null }', false],
];

/** The same for its lists, each with the text that is flagged. */
export const REPEATS: [string, string | undefined][] = [
  ['zones: [a, b]', undefined],
  ['zones: [a, b, a]', 'a'],
  ['ports: [{ port: 53 }, { port: 53, protocol: UDP }]', undefined],
  ['ports: [{ port: 53 }, { port: 53, protocol: TCP }]', '53'],
  ['parts: [{ name: a }, { name: a }]', undefined],
];
