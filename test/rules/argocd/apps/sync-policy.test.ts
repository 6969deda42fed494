import { application, APP, applicationSet, testRule } from './support';

const policy = (lines: string) => ({ [APP]: application('web', { spec: `syncPolicy:\n  ${lines}` }) });
const managed = (key: string, options = '') =>
  policy(`syncOptions: [${options}]\n  ${key}:\n    labels: { team: web }`);
const backoff = (fields: string) => policy(`retry: { limit: 3, backoff: { ${fields} } }`);
const strategy = (type: string, operator: string) =>
  applicationSet({
    spec: `goTemplate: true\nstrategy:\n  type: ${type}\n  rollingSync:\n    steps:\n      - matchExpressions: [{ key: env, operator: ${operator}, values: [dev] }]`,
  });

testRule('argocd/ineffective-sync-policy', {
  hits: [
    {
      name: 'metadata for a namespace that is not created',
      files: managed('«managedNamespaceMetadata»', 'PruneLast=true'),
      fixes: [{ title: 'CreateNamespace=true', safe: false }],
    },
    {
      name: 'the same where that is turned off',
      files: managed('«managedNamespaceMetadata»', 'CreateNamespace=false'),
      fixes: [],
    },
    { name: 'a backoff with a space or in days', files: backoff('duration: «5 s», maxDuration: «1d»') },
    { name: 'an unknown strategy', files: strategy('«RollingUpdate»', 'In') },
    { name: 'an operator of label selectors', files: strategy('RollingSync', '«Exists»') },
  ],
  misses: [
    { name: 'a namespace that is created', files: managed('managedNamespaceMetadata', 'CreateNamespace=true') },
    { name: 'a misspelt option', files: managed('managedNamespaceMetadata', 'createNamespace=true') },
    { name: 'empty metadata', files: policy('managedNamespaceMetadata: { labels: {} }') },
    { name: 'seconds and a duration', files: backoff('duration: "5", maxDuration: 1h30m') },
    { name: 'a rolling sync', files: strategy('RollingSync', 'NotIn') },
  ],
});
