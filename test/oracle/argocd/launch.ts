import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gitBackend } from '../../support/servers';
import { ApiServer } from '../apiserver/launch';
import { findProgram, freePorts, LOOPBACK, Programs, until } from '../programs';

export const ARGO_API = '/apis/argoproj.io/v1alpha1/namespaces/argocd';

const metadata = (name: string) => ({ name, labels: { 'app.kubernetes.io/part-of': 'argocd' } });

/** With no nodes these would never be healthy, and a hook or wave would wait for ever. */
const RUN_ON_NODES = ['apps_Deployment', 'apps_StatefulSet', 'batch_Job', 'PersistentVolumeClaim', 'Service'];

const crd = (kind: string) => ({
  metadata: { name: `${kind.toLowerCase()}s.argoproj.io` },
  spec: {
    group: 'argoproj.io',
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        subresources: kind === 'ApplicationSet' ? { status: {} } : undefined,
      },
    ],
  },
});

const isListening = (port: number) =>
  new Promise<boolean>((resolve) => {
    const socket = connect(port, LOOPBACK, () => (socket.destroy(), resolve(true))).on('error', () => resolve(false));
  });

/** Argo CD's repo server and controllers, with an API server, Redis and a Git server. One program holds all of Argo CD. */
export class ArgoCd {
  readonly version = /v(\d+\.\d+\.\d+)/.exec(
    execFileSync(findProgram('argocd'), ['version', '--client', '--short'], { encoding: 'utf8' }),
  )[1];
  private readonly programs = new Programs('argocd');
  /** The folder of repositories that is served at `gitUrl`. */
  readonly repositories = join(this.programs.folder, 'git');
  private readonly git = createServer(gitBackend(this.repositories));
  gitUrl = '';
  api: ApiServer;
  private installed: ReadonlySet<string>;

  static async start(): Promise<ArgoCd> {
    const argo = new ArgoCd();
    try {
      argo.api = await ApiServer.start();
      await argo.install();
      await argo.launch();
      return argo;
    } catch (error) {
      await argo.stop();
      throw error;
    }
  }

  private async install(): Promise<void> {
    const create = async (path: string, body: object) =>
      until(async () => (await this.api.send('POST', path, body)).ok, path);
    for (const kind of ['Application', 'ApplicationSet', 'AppProject'])
      await create('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', crd(kind));
    await create('/api/v1/namespaces', { metadata: { name: 'argocd' } });
    await create('/api/v1/namespaces/argocd/configmaps', {
      metadata: metadata('argocd-cm'),
      data: Object.fromEntries(
        RUN_ON_NODES.map((kind) => [`resource.customizations.health.${kind}`, 'return { status = "Healthy" }']),
      ),
    });
    await create('/api/v1/namespaces/argocd/secrets', {
      metadata: metadata('argocd-secret'),
      stringData: { 'server.secretkey': 'unused' },
    });
    await create(`${ARGO_API}/appprojects`, {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'AppProject',
      metadata: { name: 'default' },
      spec: {
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
        clusterResourceWhitelist: [{ group: '*', kind: '*' }],
      },
    });
    this.installed = new Set(await this.api.keys());
  }

  private async launch(): Promise<void> {
    const { programs } = this;
    const [gitPort, redisPort, repoPort] = await freePorts(3);
    await once(this.git.listen(gitPort, LOOPBACK), 'listening');
    this.gitUrl = `http://${LOOPBACK}:${gitPort}`;
    const [redis, repoServer] = [redisPort, repoPort].map((port) => `${LOOPBACK}:${port}`);
    const env = {
      PATH: process.env.PATH,
      HOME: programs.folder,
      TMPDIR: programs.folder,
      KUBECONFIG: programs.file('kubeconfig', this.api.kubeconfig('argocd')),
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_PLUGINSOCKFILEPATH: programs.folder,
      ARGOCD_SYNC_WAVE_DELAY: '0',
    };
    const run = (name: string, flags: Record<string, string | number>) =>
      programs.run(name, flags, { program: 'argocd', env: { ...env, ARGOCD_BINARY_NAME: name } });

    programs.run('redis-server', ['--bind', LOOPBACK, '--port', String(redisPort), '--save', '']);
    run('argocd-repo-server', {
      address: LOOPBACK,
      port: repoPort,
      'metrics-address': LOOPBACK,
      'metrics-port': 0,
      'disable-tls': 'true',
      redis,
    });
    await until(async () => (programs.expectRunning(), isListening(repoPort)), 'the repo server to start');
    // It has no flag for the address of its metrics, which alone are not bound to loopback.
    run('argocd-application-controller', {
      redis,
      'repo-server': repoServer,
      'repo-server-plaintext': 'true',
      'metrics-port': 0,
    });
    run('argocd-applicationset-controller', {
      'argocd-repo-server': repoServer,
      'repo-server-plaintext': 'true',
      'metrics-addr': 0,
      'probe-addr': 0,
      'webhook-addr': `${LOOPBACK}:0`,
    });
  }

  async list(plural: string) {
    this.programs.expectRunning();
    return (await this.api.send('GET', `${ARGO_API}/${plural}`)).body.items;
  }

  /** Takes the cluster back to its installation. Sets go first, then apps, so that nothing is made again. */
  async reset(): Promise<void> {
    const rank = (key: string) => ['/applicationsets/', '/applications/', '/'].findIndex((part) => key.includes(part));
    // Only the API server frees a Service's addresses and ports.
    for (const { metadata } of (await this.api.send('GET', '/api/v1/services')).body.items)
      if (metadata.name !== 'kubernetes')
        await this.api.send('DELETE', `/api/v1/namespaces/${metadata.namespace}/services/${metadata.name}`);
    await until(async () => {
      const added = (await this.api.keys()).filter(
        (key) => !this.installed.has(key) && !/leases|ranges|kubernetes$|\.0\.1$/.test(key),
      );
      for (const key of added.sort((a, b) => rank(a) - rank(b))) await this.api.erase(key);
      return added.length === 0;
    }, 'the cluster to empty');
  }

  async stop(): Promise<void> {
    this.git.close().closeAllConnections();
    await Promise.all([this.programs.stop(), this.api?.stop()]);
  }
}
