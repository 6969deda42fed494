import { application } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const service = (name: string, ip: string) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  clusterIP: ${ip}\n  ports: [{ port: 53 }]\n`;
const priority = (name: string, isDefault: string) =>
  `apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: ${name}\nvalue: 1\nglobalDefault: ${isDefault}\n`;
const oneApp = (...manifests: string[]) => ({
  'apps/shop.yaml': application('shop'),
  'shop/a.yaml': manifests.join('---\n'),
});
const twoApps = (one: string, other: string, blog = application('blog')) => ({
  ...oneApp(one),
  'root.yaml': application('apps'),
  'apps/blog.yaml': blog,
  'blog/a.yaml': other,
});
const ELSEWHERE = application('blog').replace(/server: .*/, 'server: https://edge.example.com');

testRule('kubernetes/cluster-conflict', {
  hits: [
    {
      name: 'one IP in one app',
      files: oneApp(service('a', '«10.96.0.53»'), service('b', '«10.96.0.53»')),
      severity: 'error',
    },
    {
      name: 'one IP in two namespaces',
      files: twoApps(service('a', '«fd00::53»'), service('a', '«fd00::53»')),
      severity: 'warning',
    },
    {
      name: 'two defaults in one app',
      files: oneApp(priority('a', '«true»'), priority('b', '«true»')),
      severity: 'error',
    },
    {
      name: 'two defaults in two apps',
      files: twoApps(priority('a', '«true»'), priority('b', '«true»')),
      severity: 'warning',
    },
  ],
  misses: [
    { name: 'two IPs', files: oneApp(service('a', '10.96.0.53'), service('b', '10.96.0.54')) },
    { name: 'headless Services', files: oneApp(service('a', 'None'), service('b', 'None')) },
    { name: 'IPs that the server picks', files: oneApp(service('a', '""'), service('b', '""')) },
    { name: 'a placeholder', files: oneApp(service('a', '${IP}'), service('b', '${IP}')) },
    {
      name: 'one IP on two clusters',
      files: twoApps(service('a', '10.96.0.53'), service('b', '10.96.0.53'), ELSEWHERE),
    },
    { name: 'one default', files: oneApp(priority('a', 'true'), priority('b', 'false'), priority('c', 'false')) },
    { name: 'one class in two apps', files: twoApps(priority('a', 'true'), priority('a', 'true')) },
    { name: 'a default on each cluster', files: twoApps(priority('a', 'true'), priority('b', 'true'), ELSEWHERE) },
    { name: 'files that no app deploys', files: { 'a.yaml': priority('a', 'true'), 'b.yaml': priority('b', 'true') } },
  ],
});
