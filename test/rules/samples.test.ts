// Text that waits to be filled in, or is not meant as a whole manifest, beside the real mistake that it resembles.
import { application, chart } from '../support/repository';
import { testRule } from '../support/rule-harness';
import { claim, coreObject, inShop, object } from './references/support';

const secret = (body) => inShop(coreObject('Secret', 'a', { body }));

testRule('kubernetes/secret-invalid-data', {
  hits: [{ name: 'an open angle bracket', files: secret('data: { «a»: "< token" }') }],
  misses: ['< token | base64encode >', '< token >', '<.dockerconfigjson>'].map((text) => ({
    name: text,
    files: secret(`data: { a: "${text}" }`),
  })),
});

testRule('yaml/embedded-syntax', {
  hits: [{ name: 'a key without quotes', files: secret('stringData:\n  a.json: |\n    {\n      «API_KEY»: 1\n    }') }],
  misses: [{ name: 'a word to replace', files: secret('stringData:\n  a.json: |\n    {\n      YOUR_KEY_HERE\n    }') }],
});

testRule('schema/unknown-kind', {
  hits: [
    {
      name: 'a misspelt apiVersion',
      files: { 'a.yaml': '«apiversion»: v1\nkind: ConfigMap\nmetadata: { name: a }\n' },
    },
  ],
  misses: [
    {
      name: 'an index of words',
      files: { 'a.yaml': 'apiversion: [1]\nkind: [1, 2]\nmetadata: [2]\n' },
    },
  ],
});

const agent = (name) =>
  object(
    'apps/v1',
    'DaemonSet',
    'agent',
    `spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      containers:
        - ${name}: agent`,
  );
const partOfApp = (spec) => object('argoproj.io/v1alpha1', 'Application', 'a', `${spec}:\n  project: default`);

testRule('schema/missing-field', {
  hits: [
    { name: 'a loose workload without an image', files: { 'infra/agent.yaml': agent('«name»') } },
    {
      name: 'one that an app deploys from a folder named kustomize',
      files: {
        'apps/shop.yaml': application('shop').replace('path: shop', 'path: kustomize'),
        'kustomize/agent.yaml': agent('«name»'),
      },
    },
    { name: 'a part of an Application', files: { 'apps/a.yaml': partOfApp('«spec»') } },
  ],
  misses: [
    {
      name: 'a patch for a kustomization that a script writes',
      files: { 'infra/kustomize/agent.yaml': agent('name') },
    },
    { name: 'a part of an Application among test data', files: { 'lint/fixtures/a.yaml': partOfApp('spec') } },
  ],
});

const storageClass = (name) => object('storage.k8s.io/v1', 'StorageClass', name, 'provisioner: example.com/nfs');

testRule('kubernetes/dangling-reference', {
  hits: [
    {
      name: 'a misspelt class of another tree',
      files: {
        ...inShop(claim('data', 'storageClassName: «shared-file»')),
        'infra/classes.yaml': application('classes'),
        'classes/a.yaml': storageClass('shared-files'),
      },
    },
  ],
  misses: [
    {
      name: 'a class of another tree whose name is not known',
      files: {
        ...inShop(claim('data', 'storageClassName: shared-file')),
        'infra/classes.yaml': application('classes'),
        ...chart('classes', { 'a.yaml': storageClass('"{{ randAlpha 5 }}"') }),
      },
    },
  ],
});
