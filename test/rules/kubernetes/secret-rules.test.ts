import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';
import { coreObject, EXTRACT, fetching, inChart, inShop, secretFrom, SHOP } from '../eso/support';

const secret = (type, body = '') => coreObject('Secret', 'a', { body: `type: ${type}\n${body}` });
const TLS = 'kubernetes.io/tls';
const DOCKER = 'kubernetes.io/dockerconfigjson';
const generated = (fields) => ({
  'apps/shop.yaml': application('shop'),
  'shop/kustomization.yaml': `secretGenerator:\n  - { name: a, ${fields} }\n`,
});

testRule('kubernetes/secret-missing-key', {
  hits: [
    {
      name: 'a certificate without its key',
      files: inShop(secret(`«${TLS}»`, 'stringData: { tls.crt: a }')),
      severity: 'error',
      message: 'the key tls.key',
      fixes: [],
    },
    {
      name: 'a missing dot',
      files: inShop(secretFrom('a', { template: `type: «${DOCKER}»\ndata: { dockerconfigjson: "{{ .password }}" }` })),
      message: 'the Secret that this writes',
      fixes: [{ title: 'Rename', safe: false, has: { [SHOP]: '.dockerconfigjson' } }],
    },
    {
      name: 'keys that the template drops',
      files: inShop(
        secretFrom('a', { template: `type: «${TLS}»\ndata: { ca.crt: a }`, fetches: fetching('tls.crt', 'tls.key') }),
      ),
      fixes: [{ title: 'Merge' }],
    },
    {
      name: 'a token with no account',
      files: inShop(secret('«kubernetes.io/service-account-token»')),
      message: 'annotation',
    },
    { name: 'a generated Secret', files: generated(`type: «${TLS}», literals: [tls.crt=a]`) },
    {
      name: 'server-side apply',
      files: {
        ...inShop(secret(`«${TLS}»`)),
        'apps/shop.yaml': application('shop', { syncOptions: ['ServerSideApply=true'] }),
      },
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'keys in both maps', files: inShop(secret(TLS, 'data: { tls.crt: "" }\nstringData: { tls.key: a }')) },
    { name: 'a password alone', files: inShop(secretFrom('a', { template: 'type: kubernetes.io/basic-auth' })) },
    { name: 'dataFrom', files: inShop(secretFrom('a', { template: `type: ${TLS}`, fetches: EXTRACT })) },
    {
      name: 'Merge into a Secret that has them',
      files: inShop(secretFrom('a', { target: 'creationPolicy: Merge', template: `type: ${TLS}` })),
    },
    { name: 'an env file that is not here', files: generated(`type: ${TLS}, envs: [secret.env]`) },
    {
      name: 'data that is not known',
      files: inChart(secret(TLS, 'data:\n  {{- (urlParse "a").data | toYaml | nindent 2 }}')),
    },
  ],
});

const docker = (value) => secretFrom('a', { template: `type: ${DOCKER}\ndata:\n  ${value}` });

testRule('kubernetes/secret-invalid-data', {
  hits: [
    {
      name: 'plain text under data',
      files: inShop(secret('Opaque', 'data: { «a»: hunter2! }')),
      severity: 'error',
      message: /^(?!.*hunter2).*not base64/,
    },
    { name: 'a slash in a key', files: inShop(secret('Opaque', 'stringData: { «a/b»: c }')) },
    {
      name: 'a template as a key',
      files: inShop(secretFrom('a', { template: 'data: { «"{{ .password }}"»: a }' })),
      message: 'not templates',
    },
    {
      name: 'a Docker configuration with a brace too few',
      files: inShop(docker(`«.dockerconfigjson»: '{"auths":{"a":{"auth":"{{ printf "%s" .password }}"} }'`)),
      message: 'JSON',
    },
    { name: 'an encoded one that is not JSON', files: inShop(secret(DOCKER, 'data: { «.dockerconfigjson»: YWJj }')) },
    {
      name: 'an empty SSH key',
      files: inShop(secret('kubernetes.io/ssh-auth', 'stringData: { «ssh-privatekey»: "" }')),
    },
  ],
  misses: [
    { name: 'base64 over several lines', files: inShop(secret('Opaque', 'data:\n  a: |\n    YWJj\n    YQ==')) },
    { name: 'placeholders', files: inShop(secret('Opaque', 'data: { a: "<path:shop#a>", "${KEY}": "${VALUE}" }')) },
    {
      name: 'a sound Docker configuration',
      files: inShop(docker(`.dockerconfigjson: '{"auths":{"a":{"auth":"{{ .password }}"}}}'`)),
    },
    {
      name: 'one that an action completes',
      files: inShop(docker(`.dockerconfigjson: '{"auths":{ {{ .password }} }}'`)),
    },
    {
      name: 'a sample that nothing deploys',
      files: { 'a.yaml': `${secret('Opaque', 'data: { a: your password }')}---\n${secretFrom('b')}` },
    },
  ],
});

testRule('kubernetes/secret-misspelt-type', {
  hits: [
    {
      name: 'the wrong case',
      files: inShop(secret('«kubernetes.io/TLS»', 'stringData: { tls.crt: a, tls.key: b }')),
      fixes: [{ title: TLS, safe: false }],
    },
    {
      name: 'no domain in a template',
      files: inShop(secretFrom('a', { template: 'type: «dockerconfigjson»' })),
      message: DOCKER,
    },
    { name: 'a misspelt domain', files: inShop(secret('«kubernets.io/basic-auth»')) },
  ],
  misses: ['opaque', TLS, 'example.com/tls', 'bootstrap.kubernetes.io/token', 'kubernetes.io/rbd'].map((type) => ({
    name: type,
    files: inShop(secret(type)),
  })),
});
