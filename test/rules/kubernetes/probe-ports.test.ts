import { workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const probing = (port: string, ports = '[{ name: metrics, containerPort: 80 }]') => ({
  'web.yaml': workload('Deployment', 'web', {
    container: `ports: ${ports}\nreadinessProbe:\n  httpGet: { port: ${port} }`,
  }),
});

testRule('kubernetes/missing-key-or-port', {
  hits: [
    { name: "a typo in a probe's port", files: probing('«metrcs»'), fixes: [{ title: 'metrics' }] },
    { name: 'a probe of a port with no name', files: probing('«http»', '[{ containerPort: 80 }]'), fixes: [] },
  ],
  misses: [
    {
      name: "a container that Istio's injector completes",
      files: { 'web.yaml': probing('http')['web.yaml'].replace(/image: .*/, 'image: auto') },
    },
    { name: 'a probe by name', files: probing('metrics') },
    { name: 'a probe by a number that is not listed', files: probing('8080') },
    {
      name: 'a port whose name is filled in later',
      files: probing('http', '[{ name: "${PORT}", containerPort: 80 }]'),
    },
    {
      name: 'a container without an image',
      files: { 'web.yaml': probing('http')['web.yaml'].replace(/ +image: .*\n/, '') },
    },
  ],
});
