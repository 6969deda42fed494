import { APP, applicationSet, argoConfigMap, ignoring, manifest, testRule, WEB } from './support';

const CM = 'argocd/argocd-cm.yaml';
const listing =
  (list) =>
  (path, kind = 'group: apps\nkind: Deployment') => ({ ...WEB, ...ignoring(`${kind}\n${list}:\n  - ${path}`) });
const [jq, pointer] = ['jqPathExpressions', 'jsonPointers'].map(listing);
const global = (list, path) => ({
  [CM]: argoConfigMap(`resource.customizations.ignoreDifferences.all: |\n  ${list}:\n    - ${path} # why`),
});
const corrected =
  (write) =>
  ([written, meant]) => ({
    name: written,
    files: write(`«${written}»`),
    fixes: [{ title: meant, safe: false, has: { [APP]: meant } }],
  });

testRule('argocd/invalid-jq', {
  hits: [
    ...[
      ['spec.replicas', '.spec.replicas'],
      ['/spec/replicas', '.spec.replicas'],
      ['$.spec.replicas', '.spec.replicas'],
      ['.spec.ports[*].nodePort', '.spec.ports[]?.nodePort'],
      ['.spec.ports.0.nodePort', '.spec.ports[0].nodePort'],
      ['.metadata.annotations.built-at', '.metadata.annotations."built-at"'],
      ['.metadata.labels.app.kubernetes.io/version', '.metadata.labels."app.kubernetes.io/version"'],
      [".metadata.labels['a/b']", '.metadata.labels."a/b"'],
      [".spec.ports[] | select(.name == 'http')", '.spec.ports[] | select(.name == "http")'],
    ].map(corrected(jq)),
    {
      name: 'an unclosed bracket',
      files: jq('«.spec.ports[»'),
      severity: 'error',
      message: 'the app cannot be compared',
      fixes: [],
    },
    { name: 'an empty expression', files: jq('«""»'), fixes: [] },
    { name: 'an entry that matches nothing', files: jq('«spec.x»', 'kind: Service') },
    {
      name: 'argocd-cm',
      files: global('jqPathExpressions', '«spec.replicas»'),
      message: 'no app can',
      fixes: [{ title: '.spec.replicas', safe: false, has: { [CM]: '- .spec.replicas # why' } }],
    },
    {
      name: 'an ApplicationSet',
      files: applicationSet({ spec: 'ignoreApplicationDifferences:\n  - jqPathExpressions: [«spec.syncPolicy»]' }),
      message: 'the set cannot',
    },
  ],
  misses: [
    '.spec.replicas',
    '.spec.template.spec.containers[] | select(.name | startswith("istio")) | .image',
    '.. | .caBundle?',
    '.spec | if .paused then .replicas else empty end',
    '.a) | del(.b',
    '${EXPRESSION}',
  ].map((expression) => ({ name: expression, files: jq(expression) })),
});

const secret = { 'web/secret.yaml': manifest('v1', 'Secret', 'tls') };

testRule('argocd/ignored-path-selects-nothing', {
  hits: [
    { name: 'a bare slash', files: pointer('«/»'), message: 'not the whole resource', fixes: [] },
    ...[
      ['/metadata/annotations/example.com/at', '/metadata/annotations/example.com~1at'],
      ['/metadata/labels/example.com~at', '/metadata/labels/example.com~1at'],
      ['spec/replicas', '/spec/replicas'],
      ['.spec.replicas', '/spec/replicas'],
      ['/spec.replicas', '/spec/replicas'],
      ['/spec/replicas/', '/spec/replicas'],
      ['/spec/ports[0]/nodePort', '/spec/ports/0/nodePort'],
      ['/spec/ports/*/nodePort', '.spec.ports[]?.nodePort'],
      ['/spec/template/spec/containers/image', '.spec.template.spec.containers[]?.image'],
    ].map(corrected(pointer)),
    ...[
      ['.metadata.annotations.example.com', '.metadata.annotations."example.com"'],
      ['.metadata.labels."a~1b"', '.metadata.labels."a/b"'],
      ['.spec.template.spec.containers.image', '.spec.template.spec.containers[]?.image'],
    ].map(corrected(jq)),
    {
      name: 'a glob in a key',
      files: pointer('«/metadata/annotations/example.com~1*»'),
      message: 'no wildcards',
      fixes: [],
    },
    { name: 'the end of a list', files: pointer('«/spec/ports/-»'), fixes: [] },
    {
      name: 'a dotted key of a Secret',
      files: { ...jq('«.data.tls.crt»', 'kind: Secret'), ...secret },
      fixes: [{ title: '.data."tls.crt"' }],
    },
    {
      name: 'argocd-cm',
      files: global('jsonPointers', '«/metadata/labels/a/b»'),
      fixes: [{ title: 'a~1b', has: { [CM]: '/metadata/labels/a~1b # why' } }],
    },
    {
      name: 'a missing list that cancels another path',
      files: jq('«.spec.template.spec.initContainers[].image, .spec.template.spec.containers[].image»'),
      severity: 'info',
      fixes: [{ title: 'initContainers[]?.image' }],
    },
  ],
  misses: [
    ...[
      '/spec/template/spec/containers/0/image',
      '/spec/template/spec/containers/-1',
      '/metadata/annotations',
      '/metadata/annotations/a.b~1c',
      '/spec/notInGit/x',
      '/spec/labels/a/b',
    ].map((one) => ({ name: one, files: pointer(one) })),
    ...[
      '.spec.template.spec.initContainers[].image',
      '.spec.volumes[]?.name, .spec.replicas',
      '.metadata.annotations["a.b/c"]',
      '.metadata.labels[]',
    ].map((one) => ({ name: one, files: jq(one) })),
    {
      name: 'nested data of a custom kind',
      files: {
        ...jq('.data.tls.crt', 'group: example.com\nkind: Widget'),
        'web/widget.yaml': manifest('example.com/v1', 'Widget', 'a'),
      },
    },
  ],
});
