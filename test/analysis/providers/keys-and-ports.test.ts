import { describe, expect, it } from 'vitest';
import {
  configMap,
  coreObject,
  custom,
  inApp,
  inChart,
  ingress,
  inOverlay,
  inShop,
  loading,
  object,
  pod,
  remoteChart,
  route,
  secretFrom,
  service,
  SHOP,
  workload,
} from '../../rules/references/support';
import { complete, completionLabels, definitions, references, rename } from '../../support/cursor';
import { application, chart, EXAMPLE_REPOSITORY, type Files } from '../../support/repository';

const login = (data = 'stringData: { to‸ken: a }', metadata = '') =>
  coreObject('Secret', 'login', { body: data, metadata });
const reading = (key = 'token', name = 'login', kind = 'secret') =>
  pod(`env:\n  - name: token\n    valueFrom: { ${kind}KeyRef: { name: ${name}, key: ${key} } }`, '', 'reader');
const mounted = (source, ...mounts) =>
  pod(
    `volumeMounts:\n${mounts.map((mount) => `  - { name: files, mountPath: /etc/token${mount} }`).join('\n')}`,
    `volumes:\n  - { name: files, secret: { secretName: login${source} } }`,
  );
const fetching = (key = 'to‸ken', options = {}) =>
  secretFrom('login', {
    fetches: `data:\n  - secretKey: ${key}\n    remoteRef: { key: token, property: token }`,
    ...options,
  });
const argoSettings = (text) =>
  coreObject('ConfigMap', 'argocd-cm', {
    body: `data:\n  oidc.config: |\n    clientID: $login:id\n    clientSecret: ${text}`,
  });
const serving = (port = 'web', more = '') => pod(`ports:\n  - { name: ${port}, containerPort: 8080 }\n${more}`);
const targeting = (port = 'web') => service('shop', `{ name: web, port: 80, targetPort: ${port} }`);
const labelled = (port = 'we‸b') =>
  service('shop', `{ name: ${port}, port: 80 }`).replace('name: shop', 'name: shop\n  labels: { app: shop }');
const monitor = (port, selector = 'selector: { matchLabels: { app: shop } }') =>
  object('monitoring.coreos.com/v1', 'ServiceMonitor', 'shop', `spec: { ${selector}, endpoints: [{ port: ${port} }] }`);
const policy = (spec) => object('networking.k8s.io/v1', 'NetworkPolicy', 'shop', `spec: { ${spec} }`);
const listening = (name = 'we‸b') =>
  object(
    'gateway.networking.k8s.io/v1',
    'Gateway',
    'public',
    `spec:\n  listeners:\n    - { name: ${name}, port: 80, protocol: HTTP }`,
  );
const generating = (source, ...manifests) =>
  inOverlay(`configMapGenerator:\n  - name: settings\n    ${source}`, ...manifests);

const mapped = (files: Files, change) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [file, change(text)]));

