import { describe, expect, it } from 'vitest';
import { application, check } from '../../support/repository';
import { loading, object } from './support';

const CERTIFICATE = object('cert-manager.io/v1', 'Certificate', 'site', 'spec: { secretName: tls }');

const dangling = () =>
  check(
    {
      'shop/kustomization.yaml': 'namespace: shop\nresources: [all.yaml]\n',
      'shop/all.yaml': [CERTIFICATE, loading('secret', 'tls')].join('\n---\n'),
      'staging/app.yaml': application('shop'),
      'staging/kustomization.yaml': `resources: [../shop, app.yaml]
patches:
  - target: { kind: Certificate }
    patch: '- { op: replace, path: /spec/secretName, value: staging-tls }'
  - target: { kind: Deployment }
    patch: '- { op: replace, path: /spec/template/spec/containers/0/envFrom/0/secretRef/name, value: staging-tls }'
`,
    },
    { only: ['kubernetes/dangling-reference'] },
  );

describe('an overlay of a base that one of its own apps deploys too', () => {
  it('has the Secret under the name that it patches in', () => {
    expect(dangling()).toEqual([]);
  });
});
