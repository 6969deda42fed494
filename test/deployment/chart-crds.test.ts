import { describe, expect, it } from 'vitest';
import { at } from '../../server/src/document/access';
import { shown } from '../document/support';
import { analyse, application, chart } from '../support/repository';

const LONG = 'a'.repeat(5000);
const definition = (kind: string, rest = '') => `apiVersion: apiextensions.k8s.io/v1
kind: ${kind}
metadata:
  name: {{ .Release.Name }}
spec:
  versions:
    - schema:
        openAPIV3Schema:
          description: ${LONG}
          type: object
      served: true
${rest}`;
const CRD = definition('CustomResourceDefinition');

const shopWith = (template: string) =>
  analyse({ 'apps/shop.yaml': application('shop'), ...chart('shop', { 'crd.yaml': template }) })
    .units()
    .find(({ name }) => name === 'shop');
const schemaIn = (value) => shown(at(value, 'spec', 'versions', 0, 'schema', 'openAPIV3Schema'));

describe("a long schema in a chart's template", () => {
  it.each([
    ['as it stands', CRD, 1],
    ['with CRLF', CRD.replaceAll('\n', '\r\n'), 1],
    ['beside another', `${CRD}---\n${CRD}`, 2],
    ['in a loop', `{{- range until 3 }}\n---\n${CRD.replace('.Release', '$.Release')}{{- end }}`, 3],
    ['under an unknown condition', `{{- if urlParse "a" }}\n${CRD}{{- end }}`, 1],
  ])('is read only when it is asked for: %s', (_, template, count) => {
    const { resources } = shopWith(template);
    expect(resources).toHaveLength(count);
    for (const { value, inFull, textLength } of resources) {
      expect([schemaIn(value), schemaIn(inFull())]).toEqual(['?', { description: LONG, type: 'object' }]);
      expect(textLength).toBeGreaterThan(LONG.length);
    }
  });

  it('stays in a resource that is no CRD', () => {
    const [{ value }] = shopWith(definition('CompositeResourceDefinition')).resources;
    expect(schemaIn(value)).toEqual({ description: LONG, type: 'object' });
  });

  it('is all there for a template that includes it', () => {
    const counting = `{{ define "crd" }}${CRD}{{ end }}apiVersion: v1\nkind: ConfigMap\nlength: {{ include "crd" . | len }}`;
    expect(shown(at(shopWith(counting).resources[0].value, 'length'))).toBeGreaterThan(LONG.length);
  });

  it('does not hide a mistake above it', () => {
    const { problems } = shopWith(CRD.replace('metadata:', 'a: b: c\nmetadata:'));
    expect(problems.map(({ cause }) => cause)).toEqual(['syntax']);
  });
});