// `«name»` marks each place that has the name, the declaration first.
const LINKED: [string, Files][] = [
  ['a key of a Secret', inShop(login('stringData: { «token»: token, other: b }'), reading('«token»'))],
  ['a key of a ConfigMap', inShop(configMap('settings', '"«a.b»": c'), reading("'«a.b»'", 'settings', 'configMap'))],
  [
    'an item of a volume',
    inShop(login('data: { «token»: YQ== }'), mounted(', items: [{ key: «token», path: token }]', ', subPath: token')),
  ],
  ['a subPath', inShop(login('stringData: { «token»: a }'), mounted('', ', subPath: «token»'))],
  ["an ExternalSecret's secretKey", inShop(fetching('«token»'), reading('«token»'))],
  [
    "a key of an ExternalSecret's template",
    inShop(fetching('token', { template: 'data:\n  «token»: "{{ .token }}"' }), reading('«token»')),
  ],
  [
    'a literal of a generator',
    {
      'shop/kustomization.yaml': '',
      ...generating('literals: [«MODE»=MODE]', reading('«MODE»', 'settings', 'configMap')),
    },
  ],
  [
    'a file of a generator',
    {
      'shop/kustomization.yaml': '',
      ...generating('files: ["«a.ini»=a.ini"]', reading('«a.ini»', 'settings', 'configMap')),
      'shop/a.ini': 'b',
    },
  ],
  ["a key in Argo CD's settings", inShop(login('stringData: { «login»: a, id: b }'), argoSettings('$login:«login»'))],
  [
    'a key in the values of a remote chart',
    { ...inShop(login('stringData: { «token»: a }')), ...remoteChart('secretKeyRef: { name: login, key: «token» }') },
  ],
  [
    'a key in a custom resource',
    inShop(login('stringData: { «token»: a }'), custom('tokenSecretRef: { name: login, key: «token» }')),
  ],
  [
    'a key that the values supply',
    inChart(
      `${login('stringData:\n  «token»: a')}---\n${reading('{{ .Values.key }}')}`,
      'key: «token»\nother: token\n',
    ),
  ],
  [
    "a Service's port",
    inShop(
      service('shop', '{ name: «web», port: 80, targetPort: web }'),
      serving(),
      ingress('a', 'name: shop, port: { name: «web» }'),
    ),
  ],
  ['a port that a ServiceMonitor scrapes', inShop(labelled('«web»'), monitor('«web»'))],
  ['a targetPort', inShop(serving('«web»'), targeting('«web»'))],
  ['a port of a probe', inShop(serving('«web»', 'livenessProbe:\n  httpGet: { path: /web, port: «web» }'))],
  [
    'a port of a NetworkPolicy',
    inShop(
      serving('«web»'),
      policy('podSelector: { matchLabels: { app: shop } }, ingress: [{ ports: [{ port: «web» }] }]'),
    ),
  ],
  ['a listener', inShop(listening('«web»'), route('name: public, sectionName: «web»'))],
];

describe.each(LINKED)('%s', (_, marked) => {
  const marks = Object.entries(marked).flatMap(([file, text]) =>
    [...text.matchAll(/«(.*?)»/g)].map(({ index, 1: name }) => ({
      file,
      index,
      name,
      place: `${file}:${text.slice(0, index).split('\n').length}`,
    })),
  );
  const [declaration, use] = /«.*[:=]|name: «|secretKey: «/.test(marked[marks[0].file]) ? marks : marks.toReversed();
  const at = ({ file, index, name }, typed = `${name[0]}‸${name.slice(1)}`) =>
    mapped(
      { ...marked, [file]: marked[file].slice(0, index) + typed + marked[file].slice(index + name.length + 2) },
      (text) => text.replace(/[«»]/g, ''),
    );

  it('has a definition', () => expect(definitions(at(use))).toContain(declaration.place));
  it('has references', () => expect(references(at(declaration))).toHaveLength(1));
  it('is completed', () => expect(completionLabels(at(use, '‸'))).toContain(use.name));
  it('is renamed from either end, and nothing else is', () => {
    const changed = Object.fromEntries(marks.map(({ file }) => [file, marked[file].replace(/«.*?»/g, 'fresh')]));
    for (const mark of marks) expect(rename(at(mark))).toEqual({ ...changed, warnings: '' });
  });
});

it('completes only the key of $secret:key', () => {
  expect(complete(inShop(login('stringData: { token: a }'), argoSettings('$login:t‸')), 'token')).toContain(
    'clientSecret: $login:token\n',
  );
});

it('leads from a targetPort only to the pods that are selected', () => {
  const other = serving().replaceAll('shop', 'blog');
  expect(definitions(inShop(other, targeting('we‸b')))).toEqual([]);
});

