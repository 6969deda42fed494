import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { join } from 'node:path';
import { findProgram, freePorts, LOOPBACK, Programs, until } from '../programs';

export interface Answer {
  readonly ok: boolean;
  readonly status: number;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- whatever the server sends
  readonly body: any;
  readonly warnings: string[];
}

/** A throwaway kube-apiserver and etcd on loopback, with no controllers or webhooks. */
export class ApiServer {
  private readonly programs = new Programs('apiserver');
  private readonly folder = this.programs.folder;
  private readonly token = randomBytes(24).toString('hex');
  private readonly certificate = join(this.folder, 'certs', 'apiserver.crt');
  private url = '';
  private etcdUrl = '';
  private agent?: Agent;

  static async start(): Promise<ApiServer> {
    const server = new ApiServer();
    try {
      await server.launch();
      return server;
    } catch (error) {
      await server.stop();
      throw error;
    }
  }

  private async launch(): Promise<void> {
    const [clientPort, peerPort, port] = await freePorts(3);
    const [client, peer] = [clientPort, peerPort].map((one) => `http://${LOOPBACK}:${one}`);
    this.etcdUrl = client;
    this.url = `https://${LOOPBACK}:${port}`;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const key = this.programs.file('account.key', privateKey.export({ type: 'pkcs1', format: 'pem' }).toString());

    this.programs.run('etcd', {
      'data-dir': join(this.folder, 'etcd'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    });
    this.programs.run('kube-apiserver', {
      'etcd-servers': client,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'cert-dir': join(this.folder, 'certs'),
      'token-auth-file': this.programs.file('tokens.csv', `${this.token},admin,admin,system:masters\n`),
      'anonymous-auth': 'false',
      'allow-privileged': 'true',
      'authorization-mode': 'RBAC',
      'service-account-issuer': this.url,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'service-cluster-ip-range': '10.0.0.0/24',
      'disable-admission-plugins': 'ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
    });
    await until(() => this.isReady(), 'the API server to start');
  }

  private async isReady(): Promise<boolean> {
    this.programs.expectRunning();
    try {
      this.agent = new Agent({ ca: readFileSync(this.certificate), keepAlive: true });
      return (await this.send('GET', '/readyz')).ok && (await this.send('GET', '/api/v1/namespaces/default')).ok;
    } catch {
      return false; // It has no certificate yet, or is not listening.
    }
  }

  async send(method: string, path: string, body?: unknown, type = 'application/json'): Promise<Answer> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type };
    const sent = request(this.url + path, { method, headers, agent: this.agent });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    const text = Buffer.concat(await response.toArray()).toString();
    return {
      ok: response.statusCode < 300,
      status: response.statusCode,
      body: response.headers['content-type']?.includes('json') ? JSON.parse(text) : text,
      warnings: response.headersDistinct.warning ?? [],
    };
  }

  /** Runs `kubectl ARGS -f -` on a manifest. The user's own kubeconfig and proxy play no part. */
  async kubectl(args: string[], manifest: string): Promise<{ ok: boolean; output: string }> {
    const flags = [`--server=${this.url}`, `--certificate-authority=${this.certificate}`, `--token=${this.token}`];
    const env = { HOME: this.folder, KUBECONFIG: this.programs.file('kubeconfig', '') };
    const child = spawn(findProgram('kubectl'), [...flags, ...args, '-f', '-'], { env });
    child.stdin.end(manifest);
    const [stdout, stderr, [code]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, 'close'),
    ]);
    return { ok: code === 0, output: Buffer.concat([...stdout, ...stderr]).toString() };
  }

  kubeconfig(namespace: string): string {
    const cluster = { server: this.url, 'certificate-authority-data': readFileSync(this.certificate, 'base64') };
    return JSON.stringify({
      'current-context': 'test',
      clusters: [{ name: 'test', cluster }],
      users: [{ name: 'test', user: { token: this.token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
    });
  }

  /** The keys in etcd, one for each object. */
  async keys(): Promise<string[]> {
    const { kvs } = await this.etcd('range', {
      key: btoa('/registry/'),
      range_end: btoa('/registry0'),
      keys_only: true,
    });
    return kvs.map(({ key }) => atob(key));
  }

  /** Removes an object at once, whatever its finalizers. */
  async erase(key: string): Promise<void> {
    await this.etcd('deleterange', { key: btoa(key) });
  }

  private async etcd(operation: string, body: object) {
    return (await fetch(`${this.etcdUrl}/v3/kv/${operation}`, { method: 'POST', body: JSON.stringify(body) })).json();
  }

  async stop(): Promise<void> {
    this.agent?.destroy();
    await this.programs.stop();
  }
}
