import { describe, expect, it } from 'vitest';
import {
  configMap,
  coreObject,
  custom,
  inApp,
  inChart,
  inOverlay,
  inShop,
  loading,
  object,
  pod,
  remoteChart,
  route,
  secret,
  secretFrom,
  service,
  store,
} from '../../rules/references/support';
import { rename } from '../../support/cursor';
import { application, EXAMPLE_REPOSITORY } from '../../support/repository';

const calling = (host) => pod(`env: [{ name: URL, value: "${host}" }]`, '', 'caller');
const checkout = (...more) => inShop(service('check‸out'), ...more);
const login = (...more) => inShop(secret('lo‸gin'), loading('secret', 'login'), ...more);
const middleware = object('traefik.io/v1alpha1', 'Middleware', 'au‸th');
const annotated = (annotation) => configMap('a', 'a: b', `annotations: { ${annotation} }`);

const generating = object(
  'argoproj.io/v1alpha1',
  'ApplicationSet',
  'a',
  'spec: { generators: [{ scmProvider: { github: { organization: a, tokenRef: { secretName: login, key: user } } } }] }',
);
const fetching = secretFrom('db', { store: 'secretStoreRef: { kind: ClusterSecretStore, name: vault }' });
const patching = (base, patch) => ({
  'shop/kustomization.yaml': `${base}\npatches: [{ path: patch.yaml }]\n`,
  'shop/patch.yaml': patch,
});

