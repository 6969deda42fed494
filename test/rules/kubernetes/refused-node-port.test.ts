import { application, EXAMPLE_REPOSITORY } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const service = (name: string, ...ports: string[]) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  type: NodePort\n  ports:\n${ports.map((port) => `    - { port: 53, nodePort: ${port} }\n`).join('')}`;
const oneApp = (...services: string[]) => ({
  'apps/shop.yaml': application('shop'),
  'shop/a.yaml': services.join('---\n'),
});
const twoApps = (port: string) => ({
  ...oneApp(service('web', port)),
  'apps/blog.yaml': application('blog'),
  'blog/a.yaml': service('web', port),
});
const ROOT = { 'root.yaml': application('apps') };

testRule('kubernetes/refused-node-port', {
  hits: [
    {
      name: 'two Services of one app, whatever the protocol',
      files: oneApp(service('a', '«30053»'), service('b', '«30053», protocol: UDP')),
      severity: 'error',
    },
    { name: 'two apps of one parent', files: { ...ROOT, ...twoApps('«30053»') }, severity: 'warning' },
    { name: 'a digit too many', files: oneApp(service('a', '«300530»')), severity: 'error' },
    { name: 'a port below the usual range', files: oneApp(service('a', '«8080»')), severity: 'info' },
  ],
  misses: [
    {
      name: 'a port in a range that the cluster is given',
      files: { ...oneApp(service('a', '8080')), 'talos.yaml': 'extraArgs: { service-node-port-range: 80-32767 }\n' },
    },
    {
      name: 'one folder on two branches',
      files: {
        ...ROOT,
        ...oneApp(service('web', '30053')),
        'apps/prod.yaml': application('prod', {
          source: `repoURL: ${EXAMPLE_REPOSITORY}\npath: shop\ntargetRevision: prod`,
        }),
      },
    },
    { name: 'two ports', files: oneApp(service('a', '30053'), service('b', '30054')) },
    { name: 'two protocols of one Service', files: oneApp(service('a', '30053', '30053, protocol: UDP')) },
    { name: 'ports that the server picks', files: oneApp(service('a', '0'), service('b', '0')) },
    { name: 'loose apps, which may be alternatives', files: twoApps('30053') },
    { name: 'files that no app deploys', files: { 'a.yaml': service('a', '30053'), 'b.yaml': service('b', '30053') } },
    {
      name: 'two clusters',
      files: {
        ...ROOT,
        ...twoApps('30053'),
        'apps/blog.yaml': application('blog').replace('kubernetes.default.svc', 'edge.example.com'),
      },
    },
  ],
});
