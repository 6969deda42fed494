import { testRule } from '../../support/rule-harness';
import { longhornApp, recurringJob, withSpec } from '../../../server/src/rules/longhorn/support/examples';
import { storageClass } from '../../../server/src/rules/examples';
import {
  claim,
  coreObject,
  custom,
  gateway,
  inApp,
  ingress,
  inShop,
  mounting,
  object,
  pod,
  route,
  secret,
  secretFrom,
  service,
  SHOP,
} from './support';

const LISTENING = pod('ports:\n  - { name: web, containerPort: 8080 }');

testRule('kubernetes/service-without-endpoints', {
  hits: [
    {
      name: 'a port name that the pods lack',
      files: inShop(LISTENING, service('shop', '{ port: 80, targetPort: «http» }')),
      fixes: [{ title: 'web' }],
    },
    {
      name: 'a port with no name',
      files: inShop(pod('ports:\n  - containerPort: 8080'), service('shop', '{ port: 80, targetPort: «http» }')),
      fixes: [{ title: '8080' }],
    },
    {
      name: 'files of one folder that no app is known to deploy',
      files: { 'shop/pods.yaml': LISTENING, 'shop/service.yaml': service('shop', '{ port: 80, targetPort: «http» }') },
    },
    {
      name: 'a selector that misses its namesake',
      files: inShop(LISTENING, service('shop', undefined, 'app.kubernetes.io/name: «shop»')),
    },
    {
      name: 'a typo in a selector',
      files: inShop(pod('', '', 'checkout'), service('front', undefined, 'app: «chekout»')),
    },
  ],
  misses: [
    { name: 'a port that is named', files: inShop(LISTENING, service('shop', '{ port: 80, targetPort: web }')) },
    {
      name: 'a port that one of two loose alternatives has',
      files: {
        'shop/pods.yaml': LISTENING,
        'shop/pods-next.yaml': LISTENING.replace('name: web', 'name: http'),
        'shop/service.yaml': service('shop', '{ port: 80, targetPort: http }'),
      },
    },
    {
      name: 'a port of an injected sidecar',
      files: inShop(
        LISTENING.replace('labels: { app: shop }', 'labels: { app: shop, sidecar.istio.io/inject: "true" }'),
        service('shop', '{ port: 80, targetPort: proxy }'),
      ),
    },
    {
      name: 'a label that is added at run time',
      files: inShop(LISTENING, service('shop', undefined, 'app: shop, vault-active: "true"')),
    },
    {
      name: "an operator's pods",
      files: inShop(LISTENING, custom('size: 1'), service('shop', undefined, 'app: main')),
    },
    { name: 'pods from elsewhere', files: inShop(LISTENING, service('cache', undefined, 'app: redis')) },
  ],
});

const volume = (spec = 'storageClassName: nfs', size = '1Gi', mode = 'ReadWriteOnce') =>
  coreObject('PersistentVolume', 'media', {
    body: `spec: { ${spec}, accessModes: [${mode}], capacity: { storage: ${size} } }`,
  });
const bound = (className = 'nfs') => claim('media', `volumeName: media, storageClassName: ${className}`);

testRule('kubernetes/claim-mismatches-volume', {
  hits: [
    { name: 'another class', files: inShop(volume(), bound('«longhorn»')) },
    {
      name: 'another access mode',
      files: inShop(volume(undefined, '1Gi', 'ReadWriteMany'), bound().replace('ReadWriteOnce', '«$&»')),
    },
    { name: 'a volume that is too small', files: inShop(volume(undefined, '500Mi'), bound().replace('1Gi', '«$&»')) },
  ],
  misses: [
    { name: 'a volume that suits', files: inShop(volume(undefined, '2Gi'), bound()) },
    { name: 'a claim that names no class', files: inShop(volume(), claim('media', 'volumeName: media')) },
    {
      name: 'a volume that is reserved for it',
      files: inShop(volume('claimRef: { name: media, namespace: shop }'), bound()),
    },
  ],
});

const attaching = (listener, parent, more = '', ...others) => ({
  ...inApp('edge', gateway(listener)),
  ...inShop(route(`namespace: edge, ${parent}`, more), ...others),
});
const ALL = 'allowedRoutes: { namespaces: { from: All } }';
const SELECTING = 'allowedRoutes: { namespaces: { from: Selector, selector: { matchLabels: { public: "yes" } } } }';

testRule('kubernetes/route-not-allowed', {
  hits: [
    { name: 'a listener for its own namespace', files: attaching('', 'name: public, sectionName: «https»') },
    {
      name: 'a namespace without the label',
      files: attaching(SELECTING, 'name: «public»', '', coreObject('Namespace', 'shop')),
    },
    {
      name: 'another host',
      files: attaching(`${ALL}, hostname: "*.example.com"`, 'name: «public»', 'hostnames: [shop.example.org]'),
    },
  ],
  misses: [
    {
      name: 'a listener for all',
      files: attaching(`${ALL}, hostname: "*.example.com"`, 'name: public', 'hostnames: [a.shop.example.com]'),
    },
    { name: 'a namespace whose labels are not known', files: attaching(SELECTING, 'name: public') },
    { name: 'a Gateway from elsewhere', files: inShop(route('name: public, namespace: edge')) },
    {
      name: 'a tunnel, whose controller ignores listeners',
      files: Object.fromEntries(
        Object.entries(attaching('', 'name: public')).map(([file, text]) => [
          file,
          text.replace(/gatewayClassName: \w+/, 'gatewayClassName: cloudflare'),
        ]),
      ),
    },
  ],
});

