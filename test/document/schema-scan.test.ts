import { describe, expect, it } from 'vitest';
import { endOfSoundSchema } from '../../server/src/document/schema-scan';
import { application, chart, check } from '../support/repository';

const SCHEMA = `description: |-
  A widget: it holds parts.
    # Not a comment.

  And more.
type: object
required: [spec]
properties:
  spec:
    description: What is wanted, which takes
      a second line
    # A comment.
    type: object
    required:
    - size
    properties:
      size:
        anyOf:
        - type: integer
        - type: string
        pattern: ^(\\+|-)?[0-9]+$
        x-kubernetes-int-or-string: true
      parts:
        description: 'Each part: its name,
          which is ''unique'''
        type: array
        maxItems: 10
        x-kubernetes-list-type: atomic
        items:
          type: string
          enum:
            - lid
            - "yes"
      ports:
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [port, protocol]
        items:
          type: object
          required: [port]
          properties:
            port:
              type: integer
            protocol:
              default: TCP
              type: string
      labels:
        type: object
        default: {}
        additionalProperties:
          type: string
      extra:
        description:
          Anything at all
        x-kubernetes-preserve-unknown-fields: true # For plugins.
    x-kubernetes-validations:
    - message: "The size cannot change"
      rule: self.size == oldSelf.size`.replace(/^(?=.)/gm, ' '.repeat(8));

const crd = (schema: string, note = '') => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com # ${note}
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
${schema}
    served: true
    storage: true
`;
const LARGE = 'a'.repeat(60_000);
const APP = { 'apps/shop.yaml': application('shop', { spec: 'syncPolicy:\n  syncOptions: [ServerSideApply=true]' }) };
const findingsOf = (files) => check({ ...APP, ...files }).map(({ rule, line, message }) => [rule, line, message]);

const TYPOS = [
  (line) => `  ${line}`,
  (line) => line.slice(2),
  (line) => line.replace(/^ /, '\t'),
  () => '',
  (line) => `${line}\n${line}`,
  (line) => line.replace(/\w(?=\w:)/, ''),
  (line) => line.replace(/\w(?=\w$)/, ''),
  (line) => line.replace('- ', '  '),
  (line) => line.replace(/["']/, ''),
  (line) => line.replace(/: (\d+|true)/, ': "$1"'),
  (line) => line.replace(/: .*/, ': 12'),
];

describe('the schema of a large CRD', () => {
  it.each([
    ['LF', SCHEMA],
    ['CRLF', SCHEMA.replaceAll('\n', '\r\n')],
  ])('is found sound in the forms that generators write, with %s', (_, schema) => {
    expect(endOfSoundSchema(`\n${schema}\n    served: true`, 0, 6)).toBe(schema.length + 1);
  });

  it('gets the findings of a small one, whatever the typo', () => {
    const lines = SCHEMA.split('\n');
    const mistyped = new Set(lines.flatMap((line, at) => TYPOS.map((typo) => lines.with(at, typo(line)).join('\n'))));
    let found = 0;
    for (const schema of mistyped) {
      const small = findingsOf({ 'shop/crd.yaml': crd(schema) });
      expect(findingsOf({ 'shop/crd.yaml': crd(schema, LARGE.slice(-5000)) }), schema).toEqual(small);
      found += Math.sign(small.length);
    }
    expect(found).toBeGreaterThan(mistyped.size / 2);
  }, 120_000);

  it.each([
    ['default: TCP', 'default: 6'],
    ['default: TCP', 'title: TCP'],
    ['required: [port]', 'required: [protocol]'],
    ['x-kubernetes-list-type: map', 'title: Ports'],
    ['x-kubernetes-list-map-keys: [port, protocol]', 'title: Ports'],
    ['maxItems: 10', 'uniqueItems: true'],
    ['required: [spec]', 'additionalProperties: false'],
    ['pattern: ^', 'pattern: ^(?!0)'],
    ['anyOf:', 'oneOf:'],
    ['- type: integer', '- type: number'],
    [' spec:', ' metadata:'],
  ])('is refused with %s changed to %s', (right, wrong) => {
    const findings = findingsOf({ 'shop/crd.yaml': crd(SCHEMA.replace(right, wrong), LARGE.slice(-5000)) });
    expect([...new Set(findings.map(([rule]) => rule))]).toEqual(['schema/invalid-combination']);
  });

  it.each([
    ['yaml/syntax', 'maxItems: 10', '  maxItems: 10'],
    ['schema/invalid-value', 'type: array', 'type: aray'],
  ])("gets %s in a chart's template too", (rule, right, wrong) => {
    const long = SCHEMA.replace('And more.', LARGE);
    const rulesOf = (schema) => findingsOf(chart('shop', { 'crd.yaml': crd(schema) })).map(([id]) => id);
    expect([rulesOf(long), rulesOf(long.replace(right, wrong))]).toEqual([[], [rule]]);
  });
});
