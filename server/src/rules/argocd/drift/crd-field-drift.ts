import { argoDocs } from '../../../catalog/argocd-annotations';
import { CRD } from '../../../deployment/kinds';
import { diffStrategyOf } from '../../../deployment/sync/diff-strategy';
import { isIgnored } from '../../../deployment/sync/ignore-rules';
import { isCompared } from '../../../deployment/sync/order';
import { flagAt, isPresent, keyOriginAt } from '../../../document/access';
import { theApp } from '../../../semantic/wording';
import { manifest, versions, yaml } from '../../examples';
import { remove, safeFix } from '../../fix';
import type { Example, Rule } from '../../rule';
import { webApp } from '../support/examples/apps';

const FIELD = ['spec', 'preserveUnknownFields'];

const widgets = (more: string): Example => ({
  'web/crd.yaml': manifest(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'widgets.example.com',
    '',
    yaml`
      spec:
        group: example.com
        names: { kind: Widget, plural: widgets }
        scope: Namespaced
        ${more}
        versions:
          - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
    `,
  ),
});

export const crdFieldDrift: Rule = {
  id: 'argocd/crd-field-drift',
  severity: 'warning',
  inVersions: { argocd: { since: '3.0' } },
  types: [CRD],
  docs: {
    summary: 'A CRD has `preserveUnknownFields: false`, which keeps its app OutOfSync from Argo CD 3.0.',
    why: `That is the default, so the API server does not store it. Argo CD ignored the difference before 3.0. The rule is quiet under
server-side diff, and where an ignore rule covers the field.`,
    fix: 'Removes the field, which changes nothing in the cluster.',
    bad: { ...versions({ argocd: '3.1' }), ...webApp(), ...widgets('preserveUnknownFields: false') },
    good: widgets(''),
    references: [argoDocs('operator-manual/upgrading/2.14-3.0/')],
  },

  *checkResource(resource) {
    const { owner, value } = resource;
    if (!owner || !isPresent(value, ...FIELD) || flagAt(value, ...FIELD) !== false || !isCompared(resource)) return;
    const strategy = diffStrategyOf(owner, resource).name;
    if (!strategy || strategy === 'server-side' || isIgnored(owner, resource, FIELD) !== false) return;
    yield {
      at: keyOriginAt(value, ...FIELD),
      message: `The API server does not store preserveUnknownFields: false, so from Argo CD 3.0 ${theApp(owner)} stays OutOfSync. Remove the field.`,
      fixes: [safeFix('Remove preserveUnknownFields', remove(resource, FIELD))],
      restsOnAbsence: true,
    };
  },
};
