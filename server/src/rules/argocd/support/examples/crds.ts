import { manifest, yaml } from '../../../examples';

/** A CRD for Widgets. `names` are more of its names, and `spec` is the schema of a Widget's spec, both in flow style. */
export function widgetCrd({ names = '', spec = '{ type: object }' } = {}): string {
  const body = yaml`
    spec:
      group: example.com
      scope: Namespaced
      names: { kind: Widget, plural: widgets${names && `, ${names}`} }
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec: ${spec}
  `;
  return manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets.example.com', '', body);
}