describe('rename of an object', () => {
  it.each([
    ['a full host name', checkout(calling('http://checkout.shop.svc.cluster.local:80')), 'shop/all.yaml'],
    ['a host in another namespace', { ...checkout(), ...inApp('blog', calling('checkout.shop:80')) }, 'blog/all.yaml'],
    [
      'a host in text with braces',
      { ...checkout(), ...inApp('blog', configMap('a', 'b: "checkout.shop {{ pod }}"')) },
      'blog/all.yaml',
    ],
    ['the Endpoints of a Service', checkout(coreObject('Endpoints', 'checkout')), 'shop/all.yaml'],
    [
      "a route's mirror",
      checkout(route('name: a', 'rules: [{ filters: [{ requestMirror: { backendRef: { name: checkout } } }] }]')),
      'shop/all.yaml',
    ],
    [
      "a route's filter",
      inShop(middleware, route('name: a', 'rules: [{ filters: [{ extensionRef: { name: auth } }] }]')),
      'shop/all.yaml',
    ],
    [
      "Traefik's annotation",
      { ...inShop(middleware), ...inApp('blog', annotated('middlewares: shop-auth@kubernetescrd')) },
      'blog/all.yaml',
    ],
    ['a copy in another namespace', { ...login(), ...inApp('blog', annotated('reflects: shop/login')) }, 'blog/all'],
    [
      'a store of Kubernetes Secrets',
      {
        ...login(store('ClusterSecretStore', 'a').replace(/provider:.*/s, 'provider: { kubernetes: {} }\n')),
        ...inApp('blog', secretFrom('copy', { fetches: 'dataFrom: [{ extract: { key: login } }]' })),
      },
      'blog/all.yaml',
    ],
    [
      'a reference whose namespace is not known',
      login(object('example.com/v1', 'ClusterIssuer', 'a', 'spec: { tokenSecretRef: { name: login } }')),
      'shop/all.yaml',
    ],
    [
      'a selector of namespaces',
      inShop(
        coreObject('Namespace', 'ed‸ge'),
        object(
          'networking.k8s.io/v1',
          'NetworkPolicy',
          'a',
          'spec: { ingress: [{ from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: edge } } }] }] }',
        ),
      ),
      'shop/all.yaml',
    ],
    [
      'ignoreDifferences',
      {
        ...login(),
        'apps/shop.yaml': application('shop', {
          spec: 'ignoreDifferences: [{ kind: Secret, name: login, jsonPointers: [/data] }]',
        }),
      },
      'apps/shop.yaml',
    ],
    [
      'a value that nothing prints today',
      inChart(`${secret('lo‸gin')}---\n${loading('secret', 'login')}`, 'backup: { enabled: false, secret: login }\n'),
      'shop/values.yaml',
    ],
    ["an ApplicationSet's token", login(generating), 'shop/all.yaml'],
    [
      'a chart that may take it for another kind',
      {
        ...inShop(object('cert-manager.io/v1', 'ClusterIssuer', 'ac‸me')),
        ...remoteChart('issuerRef: { name: acme }'),
      },
      'apps/wiki.yaml',
    ],
    [
      'a manifest that is left out, whose kind of reference is not certain',
      {
        ...inOverlay('', store('ClusterSecretStore', 'va‸ult')),
        'base/later.yaml': fetching,
      },
      'base/later.yaml',
    ],
    ['a script that reads it', { ...login(), 'bin/token': 'kubectl get secret login -o yaml' }, 'bin/token:1'],
    ['a pipeline', { ...checkout(), '.gitlab-ci.yml': 'a: { script: [curl checkout.shop] }' }, '.gitlab-ci.yml:1'],
  ])('asks about %s', (_, files, place) => expect(rename(files).warnings).toMatch(RegExp(`left as it is.*${place}`)));

  it.each([
    ['a public host', checkout(calling('https://checkout.example.com'))],
    ['a longer name', checkout(calling('http://checkout-api'))],
    ['the names of a workload and its container', checkout(pod('', '', 'checkout'))],
    [
      'a base that a pinned app renders too',
      {
        ...inOverlay('', secret('lo‸gin'), loading('secret', 'login')),
        'apps/blog.yaml': application('blog', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: base\ntargetRevision: stable`,
        }),
      },
    ],
    ['a namespace of the same name', checkout(custom('target: { namespace: checkout }'))],
    ['a comment', { ...checkout(), 'up.sh': '# checkout\ntrue # checkout\n' }],
    ['a page', { ...checkout(), 'README.md': 'The checkout takes the money.' }],
    ['a path', { ...checkout(), 'up.sh': 'cat apps/checkout/a.yaml checkout.yaml' }],
    ['a namesake in another namespace', { ...login(), ...inApp('blog', secret('login'), custom('a: login')) }],
  ])('does not ask about %s', (_, files) => expect(rename(files).warnings).toBe(''));

  it.each([
    ["Argo CD's settings", inShop(configMap('argocd-c‸m')), 'by its name'],
    ['a setting of Longhorn', inShop(object('longhorn.io/v1beta2', 'Setting', 'backup-tar‸get')), 'by its name'],
    [
      'a Secret that a chart may read by default',
      { ...inShop(secret('wiki-lo‸gin'), loading('secret', 'wiki-login')), ...remoteChart('') },
      'by its name',
    ],
    [
      'a Secret beside a remote base',
      inOverlay(
        'components: [https://git.example.com/acme/other.git//a]',
        secret('lo‸gin'),
        loading('secret', 'login'),
      ),
      'by its name',
    ],
    [
      "an authority's Secret",
      inShop(object('cert-manager.io/v1', 'Certificate', 'a', 'spec: { isCA: true, secretName: ro‸ot }')),
      'new authority',
    ],
    ['a broker', inShop(object('rabbitmq.com/v1beta1', 'RabbitmqCluster', 'que‸ue')), 'deletes its data'],
    [
      'a store that another environment may get elsewhere',
      {
        'dev/kustomization.yaml': 'resources: [all.yaml]',
        'dev/all.yaml': store('ClusterSecretStore', 'va‸ult'),
        'prod/kustomization.yaml': 'resources: [all.yaml]',
        'prod/all.yaml': fetching,
      },
      'another cluster: prod/all.yaml',
    ],
    [
      'a store that a pinned app uses',
      {
        ...inApp('secrets', store('ClusterSecretStore', 'va‸ult')),
        ...inShop(fetching),
        'apps/shop.yaml': application('shop', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\ntargetRevision: v1.0.0`,
        }),
      },
      'different revisions',
    ],
    ['an account', inShop(coreObject('ServiceAccount', 'sh‸op'), pod('', 'serviceAccountName: shop')), 'identity'],
    [
      'a load balancer',
      inShop(service('check‸out').replace('spec:', 'spec:\n  type: LoadBalancer')),
      'another address',
    ],
  ])('asks before it renames %s', (_, files, warning) => expect(rename(files).warnings).toContain(warning));

  it.each([
    ['a remote base', 'resources: [https://git.example.com/acme/other.git//a]', pod('', '', 'wi‸ki')],
    [
      'a chart',
      'helmCharts: [{ name: wiki, repo: https://charts.example.com, version: 1.0.0 }]',
      pod('ports: [{ name: we‸b, containerPort: 80 }]'),
    ],
  ])('refuses a name in a patch to %s', (_, base, patch) => {
    expect(rename(patching(base, patch))).toContain('not rendered');
    expect(rename({ ...patching(base, patch), 'apps/shop.yaml': application('shop') })).toContain('patches an object');
  });

  const leftOut = (folder, manifest) => ({
    [`apps/${folder}.yaml`]: application(folder),
    [`${folder}/kustomization.yaml`]: 'resources:\n  - all.yaml\n  # - later.yaml\n',
    [`${folder}/later.yaml`]: manifest,
  });

  it('follows a manifest that is left out of the same kustomization', () => {
    const later = (name) => loading('secret', name).replaceAll('shop', 'later');
    expect(rename({ ...login(), ...leftOut('shop', later('login')) })).toMatchObject({
      'shop/later.yaml': later('fresh'),
      warnings: '',
    });
  });

  it('follows a manifest that is left out elsewhere and gives the namespace, and asks about one that does not', () => {
    const later = (name) => custom(`secretRef: { name: ${name} }`);
    const files = (more) => ({
      ...login(),
      ...leftOut('blog', later(`login${more}`)),
      'blog/all.yaml': configMap('a'),
    });
    expect(rename(files(', namespace: shop'))['blog/later.yaml']).toBe(later('fresh, namespace: shop'));
    expect(rename(files('')).warnings).toContain('blog/later.yaml');
  });
});

