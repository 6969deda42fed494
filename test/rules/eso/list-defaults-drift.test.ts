import { application, chart, externalSecret, versions, yaml } from '../../support/repository';
import { GENERIC_APPS } from '../../support/generic-apps';
import { testRule } from '../../support/rule-harness';

const APP = 'apps/media.yaml';
const KEYS = 'media/keys.yaml';
const APPLY = 'ServerSideApply=true';

const plain = externalSecret('keys');
const marked = plain.replace('remoteRef', '«remoteRef»');
const repository = (keys: string, app = {}, inVersions: Record<string, string> = { eso: '0.19.2' }) => ({
  ...versions(inVersions),
  [APP]: application('media', { syncOptions: [APPLY], ...app }),
  [KEYS]: keys,
});
const ignoring = (...expressions: string[]) =>
  `ignoreDifferences:\n  - group: external-secrets.io\n    kind: ExternalSecret\n    jqPathExpressions:${expressions.map((one) => `\n      - ${one}`).join('')}`;
const argoConfig = (name: string, data: string) => ({
  'apps/config.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: argocd\ndata:\n  ${data}\n`,
});

testRule('eso/list-defaults-drift', {
  hits: [
    {
      name: 'omitted defaults under server-side apply, with three fixes',
      files: repository(marked),
      severity: 'warning',
      message: /conversionStrategy, decodingStrategy and metadataPolicy inside spec.data/,
      fixes: [
        { title: 'Write the defaults out', safe: true, has: { [KEYS]: 'conversionStrategy: Default' } },
        {
          title: /^Add an ignoreDifferences entry in the app media$/,
          safe: false,
          has: { [APP]: '.spec.data[]?.remoteRef.metadataPolicy' },
        },
        { title: /ServerSideDiff/, has: { [APP]: 'argocd.argoproj.io/compare-options: ServerSideDiff=true' } },
      ],
    },
    {
      name: 'the default that a later version adds to an entry that covered the others',
      files: repository(
        marked,
        {
          spec: ignoring(
            ...['conversionStrategy', 'decodingStrategy', 'metadataPolicy'].map(
              (key) => `.spec.data[].remoteRef.${key}`,
            ),
          ),
        },
        { eso: '2.4.0' },
      ),
      message: /adds nullBytePolicy inside/,
      fixes: [
        { title: /Write/ },
        { title: /^Extend the/, has: { [APP]: '- .spec.data[]?.remoteRef.nullBytePolicy' } },
        { title: /Diff/ },
      ],
    },
    {
      name: 'dataFrom',
      files: repository(plain.replace(/ {2}data:[^]*/, '  dataFrom:\n    - «extract»:\n        key: all\n')),
      message: /inside spec.dataFrom/,
    },
    {
      name: 'a ClusterExternalSecret',
      files: repository(yaml`
        apiVersion: external-secrets.io/v1
        kind: ClusterExternalSecret
        metadata:
          name: keys
        spec:
          externalSecretSpec:
            secretStoreRef: { kind: ClusterSecretStore, name: vault }
            data:
              - secretKey: token
                «remoteRef»: { key: keys }
      `),
      message: /inside spec.externalSecretSpec.data/,
    },
    {
      name: 'a PushSecret',
      files: repository(yaml`
        apiVersion: external-secrets.io/v1alpha1
        kind: PushSecret
        metadata:
          name: keys
        spec:
          secretStoreRefs:
            - { name: vault, kind: SecretStore }
          selector: { secret: { name: keys } }
          data:
            - «match»: { remoteRef: { remoteKey: keys } }
      `),
      message: /conversionStrategy/,
    },
    {
      name: 'an Argo CD with no server-side diff, without that fix',
      files: repository(marked, {}, { eso: '0.19.2', argocd: '2.9' }),
      fixes: [{ title: /Write/ }, { title: /ignoreDifferences/ }],
    },
    {
      name: 'an app that a chart makes, with no ignore entry that its template would turn into a frozen list',
      files: {
        ...versions({ eso: '0.19.2' }),
        ...chart('root', { 'apps.yaml': GENERIC_APPS }, 'apps:\n  mail:\n    team: a\n  media:\n    team: b\n'),
        [KEYS]: marked,
      },
      fixes: [{ title: /Write/ }, { title: /ServerSideDiff.*changes 2 apps/ }],
    },
  ],
  misses: [
    { name: 'client-side apply', files: repository(plain, { syncOptions: [] }) },
    {
      name: 'server-side diff',
      files: repository(plain, { metadata: 'annotations:\n  argocd.argoproj.io/compare-options: ServerSideDiff=true' }),
    },
    {
      name: 'server-side diff for all apps',
      files: { ...repository(plain), ...argoConfig('argocd-cmd-params-cm', 'controller.diff.server.side: "true"') },
    },
    {
      name: 'an ignore rule in argocd-cm',
      files: {
        ...repository(plain),
        ...argoConfig(
          'argocd-cm',
          'resource.customizations.ignoreDifferences.external-secrets.io_ExternalSecret: |\n    jqPathExpressions:\n      - .spec.data[].remoteRef',
        ),
      },
    },
    { name: 'an ignore rule for the whole list', files: repository(plain, { spec: ignoring('.spec.data') }) },
    { name: 'a version without those defaults', files: repository(plain, {}, { eso: '2.9.0' }) },
    {
      name: 'a hook, which is not compared',
      files: repository(externalSecret('keys', { metadata: 'annotations:\n  argocd.argoproj.io/hook: PreSync' })),
    },
    { name: 'an owner that is not known', files: { ...versions({ eso: '0.19.2' }), [KEYS]: plain } },
  ],
});
