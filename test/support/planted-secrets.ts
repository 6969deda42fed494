import { application } from '../../server/src/rules/examples';
import { chart, type Files } from './repository';

/** Matches each planted value, also in base64 and as Go prints a large number. */
export const LEAK = /hunter|aHVudGVy|9\.?9887766/i;

const manifest = (apiVersion: string, kind: string, body: string, metadata = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: login\n${metadata}${body}\n`;
const secret = (body: string, metadata = '') => manifest('v1', 'Secret', body, metadata);
/** It has a safe fix, whose diff has the next lines as context. */
const WAVE = '  annotations:\n    argocd.argoproj.io/sync-wave: 1\n';
const configMap = (data: string) => manifest('v1', 'ConfigMap', `data:\n  ${data}`, WAVE);
const externalSecret = (target: string, interval = '1h') =>
  manifest(
    'external-secrets.io/v1',
    'ExternalSecret',
    `spec:\n  refreshInterval: ${interval}\n  secretStoreRef: { kind: ClusterSecretStore, name: vault }\n  data:\n    - { secretKey: host, remoteRef: { key: web } }\n  target:\n    ${target}`,
  );
const template = (data: string) => externalSecret(`template:\n      data:\n        ${data}`);
const pod = (container: string) =>
  manifest('v1', 'Pod', `spec:\n  containers:\n    - name: web\n      image: web:1\n      ${container}`);

const app = (name: string, source = '') =>
  application(name).replace(`path: ${name}\n`, () => `path: ${name}\n${source && `    ${source}\n`}`);
const plain =
  (...texts: string[]) =>
  (name: string): Files => ({ [`apps/${name}.yaml`]: app(name), [`${name}/a.yaml`]: texts.join('---\n') });
/** A chart whose `refresh` has a fix if it is `1d`. */
const helm =
  (text: string, values: string, source = '', more: Files = {}) =>
  (name: string): Files => ({
    [`apps/${name}.yaml`]: app(name, source),
    ...chart(name, { 'a.yaml': text, 'b.yaml': externalSecret('name: other', '{{ .Values.refresh }}') }, `${values}\n`),
    ...Object.fromEntries(Object.entries(more).map(([file, content]) => [`${name}/${file}`, content])),
  });
const kustomized =
  (fields: string, ...texts: string[]) =>
  (name: string): Files => ({
    ...plain(...texts)(name),
    [`${name}/kustomization.yaml`]: `resources: [a.yaml]\n${fields}\n`,
  });
const remote = (source: string) => (name: string) =>
  plain(app(`${name}-child`).replace(/repoURL:[^]*path: .*/, () => source))(name);
const CHART = 'repoURL: https://charts.example.com\n    chart: web\n    targetRevision: 1.0.0\n    helm:\n      ';
const LOGIN = secret('stringData:\n  a: {{ .Values.db.login }}');
const WITH_LOGIN = secret('{{- with .Values.db }}\nstringData:\n  a: {{ .login }}\n{{- end }}');
const switchedOff = (text: string) => `{{- if .Values.create }}\n${text}{{- end }}\n`;
const BESIDE = 'db:\n  login: hunter-1\nrefresh: 1d';
/** An ApplicationSet that gives its parameters `a` and `b` to a Secret. */
const set =
  (login: string, field = '') =>
  (name: string): Files => ({
    ...helm(LOGIN, 'refresh: 1h')(name),
    [`apps/${name}.yaml`]: manifest(
      'argoproj.io/v1alpha1',
      'ApplicationSet',
      `spec:\n  ${field}\n  generators: [{ list: { elements: [{ a: hunter-1, b: hunter-2 }] } }]\n  template:\n${app(
        name,
        `helm: { values: 'db: { login: ${login} }' }`,
      )
        .replace(/^[^]*?(?=metadata:)/, '')
        .replace(/^(?=.)/gm, '    ')}`,
    ).replace('login\n', `${name}\n`),
  });

/** Repositories with secrets where an output could show them, each for an app of a given name. */
export const PLANTED: Record<string, (name: string) => Files> = {
  'a number in a Secret': plain(secret('stringData:\n  a: 99887766')),
  ...Object.fromEntries(
    [
      'hunter: hunter',
      '{hunter}',
      '[hunter: 1]',
      '~hunter:',
      '~hunter-1: x',
      '~hunter: 1~hunter: 2',
      '~- hunter:',
    ].flatMap((value) => {
      const under = (indent: number) => value.replaceAll('~', `\n${' '.repeat(indent)}`);
      const variable = (text: string) => pod(`env:\n        - name: DB_PASSWORD\n          value: ${text}`);
      const quoted = JSON.stringify(value.replaceAll('~', ''));
      return Object.entries({
        'a Secret': plain(secret(`stringData:\n  a: ${under(4)}`)),
        'a ConfigMap': plain(configMap(`password: ${under(4)}`)),
        'a variable': plain(variable(under(12))),
        'a template': plain(template(`a: ${under(10)}`)),
        'the values': helm(LOGIN, `db:\n  password: ${under(4)}\n  login: x\nrefresh: 1d`),
        'a chart': helm(variable('{{ .Values.password }}'), `password: ${quoted}\nrefresh: 1d`),
      }).map(([place, files]) => [`${JSON.stringify(value)} read as a map in ${place}`, files]);
    }),
  ),
  ...Object.fromEntries(
    [
      '*hunter',
      '|hunter',
      '>hunter-1',
      '!hunter!x y',
      '@hunter',
      '%hunter',
      '`hunter',
      '"hunter\\q"',
      '"hunter',
      "'hunter'hunter",
      '{hunter',
      '[hunter, hunter]x',
      '{{hunter}}x',
      ']hunter',
      'hunter: hunter',
      '- hunter',
      '&hunter *hunter',
      '1 #hunter',
      'x\n  hunter\n  b: c',
      '|\n  hunter\n  b: c',
      'x\n\tb: hunter',
      'x\n  b:hunter\n  c: d',
      'hunter\n  a: hunter2',
    ].flatMap((value) => [
      [`${JSON.stringify(value)} in a Secret`, plain(secret(`stringData:\n  a: ${value}`))],
      [`${JSON.stringify(value)} in values`, helm(secret('stringData: {{ toJson .Values.db }}'), `db:\n  a: ${value}`)],
    ]),
  ),
  'data that is not base64': plain(secret('data:\n  a: hunter!')),
  'misspelt data': plain(secret('strngData:\n  a: hunter')),
  'unindented data': plain(secret('stringData:\na: hunter')),
  'data under metadata': plain(secret('  data:\n    a: hunter')),
  'data that is a string': plain(secret('stringData: hunter')),
  'a misspelt kind': plain(manifest('v1', 'Secert', 'data: { a: aHVudGVy }', WAVE)),
  'a missing kind': plain(secret('data: { a: aHVudGVy }', WAVE).replace('kind', 'Kind')),
  'a quoted value of several lines': plain(secret('stringData:\n  a: "x\n    hunter: y"\n  b: 1')),
  'a Secret in JSON': plain(
    '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","labels":{"a":1}},"data":{"a":"aHVudGVy"}}\n',
  ),
  'a commented-out value': plain(
    secret('stringData:\n  # a: hunter\n  b: c', WAVE),
    configMap('# password: hunter\n  b: c'),
  ),
  'the last applied Secret': plain(
    secret(
      '',
      `${WAVE}    kubectl.kubernetes.io/last-applied-configuration: '{"kind":"Secret","data":{"a":"aHVudGVy"}}'\n`,
    ),
  ),
  'the last applied variables': plain(
    manifest(
      'v1',
      'ConfigMap',
      '',
      `${WAVE}    last: "{\\"env\\":[{\\"name\\":\\"TOKEN\\",\\"value\\":\\"hunter\\"}]}"\n`,
    ),
  ),
  'an anchor': plain(manifest('v1', 'ConfigMap', 'data:\n  a: &a hunter\n  password: *a', WAVE)),
  'a configuration file': plain(configMap('a.ini: |\n    password = hunter\n    requirepass hunter2')),
  'YAML in a string': plain(configMap('a.yaml: |\n    clientSecret: hunter')),
  'broken YAML in a string': plain(
    configMap('oidc.config: |\n    clientSecret: *hunter-1').replace('login', 'argocd-cm'),
  ),
  'a private key': plain(configMap('a: |\n    -----BEGIN PRIVATE KEY-----\n    hunter\n    -----END PRIVATE KEY-----')),
  'a connection string': plain(configMap('a: Server=db;Password=hunter;\n  b: web:hunter@tcp(db)/web')),
  'a URL with a query': plain(configMap('a: https://example.com/?access_token=hunter&b=c')),
  'a variable that is a number': plain(pod('env:\n        - name: PGPASSWORD\n          value: 99887766')),
  'a repeated variable': plain(pod('env: [{ name: API_KEY, value: hunter1 }, { value: hunter2, name: API_KEY }]')),
  'a variable under a misspelt key': plain(
    pod('env: [{ name: DB_PASSWORD, valeu: hunter }, { name: API_TOKEN, valueFrom: hunter2 }]'),
  ),
  'variables that hold keys': plain(
    pod('env: [{ name: MAPS_KEY, value: hunter }, { name: JWT_SECRET_PROD, value: hunter2 }]'),
  ),
  'a login on a command line': plain(pod('args: ["curl -u a:hunter https://example.com; mysql -u a -phunter2"]')),
  'XML and properties': plain(configMap('a: |\n    <password>hunter</password>\n  b: |\n    db.password=a hunter')),
  arguments: plain(pod('args: [--password, hunter, --token=hunter2, 1]')),
  'an ESO template': plain(template('a: "x:hunter@{{ .hots }}"\n        b: 99887766\n        c: |\n          hunter')),
  'a default in an ESO template': plain(template(`a: '{{ .host | default "hunter" | nope }}'`)),
  'an ESO template that cannot be parsed': plain(template('a: "hunter{{hunter2"')),
  'a misplaced ESO template': plain(
    externalSecret('template:\n      dta:\n        a: hunter\n    data: { a: hunter }'),
  ),
  'an ESO literal': plain(externalSecret('template:\n      templateFrom:\n        - literal: "a: hunter{{ .hots }}"')),
  'an ESO template in a ConfigMap': plain(
    configMap('a: hunter{{ .host }}'),
    externalSecret('template:\n      templateFrom:\n        - configMap: { name: login, items: [{ key: a }] }'),
  ),
  'a fake store': plain(
    manifest(
      'external-secrets.io/v1',
      'SecretStore',
      'spec:\n  provider:\n    fake:\n      data: [{ key: a, value: 99887766 }]',
    ),
  ),
  'a value': helm(LOGIN, BESIDE),
  'a value that is a number': helm(LOGIN, 'db:\n  login: 99887766\nrefresh: 1h'),
  'a value that breaks the template': helm(LOGIN, 'db:\n  login: "*hunter"\nrefresh: 1h'),
  'an encoded value': helm(secret('data:\n  a: {{ .Values.db.login | b64enc }}'), BESIDE),
  'a value through a helper': helm(
    `{{- define "url" }}{{ printf "%s/%s" .login .host }}{{ end }}\n${secret('data:\n  a: {{ include "url" .Values.db | b64enc }}')}`,
    'db:\n  host: db\n  login: hunter-1\nrefresh: 1d',
  ),
  'a value through with': helm(
    secret('{{- with .Values.db }}\nstringData:\n  a: {{ .login }}@{{ $.Values.refresh }}\n{{- end }}'),
    BESIDE.replace('1d', '1h'),
  ),
  'a range of values': helm(
    secret('stringData:\n{{- range $k, $v := .Values.db }}\n  {{ $k }}: {{ $v }}\n{{- end }}'),
    BESIDE,
  ),
  'a value for a Secret that is switched off': helm(`{{- if .Values.create }}\n${LOGIN}{{- end }}\n`, BESIDE),
  'a value through with, switched off': helm(switchedOff(WITH_LOGIN), BESIDE),
  'a value in a chart that fails': helm(`{{ required "Set x" .Values.x }}\n${WITH_LOGIN}`, BESIDE),
  'a value in a template that cannot be parsed': helm(`${LOGIN}{{ end }}`, BESIDE),
  ...Object.fromEntries(
    [
      '{{ $db := .Values.db }}{{ $db.login }}',
      '{{ index .Values "db" "login" }}',
      '{{ dig "login" "" .Values.db }}',
      '{{ range $key, $value := .Values.db }}{{ $value }}{{ end }}',
      '{{ template "login" .Values }}',
      '{{ include "login" (dict "db" .Values.db "root" $) | b64enc }}',
    ].map((actions) => [
      `${actions}, switched off`,
      helm(switchedOff(secret(`stringData:\n  a: ${actions}`)), BESIDE, '', {
        'templates/_helpers.tpl': '{{ define "login" }}{{ .db.login }}{{ end }}\n',
      }),
    ]),
  ),
  'values whose keys look harmless': helm(
    secret('stringData: {{ toJson .Values.db }}'),
    'db:\n  url: https://example.com/hunter-1\n  id: hunter-2\n  file: hunter-3\nrefresh: 1d',
  ),
  'values under a key named values': helm(
    switchedOff(secret('stringData: {{ toJson .Values.db.values }}')),
    'db:\n  values:\n    a: hunter\nrefresh: 1d',
  ),
  'values in a merge conflict': helm(LOGIN, 'db:\n<<<<<<< HEAD\n  login: hunter\n=======\n  login: hunter2\n>>>>>>> b'),
  'inline values that are not used': helm(
    LOGIN,
    'refresh: 1h',
    'helm:\n      values: "db: {login: hunter}"\n      valuesObject: { a: b }\n      valuesObjct: { db: { login: hunter2 } }',
  ),
  'a parameter whose fix escapes it': helm(
    LOGIN,
    'refresh: 1h',
    'helm: { parameters: [{ name: db.login, value: hunter$hunter2 }] }',
  ),
  'generator parameters that are joined': set('{{a}}{{b}}'),
  'a generator parameter whose action is not closed': set('{{a}{{b}'),
  'a generator parameter in a template that cannot be parsed': set('{{ .a }}{{ .b }}{{ end }}', 'goTemplate: true'),
  'a generator parameter that is misspelt': set('{{ .aa }}{{ .b }}', 'goTemplate: true'),
  'a generator parameter in a file that cannot be parsed': set('{{a}}{{b}}', '\tgoTemplate: false'),
  'a value below a tab': helm(LOGIN, 'db:\n\thost: db\n  login: hunter-1'),
  'a value that has lost its indentation': helm(LOGIN, 'db:\n  host: db\nlogin: hunter-1\n  port: 1'),
  'a value for a .pgpass': helm(configMap('.pgpass: db:5432:*:web:{{ .Values.db.login }}'), BESIDE),
  'a value for a variable, switched off': helm(
    switchedOff(pod('env: [{ name: TOKEN, value: {{ .Values.db.login }} }]')),
    BESIDE,
  ),
  'an argument that is read as a map': plain(
    pod('args:\n        - --password=hunter: 1\n        - --token\n        - hunter: 2'),
  ),
  'an argument that is indented too far': plain(pod('args:\n        - --token\n          - hunter')),
  'a misspelt template': plain(externalSecret('tepmlate:\n      data:\n        a: hunter')),
  'a value for data that is indented too far': helm(
    secret('type: Opaque\n  data:\n    a: {{ .Values.db.login }}'),
    BESIDE,
  ),
  'files of passwords': plain(
    configMap('.pgpass: db:1:a:b:hunter\n  userlist.txt: |\n    "web" "hunter"\n  users.acl: user web on >hunter'),
  ),
  'an encoded file': plain(configMap(`a: ${Buffer.from('hunter: 1\npassword: x').toString('base64')}`)),
  ...Object.fromEntries(
    ['files: [A=hunter]', 'files: [A=/hunter//x+y==]', 'envs: [A=x/../hunter]', 'env: A=hunter'].map((field) => [
      `a literal as ${field}`,
      kustomized(`secretGenerator:\n  - name: a\n    ${field}`, configMap('a: b')),
    ]),
  ),
  'an overridden value': helm(LOGIN, BESIDE, 'helm: { parameters: [{ name: db.login, value: 99887766 }] }'),
  'inline values': helm(LOGIN, '', 'helm:\n      values: |\n        db: { login: hunter }\n        refresh: 1d'),
  'a value for a variable': helm(pod('env: [{ name: DB_PASSWORD, value: {{ .Values.db.login }} }]'), BESIDE),
  'a value for a Secret and for something else': helm(
    `${LOGIN}---\n${configMap('a: {{ .Values.db.login }}\n  b: x {{ .Values.db.login }} y\n  c: {{ b64enc .Values.db.login }}')}`,
    BESIDE,
  ),
  'a value in a failure': helm('{{ fail (printf "%s is weak" .Values.password) }}', 'password: hunter-1\nrefresh: 1h'),
  'a value for a dependency': helm(
    '',
    'sub:\n  db: { login: hunter }\nrefresh: 1d',
    '',
    chart('charts/sub', { 'a.yaml': LOGIN }),
  ),
  'a generator': kustomized('secretGenerator:\n  - { name: a, literals: [a=hunter], name: b }', configMap('a: b')),
  'a generator that is written wrongly': kustomized(
    'secretGenerator:\n  - name: a\n    literals: [hunter-1, b: hunter-2]\n    literal: [c=hunter-3]\n    envs: [D=hunter-4]',
    configMap('a: b'),
  ),
  'a patch': kustomized(
    'patches:\n  - target: { kind: Secret }\n    patch: |\n      - { op: add, path: /stringData/b, value: 99887766 }\n      - { op: add, path: /data, value: { a: hunter! } }',
    secret('stringData: { a: b }'),
  ),
  'a replacement': kustomized(
    'replacements:\n  - source: { kind: ConfigMap, fieldPath: data.a }\n    targets: [{ select: { kind: Secret }, fieldPaths: [stringData.a] }]',
    configMap('a: hunter'),
    secret('stringData: { a: b }'),
  ),
  'the values of a child app': remote(
    `${CHART}values: |\n        auth:\n          rootPassword: hunter\n        url: amqp://a:hunter2@mq`,
  ),
  'a parameter of a child app': remote(`${CHART}parameters: [{ name: auth.token, value: 99887766 }]`),
  'a password in a repoURL': remote('repoURL: https://a:hun/ter@hunter@git.example.com/a.git\n    path: a'),
  'a long token in a repoURL': remote(
    `repoURL: https://a:${'hunter-1'.repeat(120)}@git.example.com/a.git\n    path: a`,
  ),
  'a token in a repoURL': remote('repoURL: https://hunter@git.example.com/a.git\n    chart: a'),
  'a token in a remote base': (name) => ({
    [`apps/${name}.yaml`]: app(name),
    [`${name}/kustomization.yaml`]:
      'resources:\n  - https://hunter:x@git.example.com/a.git//b?ref=v1\n  - https://example.com/a.yaml?token=hunter\n',
  }),
  'a backup target': plain(
    manifest('longhorn.io/v1beta2', 'BackupTarget', 'spec:\n  backupTargetURL: smb://me:hunter@nas/b'),
  ),
};