describe('rename of a key', () => {
  it('leaves the same key of another Secret, and of a namesake elsewhere', () => {
    const others = [
      login('stringData: { token: a }').replace('login', 'other'),
      reading('token', 'other').replaceAll('reader', 'b'),
    ];
    const elsewhere = inApp('blog', login('stringData: { token: a }'), loading('secret', 'login'));
    expect(rename({ ...inShop(login(), reading(), ...others), ...elsewhere })).toEqual({
      [SHOP]: inShop(login('stringData: { fresh: a }'), reading('fresh'), ...others)[SHOP],
      warnings: '',
    });
  });

  it('edits a key of the values that a template ranges over', () => {
    const template = `${login('stringData:\n  {{- range $key, $text := .Values.keys }}\n  {{ $key }}: {{ $text }}\n  {{- end }}')}---\n${reading()}`;
    expect(rename(inChart(template, 'keys:\n  to‸ken: a\n'))).toMatchObject({
      'shop/values.yaml': 'keys:\n  fresh: a\n',
      'shop/templates/all.yaml': template.replace('key: token', 'key: fresh'),
    });
  });

  it('follows values that a root chart passes on as text', () => {
    const source = `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\nhelm:\n  values: |\n    {{- toYaml .Values.shop | nindent 8 }}`;
    const { 'apps/shop.yaml': plain, ...shop } = inChart(`${login()}---\n${reading('{{ .Values.key }}')}`);
    const root = chart(
      'root',
      { 'shop.yaml': application('shop', { source }) },
      'shop: { a: token, key: token, z: b }\n',
    );
    expect(rename({ 'apps/root.yaml': plain.replaceAll('shop', 'root'), ...root, ...shop })).toMatchObject({
      'root/values.yaml': 'shop: { a: token, key: fresh, z: b }\n',
    });
  });

  it('renames the key in each overlay that serves one base', () => {
    const overlay = (key) => `resources: [../base]\nsecretGenerator: [{ name: login, literals: [${key}=a] }]\n`;
    const files = {
      ...inOverlay('', reading()),
      'shop/kustomization.yaml': overlay('to‸ken'),
      'apps/blog.yaml': application('blog'),
      'blog/kustomization.yaml': overlay('token'),
    };
    expect(rename(files)).toMatchObject({
      'shop/kustomization.yaml': overlay('fresh'),
      'blog/kustomization.yaml': overlay('fresh'),
    });
  });

  it('still renames the Secret from the start of $secret:key', () => {
    expect(rename(inShop(login('stringData: { token: a }'), argoSettings('$log‸in:token')))[SHOP]).toContain(
      '$fresh:token',
    );
  });

  it('is not kept from a key by a template that reads another', () => {
    const template = 'mergePolicy: Merge\ndata:\n  url: "{{ .host }}"';
    expect(rename(inShop(fetching('to‸ken', { template }), reading()))[SHOP]).toContain('secretKey: fresh');
  });

  it('asks before it changes a Job', () => {
    const job = workload('Job', 'once', {
      container: 'env: [{ name: A, valueFrom: { secretKeyRef: { name: login, key: token } } }]',
    });
    expect(rename(inShop(login(), job)).warnings).toContain('immutable');
  });

  const WHOLE = 'as a whole';
  const read = (...more) => inShop(login(), reading(), ...more);
  const fetched = (options) => inShop(fetching('to‸ken', options), reading());
  const switchedOff = (manifest) =>
    inChart(`${login()}---\n${reading()}{{- if .Values.more }}\n---\n${manifest}{{- end }}\n`, 'more: false\n');
  const patched = (lines) => inOverlay(lines, login('stringData: { token: a }'), reading('to‸ken'));

  it.each([
    ['envFrom', read(loading('secret', 'login')), WHOLE],
    ['a volume without items', read(mounted('', '')), WHOLE],
    ['a volume that is also mounted whole', read(mounted('', ', subPath: token', '2')), WHOLE],
    ['a subPathExpr', read(mounted('', ', subPath: token', '2, subPathExpr: $(A)')), WHOLE],
    ['a custom resource that takes it by name', read(custom('secretName: login')), WHOLE],
    ['an operator that may have a default for it', read(custom('secretRef: { name: login, key: user }')), WHOLE],
    ['a chart that takes it by name', { ...read(), ...remoteChart('existingSecret: login') }, WHOLE],
    ['a chart that may respell it', { ...read(), ...remoteChart('secretKeyRef: { name: login, key: TOKEN }') }, WHOLE],
    ['a field that is no known reference', read(custom('credentials: login')), 'not followed'],
    ['a script in a pod', read(pod('args: ["kubectl get secret login -o yaml"]')), 'not followed'],
    [
      'a Role that lets a program read it',
      read(
        object(
          'rbac.authorization.k8s.io/v1',
          'Role',
          'a',
          'rules: [{ resources: [secrets], resourceNames: [login] }]',
        ),
      ),
      'not followed',
    ],
    ['a script that makes it', { ...read(), 'up.sh': 'kubectl create secret generic login' }, 'script'],
    [
      'a PushSecret',
      read(
        object(
          'external-secrets.io/v1alpha1',
          'PushSecret',
          'a',
          'spec: { selector: { secret: { name: login } }, data: [{ match: { secretKey: token } }] }',
        ),
      ),
      WHOLE,
    ],
    [
      'a templateFrom',
      read(secretFrom('b', { template: 'templateFrom: [{ secret: { name: login, items: [{ key: token }] } }]' })),
      WHOLE,
    ],
    [
      'a store that serves the namespace',
      read(
        object(
          'external-secrets.io/v1',
          'ClusterSecretStore',
          'a',
          'spec: { provider: { kubernetes: { remoteNamespace: shop } } }',
        ),
      ),
      'serves',
    ],
    [
      'a label that a program looks for',
      inShop(login(undefined, 'labels: { grafana_datasource: "1" }'), reading()),
      'grafana_datasource',
    ],
    [
      'a chart that may read it by default',
      { ...mapped(read(), (text) => text.replaceAll('login', 'wiki-login')), ...remoteChart('') },
      'by default',
    ],
    ['a remote base', patched('components: [https://git.example.com/acme/other.git//a]'), 'not fully rendered'],
    ['a key that nothing asks for', inShop(login()), 'nothing in the repository'],
    ['a key that is not declared', inShop(reading('to‸ken')), 'not certainly declared'],
    [
      'a typed Secret',
      inShop(login('type: kubernetes.io/tls\ndata: { tls.c‸rt: YQ== }'), reading('tls.crt')),
      'kubernetes.io/tls',
    ],
    ['a typed template', fetched({ template: 'type: kubernetes.io/basic-auth' }), 'basic-auth'],
    [
      "a Certificate's key",
      inShop(object('cert-manager.io/v1', 'Certificate', 'a', 'spec: { secretName: login }'), reading('tls.c‸rt')),
      'made by Certificate a',
    ],
    [
      "Argo CD's own settings",
      inShop(configMap('argocd-cm', 'u‸rl: a'), reading('url', 'argocd-cm', 'configMap')),
      'Argo CD',
    ],
    [
      "Argo CD's repository",
      inShop(login(undefined, 'labels: { argocd.argoproj.io/secret-type: repository }'), reading()),
      'secret-type',
    ],
    [
      'a SealedSecret',
      inShop(
        object('bitnami.com/v1alpha1', 'SealedSecret', 'login', 'spec: { encryptedData: { to‸ken: AgB } }'),
        reading(),
      ),
      'encrypted',
    ],
    [
      'SOPS',
      {
        ...inShop(reading('to‸ken')),
        'shop/login.yaml': login('stringData:\n  token: ENC[AES256_GCM,data:a]\nsops:\n  mac: ENC[AES256_GCM,data:b]'),
      },
      'encrypted',
    ],
    ['an immutable Secret', inShop(login('immutable: true\nstringData: { to‸ken: a }'), reading()), 'immutable'],
    [
      'a key that a template reads',
      fetched({ template: 'mergePolicy: Merge\ndata:\n  url: "{{ .token }}"' }),
      'template may read',
    ],
    [
      'a template that reads all keys',
      fetched({ template: 'mergePolicy: Merge\ndata:\n  all: "{{ toJson . }}"' }),
      'template may read',
    ],
    [
      'a key that only a template reads',
      inShop(fetching('to‸ken', { template: 'data:\n  url: "{{ .token }}"' })),
      'template',
    ],
    ['a Secret that is merged into', fetched({ target: 'creationPolicy: Merge' }), 'only adds'],
    ['a Secret that is not refreshed', fetched({ spec: 'refreshInterval: "0"' }), 'not refreshed'],
    [
      'a Secret with a generator',
      fetched({ spec: 'dataFrom: [{ sourceRef: { generatorRef: { kind: Password, name: a } } }]' }),
      'generates new values',
    ],
    [
      'a chart that looks it up',
      inChart(`{{- $old := lookup "v1" "Secret" "shop" "login" }}\n${login()}---\n${reading()}`),
      'looks up',
    ],
    [
      'a key that is a file name',
      { ...generating('files: [a.ini]', reading('a.i‸ni', 'settings', 'configMap')), 'shop/a.ini': 'b' },
      'taken from a file',
    ],
    [
      'a key of an env file',
      { ...generating('envs: [a]', reading('‸a', 'settings', 'configMap')), 'shop/a': 'a=b' },
      'taken from a file',
    ],
    ['a computed key', inChart(`${login()}---\n${reading('{{ lower "TOKEN" }}')}`), 'computed'],
    [
      'a value that is also the remote key',
      inChart(
        `${secretFrom('login', { fetches: 'data:\n  - secretKey: {{ .Values.key }}\n    remoteRef:\n      key: {{ .Values.key }}' })}---\n${reading()}`,
        'key: to‸ken\n',
      ),
      'remoteRef.key',
    ],
    [
      'an anchor that is also the name of a variable',
      inShop(login(), reading('*key').replace('- name: token', '- name: &key token')),
      'env[0].name',
    ],
    ['a whole reader that is switched off', switchedOff(loading('secret', '{{ .Values.name }}')), WHOLE],
    ['a whole reader that is left out', { ...patched(''), 'base/later.yaml': loading('secret', 'login') }, WHOLE],
    ['a declaration that is switched off', switchedOff(fetching('token')), 'switched off'],
    [
      'a key that an overlay merges over',
      {
        ...inOverlay(
          'configMapGenerator: [{ name: settings, behavior: merge, literals: [M‸ODE=b] }]',
          configMap('settings', 'MODE: a'),
          reading('MODE', 'settings', 'configMap'),
        ),
      },
      /second time|overridden/,
    ],
    [
      'a key that a JSON patch writes',
      patched(
        `patches:\n  - target: { kind: Secret }\n    patch: '[{ "op": "replace", "path": "/stringData/token", "value": "b" }]'`,
      ),
      /computed|part of a path/,
    ],
    [
      'a key that a replacement reads',
      patched(
        'replacements:\n  - source: { kind: Secret, fieldPath: stringData.token }\n    targets: [{ select: { kind: Deployment }, fieldPaths: [spec.template.spec.containers.0.image] }]',
      ),
      'part of a path',
    ],
    [
      'a reader that another app renders without the Secret',
      {
        ...inOverlay('secretGenerator: [{ name: login, literals: [to‸ken=a] }]', reading()),
        'apps/blog.yaml': application('blog'),
        'blog/kustomization.yaml': 'resources: [../base]\n',
      },
      'shared',
    ],
    [
      'a key that Argo CD is told to ignore',
      {
        ...read(),
        'apps/shop.yaml': application('shop', {
          spec: 'ignoreDifferences: [{ kind: Secret, jsonPointers: [/data/token] }]',
        }),
      },
      'part of a path',
    ],
    ['a name that is taken', inShop(login('stringData: { to‸ken: a, fresh: b }'), reading()), 'already a key'],
    [
      'a name that is asked for already',
      read(reading('fresh, optional: true').replaceAll('reader', 'b')),
      'already asks',
    ],
  ])('refuses for %s', (_, files, reason) => expect(rename(files)).toMatch(reason));

  it.each(['a/b', '..a', 'true', '12', ''])('refuses the new name "%s"', (name) => {
    expect(rename(read(), name)).toMatch(/not a valid name|not read/);
  });
});

