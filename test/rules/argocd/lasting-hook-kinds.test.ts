import { application, chart } from '../../support/repository';
import { testRule } from '../../support/rule-harness';

const HOOK = 'argocd.argoproj.io/hook';
const hook = (phase = 'PreSync') => `${HOOK}: ${phase}`;
const found = (phase = 'PreSync') => `«${HOOK}»: ${phase}`;
const SUCCEEDED = `, ${HOOK}-delete-policy: HookSucceeded`;
const RBAC = 'rbac.authorization.k8s.io/v1';

const object = (apiVersion, kind, name, annotations, rest = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  annotations: { ${annotations} }\n${rest}\n`;
const pods = (apiVersion, kind, name, annotations, pod = '', container = '') =>
  object(
    apiVersion,
    kind,
    name,
    annotations,
    `spec:\n  template:\n    metadata: { labels: { app: ${name} } }\n    spec: { containers: [{ name: a, image: acme/web, ${container} }], ${pod} }`,
  );
const deployment = (...rest: [string, string?, string?]) => pods('apps/v1', 'Deployment', 'web', ...rest);
const job = (...rest: [string, string?, string?]) => pods('batch/v1', 'Job', 'migrate', ...rest);
const service = (annotations, app = 'web', more = '') =>
  object('v1', 'Service', app, annotations, `spec: { selector: { app: ${app} }, ${more} }`);
const settings = (annotations) => object('v1', 'ConfigMap', 'web', annotations);
const account = (annotations) => object('v1', 'ServiceAccount', 'web', annotations);
const grant = (annotations, subject = 'web') => [
  object(RBAC, 'Role', 'reader', annotations),
  object(
    RBAC,
    'RoleBinding',
    'reader',
    annotations,
    `roleRef: { kind: Role, name: reader }\nsubjects: [{ kind: ServiceAccount, name: ${subject} }]`,
  ),
];
const AS_WEB = 'serviceAccountName: web';
const READS = 'envFrom: [{ configMapRef: { name: web } }]';
const CALLS = 'args: ["http://web:80/health"]';

const APP = { 'apps/web.yaml': application('web') };
const app = (...documents: string[]) => ({ ...APP, 'web/all.yaml': documents.join('---\n') });
const ofChart = (...documents: string[]) => ({ ...APP, ...chart('web', { 'all.yaml': documents.join('---\n') }) });

testRule('argocd/lasting-hook', {
  hits: [
    {
      name: 'a Deployment',
      files: app(deployment(found('PostSync')), job(hook())),
      severity: 'warning',
      message: /this Deployment is never self-healed/,
      fixes: [{ title: /Remove the hook/, safe: false }],
    },
    {
      name: 'a Certificate whose Secret a Deployment mounts',
      files: app(
        object('cert-manager.io/v1', 'Certificate', 'web', found(), 'spec: { secretName: tls }'),
        deployment('', 'volumes: [{ name: a, secret: { secretName: tls } }]'),
        job(hook()),
      ),
    },
    { name: 'a CronJob', files: app(object('batch/v1', 'CronJob', 'nightly', found('Sync'))) },
    { name: 'a Namespace', files: app(object('v1', 'Namespace', 'web', found()), deployment('')) },
    {
      name: 'the Service of an ordinary Deployment, though only a hook names it',
      files: app(service(found('Sync')), deployment(''), job(hook('PostSync'), '', CALLS)),
    },
    {
      name: 'a Deployment with its Service, account, grant and settings',
      files: app(
        deployment(found('Sync'), AS_WEB, READS),
        service(found('Sync')),
        account(found('Sync')),
        ...grant(found('Sync')),
        settings(found('Sync')),
        job(hook()),
      ),
    },
    {
      name: 'a Deployment that is reached from outside too',
      files: app(
        deployment(found('Sync')),
        service(found('Sync'), 'web', 'type: LoadBalancer'),
        job(hook('PostSync'), '', CALLS),
      ),
    },
    {
      name: 'a ConfigMap that is deleted although a Deployment reads it',
      files: app(settings(found() + SUCCEEDED), deployment('', '', READS)),
      fixes: [{ title: /Remove the hook/, has: { 'web/all.yaml': 'sync-wave' } }],
    },
    {
      name: 'a grant that a PreSync Job shares with a Deployment, with no fix',
      files: app(...grant(found()), account(found()), deployment('', AS_WEB), job(hook(), AS_WEB)),
      severity: 'warning',
      message: /Job migrate needs it/,
      fixes: [],
    },
    { name: 'a ConfigMap in an app with no hook that could read it', files: app(settings(found()), deployment('')) },
    {
      name: 'a Helm hook that a Deployment runs as',
      files: ofChart(account('«helm.sh/hook»: pre-install'), deployment('', AS_WEB)),
    },
  ],
  misses: [
    {
      name: 'what only a Job uses, named like a Deployment and its Secret',
      files: app(
        account(hook()),
        ...grant(hook()),
        settings(hook()),
        job(hook(), AS_WEB, READS),
        deployment('', '', 'envFrom: [{ secretRef: { name: web } }]'),
      ),
    },
    {
      name: "a Job's account with an ordinary binding",
      files: app(account(hook('PostSync')), ...grant(''), job(hook('PostSync'), AS_WEB)),
    },
    {
      name: 'a server and its settings that only a Job reaches',
      files: app(deployment(hook(), '', READS), settings(hook()), service(hook()), job(hook(), '', CALLS)),
    },
    { name: 'the Service of a Job', files: app(service(hook(), 'migrate'), job(hook())) },
    {
      name: 'a Deployment that goes with the sync',
      files: app(deployment(hook() + SUCCEEDED, '', READS), settings(hook())),
    },
    { name: 'a ConfigMap that a Job may read through the API', files: app(settings(hook()), job(hook())) },
    { name: 'a grant to the default account', files: app(...grant(hook(), 'default'), job(hook()), deployment('')) },
    {
      name: 'a grant that is lent for the time of a Job',
      files: app(
        ...grant(hook('PostSync') + SUCCEEDED),
        account(''),
        deployment('', AS_WEB),
        job(hook('PostSync'), AS_WEB),
      ),
    },
    {
      name: "a Workflow's account",
      files: app(account(hook()), object('argoproj.io/v1alpha1', 'Workflow', 'run', hook(), `spec: { ${AS_WEB} }`)),
    },
    {
      name: 'a kind that may run once',
      isOutOfScope: true,
      files: app(object('velero.io/v1', 'Backup', 'before', hook())),
    },
    { name: 'a Helm test', files: ofChart(deployment('helm.sh/hook: test'), service('')) },
  ],
});
