import { coreObject, workload } from '../../../server/src/rules/examples';

export { coreObject, workload };
export { inApp, inChart, inOverlay, inShop, secretFrom, SHOP, store } from '../eso/support';

export const object = (apiVersion, kind, name, body = '', metadata = '') =>
  coreObject(kind, name, { body, metadata }).replace('apiVersion: v1', `apiVersion: ${apiVersion}`);

export const pod = (container, spec = '', name = 'shop') => workload('Deployment', name, { container, pod: spec });

export const configMap = (name, data = 'a: b', metadata = '') =>
  coreObject('ConfigMap', name, { body: `data: { ${data} }`, metadata });

export const secret = (name, metadata = '') =>
  coreObject('Secret', name, { body: 'stringData: { user: shop }', metadata });

export const claim = (name, spec = '') =>
  coreObject('PersistentVolumeClaim', name, {
    body: `spec: { ${spec && `${spec}, `}accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }`,
  });

export const loading = (kind, name, more = '') => pod(`envFrom:\n  - ${kind}Ref: { name: ${name}${more} }`);

export const mounting = (name) =>
  pod('', `volumes:\n  - name: data\n    persistentVolumeClaim: { claimName: ${name} }`);

export const service = (name, port = '{ name: http, port: 80 }', selector = 'app: shop') =>
  coreObject('Service', name, { body: `spec:\n  selector: { ${selector} }\n  ports:\n    - ${port}` });

export const ingress = (name, backend, host = 'shop.example.com', metadata = '') =>
  object(
    'networking.k8s.io/v1',
    'Ingress',
    name,
    `spec:\n  rules:\n    - host: ${host}\n      http:\n        paths:\n          - path: /\n            pathType: Prefix\n            backend:\n              service: { ${backend} }`,
    metadata,
  );

export const gateway = (listener = '', metadata = 'namespace: edge') =>
  object(
    'gateway.networking.k8s.io/v1',
    'Gateway',
    'public',
    `spec:\n  gatewayClassName: cilium\n  listeners:\n    - { name: https, port: 443, protocol: HTTPS${listener && `, ${listener}`} }`,
    metadata,
  );

export const route = (parent, more = '') =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'shop', `spec:\n  parentRefs:\n    - { ${parent} }\n  ${more}`);

export const custom = (spec, name = 'main') => object('example.com/v1', 'Database', name, `spec:\n  ${spec}`);

/** An app that installs a chart from elsewhere into the namespace `shop`. */
export const remoteChart = (values) => ({
  'apps/wiki.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: wiki, namespace: argocd }
spec:
  project: default
  destination: { server: https://kubernetes.default.svc, namespace: shop }
  source:
    repoURL: https://charts.example.com
    chart: wiki
    targetRevision: 1.0.0
    helm:
      valuesObject: { ${values} }
`,
});