describe('rename of a port or listener', () => {
  it('leaves the ports of other pods and Services', () => {
    const others = [serving('web', 'livenessProbe: { tcpSocket: { port: web } }'), targeting()].map((one) =>
      one.replaceAll('shop', 'blog'),
    );
    expect(rename(inShop(serving('we‸b'), targeting(), ...others))[SHOP]).toBe(
      inShop(serving('fresh'), targeting('fresh'), ...others)[SHOP],
    );
  });

  it('follows one value to the container, its probe and the Service', () => {
    const port = '{{ .Values.port }}';
    const template = `${serving(port, `livenessProbe: { tcpSocket: { port: ${port} } }`)}---\n${service('shop', `{ name: ${port}, port: 80, targetPort: ${port} }`)}`;
    expect(rename(inChart(template, 'port: we‸b\n'))).toEqual({ 'shop/values.yaml': 'port: fresh\n', warnings: '' });
  });

  it('takes no URL or scheme for the port', () => {
    const other = custom('scheme: http\n  endpoint: http://shop:80\n  script: import http');
    expect(rename(inShop(labelled('ht‸tp'), other))[SHOP]).toBe(inShop(labelled('fresh'), other)[SHOP]);
  });

  const leftOut = (manifest) => ({
    'apps/blog.yaml': application('blog'),
    'blog/kustomization.yaml': 'resources:\n  - all.yaml\n  # - later.yaml\n',
    'blog/all.yaml': configMap('a'),
    'blog/later.yaml': manifest,
  });

  it('follows a route that is left out of its kustomization', () => {
    const to = (name) =>
      route(`group: gateway.networking.k8s.io, kind: Gateway, name: public, namespace: shop, sectionName: ${name}`);
    expect(rename({ ...inShop(listening()), ...leftOut(to('web')) })).toMatchObject({ 'blog/later.yaml': to('fresh') });
  });

  const UNSEEN = 'not followed';
  const off = `{{- if .Values.more }}\n---\n${ingress('a', 'name: {{ .Release.Name }}, port: { name: web }')}{{- end }}\n`;

  it.each([
    ['a route of some operator', inShop(labelled(), custom('services: [{ name: shop, port: web }]')), UNSEEN],
    [
      'a route in another namespace',
      { ...inShop(labelled()), ...inApp('blog', custom('services: [{ name: shop, namespace: shop, port: web }]')) },
      UNSEEN,
    ],
    ["a chart's values", { ...inShop(labelled()), ...remoteChart('servicePort: web') }, UNSEEN],
    [
      'an annotation',
      inShop(labelled().replace('labels:', 'annotations: { example.com/ssl-ports: "web,admin" }\n  labels:')),
      UNSEEN,
    ],
    ['an SRV record', inShop(labelled(), pod('args: [_web._tcp.shop]')), UNSEEN],
    ["an alert on Prometheus' label", inShop(labelled(), custom(`expr: up{endpoint="web"}`)), UNSEEN],
    [
      'a relabelling',
      inShop(labelled(), custom('rule: { sourceLabels: [__meta_kubernetes_endpoint_port_name], regex: web }')),
      UNSEEN,
    ],
    [
      'a Service without a selector',
      inShop(coreObject('Service', 'shop', { body: 'spec: { ports: [{ name: we‸b, port: 80 }] }' })),
      'no selector',
    ],
    [
      'a monitor of all namespaces',
      inShop(labelled(), monitor('web', 'namespaceSelector: { any: true }, selector: { matchLabels: { app: shop } }')),
      'may or may not',
    ],
    [
      'a monitor that may select what a chart makes',
      { ...inShop(labelled(), monitor('web')), ...remoteChart('') },
      'chart wiki',
    ],
    [
      'a policy for all pods',
      inShop(serving('we‸b'), policy('podSelector: {}, ingress: [{ ports: [{ port: web }] }]')),
      'may or may not',
    ],
    [
      'an egress rule',
      inShop(serving('we‸b'), policy('podSelector: {}, egress: [{ ports: [{ port: web }] }]')),
      UNSEEN,
    ],
    [
      'a rule that waits for the new name',
      inShop(serving('we‸b'), policy('podSelector: {}, egress: [{ ports: [{ port: fresh }] }]')),
      UNSEEN,
    ],
    ['pods that are not declared', inShop(targeting('we‸b')), 'not certainly declared'],
    ['an Ingress that is switched off', inChart(labelled() + off, 'more: false\n'), 'switched off'],
    ['a value that nothing prints today', inChart(labelled(), 'ingress: { servicePort: web }\n'), 'switched off'],
    [
      'a route that is left out, and may mean it',
      { ...inShop(listening()), ...leftOut(route('name: public, sectionName: web')) },
      /switched off|may or may not/,
    ],
    [
      'a route that the values of another chart switch off',
      {
        ...inShop(listening()),
        'apps/blog.yaml': application('blog'),
        ...chart('blog', { 'a.yaml': configMap('a') }, 'route: { parentRefs: [{ name: public, sectionName: web }] }'),
      },
      'switched off',
    ],
    ['a name that turns on TLS', inShop(labelled('htt‸ps')), 'Traefik'],
    ['a name that Istio reads', inShop(labelled('gr‸pc'), object('networking.istio.io/v1', 'Sidecar', 'a')), 'Istio'],
    [
      'a policy on a listener',
      inShop(listening(), custom('targetRefs: [{ kind: Gateway, name: public, sectionName: web }]')),
      UNSEEN,
    ],
    [
      'a name that is taken',
      inShop(serving('we‸b', '  - { name: fresh, containerPort: 81 }')),
      'already a container port',
    ],
  ])('refuses for %s', (_, files, reason) => expect(rename(files)).toMatch(reason));

  it("holds a container's port to fifteen characters, and a Service's not", () => {
    expect(rename(inShop(serving('we‸b')), 'a-rather-long-name')).toContain('not a valid name');
    expect(rename(inShop(labelled()), 'a-rather-long-name')[SHOP]).toContain('a-rather-long-name');
  });
});