const to = (name, host, metadata = '') => ingress(name, `name: ${name}, port: { number: 80 }`, host, metadata);

testRule('kubernetes/ingress-conflict', {
  hits: [
    {
      name: 'a host that was copied',
      files: { ...inShop(to('shop', '«shop.example.com»')), ...inApp('blog', to('blog', '«shop.example.com»')) },
    },
  ],
  misses: [
    { name: 'two hosts', files: inShop(to('shop', 'shop.example.com'), to('blog', 'blog.example.com')) },
    {
      name: 'a canary',
      files: inShop(
        to('shop', 'shop.example.com'),
        to('next', 'shop.example.com', 'annotations: { nginx.ingress.kubernetes.io/canary: "true" }'),
      ),
    },
    {
      name: 'two classes',
      files: inShop(
        to('shop', 'shop.example.com'),
        to('blog', 'shop.example.com', 'annotations: { kubernetes.io/ingress.class: internal }'),
      ),
    },
  ],
});

const LABEL = 'labels: { app.kubernetes.io/part-of: argocd }';
const settings = (value) =>
  coreObject('ConfigMap', 'argocd-cm', { body: `data:\n  oidc.config: |\n    name: Staff\n    clientID: ${value}` });

testRule('argocd/unresolved-secret', {
  hits: [
    {
      name: 'a dot',
      files: inShop(secret('login', LABEL), settings('«$login.user»')),
      fixes: [{ title: 'login', has: { [SHOP]: '$login:user' } }],
    },
    { name: 'a Secret without the label', files: inShop(secretFrom('login'), settings('«$login:password»')) },
  ],
  misses: [
    {
      name: 'a colon and the label',
      files: inShop(secretFrom('login', { metadata: LABEL }), settings('$login:password')),
    },
    { name: 'a key of argocd-secret', files: inShop(secret('login', LABEL), settings('$oidc.staff.clientID')) },
    { name: 'a Secret that is made by hand', files: inShop(settings('$login:user')) },
  ],
});

const provisioning = (name, ...more) =>
  inShop(storageClass('numberOfReplicas: "2"').replace('driver.longhorn.io', name), ...more);

testRule('longhorn/unknown-provisioner', {
  hits: [
    { name: 'the former name', files: provisioning('«rancher.io/longhorn»'), fixes: [{ title: 'driver.longhorn.io' }] },
    { name: 'a typo', files: provisioning('«driver.longhron.io»') },
  ],
  misses: [
    { name: 'another driver', files: provisioning('nfs.csi.k8s.io') },
    {
      name: 'a driver that is declared',
      files: provisioning('longhorn.example.com', object('storage.k8s.io/v1', 'CSIDriver', 'longhorn.example.com')),
    },
  ],
});

const restored = (csi) => volume(`storageClassName: replicated, csi: { driver: driver.longhorn.io, ${csi} }`);
const ENCRYPTING = storageClass(
  'csi.storage.k8s.io/node-stage-secret-name: key\ncsi.storage.k8s.io/node-stage-secret-namespace: longhorn-system',
);

testRule('longhorn/volume-without-key', {
  hits: [
    {
      name: 'an encrypted volume',
      files: inShop(ENCRYPTING, restored('volumeHandle: media, volumeAttributes: { encrypted: «"true"» }')),
      fixes: [{ title: 'Secret key', has: { [SHOP]: 'nodeStageSecretRef' } }],
    },
    {
      name: 'a Volume that is encrypted',
      files: inShop(withSpec('Volume', 'media', 'encrypted: true'), restored('volumeHandle: «media»')),
      fixes: [],
    },
  ],
  misses: [
    {
      name: 'a volume with its Secret',
      files: inShop(
        restored('volumeAttributes: { encrypted: "true" }, nodeStageSecretRef: { name: key, namespace: shop }'),
      ),
    },
    { name: 'a volume that is not encrypted', files: inShop(restored('volumeHandle: media')) },
  ],
});

const cronJob = (schedule) =>
  object(
    'batch/v1',
    'CronJob',
    'report',
    `spec:\n  schedule: ${schedule}\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          volumes: [{ name: data, persistentVolumeClaim: { claimName: media } }]`,
  );
const backingUp = (values, groups, ...manifests) => ({
  'apps/longhorn.yaml': longhornApp(values),
  ...inShop(recurringJob(`groups: [${groups}]`), ...manifests),
});
const MEDIA = claim('media', 'storageClassName: longhorn');

testRule('longhorn/detached-volume-skipped', {
  hits: [
    {
      name: 'a claim that only a CronJob mounts',
      files: backingUp('', 'default', claim('«media»', 'storageClassName: longhorn'), cronJob('0 14 * * *')),
    },
  ],
  misses: [
    {
      name: 'the setting',
      files: backingUp(
        'defaultSettings: { allowRecurringJobWhileVolumeDetached: true }',
        'default',
        MEDIA,
        cronJob('0 14 * * *'),
      ),
    },
    { name: 'a run at that time', files: backingUp('', 'default', MEDIA, cronJob('0 3 * * *')) },
    {
      name: 'a Deployment that mounts it too',
      files: backingUp('', 'default', MEDIA, cronJob('0 14 * * *'), mounting('media')),
    },
    { name: 'a job for other volumes', files: backingUp('', 'databases', MEDIA, cronJob('0 14 * * *')) },
    {
      name: 'another class',
      files: backingUp('', 'default', claim('media', 'storageClassName: nfs'), cronJob('0 14 * * *')),
    },
  ],
});
