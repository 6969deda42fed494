import { kustomized, targeting } from '../../support/builds/kustomize';
import { workload } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const running = (image: string, lines: string) =>
  kustomized(lines, { 'web/config.yaml': workload('Deployment', 'web').replace(/image: .*/, `image: ${image}`) });
const PATCH = 'patches: [{ target: { name: wbe }, patch: "- { op: add, path: /data/size, value: large }" }]';
const merging = (pod: string) =>
  kustomized('patches: [{ path: patch.yaml }]', {
    'web/config.yaml': workload('Deployment', 'web'),
    'web/patch.yaml': `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\nspec: { template: { spec: { ${pod} } } }\n`,
  });

testRule('kustomize/unmatched-name', {
  hits: [
    {
      name: 'a name',
      files: targeting('kind: ConfigMap, name: «wbe»'),
      fixes: [{ title: 'Change to web', safe: false }],
    },
    { name: 'a kind', files: targeting('kind: «Configmap», name: web') },
    { name: 'an image', files: running('nginx:1.27', 'images: [{ name: «ngnix», newTag: "1.28" }]') },
    { name: "a patch's container without its name", files: merging('containers: [{ «image»: nginx:2 }]') },
  ],
  misses: [
    { name: 'a nameless item in a new list', files: merging('initContainers: [{ image: nginx:2 }]') },
    {
      name: 'a nameless item in a list that is replaced',
      files: merging('containers: [{ $patch: replace }, { image: a }]'),
    },
    { name: 'a pattern for an image', files: running('nginx:1', 'images: [{ name: "*nginx", newTag: "2" }]') },
    { name: 'a dot for any sign', files: running('acme/web-ui:1', 'images: [{ name: acme/web.ui, newTag: "2" }]') },
    { name: 'a target that matches', files: targeting('name: "w.b"') },
    { name: 'a name like no other', files: targeting('name: cache') },
    { name: 'a similar name of another kind', files: targeting('kind: Service, name: wbe') },
    { name: 'an image with its tag', files: running('nginx:1', 'images: [{ name: "nginx:1", newTag: "2" }]') },
    { name: 'a numbered sibling', files: running('redis7:1', 'images: [{ name: redis8, newTag: "2" }]') },
    {
      name: 'a similar image that has its own entry',
      files: running(
        'acme/worker:1',
        'images: [{ name: acme/workers, newTag: "2" }, { name: acme/worker, newTag: "2" }]',
      ),
    },
    { name: 'what a remote base may hold', files: kustomized(`  - https://example.com/all.yaml\n${PATCH}`) },
    {
      name: 'a component',
      files: kustomized('components: [../extra]', { 'extra/kustomization.yaml': `kind: Component\n${PATCH}` }),
    },
  ],
});
