import { expect, it } from 'vitest';
import { application, check, EXAMPLE_REPOSITORY, externalSecret, versions } from '../../support/repository';
import { annotations, manifest } from './sync-fixtures';

/** The text at each related place of a rule's only finding. */
function relatedTexts(files, rule) {
  const [finding, ...others] = check(files, { only: [rule] });
  expect(others).toEqual([]);
  return finding.related.map(({ at }) => files[at.file].slice(at.start, at.end));
}

const LATER = annotations({ 'sync-wave': '"2"' });

it('relates a late CRD to the generator entry of its app, and to the options of the app that needs it', () => {
  const set = `spec:
  generators:
    - git: { repoURL: ${EXAMPLE_REPOSITORY}, revision: HEAD, directories: [{ path: infra/widgets }] }
  template:
    metadata: { name: '{{path.basename}}' }
    spec:
      project: default
      source: { repoURL: ${EXAMPLE_REPOSITORY}, path: '{{path}}' }
      destination: { server: https://kubernetes.default.svc, namespace: infra }`;
  const files = {
    'root.yaml': application('apps'),
    'apps/infra.yaml': manifest('argoproj.io/v1alpha1', 'ApplicationSet', 'infra', LATER, set),
    'apps/web.yaml': application('web', { syncOptions: ['CreateNamespace=true'] }),
    'web/widget.yaml': manifest('example.com/v1', 'Widget', 'one'),
    'infra/widgets/crd.yaml': manifest(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      'widgets.example.com',
      '',
      'spec: { group: example.com, names: { kind: Widget } }',
    ),
  };
  expect(relatedTexts(files, 'argocd/late-crd')).toEqual(expect.arrayContaining(['infra/widgets', 'syncOptions']));
});

it('relates a late namespace to the entry of the kustomization', () => {
  const files = {
    'root.yaml': application('apps'),
    'apps/backup.yaml': application('backup'),
    'apps/shop.yaml': application('shop', { metadata: LATER, syncOptions: ['CreateNamespace=true'] }),
    'backup/kustomization.yaml': 'resources: [account.yaml]\n',
    'backup/account.yaml': manifest('v1', 'ServiceAccount', 'backup', 'namespace: shop'),
  };
  expect(relatedTexts(files, 'argocd/late-namespace')).toEqual(['shop', 'account.yaml']);
});

it('relates drift to an ignore rule that covers only some of the defaults', () => {
  const PATH = '.spec.data[].remoteRef.conversionStrategy';
  const spec = `ignoreDifferences:\n  - group: external-secrets.io\n    kind: ExternalSecret\n    jqPathExpressions:\n      - ${PATH}`;
  const files = {
    ...versions({ eso: '0.19.2' }),
    'apps/media.yaml': application('media', { syncOptions: ['ServerSideApply=true'], spec }),
    'media/keys.yaml': externalSecret('keys'),
  };
  expect(relatedTexts(files, 'eso/list-defaults-drift')).toEqual(['ServerSideApply=true', PATH]);
});
