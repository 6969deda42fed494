import { expect, it } from 'vitest';
import { application, check } from '../../support/repository';
import { configMap, coreObject, inApp, ingress, inShop, loading, mounting, object, pod, service } from './support';

const count = (files, rule = 'kubernetes/dangling-reference') => check(files, { only: [rule] }).length;
const namespace = (name) => coreObject('Namespace', name);

it('leaves alone what an operator names after itself', () => {
  const reading = (name) =>
    inShop(namespace('shop'), object('ceph.rook.io/v1', 'CephCluster', 'main'), loading('configMap', name));
  expect(count(reading('rook-endpoints'))).toBe(0);
  expect(count(reading('endpoints'))).toBe(1);
});

it('takes a kind that several apps lack for one that is made by hand', () => {
  const shop = inShop(namespace('shop'), mounting('orders'));
  expect(count(shop)).toBe(1);
  expect(count({ ...shop, ...inApp('blog', namespace('blog'), mounting('posts')) })).toBe(0);
  expect(count({ ...shop, ...inApp('blog', namespace('blog'), loading('configMap', 'theme')) })).toBe(2);
});

it("knows Argo CD's own Services", () => {
  const routing = (name) => inShop(service(name), ingress('ui', `name: ${name}-server, port: { number: 80 }`));
  expect(count(routing('argocd'))).toBe(0);
  expect(count(routing('wiki'))).toBe(1);
});

it('leaves alone an ignored file in a kustomization of Applications', () => {
  const files = {
    'web.yaml': application('web'),
    'web/web.yaml': pod(''),
    'kustomization.yaml': 'resources: [web.yaml, made.yaml]\n',
  };
  expect(count(files, 'argocd/missing-path')).toBe(1);
  expect(count({ ...files, '.gitignore': 'made.yaml\n' }, 'argocd/missing-path')).toBe(0);
});

it('checks a named port where another app has pods that the selector fits too', () => {
  const files = {
    ...inShop(pod('ports:\n  - containerPort: 8080'), service('shop', '{ port: 80, targetPort: http }')),
    'apps/copy.yaml': application('copy').replace('namespace: copy', 'namespace: shop'),
    'copy/pods.yaml': pod('ports:\n  - containerPort: 8080').replace('name: shop', 'name: copy'),
  };
  expect(count(files, 'kubernetes/service-without-endpoints')).toBe(1);
});

it('takes an optional key for another setting if the similar one is read too', () => {
  const reading = (...keys) => {
    const variable = (key, index) =>
      `  - { name: V${index}, valueFrom: { configMapKeyRef: { name: settings, key: ${key}, optional: true } } }`;
    return inShop(configMap('settings', 'timeout.sync: a'), pod(`env:\n${keys.map(variable).join('\n')}`));
  };
  expect(count(reading('timeout.synk'), 'kubernetes/missing-key-or-port')).toBe(1);
  expect(count(reading('timeout.sync', 'timeout.synk'), 'kubernetes/missing-key-or-port')).toBe(0);
});

it("checks a named port although another app's pods have labels that are not known", () => {
  const files = {
    'root.yaml': application('apps'),
    ...inShop(pod('ports:\n  - containerPort: 8080'), service('shop', '{ port: 80, targetPort: http }')),
    'apps/other.yaml': application('other').replace('namespace: other', 'namespace: shop'),
    'other/pods.yaml': pod('ports:\n  - { name: http, containerPort: 80 }', '', 'other').replaceAll(
      'app: other',
      'app: "${APP}"',
    ),
  };
  expect(count(files, 'kubernetes/service-without-endpoints')).toBe(1);
});

const MAILER = pod('envFrom:\n  - secretRef: { name: login }', '', 'mailer');

it.each([
  ['claim', mounting('orders')],
  ['ConfigMap', loading('configMap', 'theme')],
])('takes a %s for made by hand where its own Secrets are', (_, reader) => {
  const shop = inShop(namespace('shop'), reader);
  expect(count(shop)).toBe(1);
  expect(count({ ...shop, ...inApp('blog', namespace('blog'), loading('secret', 'login')) })).toBe(1);
  expect(count(inShop(namespace('shop'), reader, MAILER))).toBe(0);
});

it('takes a claim that its kustomization leaves out for applied by hand where its own Secrets are', () => {
  const shop = {
    'apps/shop.yaml': application('shop'),
    'shop/kustomization.yaml': 'resources: [shop.yaml]\n',
    'shop/shop.yaml': mounting('orders'),
    'shop/claim.yaml': coreObject('PersistentVolumeClaim', 'orders'),
  };
  expect(count(shop)).toBe(1);
  expect(count({ ...shop, ...inApp('blog', loading('secret', 'login')) })).toBe(1);
  expect(count({ ...shop, 'shop/shop.yaml': `${mounting('orders')}---\n${MAILER}` })).toBe(0);
});