describe('rename of a key or port', () => {
  const reader = pod('env: [{ name: A, valueFrom: { secretKeyRef: { name: login, key: user } } }]');
  const key = inShop(secret('login').replace('user', 'us‸er'), reader);
  const port = inShop(service('shop', '{ name: we‸b, port: 80 }'));

  it.each([
    ['up.sh', "kubectl -n shop get secret login -o jsonpath='{.data.user}'"],
    ['bin/token', 'kubectl get secret/login -o json |\n  jq .data'],
    ['any.sh', 'kubectl get secret "$1" -o jsonpath={.data.user}'],
    ['Makefile', 'SOURCE ?= login\na:\n\tkubectl get secret $(SOURCE) -o yaml'],
    ['main.tf', 'data "kubernetes_secret" "a" {\n  metadata { name = "login" }\n}'],
    ['.github/workflows/a.yml', 'jobs: { a: { steps: [{ run: kubectl get secret login }] } }'],
    ['.gitlab-ci.yml', 'a: { script: [kubectl get secret login] }'],
    ['tool/main.go', 'client.CoreV1().Secrets("shop").Get(ctx, "login", options)'],
  ])('refuses a key that %s may read', (file, text) => expect(rename({ ...key, [file]: text })).toContain(`${file}:`));

  it.each([
    'kubectl get secret other -o jsonpath={.data.user}',
    '# kubectl get secret login\ntrue',
    'docker login registry',
  ])('renames a key beside the script %j', (text) => expect(rename({ ...key, 'up.sh': text }).warnings).toBe(''));

  it.each([
    'kubectl port-forward svc/shop 8080:web',
    `kubectl get service shop -o jsonpath='{.spec.ports[?(@.name=="web")].port}'`,
    'kubectl get --raw /api/v1/namespaces/shop/services/shop:web/proxy',
  ])('refuses a port for the script %s', (text) => expect(rename({ ...port, 'up.sh': text })).toContain('up.sh:1'));

  it('refuses a key that an ApplicationSet reads', () => {
    expect(rename({ ...key, 'shop/set.yaml': generating })).toContain('shop/set.yaml');
  });

  it('refuses a key of a Secret that a value names, which nothing prints today', () => {
    const files = inChart(key['shop/all.yaml'], 'backup: { existingSecret: login }\n');
    expect(rename(files)).toContain('shop/values.yaml');
  });

  it('says why a key that a patch overwrites is not renamed', () => {
    const patch = `patches:\n  - target: { kind: Secret }\n    patch: '[{ "op": "replace", "path": "/stringData/user", "value": "b" }]'`;
    expect(rename(inOverlay(patch, secret('login').replace('user', 'us‸er'), reader))).toContain('overwritten');
  });
});
